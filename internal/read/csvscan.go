package read

import (
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// This scanner stands in for encoding/csv, which is a fifth as fast and turns a
// quoted CRLF into LF. It is fuzzed against that package.

// A dialect is how a delimited file was saved.
type dialect struct {
	separator, eol byte
}

// cutRows returns the length of the whole rows at the start of text.
func (d *dialect) cutRows(text string) int {
	end := 0
	for at := 0; ; {
		quote := indexFrom(text, at, '"')
		if last := strings.LastIndexByte(text[at:quote], d.eol); last >= 0 {
			end = at + last + 1
		}
		if at = quote + 1; at >= len(text) {
			return end
		}
		if quote > 0 && text[quote-1] != d.separator && text[quote-1] != d.eol {
			continue // a quote inside a cell is an ordinary character
		}
		if at = closingQuote(text, at) + 1; at >= len(text) {
			return end
		}
	}
}

// indexFrom returns the offset of the next c, or the length of text.
func indexFrom(text string, from int, c byte) int {
	if at := strings.IndexByte(text[from:], c); at >= 0 {
		return from + at
	}
	return len(text)
}

// closingQuote returns the offset of the quote that ends a cell, or the length of text.
func closingQuote(text string, from int) int {
	for {
		at := indexFrom(text, from, '"')
		if at+1 >= len(text) || text[at+1] != '"' {
			return at
		}
		from = at + 2
	}
}

// A rowScanner appends the cells of one row after another to values.
type rowScanner struct {
	dialect
	text      string
	padded    []byte // text, and room to load a word at its last byte
	at, line  int
	nextQuote int

	values   []data.Value
	unquoted []byte // the cells that had doubled quotes
}

func (s *rowScanner) reset(d dialect, c *chunk) {
	s.dialect, s.text, s.padded = d, c.text, c.buffer[:len(c.text)+chunkSlack]
	s.at, s.line, s.nextQuote = 0, c.line, -1
}

func (s *rowScanner) more() bool { return s.at < len(s.text) }

const (
	eachByte = 0x0101010101010101
	highBits = 0x8080808080808080
)

// row scans one row. Without quotes, it finds the separators eight bytes at a time.
func (s *rowScanner) row() error {
	text, start := s.text, s.at
	end := indexFrom(text, start, s.eol)
	if s.nextQuote < start {
		s.nextQuote = indexFrom(text, start, '"')
	}
	if s.nextQuote < end {
		return s.quotedRow()
	}
	s.at, s.line = end+1, s.line+1
	values, separators := s.values, uint64(s.separator)*eachByte
	for block := start; block < end; block += 64 {
		var found uint64
		size := min(end-block, 64)
		words := s.padded[block : block+size+chunkSlack]
		for i := 0; i < size; i += 8 {
			word := binary.LittleEndian.Uint64(words[i:]) ^ separators
			zeros := ^((word&^highBits + ^uint64(highBits)) | word) & highBits
			found |= (zeros * 0x0002040810204081 >> 56) << (i & 63)
		}
		for found &= ^uint64(0) >> ((64 - size) & 63); found != 0; found &= found - 1 {
			at := block + bits.TrailingZeros64(found)
			values, start = append(values, data.Scalar(data.Cell, text[start:at])), at+1
		}
	}
	s.values = append(values, data.Scalar(data.Cell, trimCR(text[start:end])))
	return nil
}

// trimCR drops the CR of a CRLF, and the second one that a Windows program adds in text mode.
func trimCR(cell string) string {
	for cell != "" && cell[len(cell)-1] == '\r' {
		cell = cell[:len(cell)-1]
	}
	return cell
}

// quotedRow scans any row.
func (s *rowScanner) quotedRow() error {
	text := s.text
	for end := -1; ; {
		var cell string
		if s.at < len(text) && text[s.at] == '"' {
			var err error
			if cell, err = s.quotedCell(); err != nil {
				return err
			}
		} else {
			if end < s.at {
				end = indexFrom(text, s.at, s.eol)
			}
			stop := indexFrom(text[:end], s.at, s.separator)
			if cell, s.at = text[s.at:stop], stop; stop == end {
				cell = trimCR(cell)
			}
		}
		s.values = append(s.values, data.Scalar(data.Cell, cell))
		if s.at++; s.at > len(text) || text[s.at-1] == s.eol {
			s.line++
			return nil
		}
	}
}

// quotedCell scans a quoted cell, up to the separator or line end after it.
func (s *rowScanner) quotedCell() (string, error) {
	text := s.text
	closing := indexFrom(text, s.at+1, '"')
	doubled := closing+1 < len(text) && text[closing+1] == '"'
	if doubled {
		closing = closingQuote(text, closing)
	}
	if closing == len(text) {
		return "", reports.Problemf(reports.Position{Line: s.line}, "a quote opens on this line and is never closed").
			WithHint("check that the file was not cut short; inside a quoted cell, write a quote twice")
	}
	cell := text[s.at+1 : closing]
	if strings.IndexByte(cell, s.eol) >= 0 {
		s.line += strings.Count(cell, string(s.eol))
	}
	s.at = closing + 1
	for s.eol == '\n' && s.at < len(text) && text[s.at] == '\r' && (s.at+1 == len(text) || text[s.at+1] == '\r' || text[s.at+1] == '\n') {
		s.at++
	}
	if s.at < len(text) && text[s.at] != s.separator && text[s.at] != s.eol {
		return "", reports.Problemf(reports.Position{Line: s.line}, "text follows the closing quote of a cell").
			WithHint("inside a quoted cell, write a quote twice")
	}
	if !doubled {
		return cell, nil
	}
	start := len(s.unquoted)
	for after, found := cell, true; found; {
		var before string
		before, after, found = strings.Cut(after, `""`)
		if s.unquoted = append(s.unquoted, before...); found {
			s.unquoted = append(s.unquoted, '"')
		}
	}
	return view(s.unquoted[start:]), nil
}
