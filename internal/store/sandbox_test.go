package store

import (
	"io/fs"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	"safari/internal/fault"
)

func TestASandboxIsToldFromAFullOrPrivateFolder(t *testing.T) {
	for number, sandbox := range map[syscall.Errno]bool{syscall.EPERM: true, syscall.EROFS: true, syscall.EACCES: false, syscall.ENOSPC: false} {
		failure := fault.From(cannotWrite("data", &fs.PathError{Op: "open", Path: "data", Err: number}))
		assert.Equal(t, sandbox, failure.Next == fault.LeaveSandbox, "%v", number)
	}
}
