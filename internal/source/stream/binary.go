package stream

import (
	"bytes"
	"unicode/utf8"

	"github.com/validator/validator/reports"
)

// signatures holds the first bytes of files that people name as text by mistake.
var signatures = []struct {
	start, kind, hint string
}{
	{"PAR1\x15", "a Parquet file", "put parquet: before the path, or give the file the extension .parquet"},
	{"PK\x03\x04", "a workbook or a .zip archive", "put xlsx: before the path, or give the file its own extension"},
	{"\x1f\x8b\x08", "compressed with gzip", "add .gz to the file's name, or decompress it"},
	{"\x28\xb5\x2f\xfd", "compressed with Zstandard", "add .zst to the file's name, or decompress it"},
	{"SQLite format 3\x00", "a SQLite database", "give the file the extension .db"},
	{"\xd0\xcf\x11\xe0", "an .xls workbook, or one with a password", "save it as .xlsx with no password"},
	{"%PDF-1.", "a PDF document", "export the data as CSV"},
}

// signatureBytes is how much of a file refuseBinary looks at.
const signatureBytes = 64

// refuseBinary refuses a file whose first bytes show that it is not UTF-8 text, and that no other
// encoding but UTF-16 could make it text.
func refuseBinary(start []byte, side Side) error {
	at := reports.Position{Line: 1}
	for _, signature := range signatures {
		if bytes.HasPrefix(start, []byte(signature.start)) {
			return reports.Problemf(at, "the file is not text: it is %s", reports.Plain(signature.kind)).
				WithHint(signature.hint)
		}
	}
	if encoding := unmarkedUTF16(start); encoding != "" {
		return reports.Problemf(at, "the file has NUL bytes, as UTF-16 with no byte order mark does").
			WithHint("declare its encoding: " + side.Setting("encoding", encoding))
	}
	if nul := bytes.IndexByte(start, 0); nul >= 0 && (nul < 4 || !utf8.Valid(start[:nul])) {
		return reports.Problemf(at, "the file is not text: it has NUL bytes").WithHint(checkTheFormat)
	}
	return nil
}

// unmarkedUTF16 names the encoding of text that starts with two ASCII characters in UTF-16, or returns "".
func unmarkedUTF16(start []byte) string {
	isText := func(c byte) bool { return c >= '\t' && c < utf8.RuneSelf }
	switch {
	case len(start) < 4:
		return ""
	case isText(start[0]) && start[1] == 0 && isText(start[2]) && start[3] == 0:
		return "utf-16le"
	case start[0] == 0 && isText(start[1]) && start[2] == 0 && isText(start[3]):
		return "utf-16be"
	}
	return ""
}

const checkTheFormat = "check that this is the right file, and that its extension or format setting is right"
