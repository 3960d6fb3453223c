package engine

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"safari/internal/command"
	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/reply"
	"safari/internal/store"
)

const bookmarkVersion = 1

// result redacts and caps what the call has to say.
func (c *Call) result(out *reply.Reply, err error) *reply.Result {
	if err != nil {
		err = c.Actions().Advise(fault.From(err), c.Request)
	}
	return reply.Finish(out, err, reply.Form{
		Action: c.Action.Name, Reads: c.Action.Kind == command.Reads,
		JSON: c.Options.JSON, MaxBytes: c.Options.MaxBytes, Page: c.Options.Page,
		Redact: c.redact, Verbatim: c.Action.Verbatim, Warnings: c.warnings, Bookmark: bookmark{c},
	})
}

// bookmark is a file beside the session's, for its last reply that came in parts.
// It is only a courtesy, so a failure to keep it fails nothing.
type bookmark struct{ call *Call }

type bookmarkFile struct {
	Version int `json:"version"`
	// Request is a hash of the call, less its --page.
	Request string `json:"request"`
	reply.Digest
}

func (b bookmark) locate() (path, request string, err error) {
	c := b.call
	described, _ := json.Marshal([]any{c.Action.Name, c.Input, c.Options.Tab, c.Options.JSON, c.Options.MaxBytes})
	sum := sha256.Sum256(described)
	home, err := config.Home()
	return filepath.Join(home, "sessions", c.Options.Session+"."+c.Options.Browser+".part"), fmt.Sprintf("%x", sum[:8]), err
}

func (b bookmark) Load() (reply.Digest, bool) {
	path, request, err := b.locate()
	if err != nil {
		return reply.Digest{}, false
	}
	var file bookmarkFile
	data, _ := os.ReadFile(path)
	ok := json.Unmarshal(data, &file) == nil && file.Version == bookmarkVersion && file.Request == request && file.Bytes >= 0
	return file.Digest, ok
}

func (b bookmark) Save(digest reply.Digest) {
	// Without a browser, its name has not been checked for use in a path.
	if path, request, err := b.locate(); err == nil && b.call.Browser != nil {
		data, _ := json.Marshal(bookmarkFile{bookmarkVersion, request, digest})
		_ = store.WriteVolatile(path, data)
	}
}
