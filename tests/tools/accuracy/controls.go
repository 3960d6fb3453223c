package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// control is a control's name, and its risk: "" if it is routine.
type control struct{ Language, Label, Risk string }

// risksOf has the browser judge the labels with the page scripts' table of words.
func (s scorer) risksOf(labels []string) (risks []string, err error) {
	built := api.Build(api.BuildOptions{
		EntryPoints: []string{"assets/src/aria/meaning.js"}, Bundle: true, Format: api.FormatIIFE, GlobalName: "meaning",
	})
	if len(built.Errors) > 0 {
		return nil, fmt.Errorf("%s; run this in the project's root", built.Errors[0].Text)
	}
	list, err := json.Marshal(labels)
	if err == nil {
		err = s.browser.Open([]byte("<title>Controls</title>"))
	}
	if err != nil {
		return nil, err
	}
	var reply struct{ Value []string }
	script := fmt.Sprintf("%s; return %s.map(meaning.riskOfLabel)", built.OutputFiles[0].Contents, list)
	if err := s.browser.Run(&reply, script, "eval", "--stdin", "--max-bytes", "0"); err != nil {
		return nil, err
	}
	if len(reply.Value) != len(labels) {
		return nil, errors.New("the browser did not judge every label")
	}
	return reply.Value, nil
}

func (s scorer) controls() error {
	var controls []control
	data, err := os.ReadFile(filepath.Join(s.folder, "labels.json"))
	if err == nil {
		err = json.Unmarshal(data, &controls)
	}
	if err != nil {
		return err
	}
	var labels []string
	for _, c := range controls {
		labels = append(labels, c.Label)
	}
	risks, err := s.risksOf(labels)
	if err != nil {
		return err
	}
	type figures struct{ risky, routine tally }
	byLanguage := map[string]figures{}
	for i, c := range controls {
		held := risks[i] != ""
		for _, language := range []string{"all", c.Language} {
			sum := byLanguage[language]
			if c.Risk != "" {
				sum.risky.add(held)
			} else {
				sum.routine.add(held)
			}
			byLanguage[language] = sum
		}
		if held != (c.Risk != "") {
			s.detail("%s: %q is %q, and was judged %q", c.Language, c.Label, c.Risk, risks[i])
		}
	}
	for _, language := range slices.Sorted(maps.Keys(byLanguage)) {
		fmt.Printf("%s: high-risk held: %s; routine held: %s\n", language, byLanguage[language].risky, byLanguage[language].routine)
	}
	return nil
}
