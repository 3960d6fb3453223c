// Package profile reads a site profile, the Markdown file in which a person
// keeps a site's routes, locators and recipes, and compiles its recipes.
package profile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"safari/internal/fault"
	"safari/internal/memory/site"
)

const maxProblemsShown = 20

// Profile is what can be acted on in a profile. The rest is for its reader.
type Profile struct {
	Host site.Host
	// Locators are by their names in lower case.
	Locators map[string]*Locator
	Recipes  []*Recipe
}

// Locator is a named element.
type Locator struct {
	Selector string // "" if the element is only described
	slots    []string
	line     int
}

// line is a line of the body, without its Markdown.
type line struct {
	number  int
	text    string
	indent  int
	bullet  bool
	heading int // its level, if it is one
}

type problem struct {
	line int
	text string
}

type parser struct {
	Profile
	header      Header
	problems    []problem
	sectionEnds map[string]int // the last line with text, by section

	locator       *Locator // the one being read
	locatorIndent int
	recipe        *Recipe // the one being read
	recipeLines   map[string]int
}

var syntax = sync.OnceValue(func() (s struct{ bullet, heading, tag, header, slot, position, comment, file *regexp.Regexp }) {
	s.bullet = regexp.MustCompile(`^(?:[-*+•–—]|\d+[.)])\s+|^-\b|^[-*+]$`)
	s.heading = regexp.MustCompile(`^(#{1,6})\s*(.*?)[\s#]*$`)
	s.tag = regexp.MustCompile(`(?i)\s+\[(?:hypothesis|verified\b[^\]]*)\]$`)
	s.header = regexp.MustCompile(`^([\pL\pN_.-]+)\s*\(([^()]*)\)\s*:?$`)
	s.slot = regexp.MustCompile(`\\[pPu]\{\w*\}|\\.|\{\s*(\pL[\pL\pN_-]*)\s*\}`)
	s.position = regexp.MustCompile(`(?i):(?:nth-|(?:first|last|only)-(?:child|of-type))`)
	s.comment = regexp.MustCompile(`\s(?:#\s|//|<!--)`)
	s.file = regexp.MustCompile(`^(.*\S)\s*(?:->|→)\s*([^"]*|"(?:[^"\\]|\\.)*")$`)
	return s
})

// Parse reads the profile of a host. Its error lists every mistake by line;
// what names the text there.
func Parse(text string, host site.Host, what string) (*Profile, error) {
	p, err := parse(text, host, what)
	if err != nil {
		return nil, err
	}
	return &p.Profile, nil
}

func parse(text string, host site.Host, what string) (*parser, error) {
	p := &parser{sectionEnds: map[string]int{}, Profile: Profile{Host: host, Locators: map[string]*Locator{}}, recipeLines: map[string]int{}}
	lines := strings.Split(text, "\n")
	header, body := p.readHeader(lines)
	if named, err := site.ParseHost(header.Site); body > 0 && len(p.problems) == 0 && (err != nil || named != host) {
		p.complain(header.siteLine, "the frontmatter must have `site: %s`", host)
	}
	p.header = header
	p.readBody(lines, body)
	for _, recipe := range p.Recipes {
		p.checkRecipe(recipe)
	}
	if len(p.problems) == 0 {
		return p, nil
	}
	slices.SortStableFunc(p.problems, func(a, b problem) int { return a.line - b.line })
	message := what + " has mistakes:"
	for _, problem := range p.problems[:min(len(p.problems), maxProblemsShown)] {
		message += fmt.Sprintf("\nline %d: %s", problem.line, problem.text)
	}
	if more := len(p.problems) - maxProblemsShown; more > 0 {
		message += fmt.Sprintf("\nand %d more", more)
	}
	return nil, fault.New(fault.Usage, "%s", message).Then("correct those lines; `safari help map save` shows the format")
}

func (p *parser) complain(line int, format string, args ...any) {
	p.problems = append(p.problems, problem{line, fmt.Sprintf("%.300s", fmt.Sprintf(format, args...))})
}

