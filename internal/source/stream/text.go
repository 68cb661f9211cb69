package stream

import (
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	vectorutf8 "github.com/segmentio/asm/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// IsUTF8 is utf8.ValidString with vector instructions, where the processor has them.
func IsUTF8(text string) bool {
	return vectorutf8.Valid(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// CheckText refuses text, starting at a line, that is not UTF-8.
func CheckText(text string, line int, eol byte, side Side) error {
	if IsUTF8(text) {
		return nil
	}
	offset := 0
	for {
		char, size := utf8.DecodeRuneInString(text[offset:])
		if char == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	at := PositionIn(text, offset, line, 1, eol)
	problem := reports.Problemf(at, "byte 0x%02X is not valid UTF-8", text[offset])
	if strings.Contains(text, "\x00") {
		return problem.WithHint("the file has NUL bytes, so it is not text: " + checkTheFormat)
	}
	return problem.WithHint(
		"save the file as UTF-8, or declare its encoding: " + side.Setting("encoding", "windows-1252"),
	)
}

// PositionIn returns the place of an offset in text that starts at a line and column.
func PositionIn(text string, offset, line, column int, eol byte) reports.Position {
	before := text[:min(offset, len(text))]
	if last := strings.LastIndexByte(before, eol); last >= 0 {
		return reports.Position{Line: line + strings.Count(before, string(eol)), Column: len(before) - last}
	}
	return reports.Position{Line: line, Column: column + len(before)}
}

// View returns bytes as a string without copying. The string changes if they do.
func View(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }

// IndexFrom returns the offset of the next c, or the length of text.
func IndexFrom(text string, from int, c byte) int {
	if at := strings.IndexByte(text[from:], c); at >= 0 {
		return from + at
	}
	return len(text)
}

// ReadAll returns the rest of a file that must be held whole.
func ReadAll(from io.Reader, limits data.Limits) ([]byte, error) {
	limit := limits.Of(data.DocumentBytes)
	content, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if err == nil && len(content) > limit {
		return nil, limits.Exceeded(data.DocumentBytes, reports.Position{}, "the file is too large to hold whole")
	}
	return content, err
}

// These help a scanner to look at eight bytes at once, as one word.
const (
	// EachByte times a byte repeats that byte through a word.
	EachByte = 0x0101010101010101
	// HighBits is the top bit of each byte of a word.
	HighBits = 0x8080808080808080
)
