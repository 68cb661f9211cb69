package stream

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/validator/validator/reports"
)

const utf8Mark = "\ufeff"

// decoder returns the length of the byte order mark at the start of a file, and what turns the rest
// into UTF-8: nil if it is that already. A mark wins over a declared encoding.
func decoder(start []byte, options Options) (mark int, _ transform.Transformer, _ error) {
	switch {
	case bytes.HasPrefix(start, []byte(utf8Mark)):
		return len(utf8Mark), nil, nil
	case bytes.HasPrefix(start, []byte("\xff\xfe")):
		return 2, strictUTF16{order: binary.LittleEndian}, nil
	case bytes.HasPrefix(start, []byte("\xfe\xff")):
		return 2, strictUTF16{order: binary.BigEndian}, nil
	}
	declared, err := htmlindex.Get(cmp.Or(options.Encoding, "utf-8"))
	if err != nil {
		return 0, nil, reports.Problemf(reports.Position{}, "unknown encoding %q", reports.Plain(options.Encoding)).
			WithHint(`use a name such as "windows-1252", "shift_jis" or "utf-16le"`)
	}
	switch declared {
	case unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM):
		return 0, strictUTF16{order: binary.LittleEndian}, nil
	case unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM):
		return 0, strictUTF16{order: binary.BigEndian}, nil
	}
	if err := refuseBinary(start, options.Side); err != nil || declared == unicode.UTF8 {
		return 0, nil, err
	}
	if table, isTable := declared.(*charmap.Charmap); isTable {
		return 0, singleByte{table: table}, nil
	}
	return 0, transform.Chain(declared.NewDecoder(), undecodable{}), nil
}

// singleByte decodes a code page as Windows and the WHATWG standard do: a byte from 0x80 to 0x9F that has
// no character is the control character of that number. The library's decoder gives U+FFFD for them all.
type singleByte struct {
	transform.NopResetter
	table *charmap.Charmap
}

func (d singleByte) Transform(dst, src []byte, _ bool) (written, read int, _ error) {
	const lastControl = 0x9f
	for ; read < len(src); read++ {
		char := d.table.DecodeByte(src[read])
		if char == utf8.RuneError {
			if src[read] > lastControl {
				return written, read, errUndecodable()
			}
			char = rune(src[read])
		}
		if len(dst)-written < utf8.RuneLen(char) {
			return written, read, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], char)
	}
	return written, read, nil
}

func errUndecodable() error {
	return reports.Problemf(reports.Position{}, "some bytes are not valid in the file's encoding").
		WithHint("check the declared encoding and that the file was not cut short, or save it as UTF-8")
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
		r := rune(d.order.Uint16(src[read:]))
		size := 2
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
		written += utf8.EncodeRune(dst[written:], r)
		read += size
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
	buffered := bufio.NewReaderSize(in.Reader, signatureBytes)
	start, err := buffered.Peek(signatureBytes)
	if err != nil && err != io.EOF { //nolint:errorlint // Peek returns the reader's own error
		return nil, err
	}
	mark, decode, err := decoder(start, in.Options)
	if err != nil {
		return nil, err
	}
	if len(start) == mark {
		return nil, ErrEmpty()
	}
	if _, err := buffered.Discard(mark); err != nil {
		return nil, err
	}
	if decode == nil {
		return buffered, nil
	}
	return transform.NewReader(buffered, decode), nil
}

// DecodeAll is Input.Text for a file that is held whole.
func DecodeAll(content []byte, options Options) (string, error) {
	mark, decode, err := decoder(content, options)
	content = content[mark:]
	if decode != nil {
		content, _, err = transform.Bytes(decode, content)
	}
	return View(content), err
}
