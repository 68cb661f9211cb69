package reports

import (
	"bytes"
	"fmt"
	"unicode"
	"unicode/utf16"
)

// Unprintable reports whether r steers a terminal, reorders text or cannot be
// told from nothing or from a space. Every format writes such a character as an escape.
func Unprintable(r rune) bool {
	return !unicode.IsPrint(r) || r > unicode.MaxASCII && unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// inertJSON respells valid JSON so that printing it does nothing to a terminal or
// to a GitHub workflow, which obeys "##[" anywhere in a line. All that it
// replaces can only stand inside a string, so the value is the same.
func inertJSON(content []byte) []byte {
	inert := make([]byte, 0, len(content)+1)
	for _, r := range string(content) {
		if r == '\n' || !Unprintable(r) {
			inert = append(inert, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			inert = fmt.Appendf(inert, `\u%04x`, unit)
		}
	}
	return bytes.ReplaceAll(inert, []byte("##["), []byte(`##\u005b`))
}
