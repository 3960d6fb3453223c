// Package records_test checks, in a browser, which record a ref stands for and what counts as seen.
package records_test

import (
	"testing"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
