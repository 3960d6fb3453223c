package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestF1CountsEachPairOfWordsOnce(t *testing.T) {
	for _, c := range []struct {
		got, want string
		f1        float64
	}{
		{"One, two;\nthree.", "one two three", 1},
		{"three two one", "one two three", 0},
		{"", "one two", 0},
		{"one two", "one two three four", 0.5},
		{"one two one two", "one two", 0.5},
		{"東京都 Tokyo", "東京", 0.5},
	} {
		assert.InDelta(t, c.f1, f1(c.got, c.want), 1e-9, c.got)
	}
}
