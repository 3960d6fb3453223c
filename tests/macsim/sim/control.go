package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// loadWait is how long the user looks at a page that is loading.
const loadWait = 10 * time.Second

func (m *mac) control(ctx context.Context, words []string) (any, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer m.redraw()
	switch {
	case slices.Equal(words, []string{"reset"}):
		m.closeAll()
		m.restart()
		return nil, m.resetDownloads()
	case slices.Equal(words, []string{"state"}):
		m.syncAll(syncWait)
		return m.state(), nil
	case len(words) > 1 && words[0] == "set":
		return nil, m.set(words[1:])
	case len(words) > 1 && words[0] == "user":
		m.syncAll(closeWait)
		return nil, m.user(ctx, words[1], words[2:])
	}
	return nil, unknownCommand(words)
}

func unknownCommand(words []string) error {
	return fmt.Errorf("cannot do %q; run `macsim help`", strings.Join(words, " "))
}

func (m *mac) set(settings []string) error {
	for _, setting := range settings {
		if err := m.on.set(setting); err != nil {
			return err
		}
		switch setting {
		case "running=no":
			m.closeAll()
			m.frontPID, m.olderThanSafari = terminalPID, maps.Clone(m.running)
		case "running=yes":
			m.launch()
		case "navigation-api=no", "navigation-api=yes":
			m.applyFeatures()
		case "hidden-updates=stop":
			for _, t := range m.tabs() {
				t.view.disguised = false
			}
		}
	}
	return nil
}

func (m *mac) user(ctx context.Context, verb string, words []string) error {
	switch {
	case verb == "open":
		return m.userOpen(ctx, words)
	case verb == "activate" && len(words) == 0:
		m.frontPID = safariPID
		return nil
	case verb == "blank" && len(words) == 0:
		m.userAdd(&tab{}, false, true)
		return nil
	case len(words) == 0:
		return unknownCommand([]string{"user", verb})
	}
	tabs := m.tabs()
	index := slices.IndexFunc(tabs, func(t *tab) bool { return m.address(t) == words[0] || m.address(t) == nil && words[0] == "" })
	if index < 0 {
		return fmt.Errorf("no tab shows %s", words[0])
	}
	t := tabs[index]
	w := m.windowOf(t)
	switch verb + strings.Repeat(" ARG", len(words)-1) {
	case "select":
		m.raise(w)
		w.minimized = false
		if err := m.show(w, t); err != nil {
			return err
		}
		m.awaitLoad(ctx, t, "")
	case "close":
		m.discard(t)
	case "minimize":
		w.minimized = true
	case "detach":
		m.remove(t)
		m.add(m.newWindow(), t, 0, true)
	case "reload":
		return m.userGo(ctx, t, words[0])
	case "go ARG":
		return m.userGo(ctx, t, words[1])
	case "dialog ARG":
		t.dialog = &dialog{kind: "confirm", text: words[1], modelled: true}
	case "answer ARG":
		if m.noteDialog(t); t.dialog == nil {
			return errors.New("that tab has no dialog")
		}
		t.dialog.entry = words[1]
	case "move ARG":
		to, err := strconv.Atoi(words[1])
		if err != nil || to < 1 {
			return errors.New("INDEX counts from 1")
		}
		w.tabs = slices.DeleteFunc(w.tabs, func(other *tab) bool { return other == t })
		m.add(w, t, to-1, false)
	default:
		return unknownCommand(append([]string{"user", verb}, words...))
	}
	return nil
}

func (m *mac) userAdd(t *tab, newWindow, selected bool) {
	if m.on["running"] = "yes"; newWindow || len(m.windows) == 0 {
		m.newWindow()
	}
	m.add(m.windows[0], t, len(m.windows[0].tabs), selected)
}

// userOpen with --unloaded makes background tabs that have a URL and a name but
// no process, as after Safari restores a session. With --count, each address
// gets a query with its number.
func (m *mac) userOpen(ctx context.Context, words []string) error {
	flags := pflag.NewFlagSet("user open", pflag.ContinueOnError)
	newWindow, unloaded, total := flags.Bool("new-window", false, ""), flags.Bool("unloaded", false, ""), flags.Int("count", 1, "")
	profile := flags.String("profile", "", "")
	if flags.Parse(words) != nil || flags.NArg() != 1 {
		return unknownCommand(append([]string{"user", "open"}, words...))
	}
	for number := range *total {
		t := &tab{url: flags.Arg(0)}
		if *total > 1 {
			t.url += "?n=" + strconv.Itoa(number+1)
		}
		m.userAdd(t, (*newWindow || *profile != "") && number == 0, !*unloaded)
		m.windows[0].profile = cmp.Or(*profile, m.windows[0].profile)
		if *unloaded {
			t.title = "Tab " + strconv.Itoa(number+1)
		} else if err := m.userGo(ctx, t, t.url); err != nil {
			return err
		}
	}
	return nil
}

const documentStamp = `location.href + " " + performance.timing.navigationStart`

func (m *mac) userGo(ctx context.Context, t *tab, address string) error {
	before := m.peek(t, documentStamp)
	if err := m.load(t, address); err != nil {
		return err
	}
	m.awaitLoad(ctx, t, before)
	return nil
}

// awaitLoad waits for a document other than the one with the given stamp.
func (m *mac) awaitLoad(ctx context.Context, t *tab, before string) {
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	m.await(ctx, func() bool {
		if t.engine == nil || m.blocked(t.engine) || m.windowOf(t) == nil {
			return true
		}
		stamp := m.peek(t, `document.readyState === "complete" ? `+documentStamp+` : ""`)
		return stamp != "" && stamp != before && (!strings.HasPrefix(stamp, blankURL) || t.asked == blankURL)
	})
	m.syncAll(closeWait)
}
