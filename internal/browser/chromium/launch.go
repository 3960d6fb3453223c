package chromium

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"safari/internal/browser"
	"safari/internal/fault"
	"safari/internal/inbox"
	"safari/internal/process"
	"safari/internal/timing"
)

// nowhere is for the services that no switch turns off. Port 1 is one that
// Chromium refuses before it looks up the name.
const nowhere = "https://nowhere.invalid:1/"

func arguments(profile string, headed bool) []string {
	list := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--no-startup-window", "--no-first-run", "--no-default-browser-check", "--window-size=1280,800",
		"--password-store=basic", "--use-mock-keychain", // no prompt from the system's keyring
		"--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		// Nothing but pages may use the network.
		"--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--no-pings",
		"--disable-breakpad", "--metrics-recording-only", "--disable-field-trial-config",
		"--allow-browser-signin=false", "--gaia-url=" + nowhere, "--component-updater=url-source=" + nowhere,
		"--gcm-checkin-url=" + nowhere,
		"--disable-extensions", "--disable-default-apps", "--disable-component-extensions-with-background-pages",
		// Every tab runs as if it were in front.
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding", "--disable-ipc-flooding-protection", "--disable-hang-monitor",
		"--disable-popup-blocking", "--allow-pre-commit-input", "--force-color-profile=srgb",
		"--disable-features=" + strings.Join([]string{
			"AutofillServerCommunication", "CertificateTransparencyComponentUpdater", "MediaRouter",
			"NetworkTimeServiceQuerying", "OptimizationHints", "Translate", "PaintHolding",
			// Each of these starts a renderer that we have no use for.
			"WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess",
		}, ","),
	}
	if !headed {
		list = append(list, "--headless", "--mute-audio", "--disable-gpu",
			// Pages must see a mouse, or they leave out their hover styles.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox") // it refuses to start as root otherwise
	}
	return list
}

func launch(ctx context.Context, options browser.Options) (*instance, error) {
	program, err := findProgram()
	if err != nil {
		return nil, err
	}
	group, err := process.NewGroup()
	if err != nil {
		return nil, err
	}
	in := &instance{connection: newConnection(), changed: make(chan struct{})}
	profile := filepath.Join(group.Folder(), "profile")
	in.stop = func(context.Context) { group.Stop() }
	if options.Profile != "" {
		var claim *os.File
		if profile, claim, err = claimProfile(options.Home, options.Profile); err != nil {
			group.Stop()
			return nil, err
		}
		in.stop = func(ctx context.Context) {
			in.save(ctx, group)
			group.Stop()
			_ = claim.Close()
		}
	}
	if err = in.start(group, exec.Command(program, arguments(profile, options.Headed)...)); err != nil {
		group.Stop()
	} else {
		in.keepDownloads(filepath.Base(group.Folder()), options.DownloadFolder().Path)
		err = in.call(ctx, "", "Target.setAutoAttach", object{
			"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": []object{{"type": "page"}},
		}, nil)
	}
	if err != nil {
		in.stop(ctx)
		return nil, failedStart(err, program, options.Headed)
	}
	return in, nil
}

// keepDownloads has the browser's downloads moved to folder. Without one, they are refused.
func (in *instance) keepDownloads(name, folder string) {
	behavior := object{"behavior": "deny"}
	if folder != "" {
		if box, err := inbox.Open(name, folder, ".crdownload"); err == nil {
			behavior = object{"behavior": "allow", "downloadPath": box.Path}
			stop, closeInbox := in.stop, sync.OnceFunc(box.Close)
			in.stop = func(ctx context.Context) {
				stop(ctx)
				closeInbox()
			}
		}
	}
	in.send("", "Browser.setDownloadBehavior", behavior, nil)
}

// start runs the browser, which reads descriptor 3 and writes descriptor 4.
func (in *instance) start(group *process.Group, command *exec.Cmd) error {
	itsInput, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = itsInput.Close() }()
	replies, itsOutput, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer func() { _ = itsOutput.Close() }()
	go in.run(replies, commands, in.onEvent)
	go func() {
		<-group.Ended()
		_ = errors.Join(replies.Close(), commands.Close())
	}()
	command.ExtraFiles = []*os.File{itsInput, itsOutput}
	// Its sockets and crash reports go with the scratch folder.
	command.Env = append(os.Environ(), "TMPDIR="+group.Folder(), "MAC_CHROMIUM_TMPDIR="+group.Folder(),
		"CHROME_CONFIG_HOME="+group.Folder(), "BREAKPAD_DUMP_LOCATION="+group.Folder())
	return group.Start(command)
}

// save lets the browser exit by itself, which is when it writes its cookies.
func (in *instance) save(ctx context.Context, group *process.Group) {
	ctx, cancel := context.WithTimeout(ctx, timing.SaveProfile)
	defer cancel()
	in.send("", "Browser.close", nil, nil)
	select {
	case <-group.Ended():
	case <-ctx.Done():
	}
}

func failedStart(err error, program string, headed bool) error {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return browser.SlowStart()
	case !errors.Is(err, errDisconnected):
		return fault.From(err).With(fault.None)
	case headed:
		return fault.New(fault.Crashed, "%s exited as it started; a window needs a display", program).
			Then("leave out --headed, or run the program by hand to see why").With(fault.None)
	}
	return fault.New(fault.Crashed, "%s exited as it started", program).
		Then("run it by hand with --headless to see why, or name another in %s", programVariable).With(fault.None)
}
