package keeper

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/rs/zerolog"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/process"
	"safari/internal/timing"
)

// After a message of largeMessage bytes and a pause of
// timing.KeeperRest, memory goes back to the system.
const largeMessage = 256 << 10

// ServeIfAsked returns at once unless Open started this process. Then it keeps
// the browser, and exits. The program calls it before anything else.
func ServeIfAsked(factories func() map[string]browser.Factory) {
	encoded, asked := os.LookupEnv(ordersVariable)
	if !asked {
		return
	}
	_ = os.Unsetenv(ordersVariable)
	if err := serve(encoded, factories()); err != nil {
		fmt.Fprintf(os.Stderr, "%s is for safari's own use; unset it (%v)\n", ordersVariable, err)
		os.Exit(fault.Internal.Exit())
	}
	os.Exit(0)
}

// server is the keeper's side of the socket.
type server struct {
	orders
	place   place
	adapter browser.Adapter
	tidy    *time.Timer
	// life ends when the keeper is to leave, and cancels every call.
	life  context.Context
	leave context.CancelFunc
	// stopped is closed when the browser and the files are gone.
	stopped chan struct{}
	stopErr error

	// turn holds a token while the adapter is in use, and guards what follows.
	turn     chan struct{}
	lastUsed time.Time
	opened   bool
}

func serve(encoded string, factories map[string]browser.Factory) error {
	s := &server{stopped: make(chan struct{}), turn: make(chan struct{}, 1), lastUsed: time.Now()}
	if err := json.Unmarshal([]byte(encoded), &s.orders); err != nil {
		return err
	}
	factory, known := factories[s.Browser]
	if !known {
		return errors.New("unknown browser")
	}
	s.place = placeOf(s.Home, s.Session, s.Browser)
	syscall.CloseOnExec(lockDescriptor)
	lock := os.NewFile(lockDescriptor, s.place.lock)
	defer func() { _ = lock.Close() }()
	inherited := os.NewFile(listenerDescriptor, s.place.socket)
	listener, err := net.FileListener(inherited)
	if err = errors.Join(err, inherited.Close()); err != nil {
		return err
	}
	s.adapter, err = factory(browser.Options{
		Home: s.Home, Session: s.Session, Headed: s.Headed, Profile: s.Profile,
		Log: zerolog.Nop(), Notify: func(string) {},
	})
	if err != nil {
		return err
	}
	s.life, s.leave = signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	s.tidy = time.AfterFunc(time.Hour, debug.FreeOSMemory)

	var calls sync.WaitGroup
	calls.Go(func() { s.accept(listener, &calls) })
	s.watch(lock)
	_ = listener.Close()
	s.stop(lock)
	// Replies are on their way; a client that does not read its own is left.
	time.AfterFunc(time.Second, func() { os.Exit(0) })
	calls.Wait()
	return nil
}

func (s *server) accept(listener net.Listener, calls *sync.WaitGroup) {
	for s.life.Err() == nil {
		if connection, err := listener.Accept(); err == nil {
			calls.Go(func() { s.answer(connection) })
		} else {
			time.Sleep(timing.LockPause)
		}
	}
}

// watch returns when the keeper is told to leave, is idle, or cannot be found.
func (s *server) watch(lock *os.File) {
	defer s.leave()
	ticker := time.NewTicker(min(timing.KeeperWatch, s.Idle))
	defer ticker.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-ticker.C:
		}
		if _, err := os.Lstat(s.place.socket); err != nil || !process.StillAt(lock, s.place.lock) {
			return
		}
		select {
		case s.turn <- struct{}{}:
			// Before its first Open, it gives its starter time to call.
			if idle := time.Since(s.lastUsed); s.opened && idle >= s.Idle || !s.opened && idle >= timing.BrowserStop {
				s.leave()
			}
			<-s.turn
		default:
		}
	}
}

func (s *server) stop(lock *os.File) {
	defer close(s.stopped)
	ctx, cancel := context.WithTimeout(context.Background(), timing.BrowserStop)
	defer cancel()
	select {
	case s.turn <- struct{}{}:
		if quitter, ok := s.adapter.(browser.Quitter); ok {
			s.stopErr = quitter.Quit(ctx)
		}
		s.adapter.Release()
	case <-ctx.Done(): // the browser dies with this process
	}
	// Once the lock is another's, so is the socket.
	if process.StillAt(lock, s.place.lock) {
		s.place.clear()
	} else if _, err := os.Lstat(s.place.lock); err != nil {
		s.place.clearSocket()
	}
}

func (s *server) answer(connection net.Conn) {
	defer func() { _ = connection.Close() }()
	_ = connection.SetReadDeadline(time.Now().Add(timing.KeeperTransfer))
	var head request
	parts, err := readMessage(bufio.NewReader(connection), &head)
	if err != nil {
		return
	}
	_ = connection.SetReadDeadline(time.Time{})
	begin := sync.OnceValue(func() error {
		_, err := connection.Write([]byte{beginByte})
		return err
	})
	var result []byte
	switch {
	case head.Operation == opQuit:
		_ = begin()
		s.leave()
		<-s.stopped
		err = s.stopErr
	case head.Version == protocolVersion:
		ctx, cancel := s.callContext(connection, time.Duration(head.Timeout))
		defer cancel()
		if result, err = s.inTurn(ctx, &head, parts, begin); errors.Is(err, errNoKeeper) {
			return
		}
	}
	answer := reply{Version: protocolVersion, Tab: head.Tab}
	if err != nil {
		answer.Error = fault.From(err)
	}
	_ = connection.SetWriteDeadline(time.Now().Add(timing.KeeperTransfer))
	_ = begin()
	_ = writeMessage(connection, answer, result)
	for _, part := range append(parts, result) {
		if len(part) >= largeMessage {
			s.tidy.Reset(timing.KeeperRest)
		}
	}
}

// callContext ends at the client's deadline, or when the client hangs up.
func (s *server) callContext(connection net.Conn, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout <= 0 {
		timeout = defaultIdle
	}
	ctx, cancel := context.WithTimeout(s.life, timeout)
	go func() {
		_, _ = connection.Read(make([]byte, 1))
		cancel()
	}()
	return ctx, cancel
}

// inTurn runs a request when the adapter is free, if its client still waits.
func (s *server) inTurn(ctx context.Context, head *request, parts [][]byte, begin func() error) ([]byte, error) {
	select {
	case s.turn <- struct{}{}:
		defer func() {
			s.lastUsed = time.Now()
			<-s.turn
		}()
	case <-ctx.Done():
	}
	switch {
	case s.life.Err() != nil:
		return nil, errNoKeeper
	case ctx.Err() != nil:
		return nil, fault.New(fault.Timeout, "the browser was busy with another command of this session").
			Then("try again, or use another --session").With(fault.None)
	case head.Headed && !s.Headed, head.Profile != "" && head.Profile != s.Profile:
		return nil, fault.New(fault.Usage, "this session's browser is already running, without that window or profile").
			Then("run `safari quit` first, or use another --session").With(fault.None)
	case begin() != nil:
		return nil, errNoKeeper
	}
	result, err := dispatch(ctx, s.adapter, head, parts)
	if err != nil && s.life.Err() != nil {
		err = fault.New(fault.Crashed, "the browser was quit during the call").With(fault.Unknown)
	}
	if head.Operation == opOpen {
		// With no browser to keep, the next Open brings its own environment.
		if s.opened = s.opened || err == nil; !s.opened {
			s.leave()
		}
	}
	return result, err
}
