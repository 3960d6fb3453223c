package read

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"safari/internal/fault"
	"safari/internal/timing"
)

// pace is what the pages so far have shown of how the next will come.
type pace struct {
	batch   int           // how many records a page adds
	slowest time.Duration // the longest that one took
	loading bool          // the click began a load that has not arrived
}

// awaitFirst waits for the first page, whose rows and pager may still be on their way.
func (r *listReader) awaitFirst() (*listPage, error) {
	var last *listPage
	for started, changed := time.Now(), time.Now(); ; time.Sleep(timing.RowsPause) {
		now, err := r.look(last)
		if err != nil {
			return nil, err
		}
		if last == nil || now.Digest != last.Digest || now.Busy && time.Since(started) < timing.RowsBusy {
			changed = time.Now()
		}
		wait := timing.RowsStill
		if len(now.records) == 0 || now.Next == nil {
			wait = r.Timeout
		} else if now.HasPlaceholders || now.Next.Disabled {
			wait = min(timing.LastPageStill, r.Timeout)
		}
		if last = now; time.Since(changed) >= wait || time.Since(started) > timing.RowsBusy+wait {
			return now, nil
		}
	}
}

// awaitNext waits for what a click brings. It returns no page if that is nothing new.
func (r *listReader) awaitNext() (*listPage, error) {
	started, before := time.Now(), r.shown
	limit, idleWait := max(timing.Load, r.Timeout), max(r.Timeout, 2*r.pace.slowest)
	var last *listPage
	changed, active := started, started
	for looks := 1; ; looks++ {
		now, err := r.look(last)
		waited := time.Since(started)
		switch {
		case fault.Is(err, fault.Timeout) && waited < limit:
			continue // some browsers answer only once the load has arrived
		case err != nil:
			return nil, err
		case now.IsSignIn && !r.offersSignIn && now.document != before.document:
			return nil, fault.New(fault.AuthWall, "the next page is a sign-in").Then("have the user sign in, with `safari handoff 'Please sign in'`")
		}
		isOld := now.document == before.document
		if last != nil && (now.Digest != last.Digest || now.document != last.document) {
			changed = time.Now()
		}
		hasNew := len(now.records) > 0 && !sameRecords(before.records, now.records) && !r.onlyTicked(before, now)
		isBusy := now.Busy || r.pace.loading && isOld
		if isBusy || !isOld && last != nil && now.document != last.document {
			active = time.Now()
		}
		// A lone row that speaks of failing is a record, unless a request has just failed.
		hasFailed := now.Failure != "" && !isBusy && (len(now.records) == 0 || now.Failures > before.Failures && !r.canTurn(now))
		switch last = now; {
		case hasFailed && (time.Since(changed) >= timing.LastPageStill || waited > limit):
			return nil, failedTurn("the next page has failed, and says %q", now.Failure)
		case hasFailed:
		case hasNew && r.isWhole(now, looks == 1, time.Since(changed), time.Since(active), waited):
			r.pace.slowest = max(r.pace.slowest, changed.Sub(started))
			return now, nil
		case hasNew && waited > limit:
			return now, nil // its rows never stand still
		case waited > limit && isBusy:
			return nil, fault.New(fault.Timeout, "the next page was still loading after %s", limit).Then("try again, with a longer --timeout")
		case !hasNew && time.Since(active) > idleWait:
			return r.withNothingNew(before, now)
		}
		time.Sleep(timing.RowsPause)
	}
}

// isWhole reports whether a page with new rows has all of them.
func (r *listReader) isWhole(now *listPage, atOnce bool, still, idle, waited time.Duration) bool {
	before := r.shown
	fresh, grew := newRecords(before.records, now.records)
	if grew && now.Next == nil { // a Load more control may be hidden for longer than its rows take
		return still >= r.Timeout && (idle >= timing.RowsStill || waited > timing.RowsBusy)
	}
	if len(fresh) < r.pace.batch && !now.isPart || !r.canTurn(now) || now.HasPlaceholders {
		return still >= min(timing.LastPageStill, r.Timeout) && (idle >= timing.RowsStill || waited > timing.RowsBusy)
	}
	// Rows that are replaced one by one leave some of the old page for a while.
	hasOldRows := !grew && now.document == before.document && slices.ContainsFunc(now.records, func(row record) bool {
		return row.Was == row.at && row.at < len(before.Rows) && before.Rows[row.at].Mark == row.Mark
	})
	return atOnce && !hasOldRows || still >= timing.RowsStill && (!hasOldRows || !now.Busy || waited > timing.RowsBusy)
}

// withNothingNew tells the end of a list from a failure, and from a page that only reads like the one before.
func (r *listReader) withNothingNew(before, now *listPage) (*listPage, error) {
	isOld := now.document == before.document
	switch {
	case isOld && now.Failures > before.Failures || !isOld && now.Failures > 0 && len(now.records) == 0:
		return nil, failedTurn("a request for the next page failed")
	case now.Alert != "" && now.Alert != before.Alert && !now.SaysEmpty && r.canTurn(now):
		return nil, failedTurn("the page gave no new rows, and says %q", now.Alert)
	case len(now.records) == 0 && len(before.records) > 0 && !now.SaysEmpty && !now.HasTable && now.Next == nil:
		return nil, failedTurn("the next page has no %s, and says %q", r.query.Target.Source, cmp.Or(now.Notice, "nothing"))
	}
	isRedrawn := !isOld || slices.ContainsFunc(now.records, func(row record) bool { return row.Was != row.at })
	hasMoved := now.Next != nil && now.place() != before.place() || now.Digest != before.Digest
	if len(now.records) > 0 && (isRedrawn || hasMoved) {
		return now, nil
	}
	if r.checkDeclared(r.whole); r.canTurn(now) && now.Next.SaysMore {
		r.missing = fmt.Sprintf("%q gave no new rows, though the pager counts more; if the site is only slow, raise --timeout", now.Next.Name)
	} else if r.canTurn(now) {
		r.Warn("%q gave no new rows, so the list was taken to have ended; if the site is only slow, raise --timeout", now.Next.Name)
	}
	return nil, nil
}

func failedTurn(format string, args ...any) error {
	return fault.New(fault.NotVerified, format, args...).Then("look at the page with `safari snapshot`; if the list goes on, run this again from there, into another file")
}
