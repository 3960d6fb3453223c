package parity

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
)

// goSource is the files of packages that send operations.
type goSource struct {
	positions *token.FileSet
	functions []ast.Decl
	sent      names
}

// sentOperations finds the Op of every Request literal. Where that is a
// variable, it follows it to its assignments or to its function's callers.
func sentOperations(sources map[string]string) (names, error) {
	source := &goSource{positions: token.NewFileSet(), sent: names{}}
	for name, text := range sources {
		file, err := parser.ParseFile(source.positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		source.functions = append(source.functions, file.Decls...)
	}
	err := source.each(func(within ast.Decl, node ast.Node) error {
		literal, ok := node.(*ast.CompositeLit)
		if !ok || lastName(literal.Type) != "Request" {
			return nil
		}
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && lastName(pair.Key) == "Op" {
				return source.resolve(within, pair.Value, 0)
			}
		}
		return nil
	})
	return source.sent, err
}

func lastName(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return expression.Name
	case *ast.SelectorExpr:
		return expression.Sel.Name
	}
	return ""
}

func (s *goSource) each(visit func(within ast.Decl, node ast.Node) error) error {
	for _, declaration := range s.functions {
		for node := range ast.Preorder(declaration) {
			if err := visit(declaration, node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *goSource) resolve(within ast.Decl, expression ast.Expr, depth int) error {
	if literal, ok := expression.(*ast.BasicLit); ok {
		name, err := strconv.Unquote(literal.Value)
		s.sent[name] = true
		return err
	}
	const maxDepth = 8
	variable, ok := expression.(*ast.Ident)
	followed := 0
	follow := func(within ast.Decl, value ast.Expr) error {
		followed++
		return s.resolve(within, value, depth+1)
	}
	var err error
	if ok && depth < maxDepth {
		function, index, count := parameterOf(within, variable.Name)
		err = s.each(func(user ast.Decl, node ast.Node) error {
			switch node := node.(type) {
			case *ast.CallExpr:
				if index >= 0 && lastName(node.Fun) == function && len(node.Args) == count {
					return follow(user, node.Args[index])
				}
			case *ast.AssignStmt:
				at := slices.IndexFunc(node.Lhs, func(left ast.Expr) bool { return lastName(left) == variable.Name })
				if user == within && at >= 0 && len(node.Lhs) == len(node.Rhs) {
					return follow(user, node.Rhs[at])
				}
			}
			return nil
		})
	}
	if followed == 0 {
		return fmt.Errorf("%s: this operation's name cannot be traced to a literal", s.positions.Position(expression.Pos()))
	}
	return err
}

// parameterOf gives the function's name, the parameter's index or -1, and how many it has.
func parameterOf(declaration ast.Decl, name string) (function string, index, count int) {
	declared, ok := declaration.(*ast.FuncDecl)
	if !ok {
		return "", -1, 0
	}
	var all []string
	for _, field := range declared.Type.Params.List {
		for _, parameter := range field.Names {
			all = append(all, parameter.Name)
		}
	}
	return declared.Name.Name, slices.Index(all, name), len(all)
}
