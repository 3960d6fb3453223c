package keeper

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/timing"
)

// These two mean that the request did not run.
var (
	errNoKeeper     = errors.New("no keeper")
	errOtherVersion = errors.New("a keeper of another version")
)

// client is an adapter whose browser is in a keeper. It holds no connection.
type client struct {
	name    string
	options browser.Options
	place   place
	// local never starts its browser: it checks the options, and is the doctor.
	local browser.Adapter
}

var _ interface {
	browser.Adapter
	browser.Quitter
	browser.Capturer
	browser.Sizer
	browser.Inputter
	browser.DialogHandler
	browser.Downloader
} = (*client)(nil)

// Keep returns a factory whose adapters live in a keeper. The program must
// give ServeIfAsked the same factory under the same name.
func Keep(name string, factory browser.Factory) browser.Factory {
	return func(options browser.Options) (browser.Adapter, error) {
		var err error
		if options.Home, err = filepath.Abs(options.Home); err != nil {
			return nil, fault.From(err)
		}
		local, err := factory(options)
		if err != nil {
			return nil, err
		}
		return &client{name: name, options: options, place: placeOf(options.Home, options.Session, name), local: local}, nil
	}
}

func (c *client) DownloadFolder() browser.DownloadFolder {
	if downloader, ok := c.local.(browser.Downloader); ok {
		return downloader.DownloadFolder()
	}
	return browser.DownloadFolder{}
}

// exchange makes one call, once. It updates target, which may be nil.
func (c *client) exchange(ctx context.Context, op operation, target *browser.Tab, argument any, parts ...[]byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, fault.From(err).With(fault.None)
	}
	head := request{Version: protocolVersion, Operation: op, Headed: c.options.Headed, Profile: c.options.Profile}
	if target != nil {
		head.Tab = tab(*target)
	}
	if argument != nil {
		var err error
		if head.Argument, err = json.Marshal(argument); err != nil {
			return nil, fault.From(err).With(fault.None)
		}
	}
	connection, err := c.place.dial()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENOTSOCK) {
		return nil, errNoKeeper
	}
	if err != nil {
		return nil, fault.New(fault.Crashed, "cannot reach the browser's background process: %v", err).
			Then("run `safari quit`, then `safari open URL`").With(fault.None)
	}
	defer func() { _ = connection.Close() }()
	if deadline, ok := ctx.Deadline(); ok {
		head.Timeout = max(1, int64(time.Until(deadline)))
		_ = connection.SetDeadline(deadline.Add(timing.KeeperAccount))
	}
	defer context.AfterFunc(ctx, func() {
		if errors.Is(ctx.Err(), context.Canceled) {
			_ = connection.Close()
		}
	})()

	started := time.Now()
	if err := writeMessage(connection, head, parts...); errors.Is(err, errTooLarge) {
		return nil, fault.New(fault.TooLarge, "the request is over %d MiB", maxMessageBytes>>20).With(fault.None)
	}
	reader := bufio.NewReader(connection)
	if _, err := reader.ReadByte(); err != nil {
		if ctx.Err() == nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return nil, errNoKeeper
		}
		return nil, noReply(ctx, err)
	}
	var answer reply
	results, err := readMessage(reader, &answer)
	c.options.Log.Debug().Str("call", string(op)).Dur("took", time.Since(started)).Msg("keeper")
	switch {
	case err == nil && answer.Version != protocolVersion:
		return nil, errOtherVersion
	case err != nil || len(results) != 1:
		return nil, noReply(ctx, err)
	}
	if target != nil {
		*target = browser.Tab(answer.Tab)
	}
	if answer.Error != nil {
		return nil, answer.Error
	}
	return results[0], nil
}

func noReply(ctx context.Context, err error) error {
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.From(ctx.Err()).With(fault.Unknown)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fault.New(fault.Timeout, "the browser's background process did not answer in time").
			Then("look at the page before trying again; if nothing answers, run `safari quit`").With(fault.Unknown)
	}
	return fault.New(fault.Crashed, "the browser's background process stopped during the call").With(fault.Unknown)
}

// onTab is exchange for a call that needs its tab to be there.
func (c *client) onTab(ctx context.Context, op operation, target *browser.Tab, argument any, parts ...[]byte) ([]byte, error) {
	result, err := c.exchange(ctx, op, target, argument, parts...)
	switch {
	case errors.Is(err, errNoKeeper):
		err = fault.New(fault.Stale, "the tab is gone: its browser was quit, sat idle too long, or stopped").
			Then("run `safari open URL`").With(fault.None)
	case errors.Is(err, errOtherVersion):
		err = fault.New(fault.Stale, "the tab is in a browser that another version of safari started").
			Then("run `safari open URL`, which replaces that browser").With(fault.None)
	}
	return result, err
}

func decode[Result any](data []byte, err error) (Result, error) {
	var result Result
	if err == nil && json.Unmarshal(data, &result) != nil {
		err = fault.New(fault.Internal, "the browser's background process sent a malformed reply").With(fault.Unknown)
	}
	return result, err
}

func (c *client) Tabs(ctx context.Context, known []browser.Tab) ([]browser.Listing, error) {
	result, err := c.exchange(ctx, opTabs, nil, convertTabs[tab](known))
	if errors.Is(err, errNoKeeper) || errors.Is(err, errOtherVersion) {
		return nil, nil
	}
	return decode[[]browser.Listing](result, err)
}

func (c *client) Navigate(ctx context.Context, target *browser.Tab, url string) error {
	_, err := c.onTab(ctx, opNavigate, target, url)
	return err
}

func (c *client) Evaluate(ctx context.Context, target *browser.Tab, script browser.Script) (string, error) {
	text, err := c.onTab(ctx, opEvaluate, target, nil, scriptParts(script)...)
	return string(text), err
}

func (c *client) Popups(ctx context.Context, opener *browser.Tab, urls []string) ([]browser.Tab, error) {
	popups, err := decode[[]tab](c.onTab(ctx, opPopups, opener, urls))
	return convertTabs[browser.Tab](popups), err
}

func (c *client) Show(ctx context.Context, target *browser.Tab) error {
	_, err := c.onTab(ctx, opShow, target, nil)
	return err
}

func (c *client) Close(ctx context.Context, target *browser.Tab) error {
	_, err := c.onTab(ctx, opClose, target, nil)
	return err
}

func (c *client) Capture(ctx context.Context, target *browser.Tab, viewport browser.Viewport) ([]byte, error) {
	return c.onTab(ctx, opCapture, target, viewport)
}

func (c *client) Resize(ctx context.Context, target *browser.Tab, size browser.Size) (browser.Size, error) {
	return decode[browser.Size](c.onTab(ctx, opResize, target, size))
}

func (c *client) Input(ctx context.Context, target *browser.Tab, input browser.Input) error {
	_, err := c.onTab(ctx, opInput, target, input)
	return err
}

func (c *client) Dialog(ctx context.Context, target *browser.Tab) (browser.Dialog, error) {
	return decode[browser.Dialog](c.onTab(ctx, opDialog, target, nil))
}

func (c *client) Answer(ctx context.Context, target *browser.Tab, answer browser.Answer) error {
	_, err := c.onTab(ctx, opAnswer, target, answer)
	return err
}

func (c *client) Doctor(ctx context.Context) []browser.Check { return c.local.Doctor(ctx) }

func (c *client) Release() { c.local.Release() }

func convertTabs[To, From tab | browser.Tab](tabs []From) []To {
	var converted []To
	for _, one := range tabs {
		converted = append(converted, To(one))
	}
	return converted
}
