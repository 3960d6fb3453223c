package setup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"safari/internal/approval"
	"safari/internal/command"
	"safari/internal/config"
)

// commandPath is this command's absolute path. A link stays one, since it outlives an upgrade.
func commandPath() string {
	path, _ := exec.LookPath(os.Args[0])
	path, _ = filepath.Abs(cmp.Or(path, os.Args[0]))
	return path
}

// pathSteps is empty if an agent that runs `safari` finds it. `go install` does not see to that.
func (w *wizard) pathSteps() []step {
	if _, err := exec.LookPath("safari"); err == nil {
		return nil
	}
	folder := filepath.Dir(commandPath())
	byHand := fmt.Sprintf("An agent would not find `safari`. Add %s to the PATH in your shell's profile, then open a new terminal.", folder)
	return []step{{"path", "The PATH", byHand, func() error {
		home, err := os.UserHomeDir()
		if err != nil || filepath.Base(os.Getenv("SHELL")) != "zsh" { // a Mac's shell, unless its user knows better
			w.say("%s", byHand)
			return errDeclined
		}
		line := `export PATH="$PATH":` + command.Quote(folder)
		profile := approval.Edit{Path: filepath.Join(cmp.Or(os.Getenv("ZDOTDIR"), home), ".zprofile"), Rewrite: func(text string) (string, string, error) {
			if strings.Contains("\n"+text, "\n"+line) {
				return text, "", nil
			}
			return text + "\n" + line + "\n", line, nil
		}}
		if err = w.offerEdit(profile, "Add it to %s?", "Without this line, an agent does not find `safari`."); err == nil {
			w.say("Start your agent in a new terminal.")
		}
		return err
	}}}
}

// mcpStep changes nothing. The path is absolute because a desktop app has no shell's PATH.
func (w *wizard) mcpStep() step {
	server := map[string]any{"command": commandPath(), "args": []string{"mcp"}}
	if home, err := config.Home(); err == nil && os.Getenv("SAFARI_HOME") != "" {
		server["env"] = map[string]string{"SAFARI_HOME": home}
	}
	configuration, _ := json.Marshal(map[string]any{"mcpServers": map[string]any{"safari": server}})
	text := "A host that has the skill needs no MCP server. For Claude Desktop, merge this into the file that Settings > Developer > Edit Config\n" +
		"shows, and restart it. Most other MCP hosts take the same:\n" + string(configuration)
	return step{"mcp", "Other hosts, by MCP", text, func() error {
		w.say("%s", text)
		return nil
	}}
}
