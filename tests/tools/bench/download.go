package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strconv"
)

const (
	largestFile = 1 << 30
	// downloadGoal is the most memory that the command may use for it, in MiB.
	downloadGoal = 100
)

// largeFile gives the same bytes each time, and they do not compress.
func largeFile() io.Reader { return io.LimitReader(rand.NewChaCha8([32]byte{}), largestFile) }

func serveLargeFile(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Length", strconv.Itoa(largestFile))
	_, _ = io.Copy(w, largeFile())
}

// download saves the largest file that is allowed, and checks its hash.
func (b *bench) download() error {
	t := b.ours(usualBrowser())
	defer t.close()
	sum := sha256.New()
	_, _ = io.Copy(sum, largeFile())
	if err := t.do("open", b.site); err != nil {
		return err
	}
	took, mib, err := b.underTime(t, []string{"download", "/large.bin", b.scratch, "--json"}, "", fmt.Sprintf("%x", sum.Sum(nil)))
	if err != nil {
		return err
	}
	fmt.Printf("\n| Download, in %s | s | MiB | goal |\n|---|---|---|---|\n| 1 GiB | %.0f | %.0f | %s |\n",
		usualBrowser(), took.Seconds(), mib, b.judge("memory for a download", mib, downloadGoal))
	return nil
}
