package jxa

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"syscall"
	"time"

	"safari/internal/timing"
)

const (
	maxReplyBytes  = 64 << 20
	keptErrorBytes = 1 << 10
)

// child is one osascript process. Both of its outputs are drained all the
// time, or a reply larger than a pipe's buffer would stop it.
type child struct {
	command *exec.Cmd
	stdin   io.WriteCloser
	lines   chan []byte
	done    chan struct{}
	stopped chan struct{}
	failure error // why it ended; set before done closes
	traffic int
}

func start(osascript, source string, env []string) (*child, error) {
	command := exec.Command(osascript, "-l", "JavaScript", "-e", source)
	command.Env = env
	// In a group of its own it outlives Ctrl-C, and so can still clean up. It
	// ends by itself when its input does.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.WaitDelay = timing.Drain
	stderr := &tail{}
	command.Stderr = stderr
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	c := &child{
		command: command, stdin: stdin,
		lines: make(chan []byte), done: make(chan struct{}), stopped: make(chan struct{}),
	}
	go func() {
		readError := c.read(stdout)
		if readError != nil {
			_ = command.Process.Kill()
		}
		exit := command.Wait()
		c.failure = errors.Join(readError, describeExit(exit, stderr.kept))
		close(c.done)
	}()
	return c, nil
}

func (c *child) read(stdout io.Reader) error {
	scanner := bufio.NewScanner(stdout)
	scanner.Buffer(make([]byte, 64<<10), maxReplyBytes)
	for scanner.Scan() {
		select {
		case c.lines <- append([]byte(nil), scanner.Bytes()...):
		case <-c.stopped:
			return nil
		}
	}
	return scanner.Err()
}

func (c *child) exchange(ctx context.Context, line []byte) ([]byte, error) {
	go func() { _, _ = c.stdin.Write(line) }() // a failed write shows as the child's end
	select {
	case reply := <-c.lines:
		c.traffic += len(line) + len(reply)
		return reply, nil
	case <-c.done:
		return nil, c.failure
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *child) ended() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *child) stop() {
	close(c.stopped)
	_ = c.command.Process.Kill()
	select {
	case <-c.done:
	case <-time.After(timing.Drain):
	}
}

// describeExit keeps only the error number that ends osascript's last words,
// since the rest may quote a request.
func describeExit(exit error, stderr []byte) error {
	status := "it exited"
	if exit != nil {
		status = exit.Error()
	}
	if found := regexp.MustCompile(`\((-?\d{1,6})\)\s*$`).FindSubmatch(stderr); found != nil {
		return fmt.Errorf("it ended (%s) with error %s", status, found[1])
	}
	return fmt.Errorf("it ended (%s)", status)
}

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	t.kept = t.kept[max(0, len(t.kept)-keptErrorBytes):]
	return len(data), nil
}
