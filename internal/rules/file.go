package rules

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/textfile"
)

const (
	formatVersion = 1
	// MaxFileBytes holds some thousands of sites.
	MaxFileBytes = 256 << 10
)

// Path is the rules file of a data folder.
func Path(folder string) string { return filepath.Join(folder, config.RulesFile) }

// file is a rules file, with its syntax tree so that an edit keeps the person's comments.
type file struct {
	exists   bool
	text     string
	document *yaml.Node // nil if it has no settings
	rules    *Rules
}

func readFile(path string) (*file, error) {
	f := &file{rules: noRules()}
	opened, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		if _, err := os.Lstat(path); err != nil { // else it is a link to a file that has gone
			return f, nil
		}
	}
	if err == nil {
		defer opened.Close()
		f.exists = true
		err = f.parse(opened)
	}
	switch {
	case fault.Is(err, fault.NewerFormat):
		return nil, fault.New(fault.NewerFormat, "%s %v", path, err).With(fault.None)
	case err != nil:
		return nil, fault.New(fault.Denied, "no page can be used until the rules can be read: %s: %v", path, strings.TrimPrefix(err.Error(), "yaml: ")).
			Then("ask the user to correct that file").With(fault.None)
	}
	return f, nil
}

func (f *file) parse(source io.Reader) error {
	data, err := textfile.ReadLimited(source, MaxFileBytes, "it")
	if err == nil {
		f.text, err = textfile.Decode(data, "it")
	}
	if err != nil {
		return err
	}
	decoder := yaml.NewDecoder(strings.NewReader(f.text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return f.readSettings()
		case err != nil:
			return err
		case isEmpty(document.Content[0]):
		case f.document != nil:
			return problemAt(document.Content[0], "a second document begins")
		default:
			f.document = &document
		}
	}
}

func (f *file) readSettings() error {
	if f.document == nil {
		return nil
	}
	root := f.document.Content[0]
	// First, since a newer format may have settings that are unknown here.
	if _, value := member(root, "version"); value != nil {
		switch version, _ := strconv.Atoi(value.Value); {
		case version > formatVersion:
			return fault.New(fault.NewerFormat, "has format %d, and this safari reads %d", version, formatVersion)
		case version != formatVersion:
			return problemAt(value, "the version is %.40q, not %d", value.Value, formatVersion)
		}
	}
	keys := map[string]*yaml.Node{}
	addRule := func(key, value *yaml.Node) error {
		site, err := ParseSite(key.Value)
		if err != nil {
			return problemAt(key, "%v", err)
		}
		if first, twice := keys[site]; twice {
			return problemAt(key, "%s already has a rule, in line %d", site, first.Line)
		}
		keys[site], f.rules.givesDefault = key, f.rules.givesDefault || site == Default
		f.rules.sites[site], err = readRule(site, value)
		return err
	}
	err := eachMember(root, []string{"version", "default", "approver", "sites"}, func(name string, key, value *yaml.Node) (err error) {
		switch name {
		case "default":
			err = addRule(key, value)
		case "approver":
			f.rules.Approver, err = oneOf(value, Host, Person)
		case "sites":
			err = eachMember(value, nil, func(_ string, key, value *yaml.Node) error { return addRule(key, value) })
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, site := range slices.Sorted(maps.Keys(keys)) {
		_, parent, _ := strings.Cut(site, ".")
		if err := CheckPath(keys[site].Value, f.rules.sites[site], f.rules.ForHost(parent)); err != nil {
			return problemAt(keys[site], "%v; if that is meant, write only the host", err)
		}
		if hasPath(keys[site].Value) {
			keys[site].Value = site // so that an edit of another line cannot make this one wrong
		}
	}
	f.rules.widen()
	return nil
}

func readRule(site string, node *yaml.Node) (rule Rule, err error) {
	rule.Site = site
	if node.Kind != yaml.MappingNode {
		rule.Level, err = oneOf(node, levels...)
		return rule, err
	}
	err = eachMember(node, []string{"level", "pass"}, func(name string, _, value *yaml.Node) (err error) {
		if name == "level" {
			rule.Level, err = oneOf(value, levels...)
			return err
		}
		items := value.Content
		if value.Kind != yaml.SequenceNode && !isEmpty(value) {
			items = []*yaml.Node{value}
		}
		for _, item := range items {
			pass, err := ParsePass(unquoted(resolved(item).Value))
			if err != nil {
				return problemAt(item, "%v, as \"POST /api/search\" does", err)
			}
			rule.Pass = append(rule.Pass, pass)
		}
		return nil
	})
	if err == nil && rule.Level == "" {
		err = problemAt(node, "%s has no level", site)
	}
	return rule, err
}

// eachMember visits a mapping. With known names, it refuses others and repeats.
func eachMember(node *yaml.Node, known []string, visit func(name string, key, value *yaml.Node) error) error {
	if node.Kind != yaml.MappingNode && !isEmpty(node) {
		return problemAt(node, "expected lines of the form \"name: value\", with a space after the colon")
	}
	var seen []string
	for pair := range slices.Chunk(node.Content, 2) {
		key, name := pair[0], strings.ToLower(pair[0].Value)
		if known != nil {
			if !slices.Contains(known, name) {
				return problemAt(key, "%.40q is not one of %s", key.Value, strings.Join(known, ", "))
			}
			if slices.Contains(seen, name) {
				return problemAt(key, "%s is given twice", name)
			}
			seen = append(seen, name)
		}
		if err := visit(name, key, resolved(pair[1])); err != nil {
			return err
		}
	}
	return nil
}

// member returns the position of a name's key in a mapping, and its value or nil.
func member(mapping *yaml.Node, name string) (int, *yaml.Node) {
	for i := 0; mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, name) {
			return i, mapping.Content[i+1]
		}
	}
	return -1, nil
}

func oneOf[T ~string](node *yaml.Node, choices ...T) (T, error) {
	chosen := T(strings.ToLower(unquoted(node.Value)))
	if !slices.Contains(choices, chosen) {
		return "", problemAt(node, "%.40q is not one of %s", node.Value, strings.ReplaceAll(strings.Trim(fmt.Sprint(choices), "[]"), " ", ", "))
	}
	return chosen, nil
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool { return node.Tag == "!!null" }

func problemAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", node.Line, fmt.Sprintf(format, args...))
}
