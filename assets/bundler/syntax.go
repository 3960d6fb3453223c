package main

import (
	"reflect"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

func parseModule(code string) (*js.AST, error) {
	return js.Parse(parse.NewInputString(code), js.Options{})
}

// verbatim is an expression that is printed as it is, and not looked into.
func verbatim(code string) js.IExpr {
	return &js.LiteralExpr{TokenType: js.IdentifierToken, Data: []byte(code)}
}

func declarationOf(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	return v
}

// replaceExpressions offers each expression to replace, and goes on inside what that returns.
// The parser's own Walk cannot put one node in another's place.
func replaceExpressions(node reflect.Value, replace func(js.IExpr) js.IExpr) {
	switch node.Type() {
	case reflect.TypeFor[js.Scope](), reflect.TypeFor[js.Var](), reflect.TypeFor[[]byte]():
		return
	case reflect.TypeFor[js.IExpr]():
		if !node.IsNil() {
			node.Set(reflect.ValueOf(replace(node.Interface().(js.IExpr))))
		}
	}
	switch node.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !node.IsNil() {
			replaceExpressions(node.Elem(), replace)
		}
	case reflect.Struct:
		for i := range node.NumField() {
			replaceExpressions(node.Field(i), replace)
		}
	case reflect.Slice:
		for i := range node.Len() {
			replaceExpressions(node.Index(i), replace)
		}
	}
}

var needsOwnThis = regexp.MustCompile(`\b(this|arguments|new\.target)\b`)

// withArrows prints a module with its plain functions as arrows, which esbuild makes much
// shorter. They come first, as the declarations were hoisted.
func withArrows(tree *js.AST) string {
	var arrows strings.Builder
	var rest js.AST
	for _, statement := range tree.List {
		function, ok := statement.(*js.FuncDecl)
		if ok && !function.Generator && !function.Async {
			var code strings.Builder
			function.Params.JS(&code)
			code.WriteString(" => ")
			function.Body.JS(&code)
			if !needsOwnThis.MatchString(code.String()) {
				arrows.WriteString("var " + function.Name.String() + " = " + code.String() + ";\n")
				continue
			}
		}
		rest.List = append(rest.List, statement)
	}
	return arrows.String() + rest.JSString()
}
