package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/tdewolff/parse/v2/js"
)

// split has esbuild put each module in the first part that needs it, so that its state exists once.
// Its chunks are ES modules, which a script cannot load in a page without a wait and the page's
// leave. So each part adds an array of its exports to `shared`, where later ones find their imports.
func split(sources string, parts []script) ([]script, error) {
	options := linking(sources)
	options.Splitting, options.Outdir = true, "out"
	entries, all := map[string]string{}, ""
	for _, part := range parts {
		// An entry needs the parts before its own, which makes each part one chunk.
		all += fmt.Sprintf("import %q;", part.name)
		entries[part.name], entries["upto"+part.name] = part.module, all
		options.EntryPoints = append(options.EntryPoints, "upto"+part.name)
	}
	options.Plugins = []api.Plugin{serving(sources, entries)}
	result, err := esbuild(options)
	if err != nil {
		return nil, err
	}
	meta, err := metafileOf(result)
	if err != nil {
		return nil, err
	}
	linker := linker{isVariable: exportedVariables(sources, meta)}
	for i, part := range parts {
		for _, file := range result.OutputFiles {
			name := filepath.Base(file.Path)
			if _, holds := meta.Outputs["out/"+name].Inputs["entry:"+part.name]; holds {
				if parts[i], err = linker.link(part, name, string(file.Contents)); err != nil {
					return nil, err
				}
			}
		}
	}
	return parts, nil
}

// serving provides the modules that are no files.
func serving(sources string, code map[string]string) api.Plugin {
	return api.Plugin{Name: "entries", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^\w+$`}, func(entry api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: entry.Path, Namespace: "entry"}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: "entry"}, func(entry api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(code[entry.Path]), ResolveDir: sources}, nil
		})
	}}
}

// exportedVariables tells the exports that can change after they have been handed over.
func exportedVariables(sources string, meta metafile) func(name string) bool {
	declaration := regexp.MustCompile(`(?m)^export let (\w*[A-Za-z_])`)
	names := map[string]bool{}
	for module := range meta.Inputs {
		source, _ := os.ReadFile(filepath.Join(sources, module)) // an entry is no file
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			names[string(match[1])] = true
		}
	}
	return func(name string) bool { return names[strings.TrimRight(name, "0123456789")] } // esbuild numbers namesakes
}

type linker struct {
	isVariable func(name string) bool
	chunks     []string   // as they are imported
	exports    [][]string // of each chunk
}

// link puts uses of `shared` in place of a chunk's imports and exports.
func (l *linker) link(part script, name, code string) (script, error) {
	tree, err := parseModule(code)
	if err != nil {
		return part, err
	}
	var imports string
	var exported, values []string
	tree.List = slices.DeleteFunc(tree.List, func(statement js.IStmt) bool {
		switch statement := statement.(type) {
		case *js.ImportStmt:
			from := slices.Index(l.chunks, string(statement.Module))
			if from < 0 {
				return false
			}
			locals := make([]string, len(l.exports[from]))
			for _, alias := range statement.List {
				export, local := namesOf(alias)
				locals[slices.Index(l.exports[from], export)] = local
				if l.isVariable(export) {
					part.variables = append(part.variables, local)
				}
			}
			imports += fmt.Sprintf("const [%s] = shared[%d];\n", strings.Join(locals, ","), from)
		case *js.ExportStmt:
			for _, alias := range statement.List {
				value, export := namesOf(alias)
				if l.isVariable(export) {
					value = "() => " + value
				}
				exported, values = append(exported, export), append(values, value)
			}
		default:
			return false
		}
		return true
	})
	l.chunks, l.exports = append(l.chunks, `"./`+name+`"`), append(l.exports, exported)
	part.module = fmt.Sprintf("%s%s\nshared.push([%s]);", imports, tree.JSString(), strings.Join(values, ","))
	return part, nil
}

// namesOf gives the two sides of `a as b`, which are the same in a plain `a`.
func namesOf(alias js.Alias) (before, after string) {
	if alias.Name == nil {
		return string(alias.Binding), string(alias.Binding)
	}
	return string(alias.Name), string(alias.Binding)
}
