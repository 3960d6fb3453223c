package read

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"

	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
)

// maxRepeats is how many pages in a row may repeat earlier ones before the pager is taken to go round.
const maxRepeats = 3

// listReader reads a list, page by page.
type listReader struct {
	*engine.Call
	query page.ListQuery
	flags *listFlags
	sink  rowSink
	run   string
	steps *engine.Sequence
	pace  pace

	turns int       // how many times the control has been clicked
	shown *listPage // the page that was read last, as it is drawn
	whole *listPage // and with all its rows

	header       [][]string
	started      bool
	offersSignIn bool // the first page does, beside its list
	count, pages int
	grows        bool // the list gains rows, and is not replaced
	// seen has the places of the pages so far, by the hash of their records.
	seen map[uint64][]string
	// known has the id and the mark of each record so far that has an id.
	known map[[2]uint32]bool
	// repeats are pages that read like earlier ones. They count only once the pager proves to have moved on.
	repeats [][]record
	missing string
	filled  []bool // whether each column has had any text
	sent    []any
}

// readList is `extract`, and `table` with --next or --out.
func readList(c *engine.Call, query page.ListQuery, names []string, flags *listFlags) (*reply.Reply, error) {
	r := &listReader{Call: c, query: query, flags: flags, run: rand.Text(), seen: map[uint64][]string{}, known: map[[2]uint32]bool{}, sink: &replyRows{asCSV: flags.CSV}}
	if flags.Out != nil {
		r.sink = &fileRows{call: c, flags: flags}
	}
	if names != nil {
		r.header, r.filled = [][]string{names}, make([]bool, len(names))
	}
	out := reply.New()
	var err error
	if query.Next.Given() {
		out, err = r.readPages()
	} else {
		err = r.readOne()
	}
	if !r.started {
		return nil, fault.From(err).With(fault.None)
	}
	if failed := r.sink.finish(out); failed != nil {
		return nil, failed
	}
	if out.Set("count", r.count).Set("pages", r.pages); flags.Out != nil {
		out.Say("%s from %s", reply.Counted(r.count, "row"), reply.Counted(r.pages, "page"))
	}
	for column, isFilled := range r.filled {
		if !isFilled && r.count > 0 {
			c.Warn("the field %s is empty in every row", names[column])
		}
	}
	if err != nil {
		failure := fault.From(err)
		return out.Set("incomplete", true), fault.New(fault.Partial, "%s of %s were read and kept; then %s: %s",
			reply.Counted(r.count, "row"), reply.Counted(r.pages, "page"), failure.Code, failure.Message).Then("%s", failure.Next).With(fault.Done)
	}
	return markIncomplete(c, out, r.missing), nil
}

func (r *listReader) readOne() (err error) {
	shown, err := r.look(nil)
	if err != nil {
		return err
	}
	whole := shown
	if r.flags.All {
		if whole, r.missing, err = r.scrolledThrough(shown); err != nil {
			return err
		}
	} else if shown.isPart {
		r.missing = "the page has drawn only a part of its rows or columns; --all scrolls through the rest"
	}
	if r.flags.All || r.flags.Out != nil {
		beyond, err := otherPages(r.Call, r.query)
		if err != nil {
			return err
		}
		r.missing = cmp.Or(beyond, r.missing)
	}
	r.start(whole)
	records := whole.records
	for _, cells := range whole.footer {
		if !slices.ContainsFunc(whole.header, func(titles []string) bool { return slices.Equal(titles, cells) }) {
			records = append(records, record{cells: cells})
		}
	}
	err = r.keep(records)
	r.checkDeclared(whole)
	return err
}

func (r *listReader) start(first *listPage) {
	if r.header == nil {
		r.header = first.header
	}
	r.sink.start(r.header)
	r.started = true
}

func (r *listReader) keep(records []record) error {
	for _, row := range records {
		if err := r.sink.add(row.cells); err != nil {
			return err
		}
		r.count++
		for column := range min(len(r.filled), len(row.cells)) {
			r.filled[column] = r.filled[column] || row.cells[column] != ""
		}
	}
	r.pages++
	return nil
}

// checkDeclared holds a table to the number of rows that it says it has, its header among them or not.
func (r *listReader) checkDeclared(last *listPage) {
	if last.declared > r.count+len(last.header)+len(last.footer) {
		r.missing = cmp.Or(r.missing, fmt.Sprintf("%d of the table's %d rows were read; the page gave no more", r.count, last.declared))
	}
}

