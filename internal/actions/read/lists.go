package read

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"safari/internal/article"
	"safari/internal/engine"
	"safari/internal/fault"
	"safari/internal/page"
	"safari/internal/reply"
	"safari/internal/timing"
)

// Limits on scrolling through a list. --timeout replaces all but the first.
const (
	maxSweptRows = 100_000
	maxFeedLoads = 100
)

var sweepHelp = fmt.Sprintf("It stops at %d rows or after %.0f minutes, and in an endless feed after %d loads or %.0f s; --timeout sets another time.",
	maxSweptRows, timing.Sweep.Minutes(), maxFeedLoads, timing.Feed.Seconds())

// sweep runs a change that scrolls through lists, and says why it ended early, if it did.
func sweep(c *engine.Call, change func(page.SweepLimits, *page.Swept) page.Change) (found bool, stopped string, err error) {
	given := time.Duration(c.Options.Timeout)
	limit := cmp.Or(given, timing.Sweep)
	limits := page.SweepLimits{Rows: maxSweptRows, Ms: limit.Milliseconds(), Loads: maxFeedLoads, FeedMs: timing.Feed.Milliseconds()}
	if given != 0 {
		limits.Loads, limits.FeedMs = math.MaxInt32, limits.Ms
	}
	var swept page.Swept
	if _, err := c.Tab.Change(change(limits, &swept).Lasting(limit)); err != nil {
		return false, "", err
	}
	switch swept.Stopped {
	case "":
	case "rows":
		stopped = fmt.Sprintf("scrolling stopped at the limit of %d rows; narrow the list with the site's own filter", maxSweptRows)
	case "loads":
		stopped = fmt.Sprintf("the feed was still growing at the limit of %d loads or %s; --timeout 2m scrolls further", maxFeedLoads, timing.Feed)
	case "time":
		stopped = fmt.Sprintf("scrolling stopped at the limit of %s; a longer --timeout scrolls further", limit)
	case "loading":
		stopped = "the page was still loading rows; try again when it has finished"
	case "failed":
		stopped = "the page failed to load more rows; reload it, and try again"
	default:
		stopped = "the page stopped drawing rows as it was scrolled; try again, or in a visible tab with `safari open URL --window`"
	}
	return swept.Found, stopped, nil
}

// contentOf reads a target or its table, with scroll all the rows of its lists.
// It says what is missing, if anything.
func contentOf(c *engine.Call, target page.Target, asTable, scroll bool) (content, missing string, err error) {
	flag := "--scroll"
	switch {
	case scroll:
		content, missing, err = sweptContentOf(c, target, asTable)
	case asTable:
		content, err = c.Tab.Page.Table(c.Ctx, target)
		flag = "--all"
	default:
		content, err = c.Tab.Page.Content(c.Ctx, target)
	}
	switch {
	case !article.IsPart(content):
	case scroll:
		missing = cmp.Or(missing, "the page has more than scrolling gives; turn its page, or use its button for more")
	default:
		missing = "the page has drawn only a part of its rows or columns; " + flag + " scrolls through the rest"
	}
	return content, missing, err
}

// sweptContentOf scrolls through the target, and also says why that stopped early, if it did.
func sweptContentOf(c *engine.Call, target page.Target, asTable bool) (content, stopped string, err error) {
	_, stopped, err = sweep(c, func(limits page.SweepLimits, swept *page.Swept) page.Change {
		return page.Collect(target, asTable, limits, swept)
	})
	if err == nil {
		content, err = c.Tab.Page.Collected(c.Ctx)
	}
	return content, stopped, err
}

// markIncomplete says, if there is a reason, that the reply is not all there is.
func markIncomplete(c *engine.Call, out *reply.Reply, reason string) *reply.Reply {
	if reason != "" {
		out.Set("incomplete", true)
		c.Warn("incomplete: %s", reason)
	}
	return out
}

func scrollToText(c *engine.Call, text string) (*reply.Reply, error) {
	found, stopped, err := sweep(c, func(limits page.SweepLimits, swept *page.Swept) page.Change {
		return page.ScrollToText(text, limits, swept)
	})
	switch {
	case found || err != nil:
		return nil, err
	case stopped != "":
		return reply.New().Set("incomplete", true), fault.New(fault.NotFound, "no row so far has %q", text).Then("%s", stopped).With(fault.None)
	}
	return nil, fault.New(fault.NotFound, "no text has %q, to the end of the page's lists", text).Then("try fewer words").With(fault.None)
}
