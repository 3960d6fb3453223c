// Command macsim is a simulated Mac for tests: the product's own adapter and
// JXA files run against a model of Safari over real WebKit. It proves our
// logic, not Apple's behaviour; `safari selftest` does that on a real Mac.
//
// A tab that is out of view is hidden by WebKit itself from its first script on,
// because its X window is unmapped. With suspend=yes, the process of a hidden page
// that has loaded is stopped 25 ms after each script. It differs from Safari in these ways:
//
//   - doJavaScript takes one expression, and returns only strings.
//   - With hidden-updates=run, WebKit shows the page, and a script holds back its frames,
//     animations and fast timers. Frames that the page had queued before are cancelled,
//     and a load that the page starts is visible until a script reaches it.
//   - With suspend=yes, a script or a listing of addresses wakes every tab for a moment.
//   - With hidden-viewport=zero, only innerWidth and innerHeight are zero. The page is
//     still laid out at its full size.
//   - Windows do not cover each other, and a picture of a covered window is always fresh.
//   - While a page's dialog is open, script in the tabs that were already open waits too, and
//     new tabs get a WebKit with other cookies. A dialog that a timer raises in a tab other
//     than the last one used cannot be answered. `macsim user dialog` has neither limit.
//   - Pictures have the page's exact colours. A Mac's are in those of its display.
//   - A reset keeps cookies and storage.
//
// The binary is also the Mac's programs, chosen by the name it is called by.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"safari/internal/cli"
	"safari/safari"
	"safari/tests/macsim/sim"
	"safari/tests/macsim/standin"
)

const usage = `usage: macsim run -- COMMAND...      run COMMAND with a simulated Mac

Inside it:
  macsim reset
  macsim state
  macsim set KEY=VALUE...              macsim switches lists them
  macsim user open URL [--new-window] [--profile NAME] [--unloaded] [--count N]
  macsim user select|close|reload|detach|minimize URL
  macsim user move URL INDEX           INDEX counts from 1
  macsim user go URL NEW-URL           types an address in that tab
  macsim user dialog URL TEXT          that tab shows a confirm()
  macsim user answer URL TEXT          types in that tab's prompt, and leaves it open
  macsim user blank|activate           opens the Start Page; brings Safari to the front`

func main() {
	standin.RunIfCalled()
	if filepath.Base(os.Args[0]) == "safari" {
		os.Exit(cli.Main(safari.Browsers(standin.Mac(os.Getenv(sim.FolderVariable)))))
	}
	status, err := control(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "macsim:", err)
	}
	os.Exit(status)
}

func control(args []string) (status int, err error) {
	folder := os.Getenv(sim.FolderVariable)
	switch {
	case len(args) > 2 && args[0] == "run" && args[1] == "--":
		return run(args[2:])
	case len(args) == 1 && args[0] == "switches":
		fmt.Print(sim.DescribeSwitches())
		return 0, nil
	case len(args) == 0 || args[0] == "run" || args[0] == "help" || folder == "":
		return 2, errors.New(usage)
	}
	var reply json.RawMessage
	if err := sim.Dial(folder).Control(args, &reply); err != nil {
		return 1, err
	}
	if args[0] == "state" {
		fmt.Println(string(reply))
	}
	return 0, nil
}

func run(words []string) (int, error) {
	self, err := os.Executable()
	if err != nil {
		return 1, err
	}
	mac, err := sim.Start(self)
	if err != nil {
		return 1, err
	}
	defer mac.Stop()
	for _, entry := range mac.Environment() {
		if err := os.Setenv(entry[0], entry[1]); err != nil {
			return 1, err
		}
	}
	command := exec.Command(words[0], words[1:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	if err := command.Start(); err != nil {
		return 127, err
	}
	go func() {
		for received := range signals {
			_ = command.Process.Signal(received)
		}
	}()
	_ = command.Wait()
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}
