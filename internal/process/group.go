// Package process runs a browser's processes so that none of them, and none of
// their files, outlives the process that started them.
package process

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"syscall"

	"safari/internal/fault"
)

// guardScript reads process group ids until its input ends, which happens when
// we die, by SIGKILL too. macOS has no signal for a parent's death.
const guardScript = `groups=
while read -r group; do groups="$groups -$group"; done
kill -s KILL -- $groups
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }`

// Group is some programs that live and die together, and their scratch folder.
type Group struct {
	scratch *os.File
	guard   *exec.Cmd
	toGuard io.WriteCloser
	running sync.WaitGroup
	cleanUp sync.Once

	mutex   sync.Mutex
	leaders []int
	ended   chan struct{}
}

// NewGroup makes an empty group. The caller must Stop it.
func NewGroup() (*Group, error) {
	RemoveAbandoned()
	scratch, err := newScratch()
	if err != nil {
		return nil, err
	}
	g := &Group{scratch: scratch, ended: make(chan struct{})}
	g.guard = exec.Command("/bin/sh", "-c", guardScript, "safari-guard", g.Folder())
	g.guard.Dir = "/"
	g.guard.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.toGuard, err = g.guard.StdinPipe(); err == nil {
		err = g.guard.Start()
	}
	if err != nil {
		removeScratch(g.Folder())
		_ = scratch.Close()
		return nil, fault.New(fault.Internal, "cannot start /bin/sh: %v", err).With(fault.None)
	}
	return g, nil
}

// Folder is the group's private scratch folder.
func (g *Group) Folder() string { return g.scratch.Name() }

// Ended is closed once any program has exited, which kills the others.
func (g *Group) Ended() <-chan struct{} { return g.ended }

// HasEnded reports whether Ended is closed.
func (g *Group) HasEnded() bool {
	select {
	case <-g.ended:
		return true
	default:
		return false
	}
}

// Start runs the command in the scratch folder, in a process group of its own.
func (g *Group) Start(command *exec.Cmd) error {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.HasEnded() {
		return fault.New(fault.Crashed, "the browser stopped while it was starting").
			Then("run `safari doctor`").With(fault.None)
	}
	command.Dir = g.Folder()
	command.SysProcAttr = childAttributes()
	started := make(chan error)
	g.running.Go(func() {
		// Linux signals the child when the thread that started it ends.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := command.Start()
		started <- err
		if err == nil {
			_ = command.Wait()
			g.kill()
		}
	})
	if err := <-started; err != nil {
		return fault.New(fault.BrowserMissing, "cannot start the browser: %v", err).With(fault.None)
	}
	g.leaders = append(g.leaders, command.Process.Pid)
	_, _ = fmt.Fprintln(g.toGuard, command.Process.Pid)
	return nil
}

// kill signals once, and dismisses the guard, since the ids may be reused.
func (g *Group) kill() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.HasEnded() {
		return
	}
	for _, leader := range g.leaders {
		_ = syscall.Kill(-leader, syscall.SIGKILL)
	}
	_ = g.guard.Process.Kill()
	close(g.ended)
	go g.Stop()
}

// Stop kills the programs with their children, and removes the folder. It can
// be repeated.
func (g *Group) Stop() {
	g.kill()
	g.cleanUp.Do(func() {
		g.running.Wait()
		_ = g.guard.Wait()
		removeScratch(g.Folder())
		_ = g.scratch.Close()
	})
}
