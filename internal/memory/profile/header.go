package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// Version is the newest format. The second added steps.
const Version = 2

// MaxHeaderLines bounds the frontmatter.
const MaxHeaderLines = 200

// Header is a profile's frontmatter.
type Header struct {
	Version          int // 0 if it is not stated, which means 1
	Site             string
	Created, Updated string
	Auth             Auth
	Window           bool // the site works only in view, so open gives it a window

	siteLine, versionLine, updatedLine int
}

// Auth says what sign-in a site has, and who gets past it.
type Auth struct {
	Wall      string `json:"wall"`
	ClearedBy string `json:"cleared_by"`
}

// ReadHeader returns as much of the frontmatter as can be read.
func ReadHeader(text string) Header {
	header, _ := new(parser).readHeader(strings.SplitN(text, "\n", 2*MaxHeaderLines))
	return header
}

// readHeader also returns the index of the body's first line, or 0 if there
// is no frontmatter.
func (p *parser) readHeader(lines []string) (header Header, body int) {
	isFence := func(text string) bool { return len(trim(text)) >= 3 && strings.Trim(trim(text), "-") == "" }
	start := max(slices.IndexFunc(lines, func(text string) bool { return trim(text) != "" }), 0)
	rest := lines[start+1:]
	length := slices.IndexFunc(rest[:min(len(rest), MaxHeaderLines)], func(text string) bool { return isFence(text) || trim(text) == "..." })
	if !isFence(lines[start]) || length < 0 {
		p.complain(start+1, "a profile starts with frontmatter: `---`, `site: %s`, `---`", p.Host)
		return header, 0
	}
	header.siteLine = start + 1
	// YAML forbids tabs in indentation, which people type all the same.
	source := strings.NewReplacer("\t", "  ", "\u00a0", " ", "“", `"`, "”", `"`).Replace(strings.Join(rest[:length], "\n"))
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(source), &root); err != nil {
		at, reason := 0, strings.TrimPrefix(err.Error(), "yaml: ")
		if _, err := fmt.Sscanf(reason, "line %d:", &at); err == nil {
			_, reason, _ = strings.Cut(reason, ": ")
		}
		p.complain(start+1+at, "the frontmatter is not YAML: %s", reason)
	} else if len(root.Content) > 0 {
		p.readFields(&header, root.Content[0], start+1)
	}
	return header, start + length + 2
}

func (p *parser) readFields(header *Header, fields *yaml.Node, offset int) {
	if fields.Kind != yaml.MappingNode {
		p.complain(offset+fields.Line, "expected `name: value`, with a space after the colon")
		return
	}
	for pair := range slices.Chunk(fields.Content, 2) {
		name, value, at := strings.NewReplacer("-", "_", " ", "_").Replace(key(pair[0].Value)), trim(pair[1].Value), offset+pair[0].Line
		switch name {
		case "version":
			var err error
			header.versionLine = at
			if header.Version, err = strconv.Atoi(strings.TrimSuffix(value, ".0")); err != nil || header.Version < 1 {
				p.complain(at, "version is a whole number, from 1")
			}
		case "site":
			header.Site, header.siteLine = value, at
		case "created":
			header.Created = p.readDate(at, value)
		case "updated":
			header.Updated, header.updatedLine = p.readDate(at, value), at
		case "auth":
			if pair[1].Kind == yaml.ScalarNode {
				header.Auth.Wall = value
			} else {
				p.readFields(header, pair[1], offset)
			}
		case "window":
			switch strings.ToLower(value) {
			case "true", "yes", "on":
				header.Window = true
			case "false", "no", "off", "":
			default:
				p.complain(at, "window is true or false")
			}
		case "wall":
			header.Auth.Wall = value
		case "cleared_by":
			header.Auth.ClearedBy = cmp.Or(strings.ToLower(value), "none")
			if !slices.Contains([]string{"human", "claude", "none"}, header.Auth.ClearedBy) {
				p.complain(at, "cleared_by is human, claude or none")
			}
		}
	}
}

// readDate takes the spellings that can mean only one day.
func (p *parser) readDate(at int, text string) string {
	for _, layout := range []string{"2006-1-2", "2006/1/2", "2006.1.2", time.RFC3339, time.DateTime, "2 Jan 2006", "2 January 2006", "Jan 2, 2006", "January 2, 2006"} {
		if day, err := time.Parse(layout, text); err == nil {
			return day.Format(time.DateOnly)
		}
	}
	if text != "" {
		p.complain(at, "write the date %q as YYYY-MM-DD", text)
	}
	return ""
}
