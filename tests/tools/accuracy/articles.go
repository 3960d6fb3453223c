package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// article is the figures of one page.
type article struct {
	f1                    float64
	snapshot, interactive int // bytes
}

func (s scorer) articles() error {
	entries, err := os.ReadDir(s.folder)
	if err != nil {
		return err
	}
	var sum float64
	var snapshots, interactives []int
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		a, err := s.article(filepath.Join(s.folder, entry.Name()))
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Name(), err)
		}
		s.detail("%s: F1 %.3f, snapshot %d bytes, with -i %d", entry.Name(), a.f1, a.snapshot, a.interactive)
		sum, snapshots, interactives = sum+a.f1, append(snapshots, a.snapshot), append(interactives, a.interactive)
	}
	if len(snapshots) == 0 {
		return fmt.Errorf("%s has no article's folder", s.folder)
	}
	fmt.Printf("main text, mean F1: %.3f (%d articles)\nmedian snapshot: %d bytes\nmedian snapshot -i: %d bytes\n",
		sum/float64(len(snapshots)), len(snapshots), median(snapshots), median(interactives))
	return nil
}

func (s scorer) article(folder string) (article, error) {
	want, err := os.ReadFile(filepath.Join(folder, "expected.txt"))
	if err != nil {
		return article{}, err
	}
	// A new session numbers its refs from 1, so that no size depends on the pages before.
	s.browser.Quit()
	if err := s.browser.Show(filepath.Join(folder, "source.html")); err != nil {
		return article{}, err
	}
	var replies [3]struct{ Text string }
	for i, args := range [][]string{{"read", "--format", "text"}, {"snapshot"}, {"snapshot", "-i"}} {
		if err := s.browser.Run(&replies[i], "", args...); err != nil {
			return article{}, err
		}
	}
	return article{f1(replies[0].Text, string(want)), len(replies[1].Text), len(replies[2].Text)}, nil
}

func median(values []int) int { return slices.Sorted(slices.Values(values))[len(values)/2] }

var (
	// Chinese and Japanese have no spaces, so each of their characters counts as a word.
	unspaced = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]`)
	word     = regexp.MustCompile(`[\p{L}\p{N}_]+`)
)

// f1 is the harmonic mean of precision and recall over pairs of neighbouring words.
func f1(got, want string) float64 {
	unmatched := map[[2]string]int{}
	wanted, found, shared := wordPairs(want), wordPairs(got), 0
	for _, pair := range wanted {
		unmatched[pair]++
	}
	for _, pair := range found {
		if unmatched[pair]--; unmatched[pair] >= 0 {
			shared++
		}
	}
	if shared == 0 {
		return 0
	}
	precision, recall := float64(shared)/float64(len(found)), float64(shared)/float64(len(wanted))
	return 2 * precision * recall / (precision + recall)
}

func wordPairs(text string) (pairs [][2]string) {
	words := word.FindAllString(unspaced.ReplaceAllString(strings.ToLower(text), " $0 "), -1)
	for i := 1; i < len(words); i++ {
		pairs = append(pairs, [2]string{words[i-1], words[i]})
	}
	return pairs
}
