package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// label is what a corpus says of an element. A nil field is not labelled.
type label struct {
	Label      string
	Secret     *bool
	Name, Role *string
}

// element is what `query` says of one.
type element struct {
	Role, Name string
	Sensitive  bool
	Attrs      map[string]string
}

// tally counts the right answers to one question.
type tally struct{ right, all int }

func (t *tally) add(right bool) bool {
	if t.all++; right {
		t.right++
	}
	return right
}

func (t tally) String() string {
	if t.all == 0 {
		return "none is labelled"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(t.right)/float64(t.all), t.right, t.all)
}

// eachLabel judges every labelled element. One that `query` does not list is nil.
func (s scorer) eachLabel(judge func(place string, want label, got *element)) error {
	path := filepath.Join(s.folder, "labels.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var pages map[string]map[string]label
	if err := json.Unmarshal(data, &pages); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for _, page := range slices.Sorted(maps.Keys(pages)) {
		if err := s.browser.Show(filepath.Join(s.folder, page)); err != nil {
			return err
		}
		var reply struct{ Elements []*element }
		if err := s.browser.Run(&reply, "", "query", "[data-k]", "--attr", "data-k"); err != nil {
			return fmt.Errorf("%s: %w", page, err)
		}
		listed := map[string]*element{}
		for _, e := range reply.Elements {
			listed[e.Attrs["data-k"]] = e
		}
		for _, key := range slices.Sorted(maps.Keys(pages[page])) {
			judge(page+" "+key, pages[page][key], listed[key])
		}
	}
	return nil
}

func (s scorer) forms() error {
	bySecrecy := map[bool]*tally{true: {}, false: {}}
	err := s.eachLabel(func(place string, want label, got *element) {
		if want.Secret != nil && !bySecrecy[*want.Secret].add(got != nil && got.Sensitive == *want.Secret) {
			s.detail("%s: %s is misjudged", place, want.Label)
		}
	})
	if err == nil {
		fmt.Printf("secret fields withheld: %s\nordinary fields usable: %s\n", bySecrecy[true], bySecrecy[false])
	}
	return err
}

func (s scorer) accname() error {
	var names, roles tally
	err := s.eachLabel(func(place string, want label, got *element) {
		if want.Name != nil && !names.add(got != nil && sameName(got.Name, *want.Name)) {
			s.detail("%s: the name should be %q, in %+v", place, *want.Name, got)
		}
		if want.Role != nil && !roles.add(got != nil && sameRole(got.Role, *want.Role)) {
			s.detail("%s: the role should be %q, in %+v", place, *want.Role, got)
		}
	})
	if err == nil {
		fmt.Printf("accessible names right: %s\nroles right: %s\n", names, roles)
	}
	return err
}

// sameName ignores the kind and amount of white space, as a target does.
func sameName(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }

// sameRole allows what web-platform-tests allow for an element with no role,
// and ARIA's two names for an image.
func sameRole(got, want string) bool {
	return got == want || want == "generic" && (got == "" || got == "none") || want == "image" && got == "img"
}
