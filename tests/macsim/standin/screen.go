package standin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"safari/cgwindow"
	"safari/safari"
	"safari/tests/macsim/sim"
)

// Mac wires the product's adapter to the simulated Mac in a folder.
func Mac(folder string) safari.Mac {
	mac := sim.Dial(folder)
	return safari.Mac{
		System:        "darwin",
		Osascript:     filepath.Join(folder, "system", "osascript"),
		Screencapture: filepath.Join(folder, "system", "screencapture"),
		WindowServer:  func() (cgwindow.Server, error) { return windowServer{sim.Dial(folder)}, nil },
		Processes: func() (names []string) {
			_ = sim.Dial(folder).Call("local", map[string]string{"what": "processes"}, &names)
			return names
		},
		Open: func(_ context.Context, args ...string) error {
			return sim.Dial(folder).Call("local", map[string]string{"what": "open", "name": strings.Join(args, " ")}, nil)
		},
		ReadDir: func(path string) ([]os.DirEntry, error) {
			var allowed bool
			if err := mac.Call("downloads", struct{}{}, &allowed); err != nil || !allowed {
				return nil, &os.PathError{Op: "open", Path: path, Err: os.ErrPermission}
			}
			return os.ReadDir(path)
		},
		Attribute: func(path, name string) (value []byte) {
			_ = mac.Call("attribute", map[string]string{"Path": path, "Name": name}, &value)
			return value
		},
	}
}

type windowServer struct{ mac *sim.Client }

func (s windowServer) screen() (screen sim.Screen, err error) {
	err = s.mac.Call("screen", struct{}{}, &screen)
	return screen, err
}

func (s windowServer) Windows() ([]cgwindow.Window, error) {
	screen, err := s.screen()
	return screen.Windows, err
}

func (s windowServer) CanCapture() (bool, error) {
	screen, err := s.screen()
	return screen.CanCapture, err
}

func (s windowServer) Trusted() (bool, error) {
	screen, err := s.screen()
	return screen.Trusted, err
}

func (s windowServer) AskToCapture() error { return s.ask("screen_recording") }

func (s windowServer) AskForTrust() error { return s.ask("accessibility") }

func (s windowServer) ask(permission string) error {
	return s.mac.Call("local", map[string]string{"what": "ask", "name": permission}, nil)
}

func (s windowServer) PostMouse(event cgwindow.MouseEvent, x, y float64) error {
	return s.mac.Call("mouse", sim.Mouse{Event: event, X: x, Y: y}, nil)
}

// screencapture takes `-x -o -tpng -lID PATH`, and returns the exit status.
func screencapture(mac *sim.Client, args []string) int {
	if err := capture(mac, args); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func capture(mac *sim.Client, args []string) error {
	if len(args) != 5 || !slices.Equal(args[:3], []string{"-x", "-o", "-tpng"}) {
		return errors.New("only -x -o -tpng -lID PATH is modelled")
	}
	id, err := strconv.ParseUint(strings.TrimPrefix(args[3], "-l"), 10, 32)
	if err != nil {
		return err
	}
	var picture []byte
	err = mac.Call("capture", id, &picture)
	// The real one may leave an empty file when it fails.
	return errors.Join(err, os.WriteFile(args[4], picture, 0o600))
}