// readPages returns the reply's start: that of the click which failed, if one did.
func (r *listReader) readPages() (*reply.Reply, error) {
	out := reply.New()
	if err := r.replaceRefs(); err != nil {
		return out, err
	}
	r.steps = r.Sequence()
	defer func() { _ = r.Tab.Page.EndList(r.Ctx) }() // it also ends by itself
	shown, err := r.awaitFirst()
	for more := err == nil; more; {
		if more, err = r.take(shown); !more || err != nil {
			break
		}
		r.Progress("page %d, %s", r.pages, reply.Counted(r.count, "row"))
		if failed := r.turn(); failed != nil {
			held, err := failed.AsReply()
			return held, err
		}
		shown, err = r.awaitNext()
		more = shown != nil && err == nil
	}
	if r.sent != nil {
		out.Set("sent", r.sent)
	}
	return out.Set("url", r.Tab.Page.URL), err
}

// replaceRefs finds targets that outlast a page.
func (r *listReader) replaceRefs() error {
	for _, target := range []*page.Target{&r.query.Target, &r.query.Next} {
		if !isRef(*target) {
			continue
		}
		ref := page.Target{Source: target.Source, Steps: target.Steps[:1]}
		locator, err := r.Tab.Page.Locator(r.Ctx, ref)
		if err != nil {
			return err
		}
		if durable, err := page.ParseTarget(locator.Selector); err == nil {
			durable.Steps = append(durable.Steps, target.Steps[1:]...)
			*target = durable
		}
	}
	return nil
}

// take adds what a page has that is new, and reports whether to turn it.
func (r *listReader) take(shown *listPage) (more bool, err error) {
	whole, before := shown, r.whole
	if (r.flags.All || shown.isPart) && len(shown.records) > 0 {
		var missing string
		if whole, missing, err = r.scrolledThrough(shown); err != nil {
			return false, err
		}
		r.missing = cmp.Or(r.missing, missing)
		// Scrolling may have drawn other rows, and the control itself.
		if shown, err = r.look(nil); err != nil {
			return false, err
		}
	}
	isLast := !r.canTurn(shown)
	r.shown, r.whole = shown, whole
	if before == nil {
		r.start(whole)
		before, r.offersSignIn = &listPage{}, shown.IsSignIn
		if shown.IsMidway {
			r.missing = cmp.Or(r.missing, "the tab was not on the list's first page, so the rows of earlier pages are left out")
		}
		if len(whole.footer) > 0 && slices.ContainsFunc(whole.footer[0], func(cell string) bool { return cell != "" }) {
			r.Warn("the table's footer is no record, and was left out")
		}
	} else if err := r.checkColumns(whole); err != nil {
		return false, err
	}

	key := keyOf(whole.records)
	places := r.seen[key]
	r.seen[key] = append(places, shown.place())
	fresh, grew := newRecords(before.records, whole.records)
	r.grows = r.grows || grew
	if !r.grows && places == nil {
		fresh = r.withoutKnown(fresh, before.records, whole.records)
	}
	switch {
	case r.onlyTicked(before, whole):
		if !isLast {
			r.missing = "the last click changed only a few cells, as a page that keeps itself up to date does, so the list was taken to have ended"
		}
		return false, nil
	case places == nil:
		r.pace.batch = len(fresh)
		if !grew && len(fresh) > 1 && len(before.records) > 1 && slices.ContainsFunc(before.records, func(old record) bool { return old.Mark == fresh[0].Mark }) {
			r.Warn("a page begins with a row that reads like one of the page before; both were kept, so check whether the site has repeated it")
		}
		err = r.keepRepeats(fresh)
	case r.grows || r.saysMore(before) || shown.place() != before.place() && slices.Contains(places, shown.place()):
		return false, nil // nothing was added, or the pager has come round
	case isLast:
		err = r.keepRepeats(whole.records)
	case len(r.repeats) == maxRepeats-1:
		r.Warn("the pager went on, and only repeated earlier rows, so the list was taken to have ended")
		return false, nil
	default:
		r.repeats = append(r.repeats, whole.records)
	}
	limit := *cmp.Or(r.flags.Pages, new(usualPages))
	switch {
	case err != nil:
		return false, err
	case isLast:
		r.checkDeclared(whole)
		return false, r.checkEnd()
	case r.pages >= limit:
		r.missing = fmt.Sprintf("the list goes on after the limit of %s; go back to its first page, and raise --pages", reply.Counted(limit, "page"))
		return false, nil
	}
	return true, nil
}

