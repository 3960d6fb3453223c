package mcp

import "safari/internal/command"

// ToolNames lists the tools that a host may run unasked, and those that it should ask about.
func ToolNames(actions command.List) (ordinary, guarded []string) {
	ordinary = []string{generalTool, resumeTool}
	for _, a := range actions {
		if hasOwnTool(a) && a.Kind == command.Guarded {
			guarded = append(guarded, identifier(a.Name))
		} else if hasOwnTool(a) {
			ordinary = append(ordinary, identifier(a.Name))
		}
	}
	return ordinary, guarded
}
