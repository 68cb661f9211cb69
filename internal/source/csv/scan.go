package csv

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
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
		quote := stream.IndexFrom(text, at, '"')
		if last := strings.LastIndexByte(text[at:quote], d.eol); last >= 0 {
			end = at + last + 1
		}
		at = quote + 1
		if at >= len(text) {
			return end
		}
		if quote > 0 && text[quote-1] != d.separator && text[quote-1] != d.eol {
			continue // a quote inside a cell is an ordinary character
		}
		at = closingQuote(text, at) + 1
		if at >= len(text) {
			return end
		}
	}
}

// closingQuote returns the offset of the quote that ends a cell, or the length of text.
func closingQuote(text string, from int) int {
	for {
		at := stream.IndexFrom(text, from, '"')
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
	marks     []uint64 // a bit for each byte of text that is a separator
	at, line  int
	nextQuote int

	values   []data.Value
	unquoted []byte // the cells that had doubled quotes
}

func (s *rowScanner) reset(d dialect, c *stream.Chunk) {
	s.dialect, s.text = d, c.Text
	s.at, s.line, s.nextQuote = 0, c.Line, -1
	blocks := len(c.Text)/blockBytes + 1
	s.marks = slices.Grow(s.marks[:0], blocks)[:blocks]
	padded, separators := c.Buffer[:blocks*blockBytes], uint64(d.separator)*stream.EachByte
	for i := range s.marks {
		s.marks[i] = marksOf((*[blockBytes]byte)(padded[i*blockBytes:]), separators)
	}
}

func (s *rowScanner) more() bool { return s.at < len(s.text) }

// blockBytes is how much text one word of marks describes.
const blockBytes = stream.ChunkSlack

// marksOf returns a bit for each byte of a block that is the one which wanted repeats. It looks at eight at a time.
func marksOf(block *[blockBytes]byte, wanted uint64) uint64 {
	eight := func(at int) uint64 {
		word := binary.LittleEndian.Uint64(block[at:]) ^ wanted
		return (^((word&^stream.HighBits + ^uint64(stream.HighBits)) | word) & stream.HighBits) * 0x0002040810204081 >> 56 << at
	}
	return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
}

// row scans one row.
func (s *rowScanner) row() error {
	text, start := s.text, s.at
	end := stream.IndexFrom(text, start, s.eol)
	if s.nextQuote < start {
		s.nextQuote = stream.IndexFrom(text, start, '"')
	}
	if s.nextQuote < end {
		return s.quotedRow()
	}
	s.at, s.line = end+1, s.line+1
	for block, keep := start/blockBytes, ^uint64(0)<<(start%blockBytes); block*blockBytes < end; block, keep = block+1, ^uint64(0) {
		if rest := end - block*blockBytes; rest < blockBytes {
			keep &= 1<<rest - 1
		}
		used := len(s.values)
		s.values = slices.Grow(s.values, blockBytes+1)
		count, next := cutCells(
			(*[blockBytes]data.Value)(s.values[used:used+blockBytes]),
			text,
			start,
			block*blockBytes,
			s.marks[block]&keep,
		)
		s.values, start = s.values[:used+count], next
	}
	s.values = append(s.values, data.Scalar(data.Cell, trimCR(text[start:end])))
	return nil
}

// cutCells cuts a cell at each mark of the block at an offset. It is apart so that its loop stays in registers.
//
//go:noinline
func cutCells(cells *[blockBytes]data.Value, text string, start, offset int, marks uint64) (count, next int) {
	for ; marks != 0; marks, count = marks&(marks-1), count+1 {
		at := offset + bits.TrailingZeros64(marks)
		cells[count&(blockBytes-1)], start = data.Scalar(data.Cell, text[start:at]), at+1
	}
	return count, start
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
			cell, err = s.quotedCell()
			if err != nil {
				return err
			}
		} else {
			if end < s.at {
				end = stream.IndexFrom(text, s.at, s.eol)
			}
			stop := stream.IndexFrom(text[:end], s.at, s.separator)
			cell, s.at = text[s.at:stop], stop
			if stop == end {
				cell = trimCR(cell)
			}
		}
		s.values = append(s.values, data.Scalar(data.Cell, cell))
		s.at++
		if s.at > len(text) || text[s.at-1] == s.eol {
			s.line++
			return nil
		}
	}
}

// quotedCell scans a quoted cell, up to the separator or line end after it.
func (s *rowScanner) quotedCell() (string, error) {
	text := s.text
	closing := stream.IndexFrom(text, s.at+1, '"')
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
		s.unquoted = append(s.unquoted, before...)
		if found {
			s.unquoted = append(s.unquoted, '"')
		}
	}
	return stream.View(s.unquoted[start:]), nil
}
