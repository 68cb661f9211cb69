package csv

import (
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
	text     string
	at, line int
	spaces   int // how many spaces after a separator were passed over

	values   []data.Value
	unquoted []byte // the cells that had doubled quotes or escapes
}

func (s *rowScanner) reset(d dialect, chunk *stream.Chunk) {
	s.dialect = d
	s.text = chunk.Text
	s.at = 0
	s.line = chunk.Line
}

// recycle lets the next batch use the room of the last.
func (s *rowScanner) recycle() { s.unquoted = s.unquoted[:0] }

func (s *rowScanner) more() bool { return s.at < len(s.text) }

// trimCR drops the CR of a CRLF, and the second one that a Windows program adds in text mode.
func trimCR(cell string) string {
	for cell != "" && cell[len(cell)-1] == '\r' {
		cell = cell[:len(cell)-1]
	}
	return cell
}

// row scans a row of any dialect, cell by cell.
func (s *rowScanner) row() error {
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
