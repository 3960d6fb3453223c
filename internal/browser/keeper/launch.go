package keeper

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/process"
	"safari/internal/store"
	"safari/internal/timing"
)

const (
	// ordersVariable holds the orders, and makes the process a keeper.
	ordersVariable = "SAFARI_KEEPER"
	idleVariable   = "SAFARI_IDLE"
	defaultIdle    = 30 * time.Minute

	// The descriptors that a keeper inherits.
	lockDescriptor     = 3
	listenerDescriptor = 4

	// maxStarts is how many keepers one Open starts before it gives up.
	maxStarts = 3
)

// orders tell a new keeper what to keep.
type orders struct {
	Browser string
	Home    string
	Session string
	Headed  bool
	Profile string
	Idle    time.Duration
}

// Open is the one call that starts a keeper. It repeats only a request that
// no keeper began.
func (c *client) Open(ctx context.Context, url string) (browser.Tab, error) {
	for starts := 0; starts <= maxStarts; {
		var opened browser.Tab
		_, err := c.exchange(ctx, opOpen, &opened, url)
		switch {
		case errors.Is(err, errOtherVersion):
			starts++
			err = c.Quit(ctx)
		case errors.Is(err, errNoKeeper):
			if err = c.start(); errors.Is(err, process.ErrClaimed) {
				time.Sleep(timing.LockPause) // another is starting or leaving
				continue
			}
			starts++
		default:
			return opened, err
		}
		if err != nil {
			return browser.Tab{}, fault.From(err).With(fault.None)
		}
	}
	return browser.Tab{}, fault.New(fault.Crashed, "the browser's background process stops as soon as it starts").
		Then("run `safari doctor`").With(fault.None)
}

// start hands a new keeper the lock and a socket that is already listening, so
// there is no moment at which two can start, and nothing to wait for.
func (c *client) start() error {
	idle, err := idleLimit()
	if err != nil {
		return err
	}
	if err := store.MakeFolder(filepath.Dir(c.place.lock)); err != nil {
		return err
	}
	lock, err := process.Claim(c.place.lock)
	if err != nil {
		return cannotStart(err)
	}
	defer func() { _ = lock.Close() }()
	_ = lock.Truncate(0)
	listener, err := c.place.listen()
	if err == nil {
		defer func() { _ = listener.Close() }()
		err = c.spawn(idle, lock, listener)
	}
	if err != nil {
		c.place.clear()
	}
	return cannotStart(err)
}

func cannotStart(err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || err == nil || errors.Is(err, process.ErrClaimed) {
		return err
	}
	return fault.New(fault.CannotWrite, "cannot start the browser's background process: %v", err)
}

func (c *client) spawn(idle time.Duration, lock, listener *os.File) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(orders{
		Browser: c.name, Home: c.options.Home, Session: c.options.Session,
		Headed: c.options.Headed, Profile: c.options.Profile, Idle: idle,
	})
	if err != nil {
		return err
	}
	command := exec.Command(program, "keeper", c.name, c.options.Session) // the words are for ps
	// What one command was given to fill in must not live on in a process.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "FORM_SPEC_JSON=")
	}), ordersVariable+"="+string(encoded), "SAFARI_HOME="+c.options.Home)
	command.Dir = "/"
	command.ExtraFiles = []*os.File{lock, listener}
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	withholdDescriptors()
	if err := command.Start(); err != nil {
		return err
	}
	_, _ = lock.WriteString(strconv.Itoa(command.Process.Pid))
	go func() { _ = command.Wait() }() // a long-lived client must reap it
	return nil
}

// withholdDescriptors keeps the pipes and locks that our caller left open from
// a child that outlives us, and would keep that caller waiting.
func withholdDescriptors() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		if descriptor, _ := strconv.Atoi(entry.Name()); descriptor > syscall.Stderr {
			syscall.CloseOnExec(descriptor)
		}
	}
}

func idleLimit() (time.Duration, error) {
	text := strings.TrimSpace(os.Getenv(idleVariable))
	if text == "" {
		return defaultIdle, nil
	}
	idle, err := time.ParseDuration(text)
	if err != nil || idle <= 0 {
		return 0, fault.New(fault.Usage, "%s is %q, which is not a length of time", idleVariable, text).
			Then("set it to a time with its unit, such as 90s, 30m or 8h")
	}
	return idle, nil
}

// Quit returns when the keeper and its files are gone. One that does not obey
// is killed, and its browser dies with it.
func (c *client) Quit(ctx context.Context) error {
	defer process.RemoveAbandoned()
	patience := timing.KeeperQuit
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)*3/4)
	}
	polite, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var outcome error
	for {
		_, err := c.exchange(polite, opQuit, nil, nil)
		if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code != fault.Crashed && polite.Err() == nil {
			outcome = failure
		}
		if _, err := os.Lstat(c.place.lock); err != nil {
			return outcome
		}
		lock, err := process.Claim(c.place.lock)
		switch {
		case err == nil:
			c.place.clear()
			_ = lock.Close()
			return outcome
		case errors.Is(err, fs.ErrNotExist):
			return outcome
		case !errors.Is(err, process.ErrClaimed):
			return fault.New(fault.CannotWrite, "cannot remove the files of the browser's background process: %v", err)
		case ctx.Err() != nil:
			return fault.From(ctx.Err()).With(fault.Unknown)
		case polite.Err() != nil:
			c.kill()
		}
		time.Sleep(timing.LockPause)
	}
}

// kill is for when the lock is held, so the id in it is a living keeper's.
func (c *client) kill() {
	text, _ := os.ReadFile(c.place.lock)
	if id, _ := strconv.Atoi(string(text)); id > 1 {
		_ = syscall.Kill(id, syscall.SIGKILL)
	}
}
