// Package core_test drives the built command in real WebKit, and checks the
// page's state as well as the reply.
package core_test

import (
	"testing"

	"safari/tests/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
