// Package files tests getting files out of a site, and reading long lists whole.
package files

import (
	"testing"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
