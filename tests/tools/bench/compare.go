package main

import (
	"fmt"
	"strconv"
	"time"
)

// The goals are the most that our time may be, as a multiple of agent-browser's.
const (
	smallCallGoal     = 1.3
	smallSnapshotGoal = 1
	fillGoal          = 1.8
	clickGoal         = 2
	largeSnapshotGoal = 0.1
	noGoal            = 0
)

// field is the tools in the order of the table's columns.
func (b *bench) field() []*tool {
	return []*tool{b.theirs(), b.ours("chromium"), b.ours(usualBrowser())}
}

func heading(title string) {
	fmt.Printf("\n| %s | agent-browser | ours, chromium | ratio | goal | ours, %s |\n|---|---|---|---|---|---|\n", title, usualBrowser())
}

func (b *bench) row(work string, goal float64, figures []float64) {
	ratio := figures[1] / figures[0]
	fmt.Printf("| %s | %.1f | %.1f | %.2f | %s | %.1f |\n", work, figures[0], figures[1], ratio, b.judge(work, ratio, goal), figures[2])
}

// race takes turns, starting each round with another tool, so that none
// always runs in the wake of the same rival.
func (b *bench) race(work string, goal float64, tools []*tool, rounds int, run func(t *tool, round int) (time.Duration, error)) error {
	times := make([][]time.Duration, len(tools))
	for round := range rounds {
		for turn := range tools {
			i := (round + turn) % len(tools)
			// A browser is still drawing when its command returns; an agent's next call is never that quick.
			time.Sleep(40 * time.Millisecond)
			took, err := run(tools[i], round)
			if err != nil {
				return err
			}
			times[i] = append(times[i], took)
		}
	}
	medians := make([]float64, len(tools))
	for i := range tools {
		medians[i] = medianMs(times[i])
	}
	b.row(work, goal, medians)
	return nil
}

func openAll(tools []*tool, address string) error {
	for _, t := range tools {
		if err := t.do("open", address); err != nil {
			return err
		}
	}
	time.Sleep(2 * time.Second) // lets a new browser finish starting
	return nil
}

func closeAll(tools []*tool) {
	for _, t := range tools {
		t.close()
	}
}

func (b *bench) warm() error {
	tools := b.field()
	defer closeAll(tools)
	if err := openAll(tools, b.site); err != nil {
		return err
	}
	heading("Warm command, ms")
	for _, work := range []struct {
		name, want string
		goal       float64
		args       []string
	}{
		{"`get title`", "Bench", smallCallGoal, []string{"get", "title"}},
		{"`eval`", "42", smallCallGoal, []string{"eval", "6*7"}},
		{"`fill`", "", fillGoal, []string{"fill", "#name"}},
		{"small `snapshot`", "Gift", smallSnapshotGoal, []string{"snapshot"}},
		{"`click`", "", clickGoal, []string{"click", "#add"}},
	} {
		err := b.race(work.name, work.goal, tools, b.rounds, func(t *tool, round int) (time.Duration, error) {
			if work.args[0] == "fill" {
				return t.timed("", append(work.args, "Ada "+strconv.Itoa(round))...)
			}
			return t.timed(work.want, work.args...)
		})
		if err != nil {
			return err
		}
	}
	for _, t := range tools {
		want := fmt.Sprintf("Ada %d/%d", b.rounds-1, b.rounds)
		if _, err := t.timed(want, "eval", "document.getElementById('name').value + '/' + count.textContent"); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) large() error {
	tools := b.field()
	defer closeAll(tools)
	heading("Large page")
	for _, elements := range []int{10_000, 50_000} {
		work := fmt.Sprintf("uncapped `snapshot`, %d elements, ms", elements)
		// Each is the first snapshot of a newly loaded page, which is the slowest.
		err := b.race(work, largeSnapshotGoal, tools, 5, func(t *tool, _ int) (time.Duration, error) {
			if err := openAll([]*tool{t}, fmt.Sprintf("%s/?elements=%d", b.site, elements)); err != nil {
				return 0, err
			}
			return t.timed(fmt.Sprintf("View %d", elements/5-1), append([]string{"snapshot"}, t.whole...)...)
		})
		if err != nil {
			return err
		}
	}
	err := b.race("`click`, 50000 elements, ms", noGoal, tools, 9, func(t *tool, _ int) (time.Duration, error) { return t.timed("", "click", "#add") })
	var memory []float64
	for _, t := range tools {
		memory = append(memory, t.backgroundMiB())
	}
	b.row("background process afterwards, MiB", noGoal, memory)
	return err
}

func (b *bench) cold() error {
	heading("Start, ms")
	return b.race("cold start to the first page", noGoal, b.field(), 7, func(t *tool, _ int) (time.Duration, error) {
		defer time.Sleep(500 * time.Millisecond)
		defer t.close()
		return t.timed("Bench", "open", b.site)
	})
}