// withoutKnown leaves out the records that any earlier page had, by their ids. A record that only
// slides over a page's edge hides nothing. Others show that the site's order is not stable.
func (r *listReader) withoutKnown(fresh, before, all []record) []record {
	key := func(row record) [2]uint32 { return [2]uint32{uint32(row.ID), row.Mark} }
	// Some ids only number a page's rows.
	if !slices.EqualFunc(before[:min(len(before), len(all))], all[:min(len(before), len(all))], func(a, b record) bool { return a.ID == b.ID }) {
		fresh = slices.DeleteFunc(slices.Clone(fresh), func(row record) bool { return row.ID != 0 && r.known[key(row)] })
		if repeated := len(all) - len(fresh); repeated > 0 && len(fresh) > 0 && fresh[0].at < all[repeated].at {
			r.missing = "the site showed some records on several pages, and may have left out as many; each was kept once. Sort the list by a column with no ties, and run this again"
		}
	}
	for _, row := range all {
		if row.ID != 0 {
			r.known[key(row)] = true
		}
	}
	return fresh
}

func (r *listReader) keepRepeats(last []record) error {
	pages := append(r.repeats, last)
	r.repeats = nil
	for _, records := range pages {
		if err := r.keep(records); err != nil {
			return err
		}
	}
	return nil
}

func keyOf(records []record) uint64 {
	hash := fnv.New64a()
	for _, row := range records {
		_, _ = fmt.Fprint(hash, row.Mark, " ")
	}
	return hash.Sum64()
}

func (r *listReader) onlyTicked(before, now *listPage) bool {
	isInPlace := before.document == now.document && (now.Next == nil || before.place() == now.place())
	return isInPlace && !sameRecords(before.records, now.records) && onlyTicked(before.records, now.records)
}

// saysMore reports whether a page's control is one that adds rows, by its name.
func (r *listReader) saysMore(on *listPage) bool {
	return on.Next != nil && regexp.MustCompile(`(?i)\b(more|load|mehr|plus)\b|más|更多|もっと`).MatchString(on.Next.Name)
}

// canTurn takes a link that has become plain text for a disabled one.
func (r *listReader) canTurn(now *listPage) bool {
	wasLink := r.shown != nil && r.shown.Next != nil && r.shown.Next.IsLink
	return now.Next != nil && !now.Next.Disabled && (now.Next.IsLink || !wasLink)
}

// checkEnd tells a list of one page from a target that misses its pager.
func (r *listReader) checkEnd() error {
	if r.turns > 0 || r.shown.Next != nil {
		return nil
	}
	r.Warn("nothing matches %s, so one page was read", r.query.Next.Source)
	beyond, err := otherPages(r.Call, r.query)
	r.missing = cmp.Or(beyond, r.missing)
	return err
}

// checkColumns refuses rows that would land under the wrong headings.
func (r *listReader) checkColumns(now *listPage) error {
	if len(now.header) == 0 || len(r.header) == 0 || r.query.Fields != nil {
		return nil
	}
	first, later := r.header[len(r.header)-1], now.header[len(now.header)-1]
	withoutNumbers := func(text string) string {
		return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r >= '0' && r <= '9' }), "")
	}
	if slices.EqualFunc(first, later, func(a, b string) bool { return withoutNumbers(a) == withoutNumbers(b) }) {
		return nil
	}
	return fault.New(fault.NotVerified, "the next page's table has other columns: %.300s", strings.Join(later, ", ")).Then("check the targets on that page")
}

// turn clicks the control, as a step of its own, so that it is judged and logged as any click is. It returns a click that failed.
func (r *listReader) turn() *reply.Result {
	for attempt := 1; ; attempt++ {
		result := r.steps.Step("", []string{"click"}, "@"+r.shown.Next.Ref)
		var sent []any
		result.Field("sent", &sent)
		r.sent = append(r.sent, sent...)
		var opened []string
		if result.Field("new_tabs", &opened); len(opened) > 0 && result.Err == nil {
			result.Err = fault.New(fault.Unsupported, "the next page opened in another tab, %s", opened[0]).Then("go on from there, with `safari tab use %s`", opened[0])
			return result
		}
		if result.Err == nil {
			r.turns++
			result.Field("pending", &r.pace.loading)
			// A pager that loads new documents leaves no changes to report.
			r.steps.Quiet = false
			result.Field("navigated", &r.steps.Quiet)
			return nil
		}
		if result.Effect != fault.None || result.Err.Code != fault.Stale || attempt == maxRepeats {
			return result
		}
		// The page has drawn the control anew.
		again, err := r.look(r.shown)
		if err != nil || again.Digest != r.shown.Digest || !r.canTurn(again) {
			return result
		}
		r.shown = again
	}
}
