package read

import (
	"bufio"
	"bytes"
	"io"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/validator/validator/reports"
)

// decoder returns what turns a file that starts with head into UTF-8, or nil if it is that already.
// A byte order mark wins over a declared encoding.
func decoder(head []byte, encoding string) (transform.Transformer, error) {
	if encoding == "" && (len(head) == 0 || head[0] < 0xef) {
		return nil, nil
	}
	fallback := transform.Transformer(transform.Nop)
	if encoding != "" {
		declared, err := htmlindex.Get(encoding)
		if err != nil {
			return nil, reports.Problemf(reports.Position{}, "unknown encoding %q", encoding).WithHint(`use a name such as "windows-1252", "shift_jis" or "utf-16le"`)
		}
		if declared != unicode.UTF8 {
			fallback = declared.NewDecoder()
		}
	}
	if fallback == transform.Nop && head[0] == 0xef {
		return unicode.BOMOverride(fallback), nil
	}
	return transform.Chain(unicode.BOMOverride(fallback), undecodable{}), nil
}

// undecodable refuses the mark that a decoder leaves in place of bytes that it
// cannot read, since two different values would then compare as equal.
type undecodable struct{ transform.NopResetter }

func (undecodable) Transform(dst, src []byte, atEOF bool) (int, int, error) {
	if bytes.Contains(src, []byte(string(utf8.RuneError))) {
		return 0, 0, reports.Problemf(reports.Position{}, "some bytes are not valid in the file's encoding").WithHint("check the declared encoding, or save the file as UTF-8")
	}
	return transform.Nop.Transform(dst, src, atEOF)
}

// text returns the file as UTF-8 with no byte order mark. Whoever reads it must check that it is valid.
func (in input) text() (io.Reader, error) {
	buffered := bufio.NewReaderSize(in.Reader, 16)
	head, err := buffered.Peek(1)
	if len(head) == 0 {
		if err == io.EOF { //nolint:errorlint // Peek returns the reader's own error
			err = errEmpty()
		}
		return nil, err
	}
	decode, err := decoder(head, in.Encoding)
	if decode == nil {
		return buffered, err
	}
	return transform.NewReader(buffered, decode), nil
}

// decodeAll returns a whole file as valid UTF-8 with no byte order mark.
func decodeAll(content []byte, encoding string) (string, error) {
	if len(content) == 0 {
		return "", nil
	}
	decode, err := decoder(content, encoding)
	if decode != nil {
		content, _, err = transform.Bytes(decode, content)
	}
	if err != nil {
		return "", err
	}
	return view(content), checkText(view(content), 1, '\n')
}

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
		WithHint(`save the file as UTF-8, or declare its encoding: source: encoding: "windows-1252" (or derived:) in the contract, or --encoding windows-1252`)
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
