package forms

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"safari/internal/command"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/safepath"
)

const (
	// MaxUploadBytes bounds the files of one upload together. The page holds them in memory.
	MaxUploadBytes = 256 << 20
	// MaxUploadFiles bounds their number.
	MaxUploadFiles = 200
	// uploadChunk is 512 KiB as base64, well under what one Apple event carries.
	uploadChunk = 384 << 10
)

type uploadInput struct {
	Target         page.Target `arg:"target" help:"a file input, the button that opens its picker, or a drop zone"`
	Paths          []string    `arg:"path" help:"the files, or a folder for a folder picker"`
	AllowSensitive bool        `flag:"allow-sensitive" help:"also send keys and credential files"`

	load     page.Load
	files    []page.File
	contents []*os.File
	total    int64
}

func uploadActions() command.List {
	return command.List{engine.Define(command.Action{
		Name: "upload", Group: "guarded input", Kind: command.Guarded, Needs: command.ATab, Writes: true,
		Summary: "Attach files to a file input, or drop them on a zone", Example: "safari upload label=Receipt receipt.pdf",
	}, upload)}
}

// Load checks the paths before any browser is asked.
func (in *uploadInput) Load(c *engine.Call) error {
	if in.load.Count = len(in.Paths); in.load.Count > MaxUploadFiles {
		return tooManyFiles()
	}
	for _, path := range in.Paths {
		var err error
		if safepath.IsFolder(path) {
			in.load.Folders++
			err = in.addFolder(c, path)
		} else {
			err = in.addFile(c, path, filepath.Base(path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// addFolder adds every file under a folder. One that may not be sent fails them all.
func (in *uploadInput) addFolder(c *engine.Call, path string) error {
	folder, err := safepath.Folder(path)
	if err != nil {
		return err
	}
	before := len(in.files)
	err = filepath.WalkDir(folder, func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fault.New(fault.BadPath, "cannot read %s: %v", file, err)
		case entry.IsDir():
			return nil
		case entry.Type() == fs.ModeSymlink:
			if target, _ := filepath.EvalSymlinks(file); !strings.HasPrefix(target, folder+"/") {
				return fault.New(fault.BadPath, "%s is a link that leads out of the folder", file).Then("put a copy of the file in its place, or remove it")
			}
		}
		return in.addFile(c, file, filepath.Join(filepath.Base(folder), strings.TrimPrefix(file, folder)))
	})
	if err == nil && len(in.files) == before {
		return fault.New(fault.BadPath, "%s is a folder with no file in it", path)
	}
	return err
}

func (in *uploadInput) addFile(c *engine.Call, path, name string) error {
	if len(in.files) == MaxUploadFiles {
		return tooManyFiles()
	}
	content, err := safepath.Open(path, in.AllowSensitive)
	if err != nil {
		return err
	}
	c.Defer(func() { _ = content.Close() })
	info, err := content.Stat()
	if err != nil {
		return fault.New(fault.BadPath, "cannot read %s: %v", path, err)
	}
	if in.total += info.Size(); in.total > MaxUploadBytes {
		return fault.New(fault.TooLarge, "an upload is limited to %d MiB", MaxUploadBytes>>20).Then("ask the user to attach it by hand")
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
	in.contents = append(in.contents, content)
	in.files = append(in.files, page.File{
		Name: name, Type: cmp.Or(kind, "application/octet-stream"), Size: info.Size(), Modified: info.ModTime().UnixMilli(),
	})
	return nil
}

func tooManyFiles() error {
	return fault.New(fault.TooLarge, "an upload is limited to %d files", MaxUploadFiles).Then("upload them in parts, or as an archive")
}

func upload(c *engine.Call, in *uploadInput) (*reply.Reply, error) {
	files, total := in.files, in.total
	if err := c.Tab.Page.CheckUpload(c.Ctx, in.Target, in.load); err != nil {
		return nil, err
	}
	// A chunk must not reach a page of another site that the tab has moved to meanwhile.
	defer c.Tab.Page.Pin(string(command.OriginOf(c.Tab.Page.URL)))()
	id := strconv.FormatInt(time.Now().UnixNano(), 36)
	if err := sendFiles(c, id, in); err != nil {
		return nil, err
	}
	var input page.Attached
	out, err := c.Tab.Change(page.Upload(in.Target, id, in.load, files, &input))
	if err != nil {
		return out, err
	}
	if input.Expects != "" {
		c.Warn("the input asks for %.200q, so the site may refuse this", input.Expects)
	}
	return out.Set("files", len(files)).Set("file_bytes", total).Say("attached %s, %d bytes", reply.Counted(len(files), "file"), total), nil
}

func sendFiles(c *engine.Call, id string, in *uploadInput) error {
	total := in.total
	showsProgress := c.Interactive() && total > 4*uploadChunk
	if showsProgress {
		defer fmt.Fprintln(c.Stderr())
	}
	chunk := make([]byte, uploadChunk)
	var sent int64
	for number, file := range in.files {
		for index, left := 0, file.Size; left > 0; index++ {
			size, err := io.ReadFull(in.contents[number], chunk[:min(left, uploadChunk)])
			if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
				return fault.New(fault.BadPath, "%s shrank while it was read", file.Name).Then("upload it once it is no longer being written")
			} else if err != nil {
				return fault.New(fault.BadPath, "cannot read %s: %v", file.Name, err)
			}
			if err := c.Tab.Page.SendChunk(c.Ctx, id, number, index, chunk[:size]); err != nil {
				return err
			}
			left, sent = left-int64(size), sent+int64(size)
			if showsProgress {
				fmt.Fprintf(c.Stderr(), "\rsending %d%% of %d MiB", 100*sent/total, total>>20)
			}
		}
	}
	return nil
}
