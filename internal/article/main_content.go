package article

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"

	readability "codeberg.org/readeck/go-readability/v2"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Sizes of text, in bytes.
const (
	// shortPage is given whole.
	shortPage = 500
	// proseRun is the least unlinked text in a block that counts as prose.
	proseRun = 100
	// leastProse makes an article if it is most of the page.
	leastProse = 500
	// plainProse makes one if no more than maxLeadIn of unlinked text comes between the
	// title and it. More is the page's real matter, as with a statement above its small print.
	plainProse = 1200
	maxLeadIn  = 600
	// leastTable is kept wherever it stands, short of the site's furniture.
	leastTable = 200
	// maxPreamble is the most that is kept between an article's title and its body.
	maxPreamble = 300
)

// maxLeaves is the most runs of text that Readability is given.
const maxLeaves = 200_000

// Share is how much of a page's text was kept, in bytes.
type Share struct{ Kept, Whole int }

// KeepMain removes from body all but its main content. For an article that is
// what Readability finds; for any other page, all but the site's furniture.
//
// Readability only chooses. Its own output has lost the title, the levels of
// headings and parts of tables and code, so the page's tree is pruned instead.
func KeepMain(body *html.Node) Share {
	whole := sizeOf(body)
	if whole <= shortPage {
		return Share{whole, whole}
	}
	page := newSelection(body)
	page.dropFurniture(body)
	if article := findArticle(body, page.size()); article != nil {
		page = article
	} else if page.size() < min(whole/2, proseRun) {
		return Share{whole, whole}
	} else if title := titleOf(body, len(page.leaves), page); title != nil {
		page.set(title, true)
	}
	for notice := range outermost(body, isNotice) {
		page.set(notice, true)
	}
	for i, leaf := range page.leaves {
		if !page.kept[i] {
			leaf.Parent.RemoveChild(leaf)
		}
	}
	return Share{page.size(), whole}
}

func roleOf(node *html.Node) string { return cmp.Or(attr(node, "role"), attr(node, "landmark")) }

func isFurniture(node *html.Node) bool {
	role := roleOf(node)
	return role == "navigation" || role == "banner" || role == "contentinfo"
}

func isAside(node *html.Node) bool {
	return isFurniture(node) || is(node, atom.Aside) || roleOf(node) == "complementary"
}

// isNotice reports whether the page puts the node before all else, or its worth cannot be judged by its text.
func isNotice(node *html.Node) bool {
	return roleOf(node) == "alert" || attr(node, "modal") != "" || isSealedContent(node)
}

// isLeaf reports whether the node shows something by itself.
func isLeaf(node *html.Node) bool {
	return hasWords(node) || is(node, atom.Img, atom.Hr, atom.Iframe) && node.FirstChild == nil
}

// selection says which of a tree's leaves to keep.
type selection struct {
	leaves []*html.Node
	kept   []bool
	spans  map[*html.Node][2]int // each node's leaves, as bounds in the two slices
}

// newSelection starts with everything kept.
func newSelection(body *html.Node) *selection {
	s := &selection{spans: map[*html.Node][2]int{}}
	var visit func(*html.Node)
	visit = func(node *html.Node) {
		start := len(s.leaves)
		if isLeaf(node) {
			s.leaves = append(s.leaves, node)
		}
		for child := range node.ChildNodes() {
			visit(child)
		}
		if len(s.leaves) > start {
			s.spans[node] = [2]int{start, len(s.leaves)}
		}
	}
	visit(body)
	s.kept = slices.Repeat([]bool{true}, len(s.leaves))
	return s
}

func (s *selection) set(node *html.Node, keep bool) {
	for i := s.spans[node][0]; i < s.spans[node][1]; i++ {
		s.kept[i] = keep
	}
}

func (s *selection) dropFurniture(body *html.Node) {
	for furniture := range outermost(body, isFurniture) {
		s.set(furniture, false)
	}
}

func (s *selection) keepsPartOf(node *html.Node) bool {
	return slices.Contains(s.kept[s.spans[node][0]:s.spans[node][1]], true)
}

func (s *selection) size() int {
	size := 0
	for i, leaf := range s.leaves {
		if s.kept[i] {
			size += sizeOf(leaf)
		}
	}
	return size
}

// prose measures the kept text that runs on, outside links and tables of data.
func (s *selection) prose(body *html.Node) int {
	total, run := 0, 0
	endRun := func() {
		if run >= proseRun {
			total += run
		}
		run = 0
	}
	var visit func(*html.Node)
	visit = func(node *html.Node) {
		if hasWords(node) && s.kept[s.spans[node][0]] {
			run += sizeOf(node)
		}
		if is(node, atom.A) && attr(node, "href") != "" || isDataTable(node) {
			return
		}
		if boxOf(node) == block {
			endRun()
			defer endRun()
		}
		for child := range node.ChildNodes() {
			visit(child)
		}
	}
	visit(body)
	return total
}

