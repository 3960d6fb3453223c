package parity

import (
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	manual "safari"
	"safari/internal/skill"
	"safari/tests/internal/harness"
)

var (
	fencedCode = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	inlineCode = regexp.MustCompile("`[^`\n]*`")
	linkTarget = regexp.MustCompile(`(?m)\]\(<?([^)\s>]+)|^\[[^\]^]+\]: +(\S+)|<(?:a|img|source)\b[^>]*?\b(?:href|src|srcset)="([^"]+)"`)
	heading    = regexp.MustCompile(`(?m)^#{1,6} +(.*?) *$`)
	namedTag   = regexp.MustCompile(`<\w+\b[^>]*?\b(?:id|name)="([^"]+)"`)
	notInSlug  = regexp.MustCompile(`\]\([^)]*\)|[^\p{L}\p{M}\p{N}_ -]`)
)

// anchorsOf makes the anchors as GitHub does.
func anchorsOf(text string) names {
	text = fencedCode.ReplaceAllString(text, "")
	anchors := names{}
	for _, match := range heading.FindAllStringSubmatch(text, -1) {
		base := strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		slug := base
		for n := 1; anchors[slug]; n++ {
			slug = fmt.Sprintf("%s-%d", base, n)
		}
		anchors[slug] = true
	}
	for _, match := range namedTag.FindAllStringSubmatch(text, -1) {
		anchors[match[1]] = true
	}
	return anchors
}

func resolves(files fs.FS, from string, link *url.URL) bool {
	target := from
	if link.Path != "" {
		target = path.Join(path.Dir(from), link.Path)
	}
	if _, err := fs.Stat(files, target); err != nil {
		return false
	}
	text, _ := fs.ReadFile(files, target)
	return link.Fragment == "" || path.Ext(target) != ".md" || anchorsOf(string(text))[link.Fragment]
}

// brokenLinks checks the relative links of every Markdown file, and counts them.
func brokenLinks(t *testing.T, files fs.FS) (broken []string, checked int) {
	require.NoError(t, fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && set(".git", "node_modules", "dist")[entry.Name()] {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".md" {
			return err
		}
		text, err := fs.ReadFile(files, name)
		prose := inlineCode.ReplaceAllString(fencedCode.ReplaceAllString(string(text), ""), "")
		for _, match := range linkTarget.FindAllStringSubmatch(prose, -1) {
			target := strings.Join(match[1:], "")
			link, malformed := url.Parse(target)
			if malformed == nil && link.Scheme != "" {
				continue
			}
			if checked++; malformed != nil || !resolves(files, name, link) {
				broken = append(broken, name+": "+target)
			}
		}
		return err
	}))
	return broken, checked
}

func TestLinksResolve(t *testing.T) {
	// The installed skill has no file but its own to link to.
	installed, err := skill.Install(t.Context(), manual.Files, skill.Options{Folder: t.TempDir()})
	require.NoError(t, err)
	for name, files := range map[string]fs.FS{"the project": os.DirFS(harness.Root()), "the installed skill": os.DirFS(installed.Folder)} {
		broken, checked := brokenLinks(t, files)
		assert.Empty(t, broken, "in %s", name)
		assert.Positive(t, checked, "in %s", name)
	}
}

func TestBrokenLinksAreFound(t *testing.T) {
	broken, checked := brokenLinks(t, fstest.MapFS{
		"a.md": {Data: []byte("# Top\n[1](#top) [2](d/b.md#set-up-safari-1) [3](d/b.md#安装) [4](d) [far](https://example.com/none) `[code](none)`\n" +
			"[5](d/b.md#comment) ![6](none.png) <img src=\"gone.png\">\n\n[8]: #bottom\n")},
		"d/b.md": {Data: []byte("## Set up: `safari`\n## Set up safari\n## 安装\n```\n# comment\n[code](none)\n```\n[9](../a.md) [10](a.md)")},
	})
	assert.Equal(t, []string{"a.md: d/b.md#comment", "a.md: none.png", "a.md: gone.png", "a.md: #bottom", "d/b.md: a.md"}, broken)
	assert.Equal(t, 10, checked)
}
