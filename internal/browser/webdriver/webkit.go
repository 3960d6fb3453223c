package webdriver

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/process"
	"safari/internal/timing"
)

const installWebKit = "run `sudo apt-get install webkit2gtk-driver xvfb`"

// FeaturesVariable turns WebKit's features on or off, as MiniBrowser's --features does: +NavigationAPI.
const FeaturesVariable = "WEBKIT_FEATURES"

// WebKit is WebKitGTK's MiniBrowser, by default on a display of its own.
func WebKit(options browser.Options) (browser.Adapter, error) {
	return WebKitWith(options, os.Getenv(FeaturesVariable))
}

// WebKitWith is WebKit with the features given.
func WebKitWith(options browser.Options, features string) (browser.Adapter, error) {
	if options.Profile != "" {
		return nil, fault.New(fault.Unsupported, "WebKit keeps no profile under automation").
			Then("use --browser chromium for a persistent profile").With(fault.None)
	}
	return &adapter{
		downloads: options.DownloadFolder(),
		start:     func(ctx context.Context) (*session, error) { return startWebKit(ctx, options, features) },
		doctor: func(context.Context) []browser.Check {
			_, checks := findWebKit(options.Headed)
			return checks
		},
	}, nil
}

// programs are the paths of what WebKit needs. A headed one needs no display.
type programs struct{ driver, browser, display string }

func findWebKit(headed bool) (programs, []browser.Check) {
	next := installWebKit
	if runtime.GOOS != "linux" {
		next = "use --browser safari or --browser chromium; WebKitGTK is for Linux"
	}
	var checks []browser.Check
	check := func(id, name, path string) string {
		found := browser.Check{ID: id, Status: browser.Passed, Seen: path}
		if path == "" {
			found = browser.Check{ID: id, Status: browser.Failed, Seen: name + " is not installed", Next: next, Blocks: fault.BrowserMissing}
		}
		checks = append(checks, found)
		return path
	}
	var found programs
	found.driver = check("driver", "WebKitWebDriver", onPath("WebKitWebDriver"))
	found.browser = check("browser", "WebKitGTK's MiniBrowser", findMiniBrowser())
	if !headed {
		found.display = check("display", "Xvfb", onPath("Xvfb"))
	}
	return found, checks
}

func onPath(name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}

// findMiniBrowser looks where Debian (any architecture), Fedora and Arch put it.
func findMiniBrowser() string {
	for _, api := range []string{"webkit2gtk-4.1", "webkit2gtk-4.0", "webkitgtk-6.0"} {
		for _, folder := range []string{"/usr/lib/*-linux-*", "/usr/libexec", "/usr/lib64", "/usr/lib"} {
			if paths, _ := filepath.Glob(filepath.Join(folder, api, "MiniBrowser")); len(paths) > 0 {
				return paths[0]
			}
		}
	}
	return ""
}

func startWebKit(ctx context.Context, options browser.Options, features string) (*session, error) {
	found, checks := findWebKit(options.Headed)
	for _, check := range checks {
		if check.Status == browser.Failed {
			return nil, fault.New(check.Blocks, "%s", check.Seen).Then("%s", check.Next).With(fault.None)
		}
	}
	group, err := process.NewGroup()
	if err != nil {
		return nil, err
	}
	stopDownloads, err := keepDownloads(group.Folder(), options.DownloadFolder().Path)
	if err != nil {
		group.Stop()
		return nil, err
	}
	stop := sync.OnceFunc(func() {
		group.Stop()
		stopDownloads()
	})
	s, err := startMiniBrowser(ctx, group, found, features)
	if err != nil {
		stop()
		return nil, failedStart(ctx, err, "run `safari doctor`")
	}
	s.stop = func(context.Context) error {
		stop()
		return nil
	}
	return s, nil
}

func startMiniBrowser(ctx context.Context, group *process.Group, found programs, features string) (*session, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-group.Ended():
			cancel()
		case <-ctx.Done():
		}
	}()
	display, err := startDisplay(ctx, group, found.display)
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	command := exec.Command(found.driver, "--host=127.0.0.1", "--port="+port)
	// Nothing is inherited: LANG would change navigator.language, and with a
	// session bus GTK starts daemons that outlive it.
	command.Env = append(display, "PATH="+os.Getenv("PATH"),
		"HOME="+group.Folder(), "XDG_RUNTIME_DIR="+group.Folder(), "TMPDIR="+group.Folder(),
		"DBUS_SESSION_BUS_ADDRESS=disabled:", "NO_AT_BRIDGE=1", "GDK_BACKEND=x11",
		"GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local", "GIO_USE_PROXY_RESOLVER=dummy")
	if err := group.Start(command); err != nil {
		return nil, err
	}
	driver := newClient("http://127.0.0.1:" + port)
	for driver.do(ctx, http.MethodGet, "/status", nil, nil) != nil && ctx.Err() == nil {
		time.Sleep(timing.DriverPause)
	}
	args := []string{"--automation", "--javascript-can-open-windows-automatically=true"}
	if features != "" {
		args = append(args, "--features="+features)
	}
	s, _, err := newSession(ctx, driver, object{"webkitgtk:browserOptions": object{"binary": found.browser, "args": args}})
	if err == nil {
		s.driver = command
		s.prepareWindow = func(ctx context.Context) { // a narrow window is still of use
			_ = s.do(ctx, http.MethodPost, "/window/rect", object{"width": browser.UsualWidth, "height": usualHeight}, nil)
		}
	} else if group.HasEnded() {
		err = errors.New("WebKitWebDriver or its display exited")
	}
	return s, err
}

// usualHeight is that of the windows of WebKitGTK's browser, with its toolbar.
const usualHeight = 768

// Driver is the running WebKitWebDriver, whose environment names its display.
func (a *adapter) Driver() *exec.Cmd { return a.session.driver }

func freePort() (string, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return "", err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return port, listener.Close()
}

func failedStart(ctx context.Context, err error, next string) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	switch {
	case errors.Is(ctx.Err(), context.Canceled):
		return fault.From(ctx.Err()).With(fault.None)
	case ctx.Err() != nil:
		return browser.SlowStart()
	}
	seen := err.Error()
	if refused, ok := errors.AsType[*refusal](err); ok {
		firstLine, _, _ := strings.Cut(refused.Message, "\n")
		seen += ": " + strconv.Quote(firstLine)
	}
	return fault.New(fault.Crashed, "the browser did not start: %s", seen).Then("%s", next).With(fault.None)
}
