// Command accuracy scores the built command on a corpus of labelled pages:
//
//	go run ./tests/tools/accuracy forms FOLDER
//
// The folder's layout depends on the kind:
//
//	forms     pages, and labels.json: {page: {key: {"label": …, "secret": true, false or null}}}
//	accname   pages, and labels.json: {page: {key: {"name": …} or {"role": …}}}
//	articles  a folder for each article, with source.html and expected.txt
//	controls  labels.json: [{"language": …, "label": …, "risk": "" if routine}]
//
// A key is the value of an element's data-k attribute.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"safari/tests/internal/corpus"
)

// scorer prints the figures of one kind of corpus.
type scorer struct {
	browser *corpus.Browser
	folder  string
	verbose bool
}

var kinds = map[string]func(scorer) error{
	"forms": scorer.forms, "accname": scorer.accname, "articles": scorer.articles, "controls": scorer.controls,
}

func main() {
	binary := flag.String("safari", "bin/safari", "the built command; SAFARI_BROWSER chooses its browser")
	verbose := flag.Bool("v", false, "print each miss, or each article's figures")
	flag.Parse()
	score := kinds[flag.Arg(0)]
	if score == nil || flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: accuracy [flags] forms|accname|articles|controls FOLDER")
		flag.PrintDefaults()
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	browser, err := corpus.NewBrowser(ctx, *binary)
	if err == nil {
		err = score(scorer{browser, flag.Arg(1), *verbose})
		browser.Close()
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func (s scorer) detail(format string, values ...any) {
	if s.verbose {
		fmt.Printf(format+"\n", values...)
	}
}
