package page

import "context"

// File describes a file to upload.
type File struct {
	Name     string `json:"name"` // in a folder, its path from that folder's name on
	Type     string `json:"type"`
	Size     int64  `json:"size"`
	Modified int64  `json:"modified"`
}

// Load is what an upload was given.
type Load struct {
	Count   int `json:"count"`
	Folders int `json:"folders"` // how many of those paths are folders
}

// CheckUpload fails unless the target takes such a load.
func (p *Page) CheckUpload(ctx context.Context, target Target, load Load) error {
	return p.read(ctx, Request{Op: "upload.check", Args: Args{"target": target, "load": load}}, nil)
}

// SendChunk hands the page one piece of one file of an upload.
func (p *Page) SendChunk(ctx context.Context, upload string, file, index int, data []byte) error {
	return p.peek(ctx, Request{Op: "upload.chunk", Args: Args{"id": upload, "file": file, "index": index}, Private: data}, nil)
}

// Attached has the kinds of file that the input asks for, if ours are not among them.
type Attached struct{ Expects string }

// Upload attaches the files whose chunks have been sent.
func Upload(target Target, upload string, load Load, files []File, attached *Attached) Change {
	return Change{request: Request{Op: "upload", Args: Args{"target": target, "id": upload, "load": load}, Private: files}, out: attached}
}
