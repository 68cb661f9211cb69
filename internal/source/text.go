package source

import (
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/validator/validator/reports"
)

// checkText refuses text, starting at a line, that is not UTF-8.
func checkText(text string, line int, eol byte) error {
	if utf8.ValidString(text) {
		return nil
	}
	at := 0
	for {
		r, size := utf8.DecodeRuneInString(text[at:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		at += size
	}
	return reports.Problemf(positionIn(text, at, line, 1, eol), "byte 0x%02X is not valid UTF-8", text[at]).
		WithHint(
			`save the file as UTF-8, or declare its encoding: source: encoding: "windows-1252" (or derived:) in the contract, or --encoding windows-1252`,
		)
}

// positionIn returns the place of an offset in text that starts at a line and column.
func positionIn(text string, offset, line, column int, eol byte) reports.Position {
	before := text[:min(offset, len(text))]
	if last := strings.LastIndexByte(before, eol); last >= 0 {
		return reports.Position{Line: line + strings.Count(before, string(eol)), Column: len(before) - last}
	}
	return reports.Position{Line: line, Column: column + len(before)}
}

// view returns bytes as a string without copying. The string changes if they do.
func view(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }
