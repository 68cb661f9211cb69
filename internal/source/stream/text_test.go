package stream_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/validator/validator/internal/source/stream"
)

func FuzzIsUTF8(f *testing.F) {
	broken := []string{"\xf0\x9f\x98", "\xc3", "\x80", "\xc0\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80"}
	for _, odd := range append(broken, "é", "😀") {
		for before := 28; before <= 66; before++ {
			f.Add(strings.Repeat("a", before) + odd)
			f.Add(strings.Repeat("a", before) + odd + strings.Repeat("b", 40))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got := stream.IsUTF8(text); got != utf8.ValidString(text) {
			t.Errorf("%q: got %v", text, got)
		}
	})
}