// findArticle returns nil for a page that is not one. pageSize leaves out its furniture.
func findArticle(body *html.Node, pageSize int) *selection {
	s := newSelection(body)
	if len(s.leaves) > maxLeaves || s.prose(body) < leastProse {
		return nil
	}
	s.askReadability(body)
	s.dropFurniture(body)
	prose := s.prose(body)
	if prose < leastProse {
		return nil
	}
	start, end := s.bounds()
	title := titleOf(body, start, s)
	leadIn := s.textBetween(body, s.spans[title][1], start, func(node *html.Node) bool { return is(node, atom.A) || isAside(node) })
	if s.size() < pageSize*2/3 && (prose < plainProse || sizeOfAll(leadIn) > maxLeadIn) {
		return nil
	}
	s.mend(body, start, end)
	if title != nil {
		s.keepTitle(body, title, start)
	}
	return s
}

// bounds returns the first leaf of the kept text, and the one after its last.
func (s *selection) bounds() (start, end int) {
	start = len(s.kept)
	for i, leaf := range s.leaves {
		if s.kept[i] && hasWords(leaf) {
			start, end = min(start, i), i+1
		}
	}
	return start, end
}

// textBetween returns the text from one leaf up to another, but none within what skip passes.
func (s *selection) textBetween(body *html.Node, from, to int, skip func(*html.Node) bool) []*html.Node {
	var texts []*html.Node
	for node := range outermost(body, func(node *html.Node) bool { return hasWords(node) || skip(node) }) {
		if at := s.spans[node][0]; hasWords(node) && at >= from && at < to {
			texts = append(texts, node)
		}
	}
	return texts
}

func sizeOfAll(nodes []*html.Node) int {
	size := 0
	for _, node := range nodes {
		size += sizeOf(node)
	}
	return size
}

// leafNumber is an attribute that finds a leaf again in Readability's copies.
const leafNumber = "leaf"

func (s *selection) askReadability(body *html.Node) {
	var duplicate func(*html.Node) *html.Node
	duplicate = func(node *html.Node) *html.Node {
		twin := &html.Node{Type: node.Type, Data: node.Data, DataAtom: node.DataAtom, Attr: slices.Clone(node.Attr)}
		if isLeaf(node) {
			twin.Attr = append(twin.Attr, html.Attribute{Key: leafNumber, Val: strconv.Itoa(s.spans[node][0])})
		} else if attr(node, "anchor") != "" {
			twin.Attr = append(twin.Attr, html.Attribute{Key: "href", Val: "#anchor"})
		}
		for child := range node.ChildNodes() {
			twin.AppendChild(duplicate(child))
		}
		return twin
	}
	document, root := &html.Node{Type: html.DocumentNode}, newElement("html")
	document.AppendChild(root)
	root.AppendChild(duplicate(body))

	clear(s.kept)
	parser := readability.NewParser()
	found, err := parser.ParseAndMutate(document, &url.URL{})
	if err != nil || found.Node == nil {
		return
	}
	for node := range found.Node.Descendants() {
		if i := number(node, leafNumber, -1); i >= 0 && i < len(s.kept) {
			s.kept[i] = true
		}
	}
}

// mend puts back what Readability drops and a reader would miss.
func (s *selection) mend(body *html.Node, start, end int) {
	isUnit := func(node *html.Node) bool { return is(node, atom.P, atom.Pre) || isHeading(node) || isDataTable(node) }
	for unit := range outermost(body, func(node *html.Node) bool { return isUnit(node) || isAside(node) }) {
		from, to := s.spans[unit][0], s.spans[unit][1]
		isInside := from >= start && to < end
		switch {
		case !isUnit(unit):
		case s.keepsPartOf(unit),
			isInside && is(unit, atom.Pre, atom.Table),
			isInside && isHeading(unit) && s.kept[to],
			is(unit, atom.Table) && sizeOf(unit) >= leastTable:
			s.set(unit, true)
		}
	}
}

// keepTitle also keeps the byline, date or price between it and the article's start.
func (s *selection) keepTitle(body, title *html.Node, start int) {
	s.set(title, true)
	preamble := s.textBetween(body, s.spans[title][1], start, isAside)
	if sizeOfAll(preamble) <= maxPreamble {
		for _, text := range preamble {
			s.set(text, true)
		}
	}
}

// titleOf returns the last h1 that starts by the given leaf, unless one is kept already.
func titleOf(body *html.Node, leaf int, s *selection) *html.Node {
	var title *html.Node
	for heading := range outermost(body, tagged(atom.H1)) {
		if s.spans[heading][0] <= leaf && sizeOf(heading) > 0 {
			if title = heading; s.keepsPartOf(heading) {
				break
			}
		}
	}
	return title
}
