package mcp

import (
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"safari/internal/command"
)

const (
	// generalTool runs the ordinary actions that have no tool of their own.
	generalTool = "run"
	// stdinArgument stands for standard input.
	stdinArgument = "text"
	picturePath   = "path"
	secretSwitch  = "secret-stdin"
	targetForms   = `a ref (@e3), role=button[name="Save"], text=, label=, placeholder=, testid= or CSS`
)

// common are the ordinary actions that are worth a tool's room in a model's context.
var common = []string{
	"open", "tabs", "snapshot", "find", "read", "get", "click", "fill", "type", "select", "press", "scroll",
	"wait", "form discover", "form fill", "screenshot", "batch",
}

// Withheld are the actions that MCP does not offer, each with its reason.
var Withheld = map[string]string{
	"secret": "its value would enter the transcript, so it is for the command line only",
	"mcp":    "it is this server, whose standard input and output are already in use",
	"setup":  "it is for a person at a terminal",

	"rules set": ownRules, "rules remove": ownRules, "rules approver": ownRules,
}

const ownRules = "the site rules are the person's, who changes them at the command line or in their file"

// tool is an action's own tool or, with no action, the general one.
type tool struct {
	action *command.Action
	all    command.List
}

func hasOwnTool(a *command.Action) bool {
	return Withheld[a.Name] == "" && (a.Kind == command.Guarded || slices.Contains(common, a.Name))
}

func tools(actions command.List) []tool {
	all := []tool{{all: actions}}
	for _, a := range actions {
		if hasOwnTool(a) {
			all = append(all, tool{a, actions})
		}
	}
	return all
}

// identifier writes an action's or a parameter's name as MCP has it.
func identifier(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, " ", "_"), "-", "_")
}

func (t tool) showsPicture() bool { return t.action != nil && t.action.Name == "screenshot" }

// readsDocument reports whether the action reads standard input with no switch to ask for it.
func (t tool) readsDocument() bool {
	params := t.action.Params()
	return t.action.Stdin != "" && !slices.ContainsFunc(params, command.Param.ReadsStdin) && !hasParam(params, stdinArgument)
}

// schema is the part of JSON Schema that the tools need.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}

func (s *schema) add(param command.Param) {
	property := schema{Type: param.Type, Description: param.Help, Enum: param.Choices}
	if param.Type == "array" {
		property.Items, property.Enum = &schema{Type: "string", Enum: param.Choices}, nil
	}
	s.Properties[identifier(param.Name)] = property
	if param.Required {
		s.Required = append(s.Required, identifier(param.Name))
	}
}

func (t tool) describe() *sdk.Tool {
	input := &schema{Type: "object", Properties: map[string]schema{}}
	if t.action == nil {
		for _, param := range generalParams() {
			input.add(param)
		}
		return &sdk.Tool{Name: generalTool, Description: generalDescription(t.all), InputSchema: input}
	}
	for _, param := range t.offered() {
		input.add(param)
	}
	described := &sdk.Tool{Name: identifier(t.action.Name), Description: t.action.Summary + ".", InputSchema: input}
	if form, _, _ := strings.Cut(t.action.Details, "\n"); t.readsDocument() && strings.HasSuffix(form, ".") {
		described.Description += " " + form
	}
	// An ordinary change keeps the protocol's defaults, "may change and may
	// destroy": a click can do whatever the page makes of it.
	switch {
	case t.action.Kind == command.Guarded:
		described.Description += " Guarded: ask the user first."
		described.Annotations = &sdk.ToolAnnotations{DestructiveHint: new(true)}
		// That hint is the default too. This has Claude Code ask at each call, in every permission mode.
		described.Meta = sdk.Meta{"anthropic/requiresUserInteraction": true}
	case t.action.Kind == command.Reads && !t.action.MayClick && !t.showsPicture(): // a picture can write a file
		described.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	return described
}

// offered are the parameters in the tool's schema. A call may give any other
// flag of the action as well.
func (t tool) offered() []command.Param {
	a := t.action
	params := slices.DeleteFunc(a.Params(), func(param command.Param) bool {
		// The instructions name native, and a document goes in the argument for standard input.
		return param.ReadsStdin() || param.Name == "native" || t.readsDocument() && param.Positional && !param.Required
	})
	if t.readsDocument() {
		help, _, _ := strings.Cut(a.Stdin, ", unless") // its other sources are the command line's
		params = append(params, command.Param{Name: stdinArgument, Type: "string", Help: help, Required: !hasParam(params, "file")})
	}
	for i, param := range params {
		switch {
		case t.showsPicture() && param.Name == picturePath:
			params[i].Required, params[i].Help = false, "also save the PNG here"
		case param.Help == "the "+param.Name, param.Choices != nil && param.Required:
			params[i].Help = "" // the name or the choices say it all
		case param.Name == "target" && param.Required:
			params[i].Help = "as in click"
			if a.Name == "click" {
				params[i].Help = targetForms
			}
		}
	}
	for _, param := range command.CommonParams() {
		switch {
		case param.Name == "timeout" && a.Name == "wait":
			params = append(params, param)
		case param.Name == "page" && a.Kind == command.Reads && a.WholePage,
			param.Name == "origin" && a.Kind == command.Guarded && a.Needs >= command.ASession:
			param.Help = "" // said once, in the instructions
			params = append(params, param)
		}
	}
	return params
}

func hasParam(params []command.Param, name string) bool {
	return slices.ContainsFunc(params, func(param command.Param) bool { return param.Name == name })
}

func generalParams() []command.Param {
	return []command.Param{
		{Name: "args", Type: "array", Required: true, Help: `the command line, as ["tab","use","t2"]; ["help","ACTION"] explains one`},
		{Name: stdinArgument, Type: "string", Help: "standard input"},
	}
}

func generalDescription(actions command.List) string {
	var names []string
	for _, a := range actions {
		if !hasOwnTool(a) && Withheld[a.Name] == "" {
			names = append(names, a.Name)
		}
	}
	return "Run any other action that is not guarded: " + strings.Join(names, ", ") + "."
}
