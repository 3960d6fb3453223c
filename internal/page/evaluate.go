package page

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"safari/internal/fault"
)

// Evaluate runs the user's script once, and waits up to p.Timeout for its value.
func (p *Page) Evaluate(ctx context.Context, source string) (json.RawMessage, error) {
	code, err := asFunction(source)
	if err != nil {
		return nil, err
	}
	// A script that only this browser cannot parse looks like a lost request.
	// One more try tells them apart: the first was barred, so it is safe.
	var id string
	var state progress
	for range 2 {
		id, state = newID(), progress{}
		if err = p.sendOnce(ctx, id, Request{Op: "evaluate", Code: code}, &state); !errors.Is(err, errNotRun) && state.State != "late" {
			break
		}
	}
	if errors.Is(err, errNotRun) || state.State == "late" {
		return nil, fault.New(fault.ScriptError, "the script did not run: the browser may be unable to parse it").With(fault.None)
	}
	document := *p.config.Document
	for poll := pollFor(p.Timeout); err == nil && state.State == "busy"; {
		if time.Now().After(poll.deadline) {
			return nil, fault.New(fault.Timeout, "the script started, and its promise has not settled").
				Then("it may still finish; look at the page before running it again").With(fault.Unknown)
		}
		var next progress
		switch err = p.send(ctx, newID(), Request{Op: "evaluation", Args: Args{"id": id}, purpose: Following}, &next); {
		case *p.config.Document != document && err == nil:
			err = fault.New(fault.Stale, "the page changed before the script's promise settled").Then("look at the new page")
		case err == nil:
			state = next
		case errors.Is(err, errNoReply):
			err = nil
		}
		if err == nil && state.State == "busy" && !poll.again(ctx) {
			err = ctx.Err()
		}
		if err != nil {
			err = fault.From(err).With(fault.Unknown)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case state.Error != nil:
		return nil, state.Error.Fault().With(fault.Unknown)
	}
	return state.Value, nil
}

// asFunction turns a script into a function that returns its last value, since
// a page's CSP may forbid eval.
func asFunction(source string) (string, error) {
	body := "return (" + source + "\n)"
	// An expression is kept as written. Trying it first also reads {a: 1} as an object.
	if _, err := js.Parse(parse.NewInputString(body), js.Options{Inline: true}); err != nil || !isBalanced(source) {
		script, err := js.Parse(parse.NewInputString(source), js.Options{Inline: true})
		if err != nil {
			var at *parse.Error
			if errors.As(err, &at) {
				return "", fault.New(fault.ScriptError, "the script does not parse: %s, at line %d, column %d", at.Message, at.Line, at.Column).
					Then("correct it; nothing ran").With(fault.None)
			}
			return "", fault.New(fault.ScriptError, "the script does not parse: %v", err).Then("correct it; nothing ran").With(fault.None)
		}
		returnLast(script.List)
		body = script.JSString()
	}
	if strings.Contains(source, "await") {
		return "async function(){" + body + "\n}", nil
	}
	return "function(){" + body + "\n}", nil
}

// isBalanced tells an expression from text such as `a) + (b`.
func isBalanced(expression string) bool {
	_, err := js.Parse(parse.NewInputString("["+expression+"\n]"), js.Options{Inline: true})
	return err == nil
}

// returnLast makes the statement whose value a console would show return it.
func returnLast(list []js.IStmt) {
	for i := len(list) - 1; i >= 0; i-- {
		switch list[i].(type) {
		case *js.EmptyStmt, *js.Comment, *js.FuncDecl:
		default:
			list[i] = returning(list[i])
			return
		}
	}
}

func returning(statement js.IStmt) js.IStmt {
	switch s := statement.(type) {
	case *js.ExprStmt:
		return &js.ReturnStmt{Value: s.Value}
	case *js.DirectivePrologueStmt:
		return &js.ReturnStmt{Value: &js.LiteralExpr{TokenType: js.StringToken, Data: s.Value}}
	case *js.BlockStmt:
		returnLast(s.List)
	case *js.IfStmt:
		s.Body, s.Else = returning(s.Body), returning(s.Else)
	case *js.TryStmt:
		returnLast(s.Body.List)
		if s.Catch != nil {
			returnLast(s.Catch.List)
		}
	}
	return statement
}
