package main

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/dop251/goja"
	"github.com/tdewolff/parse/v2/js"
)

// Our scripts run among a page's own, which may declare any global and replace any method. So they are
// rewritten to use what core/originals.js recovers:
//
//	Map, URL, history    every name that a script does not declare
//	Math.max             every member of one of the language's globals
//	list.map(f)          every call by the name of a method of arrays, strings and the like
//
// The names come from the script and from a JavaScript engine, so there is no list to keep whole.
// `window.name` still means whatever the page has there.

var (
	// No page can change these.
	keywords    = strings.Fields("undefined NaN Infinity arguments")
	unforgeable = strings.Fields("window document location top")
	// The browser's namespaces are taken apart like the language's.
	namespaces  = strings.Fields("CSS Intl")
	collections = strings.Fields("Map Set WeakMap WeakSet WeakRef")
	// The page's objects are instances of these, so they are hooked and compared as well as constructed.
	baseClasses = strings.Fields("EventTarget Node Element HTMLElement Event Navigator Function Promise")
	// Pages wrap an element's methods for good reasons, but older libraries gave these another meaning.
	elementMethods = strings.Fields("remove append prepend before after scrollTo scrollBy")
)

var engine = sync.OnceValue(goja.New)

// defines reports whether an object of the language, such as Array.prototype, has the property itself.
func defines(object, name string) bool {
	has, err := engine().RunString(fmt.Sprintf("Object.hasOwn(%s, %q)", object, name))
	return err == nil && has.ToBoolean()
}

type isolation struct {
	given     []string // names that are neither declared nor global
	variables map[*js.Var]bool
	called    map[string]bool   // every name that is called as a method
	prelude   map[string]string // each constant, and its value
	methods   map[string]string // each name that was looked up, and its constant if it has one
}

// isolate rewrites the module, and returns the statements that must run first.
func isolate(tree *js.AST, parameters, variables []string) string {
	in := isolation{
		given: slices.Concat(parameters, keywords), variables: map[*js.Var]bool{},
		called: map[string]bool{}, prelude: map[string]string{}, methods: map[string]string{},
	}
	for _, statement := range tree.List {
		if imports, ok := statement.(*js.ImportStmt); ok {
			for _, alias := range imports.List {
				in.given = append(in.given, string(alias.Binding))
			}
		}
	}
	for _, declared := range tree.Declared {
		in.variables[declared] = slices.Contains(variables, declared.String())
	}
	replaceExpressions(reflect.ValueOf(tree), in.replace)

	var prelude strings.Builder
	prelude.WriteString(`import * as $ from "./originals.js";` + "\n")
	for _, constant := range slices.Sorted(maps.Keys(in.prelude)) {
		value := in.prelude[constant]
		if class := constant[1:]; slices.Contains(collections, class) {
			value = in.collection(class)
		}
		fmt.Fprintf(&prelude, "const %s = %s;\n", constant, value)
	}
	return prelude.String() + "$.removeSpareFrame();\n"
}

// constant names a value that is recovered as the script starts.
func (in isolation) constant(name, format string, values ...any) string {
	in.prelude["$"+name] = fmt.Sprintf(format, values...)
	return "$" + name
}

func (in isolation) collection(class string) string {
	arguments := fmt.Sprintf("%q", class)
	for _, name := range slices.Sorted(maps.Keys(in.called)) {
		// The engine has no WeakRef.
		if defines(class+".prototype", name) && name != "constructor" || class == "WeakRef" && name == "deref" {
			arguments += fmt.Sprintf(", %q", name)
		}
	}
	return "$.collection(" + arguments + ")"
}

// globalName is the name of the global that an expression is, or "".
func (in isolation) globalName(expression js.IExpr) string {
	if v, ok := expression.(*js.Var); ok && declarationOf(v).Decl == js.NoDecl && !slices.Contains(in.given, v.String()) {
		return v.String()
	}
	return ""
}

func (in isolation) replace(expression js.IExpr) js.IExpr {
	switch node := expression.(type) {
	case *js.Var:
		if in.variables[declarationOf(node)] {
			return verbatim("(" + node.String() + "())")
		}
		if name := in.globalName(node); name != "" {
			return verbatim(in.global(name))
		}
	case *js.DotExpr:
		if constant := in.member(node); constant != "" {
			return verbatim(constant)
		}
		if slices.Contains(baseClasses, node.Y.String()) {
			return in.classIn(node)
		}
	case *js.NewExpr:
		if in.globalName(node.X) == "Proxy" {
			handler := &node.Args.List[1]
			handler.Value = &js.CallExpr{X: verbatim("$.bare"), Args: js.Args{List: []js.Arg{*handler}}}
		}
		if class, ok := node.X.(*js.DotExpr); ok && unicode.IsUpper(rune(class.Y.String()[0])) && in.member(class) == "" {
			node.X = in.classIn(class)
		}
	case *js.CallExpr:
		return in.call(node)
	}
	return expression
}

