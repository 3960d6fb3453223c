package read

import (
	"strings"

	"safari/internal/download"
	"safari/internal/engine"
	"safari/internal/reply"
)

// readShownText gives the text file that the tab shows. If the browser may have
// decoded it wrongly it is fetched again, unless it is the answer to a form.
func readShownText(c *engine.Call, shown string, encoding download.Encoding) (*reply.Reply, error) {
	file := c.Tab.Download()
	if c.Tab.State.Posted == c.Tab.State.Document || encoding == "" && file.ShowsRight(shown) {
		return reply.New().Set("url", c.Tab.Page.URL).Content("text", shown), nil
	}
	out, err := file.ReadShown(encoding)
	if err != nil {
		return nil, err
	}
	return out.Set("url", c.Tab.Page.URL), nil
}

// isTextFile reports whether a browser shows a document of this type as plain text.
func isTextFile(kind string) bool {
	return strings.HasPrefix(kind, "text/") && kind != "text/html" && kind != "text/xml" || strings.HasSuffix(kind, "json")
}
