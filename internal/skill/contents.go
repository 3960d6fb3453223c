package skill

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

// forContributors are the pages of the manual that an agent at work has no use for.
var forContributors = []string{"architecture.md", "measurements.md", "verification.md"}

// readSource gives the skill's files, by path. A link to a page that is left out keeps only its words.
func readSource(source fs.FS) (map[string][]byte, error) {
	link := regexp.MustCompile(`\[([^\]]*)\]\((?:references/)?(?:` + strings.Join(forContributors, "|") + `)(?:#[^)]*)?\)`)
	contents := map[string][]byte{}
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || slices.Contains(forContributors, entry.Name()) {
			return err
		}
		if contents[name], err = fs.ReadFile(source, name); path.Ext(name) == ".md" {
			contents[name] = link.ReplaceAll(contents[name], []byte("$1"))
		}
		return err
	})
	return contents, err
}

// withModel drops the effort from SKILL.md's front matter, and replaces the model or, given "", drops it too.
func withModel(text []byte, model string) []byte {
	frontmatter, body, _ := strings.Cut(string(text), "\n---\n")
	var lines []string
	for line := range strings.SplitSeq(frontmatter, "\n") {
		switch key, _, _ := strings.Cut(line, ":"); {
		case key == "model" && model != "":
			lines = append(lines, "model: "+model)
		case key != "model" && key != "effort":
			lines = append(lines, line)
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n---\n" + body)
}
