package consent

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"safari/internal/config"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/redact"
	"safari/internal/rules"
	"safari/internal/timing"
)

const maxLoggedRequests = 100

// NoteSaved names in the log a file that the call has saved.
func (j *Judge) NoteSaved(path string) { j.entry.File = path }

func (j *Judge) logged(text string) string { return redact.Clip(j.call.Redact(text), maxAddressLength) }

// Log adds the call to the log if it met a site under a rule. Each folder with a
// rules file gets the entry, so that SAFARI_HOME hides nothing from the person.
func (j *Judge) Log(err error) {
	if j.host == "" {
		return
	}
	requests := func(state page.WriteState) []Request {
		all := []Request{}
		for _, write := range inState(j.writes, state) {
			if write.Why == "early" || len(all) == maxLoggedRequests {
				continue // nearly every page reads as it loads
			}
			request := requestsOf([]page.Write{write})[0]
			// A query may hold typed text.
			request.Method, request.URL = cmp.Or(write.Meant, write.Method), j.logged(rules.RouteOf(cmp.Or(write.Logged, write.Route, write.URL)))
			if write.Cause != nil || state != page.Unchecked {
				request.Control = j.logged(causeWords(write.Cause))
			}
			all = append(all, request)
		}
		return all
	}
	entry := Entry{
		Time: time.Now().Truncate(time.Second), Session: j.call.Options.Session, Site: j.host, Action: j.call.Action.Name, Outcome: "ok",
		Target: j.logged(j.entry.Target), File: j.logged(j.entry.File),
		Sent: requests(page.Sent), Held: requests(page.Held), Stopped: requests(page.Stopped), Unchecked: requests(page.Unchecked),
	}
	if j.rule.Level != rules.Deny {
		entry.Target = cmp.Or(entry.Target, j.logged(rules.RouteOf(j.address)))
	}
	if err != nil {
		entry.Outcome = string(fault.From(err).Code)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(j.call.Ctx), timing.LogLock)
	defer cancel()
	home, _ := config.Home() // the rules were read from it
	folders := []string{home}
	if j.rules != nil {
		folders = append(folders, j.rules.Folders...)
	}
	for _, folder := range slices.Compact(folders) {
		if err := appendEntry(ctx, folder, entry); err != nil {
			j.call.Warn("this is missing from the user's log: %v", err)
		}
	}
}

// ReadLog returns the data folder's entries, oldest first, and how many lines were damaged.
// Those of a site that is denied now say what was done, and nothing that its pages said.
func (j *Judge) ReadLog() (entries []Entry, damaged int, err error) {
	all, err := j.Rules()
	if err != nil {
		return nil, 0, err
	}
	home, _ := config.Home() // the rules were read from it
	entries, damaged, err = readEntries(home)
	for i := range entries {
		entry := &entries[i]
		isDenied := all.Denies() && all.ForHost(entry.Site).Level == rules.Deny && !strings.HasPrefix(entry.Action, "rules ")
		// An action that began elsewhere may have ended there.
		if _, address, _ := strings.Cut(entry.Target, "http"); isDenied || all.Denies() && all.For("http"+address).Level == rules.Deny && address != "" {
			entry.Target, entry.File = "", ""
		}
		for _, requests := range [][]Request{entry.Sent, entry.Held, entry.Stopped, entry.Unchecked} {
			for at, request := range requests {
				if isDenied || all.Denies() && all.For(request.URL).Level == rules.Deny {
					requests[at].URL, requests[at].Control = "", ""
				}
			}
		}
	}
	return entries, damaged, err
}
