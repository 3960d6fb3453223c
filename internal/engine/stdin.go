package engine

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"safari/internal/fault"
	"safari/internal/textfile"
	"safari/internal/timing"
)

// ReadStdin returns standard input exactly as given, up to limit bytes.
// For a document rather than a value, pass the bytes to textfile.Decode.
func (c *Call) ReadStdin(limit int) ([]byte, error) {
	if c.Stdin == nil {
		return nil, fault.New(fault.Usage, "%s reads %s from standard input, and there is none", c.Action.Name, c.Action.Stdin).
			Then("pipe it in, in a command of its own")
	}
	type read struct {
		data []byte
		err  error
	}
	done := make(chan read, 1)
	go func() {
		data, err := textfile.ReadLimited(c.Stdin, limit, "standard input")
		done <- read{data, err}
	}()
	select {
	case got := <-done:
		return got.data, got.err
	case <-time.After(max(c.Timeout, timing.Load)):
		return nil, fault.New(fault.Timeout, "standard input did not end").Then("pipe in %s, and close the pipe", c.Action.Stdin).With(fault.None)
	case <-c.Ctx.Done():
		return nil, fault.From(c.Ctx.Err()).With(fault.None)
	}
}

// ReadStdinText is ReadStdin for a value to enter in a page. UTF-8 arrives
// unchanged but for a byte order mark.
func (c *Call) ReadStdinText(limit int) (string, error) {
	data, err := c.ReadStdin(limit)
	if err != nil {
		return "", err
	}
	if utf8.Valid(data) && !slices.Contains(data, 0) {
		return strings.TrimPrefix(string(data), "\ufeff"), nil
	}
	return textfile.Decode(data, "standard input")
}
