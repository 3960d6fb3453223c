package parity

import (
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

type jsVisitor func(js.INode) bool

func (visit jsVisitor) Exit(js.INode) {}
func (visit jsVisitor) Enter(node js.INode) js.IVisitor {
	if visit(node) {
		return visit
	}
	return nil
}

func walkScripts(sources map[string]string, visit func(file string, node js.INode) bool) error {
	for file, source := range sources {
		tree, err := js.Parse(parse.NewInputString(source), js.Options{})
		if err != nil {
			return fmt.Errorf("%s does not parse: %w", file, err)
		}
		js.Walk(jsVisitor(func(node js.INode) bool { return visit(file, node) }), tree)
	}
	return nil
}

// pageOperations reads the keys of every object called operations.
func pageOperations(sources map[string]string) (names, error) {
	found := names{}
	var problem error
	err := walkScripts(sources, func(file string, node js.INode) bool {
		binding, ok := node.(*js.BindingElement)
		if !ok || binding.Binding == nil || binding.Binding.String() != "operations" {
			return true
		}
		list, ok := binding.Default.(*js.ObjectExpr)
		if !ok {
			return true
		}
		for _, property := range list.List {
			key := property.Name
			if method, ok := property.Value.(*js.MethodDecl); ok {
				key = &method.Name.PropertyName
			}
			if key == nil || key.IsComputed() {
				problem = fmt.Errorf("%s registers an operation whose name is not a literal", file)
			} else if name := strings.Trim(key.String(), `"'`); found[name] {
				problem = fmt.Errorf("%s registers %s a second time", file, name)
			} else {
				found[name] = true
			}
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	return found, problem
}

// jxaOperations reads the keys of the objects that the runner's loop looks an operation up in.
func jxaOperations(sources map[string]string) (names, error) {
	objects, dispatched := map[string]*js.ObjectExpr{}, names{}
	err := walkScripts(sources, func(_ string, node js.INode) bool {
		switch node := node.(type) {
		case *js.VarDecl:
			for _, binding := range node.List {
				if object, ok := binding.Default.(*js.ObjectExpr); ok {
					objects[binding.Binding.String()] = object
				}
			}
		case *js.IndexExpr:
			key, isMember := node.Y.(*js.DotExpr)
			if table, ok := node.X.(*js.ObjectExpr); ok && isMember && key.Y.String() == "op" {
				for _, spread := range table.List {
					dispatched[spread.Value.String()] = true
				}
			}
		}
		return true
	})
	found := names{}
	for name := range dispatched {
		if objects[name] == nil {
			return nil, fmt.Errorf("the JXA dispatches to %s, which is not an object literal", name)
		}
		for _, property := range objects[name].List {
			if method, ok := property.Value.(*js.MethodDecl); ok {
				found[method.Name.String()] = true
			} else if property.Name != nil {
				found[strings.Trim(property.Name.String(), `"'`)] = true
			}
		}
	}
	return found, err
}
