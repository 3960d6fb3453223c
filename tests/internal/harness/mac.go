package harness

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"safari/tests/macsim/sim"
)

// OnNewMac gives a test a simulated Mac of its own, and a data folder with no rules.
func OnNewMac(t testing.TB) (tool *Tool, folder string) {
	t.Helper()
	NeedSimulator(t)
	server, err := sim.Start(Binary(t, "./tests/macsim"))
	require.NoError(t, err)
	t.Cleanup(server.Stop)
	home := t.TempDir()
	return &Tool{
		Site: NewSite(t), T: t, Binary: filepath.Join(server.Folder, "bin", "safari"), Home: home,
		Env: append(Environment(), "SAFARI_HOME="+home, "SAFARI_BROWSER=safari", sim.FolderVariable+"="+server.Folder),
	}, server.Folder
}
