package main

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

func esbuild(options api.BuildOptions) (api.BuildResult, error) {
	options.Bundle, options.Charset = true, api.CharsetUTF8
	options.Engines = []api.Engine{{Name: api.EngineSafari, Version: "16.4"}}
	result := api.Build(options)
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		return result, errors.New(strings.Join(api.FormatMessages(problems, api.FormatMessagesOptions{}), ""))
	}
	return result, nil
}

// linking leaves out the originals, which must not be rewritten with the rest.
func linking(folder string) api.BuildOptions {
	return api.BuildOptions{AbsWorkingDir: folder, Format: api.FormatESModule, External: []string{"*/originals.js"}, Metafile: true}
}

type linked struct {
	code    string
	imports map[string][]string // each module in it, and those that it imports
}

// link joins an entry and what it imports from the folder into one module.
func link(folder, entry string) (linked, error) {
	options := linking(folder)
	options.Stdin = &api.StdinOptions{Contents: entry, ResolveDir: folder}
	result, err := esbuild(options)
	if err != nil {
		return linked{}, err
	}
	meta, err := metafileOf(result)
	imports := map[string][]string{}
	for module, input := range meta.Inputs {
		imports[module] = nil
		for _, imported := range input.Imports {
			if !imported.External {
				imports[module] = append(imports[module], imported.Path)
			}
		}
	}
	delete(imports, "<stdin>")
	return linked{string(result.OutputFiles[0].Contents), imports}, err
}

type metafile struct {
	Inputs map[string]struct {
		Imports []struct {
			Path     string
			External bool
		}
	}
	Outputs map[string]struct{ Inputs map[string]struct{} }
}

func metafileOf(result api.BuildResult) (meta metafile, err error) {
	err = json.Unmarshal([]byte(result.Metafile), &meta)
	return meta, err
}

// minify adds the originals to a module, and makes it statements.
func minify(sources, module string) (string, error) {
	result, err := esbuild(api.BuildOptions{
		Stdin:  &api.StdinOptions{Contents: module, ResolveDir: filepath.Join(sources, "core")},
		Format: api.FormatIIFE, MinifyWhitespace: true, MinifyIdentifiers: true, MinifySyntax: true,
	})
	if err != nil {
		return "", err
	}
	return string(result.OutputFiles[0].Contents), nil
}
