package rules

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"safari/internal/fault"
	"safari/internal/store"
)

// Set replaces the rule for a site in a folder's file.
func Set(ctx context.Context, folder string, rule Rule) error {
	value := scalar(string(rule.Level))
	if len(rule.Pass) > 0 {
		passes := &yaml.Node{Kind: yaml.SequenceNode}
		for _, pass := range rule.Pass {
			passes.Content = append(passes.Content, scalar(string(pass)))
		}
		value = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{scalar("level"), value, scalar("pass"), passes}}
	}
	return edit(ctx, folder, func(root *yaml.Node) error {
		if mapping, at := findSite(root, rule.Site); mapping != nil {
			put(mapping, mapping.Content[at].Value, value)
			return nil
		}
		mapping := root
		if rule.Site != Default {
			if _, mapping = member(root, "sites"); mapping == nil || len(mapping.Content) == 0 {
				mapping = &yaml.Node{Kind: yaml.MappingNode}
				put(root, "sites", mapping)
			}
		}
		put(mapping, rule.Site, value)
		return nil
	})
}

// Remove takes a site's rule out of a folder's file.
func Remove(ctx context.Context, folder, site string) error {
	return edit(ctx, folder, func(root *yaml.Node) error {
		mapping, at := findSite(root, site)
		if mapping == nil {
			return fault.New(fault.NotFound, "%s has no rule for %s", Path(folder), site).Then("run `safari rules` to list them")
		}
		mapping.Content = slices.Delete(mapping.Content, at, at+2)
		return nil
	})
}

// SetApprover writes the approver in a folder's file.
func SetApprover(ctx context.Context, folder string, approver Approver) error {
	return edit(ctx, folder, func(root *yaml.Node) error {
		put(root, "approver", scalar(string(approver)))
		return nil
	})
}

func edit(ctx context.Context, folder string, change func(root *yaml.Node) error) error {
	path := Path(folder)
	unlock, err := store.Lock(ctx, path+".lock")
	if err != nil {
		return err
	}
	defer unlock()
	f, err := readFile(path)
	if err != nil {
		return err
	}
	var out bytes.Buffer
	if f.document == nil {
		f.document = &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
		for line := range strings.Lines(f.text) {
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				out.WriteString(strings.TrimSpace(line) + "\n")
			}
		}
	}
	root := f.document.Content[0]
	if _, version := member(root, "version"); version == nil {
		put(root, "version", &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.Itoa(formatVersion)})
	}
	if err := change(root); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := encoder.Encode(f.document); err != nil {
		return err
	}
	// It may have outgrown the limit, or lost an anchor that another line uses.
	if err := (&file{rules: noRules()}).parse(bytes.NewReader(out.Bytes())); err != nil {
		return fault.New(fault.CannotWrite, "%s could not be read after that change: %v", path, err).Then("ask the user to edit the file by hand")
	}
	// People keep such files elsewhere, behind a link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	store.RemoveLeftovers(path)
	return store.Write(path, out.Bytes())
}

// findSite returns the mapping and position of a site's key, however it is spelt.
func findSite(root *yaml.Node, site string) (*yaml.Node, int) {
	if at, _ := member(root, Default); at >= 0 && site == Default {
		return root, at
	}
	_, sites := member(root, "sites")
	for at := 0; sites != nil && at < len(sites.Content); at += 2 {
		if parsed, _ := ParseSite(sites.Content[at].Value); parsed == site {
			return sites, at
		}
	}
	return nil, 0
}

func put(mapping *yaml.Node, name string, value *yaml.Node) {
	at, old := member(mapping, name)
	if old == nil {
		mapping.Content = append(mapping.Content, scalar(name), value)
		return
	}
	mapping.Content[at+1] = value
	if value.Kind == yaml.ScalarNode {
		value.LineComment = old.LineComment
	} else if old.LineComment != "" {
		mapping.Content[at].LineComment = old.LineComment
	}
}

func scalar(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: text}
}
