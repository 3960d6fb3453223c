package read

import (
	"slices"

	"safari/internal/article"
	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/redact"
	"safari/internal/reply"
	"safari/internal/sheet"
)

// rowSink takes a list's rows as they are read.
type rowSink interface {
	start(header [][]string)
	add(row []string) error
	// finish puts the rows, or where they are, in the reply.
	finish(out *reply.Reply) error
}

// replyRows keeps the rows for the reply.
type replyRows struct {
	asCSV, hasHeader bool
	rows             [][]string
	bytes            int
}

func (r *replyRows) start(header [][]string) {
	r.rows, r.hasHeader = slices.Clone(header), len(header) > 0
}

func (r *replyRows) add(row []string) error {
	for _, cell := range row {
		r.bytes += len(cell) + 1
	}
	if r.bytes > article.MaxTableBytes {
		return fault.New(fault.TooLarge, "the rows are over the limit of %d bytes for a reply", article.MaxTableBytes).Then("use --out FILE")
	}
	r.rows = append(r.rows, row)
	return nil
}

func (r *replyRows) finish(out *reply.Reply) error {
	listRows(out, r.rows, r.hasHeader, r.asCSV)
	return nil
}

// fileRows streams the rows to a file, which appears when they end.
type fileRows struct {
	call  *engine.Call
	flags *listFlags

	writer *sheet.Writer
	end    func(error) (download.Saved, error)
}

func (f *fileRows) start(header [][]string) {
	content, end := f.flags.to.Stream()
	var shown [][]string
	for _, row := range header {
		shown = append(shown, f.withoutSecrets(row))
	}
	f.writer, f.end = sheet.NewWriter(content, f.flags.format, shown), end
}

// withoutSecrets does for a file what the pipeline does for a reply.
func (f *fileRows) withoutSecrets(row []string) []string {
	known := redact.Known{Names: f.call.Session.SecretNames}
	shown := make([]string, len(row))
	for i, cell := range row {
		shown[i] = known.Text(cell)
	}
	return shown
}

func (f *fileRows) add(row []string) error { return f.writer.Write(f.withoutSecrets(row)) }

func (f *fileRows) finish(out *reply.Reply) error {
	saved, err := f.end(f.writer.Close())
	if err != nil {
		return err
	}
	out.Set("path", saved.Path).Say("saved %s", saved.Path)
	return nil
}
