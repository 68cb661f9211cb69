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

// A rowScanner appends the cells of one row after another to values.
type rowScanner struct {
	dialect
	text      string
	marks     []uint64 // a bit for each byte of text that is a separator
	at, line  int
	nextQuote int
	spaces    int // how many spaces after a separator were passed over

	values   []data.Value
	unquoted []byte // the cells that had doubled quotes or escapes
}

// blockBytes is how much text one word of marks describes.
const blockBytes = stream.ChunkSlack

func (s *rowScanner) reset(d dialect, chunk *stream.Chunk) {
	s.dialect = d
	s.text = chunk.Text
	s.at = 0
	s.line = chunk.Line
	s.nextQuote = -1
	blocks := len(chunk.Text)/blockBytes + 1
	s.marks = slices.Grow(s.marks[:0], blocks)[:blocks]
	padded := chunk.Buffer[:blocks*blockBytes]
	separators := uint64(d.separator) * stream.EachByte
	for i := range s.marks {
		s.marks[i] = marksOf((*[blockBytes]byte)(padded[i*blockBytes:]), separators)
	}
}

// recycle lets the next batch use the room of the last.
func (s *rowScanner) recycle() {
	s.values = s.values[:0]
	s.unquoted = s.unquoted[:0]
}

func (s *rowScanner) more() bool { return s.at < len(s.text) }

// marksOf returns a bit for each byte of a block that is the one which wanted repeats. It looks at eight at a time.
func marksOf(block *[blockBytes]byte, wanted uint64) uint64 {
	eight := func(at int) uint64 {
		return packHighBits(zeroBytes(binary.LittleEndian.Uint64(block[at:])^wanted)) << at
	}
	return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
}

// zeroBytes sets the high bit of each byte of a word that is zero, and no other bit. Adding 0x7F to the low
// seven bits of a byte carries into its high bit unless they are all zero.
func zeroBytes(word uint64) uint64 {
	const lowBits = ^uint64(stream.HighBits)
	return ^((word&lowBits + lowBits) | word) & stream.HighBits
}

// packHighBits gathers the high bits of eight bytes into one byte. The product shifts each to its place at the top.
func packHighBits(word uint64) uint64 { return word * 0x0002040810204081 >> 56 }

// row scans one row, quickly if it has nothing but cells and separators.
func (s *rowScanner) row() error {
	text, start := s.text, s.at
	end := stream.IndexFrom(text, start, s.eol)
	if s.nextQuote < start {
		s.nextQuote = stream.IndexFrom(text, start, '"')
	}
	if s.nextQuote < end || s.spaced || s.quoting == reports.QuotingBackslash {
		return s.anyRow()
	}
	s.at = end + 1
	s.line++
	const wholeBlock = ^uint64(0)
	inRow := wholeBlock << (start % blockBytes) // the bits of a block's marks that belong to this row
	for block := start / blockBytes; block*blockBytes < end; block++ {
		if rest := end - block*blockBytes; rest < blockBytes {
			inRow &= 1<<rest - 1
		}
		used := len(s.values)
		s.values = slices.Grow(s.values, blockBytes+1)
		room := (*[blockBytes]data.Value)(s.values[used : used+blockBytes])
		count, next := cutCells(room, text, start, block*blockBytes, s.marks[block]&inRow)
		s.values = s.values[:used+count]
		start = next
		inRow = wholeBlock
	}
	s.values = append(s.values, data.Scalar(data.Cell, trimCR(text[start:end])))
	return nil
}

// cutCells cuts a cell at each mark of the block at an offset. It is apart so that its loop stays in registers.
//
//go:noinline
func cutCells(cells *[blockBytes]data.Value, text string, start, offset int, marks uint64) (count, next int) {
	for marks != 0 {
		at := offset + bits.TrailingZeros64(marks)
		cells[count&(blockBytes-1)] = data.Scalar(data.Cell, text[start:at]) // the mask spares a bounds check
		start = at + 1
		count++
		marks &= marks - 1 // clears the lowest mark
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

// anyRow scans a row of any dialect, cell by cell.
func (s *rowScanner) anyRow() error {
	text := s.text
	lineEnd := -1
	for {
		var cell string
		var err error
		isQuoted := s.at < len(text) && text[s.at] == '"'
		switch {
		case s.quoting == reports.QuotingBackslash:
			cell, err = s.escapedCell(isQuoted)
		case isQuoted && s.quoting != reports.QuotingNone:
			cell, err = s.quotedCell()
		default:
			if lineEnd < s.at {
				lineEnd = stream.IndexFrom(text, s.at, s.eol)
			}
			stop := stream.IndexFrom(text[:lineEnd], s.at, s.separator)
			cell = text[s.at:stop]
			s.at = stop
			if stop == lineEnd {
				cell = trimCR(cell)
			}
		}
		if err != nil {
			return err
		}
		s.values = append(s.values, data.Scalar(data.Cell, cell))
		s.at++
		if s.at > len(text) || text[s.at-1] == s.eol {
			s.line++
			return nil
		}
		if s.spaced && s.at < len(text) && text[s.at] == ' ' {
			s.at++
			s.spaces++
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
		return "", &quoteFault{line: s.line, unclosed: true}
	}
	cell := text[s.at+1 : closing]
	if strings.IndexByte(cell, s.eol) >= 0 {
		s.line += strings.Count(cell, string(s.eol))
	}
	if err := s.passClosingQuote(closing); err != nil || !doubled {
		return cell, err
	}
	start := len(s.unquoted)
	for {
		before, after, found := strings.Cut(cell, `""`)
		s.unquoted = append(s.unquoted, before...)
		if !found {
			return stream.View(s.unquoted[start:]), nil
		}
		s.unquoted = append(s.unquoted, '"')
		cell = after
	}
}

// passClosingQuote moves to the separator or line end that must follow a quoted cell.
func (s *rowScanner) passClosingQuote(closing int) error {
	text := s.text
	s.at = closing + 1
	if s.eol == '\n' && s.at < len(text) && text[s.at] == '\r' {
		rest := strings.TrimLeft(text[s.at:], "\r")
		if rest == "" || rest[0] == '\n' {
			s.at = len(text) - len(rest)
		}
	}
	if s.at < len(text) && text[s.at] != s.separator && text[s.at] != s.eol {
		return &quoteFault{line: s.line}
	}
	return nil
}

// escapedCell scans a cell of QuotingBackslash. A backslash before a quote, a backslash, the separator
// or a line end stands for that character. Before any other it is kept, as in \N and C:\temp.
func (s *rowScanner) escapedCell(isQuoted bool) (string, error) {
	text, firstLine, start := s.text, s.line, len(s.unquoted)
	if isQuoted {
		s.at++
	}
	for ; s.at < len(text); s.at++ {
		char := text[s.at]
		switch {
		case char == '\\' && s.at+1 < len(text) && s.isEscapable(text[s.at+1]):
			s.at++
			char = text[s.at]
		case isQuoted && char == '"':
			return stream.View(s.unquoted[start:]), s.passClosingQuote(s.at)
		case !isQuoted && char == s.separator:
			return stream.View(s.unquoted[start:]), nil
		case !isQuoted && char == s.eol:
			return trimCR(stream.View(s.unquoted[start:])), nil
		}
		if char == s.eol {
			s.line++
		}
		s.unquoted = append(s.unquoted, char)
	}
	if isQuoted {
		return "", &quoteFault{line: firstLine, unclosed: true}
	}
	return trimCR(stream.View(s.unquoted[start:])), nil
}

func (s *rowScanner) isEscapable(char byte) bool {
	return char == '"' || char == '\\' || char == s.separator || char == s.eol
}
