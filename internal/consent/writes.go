package consent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/reply"
)

const (
	// maxWrites bounds what one call keeps, whatever a page sends.
	maxWrites = 1000
	// maxWriteLines is how many a message or a change's reply lists.
	maxWriteLines     = 10
	maxAddressLength  = 500
	maxHeldBodyLength = 4096
	maxFields         = 20

	messageMethod, unknownMethod = "MESSAGE", "UNKNOWN"
)

// heard is what the gate has told a call.
type heard struct {
	writes []page.Write // each in its last state
	// fromSteps are those that the call's steps have logged, and that its reply repeats.
	fromSteps []page.Write
	offer     *page.SubmitOffer
	// newReasons are those for an unchecked write that the session has not been given on this site.
	newReasons []string
	// watched says that the call followed the page, so that an empty list means something.
	watched                        bool
	holding, lost, beacons, untold int

	address string // the tab's, as last heard
	from    string // and as first heard, unless the call opens a page
	opens   bool
	letLoad bool // a load has been judged
	acts    bool // the control is a form's button that saves or is high-risk
}

// Request is a write, as replies and the log show it.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"` // 0 where no answer was seen
	// Reason says why it could not be checked.
	Reason string `json:"reason,omitempty"`
	// Control is what caused it. Only the log has it.
	Control string `json:"control,omitempty"`
}

// HeldWrite is a write that waits for `send`.
type HeldWrite struct {
	ID        string `json:"id"`
	Method    string `json:"method"`
	URL       string `json:"url"`
	Body      string `json:"body"`
	Truncated bool   `json:"truncated,omitempty"`
	Summary   string `json:"summary"`
	Risk      string `json:"risk"`
	Command   string `json:"command"`
}

// Line is the write in the text form.
func (w HeldWrite) Line() string { return w.heading() + "  " + w.Command }

func (w HeldWrite) heading() string { return fmt.Sprintf("%s (%s)", w.ID, cmp.Or(w.Risk, "routine")) }

// checked bounds and redacts a write, since any page could have written it.
func (j *Judge) checked(write page.Write) page.Write {
	word := func(text string, limit int) string { return redact.Clip(reply.FirstWord(j.call.Redact(text)), limit) }
	name := func(text string) string {
		if text = word(text, 20); strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
			return "INVALID"
		}
		return text
	}
	write.ID, write.Method, write.Meant = name(write.ID), name(write.Method), name(write.Meant)
	write.URL, write.Route = word(write.URL, maxAddressLength), word(write.Route, maxAddressLength)
	whole := redact.Body(write.Body, write.Truncated)
	write.Body = redact.Clip(whole, maxHeldBodyLength)
	write.Truncated = write.Truncated || write.Body != whole
	write.Fields = write.Fields[:min(len(write.Fields), maxFields)]
	if !slices.Contains([]string{"", "pay", "send", "delete", "access"}, write.Risk) {
		write.Risk = "unknown"
	}
	return write
}

func (j *Judge) heldWrites(host string, all []page.Write) []HeldWrite {
	held := []HeldWrite{}
	for _, write := range all {
		summary := j.summarize(host, write)
		held = append(held, HeldWrite{write.ID, write.Method, write.URL, write.Body, write.Truncated, summary, write.Risk, j.commandFor("send "+write.ID, summary)})
	}
	return held
}

// Held lists the writes that wait in the tab.
func (t *Tab) Held() ([]HeldWrite, error) {
	all, err := t.Page.HeldWrites(t.judge.call.Ctx)
	all = all[:min(len(all), maxWrites)]
	for i := range all {
		all[i] = t.judge.checked(all[i])
	}
	return t.judge.heldWrites(t.host(), all), err
}

// SummarizeHeld gives the summaries of held writes, in the order of their ids.
func (t *Tab) SummarizeHeld(ids []string) (summaries []string, _ error) {
	held, err := t.Held()
	if err != nil {
		return nil, err
	}
	for _, id := range slices.Compact(slices.Clone(ids)) {
		at := slices.IndexFunc(held, func(write HeldWrite) bool { return write.ID == id })
		if at < 0 {
			return nil, fault.New(fault.Stale, "no write %s is held in this tab: it was sent, cancelled or dropped", id).Then("run `safari held`").With(fault.None)
		}
		summaries = append(summaries, held[at].Summary)
	}
	return summaries, nil
}

func inState(all []page.Write, states ...page.WriteState) []page.Write {
	return slices.DeleteFunc(slices.Clone(all), func(write page.Write) bool { return !slices.Contains(states, write.State) })
}

// split parts the writes of this action from those that an earlier one caused, or none.
func split(all []page.Write) (own, others []page.Write) {
	for _, write := range all {
		if write.Late {
			others = append(others, write)
		} else {
			own = append(own, write)
		}
	}
	return own, others
}

// uncheckedReasons are by the page's word for each.
var uncheckedReasons = map[string]string{
	"unseen":   "a request got past the site's rule unseen, and may have been a write",
	"early":    "the page sent requests before the site's rule could check them, most likely to read",
	"load":     "the page loaded an address that the site's rule could not check, which may have been a write",
	"worker":   "the page gave a worker a message, and what a worker sends cannot be checked",
	"frame":    "the page may have given another origin's frame a message, and what that sends cannot be checked",
	"database": "the page stored a change in IndexedDB that has not left, and may send it from a worker or on its next load",
}

func reasonFor(write page.Write) string {
	if write.State != page.Unchecked {
		return ""
	}
	return cmp.Or(uncheckedReasons[write.Why], uncheckedReasons["unseen"])
}

func requestsOf(all []page.Write) []Request {
	requests := []Request{}
	for _, write := range all {
		requests = append(requests, Request{Method: write.Method, URL: write.URL, Status: *cmp.Or(write.Status, new(0)), Reason: reasonFor(write)})
	}
	return requests
}

func requestWords(write page.Write) string {
	switch {
	case write.Method == messageMethod && write.To == "frame":
		return "a message to another origin's frame"
	case write.Method == messageMethod:
		return "a message to a worker"
	case write.URL == "":
		return write.Method + " to an address that cannot be seen, as the page uses a fetch that it saved earlier"
	case write.Method == unknownMethod:
		return cmp.Or(write.Route, write.URL)
	}
	return cmp.Or(write.Meant, write.Method) + " " + cmp.Or(write.Route, write.URL)
}

// listed names writes in a sentence, each once.
func listed(all []page.Write) string {
	var names []string
	for _, write := range all {
		if name := requestWords(write); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if more := len(names) - maxWriteLines; more > 0 {
		names = append(names[:maxWriteLines], fmt.Sprintf("%d more", more))
	}
	return strings.Join(names, " and ")
}
