package stream

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/validator/validator/reports"
)

const utf8Mark = "\ufeff"

// decoder returns the length of the byte order mark in head, and what turns the rest
// into UTF-8: nil if it is that already. A mark wins over a declared encoding.
func decoder(head []byte, encoding string) (mark int, _ transform.Transformer, _ error) {
	switch {
	case bytes.HasPrefix(head, []byte(utf8Mark)):
		return len(utf8Mark), nil, nil
	case bytes.HasPrefix(head, []byte("\xff\xfe")):
		mark, encoding = 2, "utf-16le"
	case bytes.HasPrefix(head, []byte("\xfe\xff")):
		mark, encoding = 2, "utf-16be"
	case encoding == "":
		return 0, nil, nil
	}
	declared, err := htmlindex.Get(encoding)
	if err != nil {
		return 0, nil, reports.Problemf(
			reports.Position{},
			"unknown encoding %q",
			encoding,
		).WithHint(
			`use a name such as "windows-1252", "shift_jis" or "utf-16le"`,
		)
	}
	switch declared {
	case unicode.UTF8:
		return 0, nil, nil
	case unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM):
		return mark, strictUTF16{order: binary.LittleEndian}, nil
	case unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM):
		return mark, strictUTF16{order: binary.BigEndian}, nil
	}
	return 0, transform.Chain(declared.NewDecoder(), undecodable{}), nil
}

func errUndecodable() error {
	return reports.Problemf(
		reports.Position{},
		"some bytes are not valid in the file's encoding",
	).WithHint(
		"check the declared encoding and that the file was not cut short, or save it as UTF-8",
	)
}

// undecodable refuses the U+FFFD that a legacy decoder leaves in place of bytes
// that it cannot read, since two different values would then compare as equal.
type undecodable struct{ transform.NopResetter }

func (undecodable) Transform(dst, src []byte, atEOF bool) (int, int, error) {
	if bytes.Contains(src, []byte(string(utf8.RuneError))) {
		return 0, 0, errUndecodable()
	}
	return transform.Nop.Transform(dst, src, atEOF)
}

// strictUTF16 tells a broken character from a U+FFFD that the file really holds, which the library's decoder cannot.
type strictUTF16 struct {
	transform.NopResetter
	order binary.ByteOrder
}

func (d strictUTF16) Transform(dst, src []byte, atEOF bool) (written, read int, _ error) {
	for len(src)-read >= 2 {
		r, size := rune(d.order.Uint16(src[read:])), 2
		if utf16.IsSurrogate(r) {
			size = 4
			if len(src)-read < size {
				break
			}
			r = utf16.DecodeRune(r, rune(d.order.Uint16(src[read+2:])))
			if r == utf8.RuneError {
				return written, read, errUndecodable()
			}
		}
		if len(dst)-written < utf8.RuneLen(r) {
			return written, read, transform.ErrShortDst
		}
		written, read = written+utf8.EncodeRune(dst[written:], r), read+size
	}
	switch {
	case read == len(src):
		return written, read, nil
	case atEOF:
		return written, read, errUndecodable()
	default:
		return written, read, transform.ErrShortSrc
	}
}

// Text returns the file as UTF-8 with no byte order mark. Whoever reads it must check that it is valid.
func (in Input) Text() (io.Reader, error) {
	buffered := bufio.NewReaderSize(in.Reader, 16)
	head, err := buffered.Peek(len(utf8Mark) + 1)
	if err != nil && err != io.EOF { //nolint:errorlint // Peek returns the reader's own error
		return nil, err
	}
	mark, decode, err := decoder(head, in.Encoding)
	if err != nil {
		return nil, err
	}
	if len(head) == mark {
		return nil, ErrEmpty()
	}
	if _, err := buffered.Discard(mark); err != nil || decode == nil {
		return buffered, err
	}
	return transform.NewReader(buffered, decode), nil
}

// DecodeAll is Input.Text for a file that is held whole.
func DecodeAll(content []byte, encoding string) (string, error) {
	mark, decode, err := decoder(content, encoding)
	content = content[mark:]
	if decode != nil {
		content, _, err = transform.Bytes(decode, content)
	}
	return View(content), err
}
