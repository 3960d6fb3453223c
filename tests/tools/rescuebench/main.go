// Rescuebench measures the selector cache on real pages: it records elements,
// changes the pages in seeded ways, and counts what `do` would then act on.
//
//	go run ./tests/tools/rescuebench [-safari bin/safari] [-trials 8] [-seed 1] FOLDER
//
// It calls the page operations that `do record` and `do` call, and clicks
// nothing. A subfolder whose labels.json is {element: {file: XPath}} holds real
// versions of one page, and is scored by those labels too. It exits 1 if any
// wrong element was chosen.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"safari/tests/internal/corpus"
)

var (
	//go:embed mutations.js
	mutationsSource string
	//go:embed trials.js
	trialsSource string
)

type bench struct {
	browser *corpus.Browser
	verbose bool
}

func main() {
	binary := flag.String("safari", "bin/safari", "the built command; SAFARI_BROWSER chooses its browser")
	trials := flag.Int("trials", 8, "trials a page")
	seed := flag.Int("seed", 1, "seed of the elements and changes")
	every := flag.Int("every", 1, "use only every Nth page")
	verbose := flag.Bool("v", false, "print each trial that went badly")
	if flag.Parse(); flag.NArg() != 1 || *every < 1 {
		fmt.Fprintln(os.Stderr, "usage: rescuebench [flags] FOLDER")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	browser, err := corpus.NewBrowser(ctx, *binary)
	if err == nil {
		err = (&bench{browser, *verbose}).run(flag.Arg(0), *trials, *seed, *every)
		browser.Close()
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "rescuebench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(folder string, trials, seed, every int) (err error) {
	var pages, labels []string
	err = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".html") {
			pages = append(pages, path)
		} else if filepath.Base(path) == "labels.json" {
			labels = append(labels, path)
		}
		return err
	})
	if err != nil || len(pages) == 0 {
		return errors.Join(err, fmt.Errorf("%s has no .html file", folder))
	}

	synthetic, real := newScores(), newScores()
	for i := 0; i < len(pages); i += every {
		var results []result
		if err := b.evalFile(pages[i], "runTrials", map[string]int{"seed": seed*100_003 + i, "count": trials}, &results); err != nil {
			return fmt.Errorf("%s: %w", pages[i], err)
		}
		b.count(synthetic, pages[i], results)
	}
	fmt.Printf("Synthetic changes to %d pages, seed %d\n%s", synthetic.pages, seed, synthetic)
	for _, path := range labels {
		if err := b.scoreVersions(path, real); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if real.pages > 0 {
		fmt.Printf("\nReal changes\n%s", real)
	}
	var timings []string
	if err := b.eval([]byte("<!doctype html><body>"), "timeRescues", nil, &timings); err != nil {
		return err
	}
	fmt.Printf("\nOne rescue, in the page\n%s\n", strings.Join(timings, "\n"))
	if wrong := synthetic.total("wrong") + real.total("wrong"); wrong > 0 {
		return fmt.Errorf("%d wrong elements were chosen", wrong)
	}
	return nil
}

func (b *bench) count(scores *scores, page string, results []result) {
	scores.add(results)
	for _, r := range results {
		if r.Outcome == "wrong" || b.verbose && (r.Outcome == "unrecorded" || r.Survives && r.Outcome == "refused") {
			fmt.Fprintf(os.Stderr, "%s: %s: %s: %s\n", r.Outcome, r.Change, page, r.Detail)
		}
	}
}

// scoreVersions records each labelled element in one version of a page, and
// looks for it in every later one.
func (b *bench) scoreVersions(path string, scores *scores) error {
	var labels map[string]map[string]string
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &labels) != nil {
		return err // labels of another kind
	}
	xpaths := map[string]map[string]string{}
	for element, files := range labels {
		for file, xpath := range files {
			if !strings.HasSuffix(file, ".html") {
				return nil
			}
			if xpaths[file] == nil {
				xpaths[file] = map[string]string{}
			}
			xpaths[file][element] = xpath
		}
	}
	files := slices.Sorted(maps.Keys(xpaths))
	for i, old := range files {
		var records json.RawMessage
		if err := b.evalFile(filepath.Join(filepath.Dir(path), old), "recordLabelled", xpaths[old], &records); err != nil {
			return err
		}
		for _, later := range files[i+1:] {
			var results []result
			args := map[string]any{"records": records, "xpaths": xpaths[later], "change": old + " to " + later}
			if err := b.evalFile(filepath.Join(filepath.Dir(path), later), "findLabelled", args, &results); err != nil {
				return err
			}
			b.count(scores, later, results)
		}
	}
	return nil
}

func (b *bench) evalFile(path, function string, args, out any) error {
	html, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return b.eval(html, function, args, out)
}

// eval opens html, and calls one function of trials.js there.
func (b *bench) eval(html []byte, function string, args, out any) error {
	if err := b.browser.Open(html); err != nil {
		return err
	}
	// Any less common action brings the page the extension, which has the operations of `do`.
	if err := b.browser.Run(&struct{}{}, "", "storage"); err != nil {
		return err
	}
	literal, err := json.Marshal(args)
	if err != nil {
		return err
	}
	script := fmt.Sprintf("(async () => {\n%s\n%s\nreturn %s(%s);\n})()", mutationsSource, trialsSource, function, literal)
	return b.browser.Run(&struct{ Value any }{out}, script, "eval", "--stdin")
}