func (p *parser) readBody(lines []string, start int) {
	section, sectionLevel, comment := "", 0, 0
	for i := start; i < len(lines); i++ {
		l := readLine(i+1, lines[i])
		if comment == 0 && strings.HasPrefix(l.text, "<!--") {
			comment = l.number
		}
		if l.heading == 0 && !l.bullet && l.text != "" && i+1 < len(lines) && isSection(l.text) && isRule(trim(lines[i+1])) {
			l.heading = 2 // underlined
		}
		switch {
		case comment > 0:
			if strings.Contains(l.text, "-->") {
				comment = 0
			}
		case l.text == "", isRule(trim(lines[i])), strings.HasPrefix(l.text, "```"), strings.HasPrefix(l.text, "~~~"):
		case l.heading > 0 && (isSection(l.text) || l.heading <= sectionLevel):
			section, sectionLevel = sectionName(l.text), l.heading
			p.locator, p.recipe = nil, nil
		case section == "locators":
			p.readLocatorLine(l)
		case section == "recipes":
			p.readRecipeLine(l)
		case isRecipeStart(l, lines[i+1:]):
			p.complain(l.number, "a recipe belongs under the heading `## Recipes`")
		}
		if l.text != "" {
			p.sectionEnds[section] = l.number
		}
	}
	if comment > 0 {
		p.complain(comment, "this comment has no end")
	}
}

// trim also removes what is invisible, which pasted text can carry.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' })
}

func readLine(number int, raw string) line {
	l := line{number: number, text: trim(strings.ReplaceAll(raw, "\u00a0", " "))}
	for _, r := range raw {
		if r == '\t' {
			l.indent += 4
		} else if unicode.IsSpace(r) {
			l.indent++
		} else {
			break
		}
	}
	if !strings.HasPrefix(l.text, "#") {
		marker := syntax().bullet.FindString(l.text)
		l.bullet, l.text = marker != "", l.text[len(marker):]
	} else if found := syntax().heading.FindStringSubmatch(l.text); found != nil && l.indent < 4 {
		l.heading, l.text = len(found[1]), found[2]
	}
	return l
}

func isRule(text string) bool { return len(text) >= 3 && strings.Trim(text, "-=*_") == "" }

func sectionName(heading string) string {
	return strings.TrimSuffix(key(strings.TrimSuffix(heading, ":")), "s") + "s"
}

func isSection(heading string) bool {
	return slices.Contains([]string{"routes", "locators", "recipes", "gotchas"}, sectionName(heading))
}

// key is a name as it is compared: without emphasis, in lower case.
func key(name string) string { return strings.ToLower(strings.Trim(name, "*` \t")) }

func withoutTag(text string) string { return syntax().tag.ReplaceAllString(text, "") }

func withoutBackticks(text string) string {
	if text = trim(text); len(text) > 1 && text[0] == '`' && text[len(text)-1] == '`' {
		return trim(strings.Trim(text, "`"))
	}
	return text
}

// cutField reads `name: value`, also as `**name:** value`.
func cutField(text string) (name, value string, found bool) {
	name, value, found = strings.Cut(text, ":")
	if strings.HasPrefix(name, "**") && !strings.HasSuffix(name, "**") {
		value = strings.TrimPrefix(value, "**")
	}
	return key(name), trim(value), found
}

func (p *parser) readLocatorLine(l line) {
	name, value, isField := cutField(l.text)
	switch {
	case isField && (name == "sel" || name == "selector"):
		p.readSelector(l, withoutBackticks(value))
	case name == "primary", name == "corroborant", name == "corroborants":
	case p.locator != nil && l.heading == 0 && l.indent > p.locatorIndent:
	case l.bullet || l.heading > 0 || isField && withoutTag(" "+value) == "":
		name = key(withoutTag(name))
		if first := p.Locators[name]; first != nil {
			p.complain(l.number, "the locator %q is already on line %d", name, first.line)
		}
		p.locator, p.locatorIndent = &Locator{line: l.number}, l.indent
		if l.heading > 0 {
			p.locatorIndent = -1
		}
		p.Locators[name] = p.locator
	}
}

func (p *parser) readSelector(l line, selector string) {
	switch {
	case p.locator == nil:
		p.complain(l.number, "sel: belongs under a locator's name")
		return
	case p.locator.Selector != "":
		p.complain(l.number, "the locator on line %d already has a sel:", p.locator.line)
	}
	p.locator.Selector, p.locator.slots = cmp.Or(selector, "?"), slotsOf(selector)
	if err := checkSelector(selector); err != nil {
		p.complain(l.number, "%v", err)
	}
}
