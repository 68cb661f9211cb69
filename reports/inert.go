package reports

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Unprintable reports whether r steers a terminal, reorders text or cannot be
// told from nothing or from a space. Every format writes such a character as an escape.
func Unprintable(r rune) bool {
	return !unicode.IsPrint(r) ||
		r > unicode.MaxASCII && unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// inertJSON respells valid JSON so that printing it does nothing to a terminal or
// to a GitHub workflow, which obeys "##[" anywhere in a line. All that it
// replaces can only stand inside a string, so the value is the same.
func inertJSON(content []byte) []byte {
	var inert []byte
	copied := 0
	for at := 0; at < len(content); {
		if content[at] < unicode.MaxASCII && content[at] != '[' { // the encoder has escaped control characters
			at++
			continue
		}
		r, size := utf8.DecodeRune(content[at:])
		endsWorkflowMarker := r == '[' && bytes.HasSuffix(content[:at], []byte("##"))
		if endsWorkflowMarker || Unprintable(r) {
			inert = append(inert, content[copied:at]...)
			copied = at + size
			for _, unit := range utf16.AppendRune(nil, r) {
				inert = fmt.Appendf(inert, `\u%04x`, unit)
			}
		}
		at += size
	}
	if copied == 0 {
		return content
	}
	return append(inert, content[copied:]...)
}
