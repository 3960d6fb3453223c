package download

import (
	"bufio"
	"io"

	"safari/internal/fault"
	"safari/internal/page"
)

// progressFrom is the size from which a person is shown progress.
const progressFrom = 4 << 20

// File is a download that has begun.
type File struct {
	io.Reader
	Name        string // the site's, made safe
	ContentType string
	Size        int64 // 0 if it is not known
	// IsPage marks a web page that the site did not offer as a file.
	IsPage bool

	path  string // if the browser has saved it in the user's folder
	saved bool   // at the caller's path
	read  bool   // as text
}

// peek returns the start of the file, and leaves it to be read.
func (file *File) peek() ([]byte, error) {
	buffered := bufio.NewReaderSize(file.Reader, SniffBytes)
	file.Reader = buffered
	start, err := buffered.Peek(SniffBytes)
	if err == io.EOF {
		err = nil
	}
	return start, err
}

// pieces reads a file from the page.
type pieces struct {
	download       *Download
	page           *page.Page
	length, offset int64
	last           page.Piece
}

func (p *pieces) Read(into []byte) (int, error) {
	d := p.download
	for d.extend(); len(p.last.Data) == 0; {
		if p.last.End == "done" && p.offset >= p.length {
			return 0, io.EOF
		} else if p.last.End != "" {
			return 0, d.failure(fault.New(fault.Network, "the transfer was cut after %d bytes", p.offset).Then("try again"))
		}
		var err error
		if p.last, err = p.page.FilePiece(d.ctx, p.offset); err != nil {
			return 0, d.failure(err)
		}
		p.offset += int64(len(p.last.Data))
		d.showProgress(p.offset, p.length)
		if len(p.last.Data) == 0 && p.last.End == "" && !d.again() {
			return 0, d.failure(d.timedOut(fault.New(fault.Network, "the transfer stalled after %d bytes", p.offset).Then("try again")))
		}
	}
	size := copy(into, p.last.Data)
	p.last.Data = p.last.Data[size:]
	return size, nil
}

// showProgress takes a total of 0 as unknown.
func (d *Download) showProgress(done, total int64) {
	switch {
	case done < progressFrom:
	case total > 0:
		d.Progress("received %d MiB of %d (%d%%)", done>>20, total>>20, 100*done/total)
	default:
		d.Progress("received %d MiB", done>>20)
	}
}
