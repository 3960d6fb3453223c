// Package config reads the settings that come from the environment or the build.
package config

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"safari/internal/fault"
)

// Defaults are the values of the common flags that have a variable.
type Defaults struct {
	Browser, Session, Profile string
	Headed                    bool
}

// FlagDefaults reads them.
func FlagDefaults() Defaults {
	browser := "webkit"
	if runtime.GOOS == "darwin" {
		browser = "safari"
	}
	headed, _ := strconv.ParseBool(os.Getenv("SAFARI_HEADED"))
	return Defaults{
		Browser: cmp.Or(os.Getenv("SAFARI_BROWSER"), browser),
		Session: cmp.Or(os.Getenv("SAFARI_SESSION"), "default"),
		Profile: os.Getenv("SAFARI_PROFILE"), Headed: headed,
	}
}

// Home is the data folder: SAFARI_HOME, or the platform's place for it.
func Home() (string, error) {
	if home := os.Getenv("SAFARI_HOME"); home != "" {
		return filepath.Abs(home)
	}
	return defaultHome(os.Getenv("XDG_DATA_HOME"))
}

// ClaudeFolder holds Claude Code's settings for all of a user's projects.
func ClaudeFolder() string {
	home, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(cmp.Or(home, "~"), ".claude"))
}

// RulesFile is the name of the site rules in a data folder.
const RulesFile = "rules.yaml"

// RuleFolders are those whose site rules hold: the data folder, then the default
// ones, so that setting SAFARI_HOME or XDG_DATA_HOME loosens nothing.
func RuleFolders() ([]string, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	folders := []string{home}
	for _, data := range []string{os.Getenv("XDG_DATA_HOME"), ""} {
		if usual, err := defaultHome(data); err == nil && !slices.Contains(folders, usual) {
			folders = append(folders, usual)
		}
	}
	return folders, nil
}

func defaultHome(xdgData string) (string, error) {
	const name = "safari-agent" // "Safari" is Apple's own folder
	if runtime.GOOS != "darwin" && filepath.IsAbs(xdgData) {
		return filepath.Join(xdgData, name), nil
	}
	user, err := os.UserHomeDir()
	switch {
	case err != nil:
		return "", fault.New(fault.CannotWrite, "there is no home folder: %v", err).Then("set SAFARI_HOME to a folder of your own")
	case runtime.GOOS == "darwin":
		return filepath.Join(user, "Library", "Application Support", name), nil
	}
	return filepath.Join(user, ".local", "share", name), nil
}

// DefaultRescueThreshold is the score from which markup counts as familiar.
const DefaultRescueThreshold = 0.70

// RescueThreshold is SAFARI_RESCUE_THRESHOLD, or its default.
func RescueThreshold() (float64, error) {
	text := strings.TrimSpace(os.Getenv("SAFARI_RESCUE_THRESHOLD"))
	if text == "" {
		return DefaultRescueThreshold, nil
	}
	if threshold, err := strconv.ParseFloat(text, 64); err == nil && threshold >= 0 && threshold <= 1 {
		return threshold, nil
	}
	return 0, fault.New(fault.Usage, "SAFARI_RESCUE_THRESHOLD is not a number from 0 to 1").Then("set it to one such as 0.85, or unset it")
}

// version is set by `make dist`.
var version string

// Version names this build.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	} else if version == "" {
		return "dev"
	}
	return version
}
