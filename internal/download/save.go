package download

import (
	"cmp"

	"safari/internal/fault"
	"safari/internal/reply"
)

// Save downloads a file to a destination.
func (d *Download) Save(source Source, to Destination) (*reply.Reply, error) {
	file, err := d.Fetch(source)
	if err != nil {
		return nil, err
	}
	if file.IsPage && !to.WantsPage() {
		return nil, gaveAPage("to save the page, give a path that ends in .html")
	}
	if file.path != "" && !to.isFolder && isArchiveName(to.given) && !isArchiveName(file.Name) {
		return nil, unpacked(file.path).With(fault.Done)
	}
	saved, err := to.Save(file.Name, file)
	if err != nil {
		failure := fault.From(err)
		return nil, failure.With(cmp.Or(failure.Effect, fault.Done))
	}
	file.saved = true
	d.tab.Saved(saved.Path)
	kind := MediaType(file.ContentType)
	return reply.New().Set("path", saved.Path).Set("bytes", saved.Bytes).Set("sha256", saved.SHA256).Set("content_type", kind).
		Say("saved %s, %d bytes, %s", saved.Path, saved.Bytes, reply.OneLine(cmp.Or(kind, "of no stated type"))), nil
}

func gaveAPage(otherwise string) error {
	return fault.New(fault.NotVerified, "the site gave a web page, not a file").
		Then("it may be a viewer, so look there, or in the link's menu, for the file's own download link; %s", otherwise).With(fault.Done)
}
