package download

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"safari/internal/config"
	"safari/internal/fault"
)

// These lists are in lower case, as a Mac's disk ignores case. The names are patterns for filepath.Match.
const (
	// obeyedNames are run or obeyed wherever they lie: agents' instructions and settings, task files, and Git's hooks.
	obeyedNames = `claude.md claude.local.md agent.md agents.md agents.*.md crush.md gemini.md qwen.md warp.md skill.md
		copilot-instructions.md *.instructions.md *.mdc mcp.json mcp_config.json claude_desktop_config.json opencode.json opencode.jsonc
		*.code-workspace makefile gnumakefile justfile taskfile.yml taskfile.yaml mise.toml lefthook*.y*ml package.json tox.ini noxfile.py activate activate.*sh
		conftest.py sitecustomize.py usercustomize.py setup.py pyproject.toml *.pth *.config.js *.config.?js *.config.ts *.config.?ts
		rakefile gemfile build.gradle build.gradle.kts build.rs
		pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge pre-rebase post-rewrite post-checkout pre-push
		pre-receive post-receive post-update`
	// obeyedFolders are those in which any file may be.
	obeyedFolders = `*.git .github/workflows .githooks .husky .vscode .idea .zed .devcontainer .config site-packages node_modules
		.claude .codex .gemini .agents .cursor .windsurf .clinerules .roo .continue .kiro
		library/launchagents library/launchdaemons library/startupitems library/preferences library/scripts library/application?scripts library/services`
	// scratchFolders are hidden, and hold nobody's settings.
	scratchFolders = `.cache .tmp* .worktrees`
	// documents are the files that no program takes for settings.
	documents = `*.pdf *.csv *.tsv *.xls *.xlsx *.ods *.doc *.docx *.odt *.pptx *.png *.jpg *.jpeg *.gif *.webp *.zip`
)

func matches(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, strings.ToLower(strings.ToUpper(name))) // by way of upper case, ſ is s
		return matched
	})
}

// refuseSettings keeps a download, which is an ordinary action and can hold any
// text, from writing the files that say what an agent may do or that run code.
func refuseSettings(given, canonical string) error {
	if isObeyed(given) || isObeyed(canonical) || isSameFile(canonical, filepath.Join(config.ClaudeFolder(), "settings.json")) || isOurs(canonical) {
		return fault.New(fault.BadPath, "%s is a place for settings, instructions or code that runs by itself, where no file from a site may go", strings.TrimSuffix(given, anyName)).
			Then("give a file name of your own that starts with no dot, in a folder such as ~/Downloads")
	}
	return nil
}

func isObeyed(path string) bool {
	name := filepath.Base(path)
	if strings.HasPrefix(name, ".") || matches(obeyedNames, name) {
		return true
	}
	isDocument := matches(documents, name) || strings.HasSuffix(path, anyName)
	for folder := filepath.Dir(path); folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		own, parent := filepath.Base(folder), filepath.Base(filepath.Dir(folder))
		switch {
		case (own == "worktrees" || own == "tmp") && strings.HasPrefix(parent, ".") && !matches(".git", parent):
			return false // an agent's host keeps copies of the project, or scratch files, there
		case matches(obeyedFolders, own), matches(obeyedFolders, parent+"/"+own), isSameFile(folder, config.ClaudeFolder()):
			return true
		case !isDocument && mayHoldSettings(folder):
			return true
		}
	}
	return false
}

// mayHoldSettings reports whether a folder is of the kind where programs keep theirs, and is not where the caller works.
func mayHoldSettings(folder string) bool {
	name := filepath.Base(folder)
	isHidden := strings.HasPrefix(name, ".") && name != ".." && !matches(scratchFolders, name)
	if !isHidden && !strings.EqualFold(name, "Application Support") {
		return false
	}
	working, _ := os.Getwd()
	for ; working != filepath.Dir(working); working = filepath.Dir(working) {
		if isSameFile(working, folder) {
			return false
		}
	}
	return true
}

// isOurs reports whether a path lies in a data folder, or is where its rules file leads.
func isOurs(canonical string) bool {
	homes, _ := config.RuleFolders()
	for _, home := range homes {
		if isSameFile(canonical, filepath.Join(home, config.RulesFile)) {
			return true
		}
		for folder := filepath.Dir(canonical); folder != "/"; folder = filepath.Dir(folder) {
			if isSameFile(folder, home) {
				return true
			}
		}
	}
	return false
}

// isSameFile asks the disk, which knows about links and letter case.
func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}
