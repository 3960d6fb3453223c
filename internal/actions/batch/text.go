package batch

import (
	"encoding/json"
	"errors"
	"io"
	"strings"

	"safari/internal/command"
	"safari/internal/fault"
)

// readBatch splits a batch into commands. It knows nothing of actions.
func readBatch(text string) ([]batchStep, error) {
	read := readBatchLines
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		read = readBatchJSON
	}
	var steps []batchStep
	line, err := read(text, func(line int, args []string) error {
		if len(steps) == MaxBatchSteps {
			return fault.New(fault.TooLarge, "the batch is over the limit of %d steps", MaxBatchSteps)
		}
		steps = append(steps, batchStep{number: len(steps) + 1, line: line, args: args})
		return nil
	})
	if err != nil {
		return nil, (&batchStep{number: len(steps) + 1, line: line}).refusal(err)
	}
	if len(steps) == 0 {
		return nil, fault.New(fault.Usage, "the batch has no steps").Then("give each command in quotes, as in: safari batch 'click @e3' 'get title'")
	}
	return steps, nil
}

// readBatchLines and readBatchJSON hand each command to add. With an error,
// they return its line.
func readBatchLines(text string, add func(line int, args []string) error) (int, error) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		args, err := command.SplitWords(strings.TrimSuffix(line, "\n"))
		if err == nil && len(args) > 0 {
			err = add(number, args)
		}
		if err != nil {
			return number, err
		}
	}
	return number, nil
}

func readBatchJSON(text string, add func(line int, args []string) error) (int, error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	line, counted := 1, 0
	next := func() (json.Token, error) {
		token, err := decoder.Token()
		// After a failure, the offset is that of the last good token.
		end := int(decoder.InputOffset())
		if err != nil {
			end = len(text) - len(strings.TrimLeft(text[end:], " \t\n,"))
		}
		line, counted = line+strings.Count(text[min(counted, end):end], "\n"), end
		return token, err
	}
	// The parser's own words are left out: they quote the text, which may be private.
	malformed := func(problem string) (int, error) {
		return line, fault.New(fault.Usage, "%s", problem).Then(`write the batch as [["open","URL"],["click","@e3"]]`)
	}
	if _, err := next(); err != nil {
		return malformed("the JSON is not valid")
	}
	var args []string
	for inStep, start := false, 0; ; {
		token, err := next()
		switch word := scalarText(token); {
		case err != nil:
			return malformed("the JSON is not valid, or ends early")
		case inStep && word != nil:
			args = append(args, *word)
		case inStep && token == json.Delim(']'):
			if err := add(start, args); err != nil {
				return start, err
			}
			inStep = false
		case !inStep && token == json.Delim('['):
			inStep, start, args = true, line, nil
		case !inStep && token == json.Delim(']'):
			if _, err := next(); !errors.Is(err, io.EOF) {
				return malformed("text follows the JSON array")
			}
			return line, nil
		default:
			return malformed("a step is not an array of strings")
		}
	}
}

// scalarText takes numbers and booleans as they were written.
func scalarText(token json.Token) *string {
	switch value := token.(type) {
	case string:
		return &value
	case json.Number:
		return new(value.String())
	case bool:
		if value {
			return new("true")
		}
		return new("false")
	}
	return nil
}
