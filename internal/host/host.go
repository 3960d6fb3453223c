// Package host knows the programs that run agents, and where each keeps its files.
package host

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"safari/internal/config"
)

// ID is a host's command.
type ID string

// The hosts that read skills and have approval rules.
const (
	Claude ID = "claude"
	Codex  ID = "codex"
	Gemini ID = "gemini"
)

// Host is one of them, for this user.
type Host struct {
	ID   ID
	Name string
	// Folder holds its settings, and Skill is the folder of our skill.
	Folder, Skill string
}

func all() []Host {
	home, _ := os.UserHomeDir()
	home = cmp.Or(home, "~")
	geminiHome := cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home)
	const sharedSkill = ".agents/skills/safari"
	return []Host{
		{Claude, "Claude Code", config.ClaudeFolder(), filepath.Join(config.ClaudeFolder(), "skills/safari")},
		{Codex, "Codex", cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), filepath.Join(home, sharedSkill)},
		{Gemini, "Gemini CLI", filepath.Join(geminiHome, ".gemini"), filepath.Join(geminiHome, sharedSkill)},
	}
}

// Get takes one of the three ids.
func Get(id ID) Host {
	hosts := all()
	return hosts[slices.IndexFunc(hosts, func(h Host) bool { return h.ID == id })]
}

// Installed lists the hosts that have a folder or, if they have never run, a command.
func Installed() []Host {
	return slices.DeleteFunc(all(), func(h Host) bool {
		_, noFolder := os.Stat(h.Folder)
		_, noCommand := exec.LookPath(string(h.ID))
		return noFolder != nil && noCommand != nil
	})
}