func (in isolation) global(name string) string {
	switch {
	case slices.Contains(unforgeable, name):
		return in.constant(name, "%s", name)
	case name == "globalThis":
		return in.global("window")
	case defines("globalThis", name), slices.Contains(collections, name), slices.Contains(baseClasses, name):
		return in.constant(name, "$.original(%q)", name)
	}
	return "(" + in.constant(name, "$.platform(%q)", name) + "())"
}

// member is the constant for an expression such as Math.max or Object.prototype.toString, or "".
func (in isolation) member(dot *js.DotExpr) string {
	name := dot.Y.String()
	if inner, ok := dot.X.(*js.DotExpr); ok && inner.Y.String() == "prototype" {
		if owner := in.globalName(inner.X); owner != "" && defines("globalThis", owner) {
			return in.constant(owner+"$prototype$"+name, "$.inherited(%q, %q)", owner, name)
		}
	}
	owner := in.globalName(dot.X)
	// Promise's functions need their class.
	if owner == "" || name == "prototype" || owner == "Promise" || owner == "globalThis" ||
		!defines("globalThis", owner) && !slices.Contains(namespaces, owner) {
		return ""
	}
	wrapper := map[string]string{"defineProperty": "$.takingBare", "getOwnPropertyDescriptor": "$.givingBare"}[name]
	return in.constant(owner+"$"+name, "%s($.member(%q, %q))", wrapper, owner, name)
}

// classIn is for an expression such as view.Element.
func (in isolation) classIn(dot *js.DotExpr) js.IExpr {
	if isOptional(dot) {
		return dot
	}
	name := dot.Y.String()
	arguments := []js.Arg{{Value: dot.X}, {Value: verbatim(fmt.Sprintf("%q, %s", name, in.global(name)))}}
	return &js.GroupExpr{X: &js.CallExpr{X: verbatim("$.classIn"), Args: js.Args{List: arguments}}}
}

func (in isolation) call(call *js.CallExpr) js.IExpr {
	dot, ok := call.X.(*js.DotExpr)
	if !ok || in.member(dot) != "" {
		return call
	}
	name := dot.Y.String()
	in.called[name] = true
	if receiver, ok := dot.X.(*js.LiteralExpr); call.Optional || ok && (receiver.TokenType == js.ThisToken || receiver.TokenType == js.SuperToken) {
		return call
	}
	if _, known := in.methods[name]; !known {
		in.methods[name] = in.method(name)
	}
	if in.methods[name] == "" {
		return call
	}
	function, receiver := verbatim(in.methods[name]), js.Arg{Value: dot.X}
	if isOptional(dot) {
		bound := &js.CallExpr{X: verbatim("$.unlessNull"), Args: js.Args{List: []js.Arg{{Value: function}, receiver}}}
		return &js.CallExpr{X: bound, Args: call.Args, Optional: true}
	}
	return &js.CallExpr{X: function, Args: js.Args{List: append([]js.Arg{receiver}, call.Args.List...)}}
}

// method is the constant that calls a method of that name, or "" if no built-in class has one.
func (in isolation) method(name string) string {
	// The originals are themselves called with these.
	if name == "call" || name == "apply" || defines("Object.prototype", name) {
		return ""
	}
	owner := "0"
	for _, class := range []string{"Array", "RegExp", "Function", "Number"} {
		if defines(class+".prototype", name) {
			owner = fmt.Sprintf("%q", class)
		}
	}
	switch {
	case slices.Contains(elementMethods, name):
		return in.constant("$"+name, "$.elementMethod(%q)", name)
	case defines("String.prototype", name):
		return in.constant("$"+name, "$.method(%q, %s, 1)", name, owner)
	case owner != "0":
		return in.constant("$"+name, "$.method(%q, %s)", name, owner)
	}
	return ""
}

// isOptional reports whether a chain of accesses and calls has a `?.` in it.
func isOptional(expression js.IExpr) bool {
	switch link := expression.(type) {
	case *js.DotExpr:
		return link.Optional || isOptional(link.X)
	case *js.IndexExpr:
		return link.Optional || isOptional(link.X)
	case *js.CallExpr:
		return link.Optional || isOptional(link.X)
	}
	return false
}
