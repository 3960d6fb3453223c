// Package parity checks that every way of naming an action or an operation
// agrees with every other. Each surface is read from its own source or from
// the built command, never from another surface.
package parity

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

type names map[string]bool

func set(all ...string) names {
	found := names{}
	for _, name := range all {
		found[name] = true
	}
	return found
}

// inventory says of each action whether it is guarded.
type inventory map[string]bool

// declaration is what the action list says of an action.
type declaration struct{ guarded, needsBrowser bool }

// exclusion is a declared difference between two surfaces.
type exclusion struct {
	reason string
	// The file, and its words, that show the difference to be meant.
	file, rationale string
}

// surfaces is the raw material, which the mutation tests edit.
type surfaces struct {
	pageScripts, pageSenders map[string]string // sources, by path
	jxaScripts, jxaSenders   map[string]string
	answered                 names // by the runtime, in a browser
	actions                  map[string]declaration
	help, toolList, skill    string

	unregistered, notInMCP map[string]exclusion
	clientOnly             map[string]string
	read                   func(path string) string
}

const (
	leastOperations = 18
	leastReason     = 40
)

type report []string

func (r *report) add(format string, args ...any) { *r = append(*r, fmt.Sprintf(format, args...)) }

// agree reports each name that only one of the two has.
func agree[A, B ~map[string]bool](r *report, aSource string, a A, bSource string, b B) {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if _, ok := b[name]; !ok {
			r.add("%s is in %s, but not in %s", name, aSource, bSource)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		if _, ok := a[name]; !ok {
			r.add("%s is in %s, but not in %s", name, bSource, aSource)
		}
	}
}

// plausible guards against a parser that has quietly stopped matching.
func plausible[M ~map[string]bool](r *report, source string, found M, err error, known string) bool {
	if _, ok := found[known]; err == nil && (len(found) < leastOperations || !ok) {
		err = fmt.Errorf("it gave %d names, where at least %d and %s are expected", len(found), leastOperations, known)
	}
	if err != nil {
		r.add("%s cannot be read: %v", source, err)
	}
	return err == nil
}

// including adds the excluded names to a surface, which must lack them.
func including[M ~map[string]bool](r *report, s *surfaces, source string, found M, excluded map[string]exclusion) M {
	all := maps.Clone(found)
	for name, why := range excluded {
		if _, ok := found[name]; ok {
			r.add("%s is excluded from %s, but is there", name, source)
		}
		if len(why.reason) < leastReason {
			r.add("the exclusion of %s from %s has no real reason", name, source)
		}
		if why.rationale == "" || !strings.Contains(s.read(why.file), why.rationale) {
			r.add("the rationale for excluding %s is not in %s", name, why.file)
		}
		all[name] = true
	}
	return all
}

func (s *surfaces) check() (r report) {
	s.checkPageOperations(&r)
	registered, err := jxaOperations(s.jxaScripts)
	sent, sentErr := sentOperations(s.jxaSenders)
	if plausible(&r, "the JXA", registered, err, "script") && plausible(&r, "the Safari adapter", sent, sentErr, "script") {
		agree(&r, "the JXA", registered, "the Safari adapter", sent)
	}
	s.checkClasses(&r)

	actions := inventory{}
	for name, declared := range s.actions {
		actions[name] = declared.guarded
	}
	tools, err := actionsInTools(s.toolList)
	if err == nil {
		tools = including(&r, s, "the MCP tools", tools, s.notInMCP)
	}
	compare := func(source string, found inventory, err error) {
		if !plausible(&r, source, found, err, "snapshot") {
			return
		}
		agree(&r, "the action list", actions, source, found)
		for name, guarded := range found {
			if declared, ok := actions[name]; ok && declared != guarded {
				r.add("%s is guarded in only one of the action list and %s", name, source)
			}
		}
	}
	compare("the MCP tools", tools, err)
	compare("the help", actionsInHelp(s.help), nil)
	table, err := actionsInSkill(s.skill)
	compare("SKILL.md", table, err)
	return r
}

func (s *surfaces) checkPageOperations(r *report) {
	registered, err := pageOperations(s.pageScripts)
	sent, sentErr := sentOperations(s.pageSenders)
	if !plausible(r, "the page scripts", registered, err, "snapshot") || !plausible(r, "the Go source", sent, sentErr, "snapshot") {
		return
	}
	agree(r, "the page scripts", registered, "the running page", s.answered)
	agree(r, "the page scripts", including(r, s, "the page scripts", registered, s.unregistered),
		"the Go source", sent)
}

// checkClasses sees that each action calls a browser, or says why it does not.
func (s *surfaces) checkClasses(r *report) {
	local := names{}
	for name, declared := range s.actions {
		if !declared.needsBrowser {
			local[name] = true
		}
	}
	explained := names{}
	for name, reason := range s.clientOnly {
		if explained[name] = true; len(reason) < leastReason {
			r.add("%s is client-only with no real reason", name)
		}
	}
	agree(r, "the actions that reach no browser", local, "the client-only list", explained)
}

func actionsInHelp(text string) inventory {
	found := inventory{}
	for _, row := range regexp.MustCompile(`(?m)^([ !]) ([a-z]+(?: [a-z]+)?) +[A-Z]`).FindAllStringSubmatch(text, -1) {
		found[row[2]] = row[1] == "!"
	}
	return found
}

// actionsInTools takes a destructive tool for a guarded one, and the general tool's list for ordinary ones.
func actionsInTools(answer string) (inventory, error) {
	var list struct {
		Result struct {
			Tools []struct {
				Name, Description string
				Annotations       struct{ DestructiveHint bool }
			}
		}
	}
	err := json.Unmarshal([]byte(answer), &list)
	found := inventory{}
	for _, tool := range list.Result.Tools {
		if tool.Name == "resume" { // it runs no action, and only waits for another tool's
			continue
		}
		offered := []string{strings.ReplaceAll(tool.Name, "_", " ")}
		if _, rest, _ := strings.Cut(tool.Description, ": "); tool.Name == "run" {
			offered = strings.Split(strings.TrimSuffix(rest, "."), ", ")
		}
		for _, name := range offered {
			if _, twice := found[name]; twice {
				err = fmt.Errorf("%s is offered twice", name)
			}
			found[name] = tool.Annotations.DestructiveHint
		}
	}
	return found, err
}

func actionsInSkill(text string) (inventory, error) {
	_, rest, _ := strings.Cut(text, "<!-- actions -->\n")
	table, _, ok := strings.Cut(rest, "\n<!-- /actions -->")
	rows := strings.Split(table, "\n")
	if !ok || len(rows) < 3 {
		return nil, errors.New("it has no table of actions")
	}
	found := inventory{}
	for _, row := range rows[2:] {
		cells := strings.Split(strings.ReplaceAll(row, `\|`, "¦"), "|")
		if len(cells) != 4 {
			return nil, fmt.Errorf("a row has not two cells: %s", row)
		}
		for _, name := range regexp.MustCompile("(\\*\\*)?`([^`]+)`").FindAllStringSubmatch(cells[2], -1) {
			found[name[2]] = name[1] != ""
		}
	}
	return found, nil
}
