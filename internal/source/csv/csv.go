// Package csv reads tables of delimited text.
package csv

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// Format reads delimited text.
func Format() stream.Format {
	return stream.Format{
		Name:       "csv",
		Extensions: []string{".csv", ".tsv", ".psv", ".tab", ".txt"},
		Records:    openCSV,
		HasCells:   true,
	}
}

// headBytes is how much of a file is searched for its separator and header.
const headBytes = 1 << 20

const usualSeparators = ",;\t|"

type csvStream struct {
	dialect
	feeder  *stream.Feeder
	shape   *data.Shape
	skipped atomic.Int64
}

func openCSV(_ context.Context, in stream.Input) (stream.Stream, error) {
	if in.Separator != "" && !isSeparator(in.Separator) {
		return nil, reports.Problemf(
			reports.Position{},
			"%q cannot be the separator",
			in.Separator,
		).WithHint(
			`give one ASCII character, such as ";" or "\t", that is no quote or line end`,
		)
	}
	text, err := in.Text()
	if err != nil {
		return nil, err
	}
	s := &csvStream{feeder: stream.NewFeeder(text, in, nil)}
	s.feeder.Carry, err = s.feeder.Fill(nil, headBytes)
	if err != nil {
		return nil, err
	}
	head := stream.View(s.feeder.Carry)
	if at := strings.IndexByte(head[:min(len(head), 4)], 0); at >= 0 {
		return nil, reports.Problemf(
			reports.Position{Line: 1},
			"the file has NUL bytes: it is UTF-16 with no byte order mark, or not text",
		).
			WithHint(
				"declare its encoding: " + in.Side.Setting("encoding", "utf-16le"),
			)
	}
	s.eol = lineEnd(head)
	s.feeder.EOL = s.eol
	separators, declaration := separatorsOf(head, in)
	best := s.tryHeader(head, len(declaration), separators[0], in.Wanted)
	for _, separator := range separators[1:] {
		if strings.IndexByte(head, separator) < 0 {
			continue
		}
		if try := s.tryHeader(head, len(declaration), separator, in.Wanted); try.betterThan(best) {
			best = try
		}
	}
	if best.index < 0 && best.err != nil {
		return nil, best.err
	}
	if best.index < 0 && !s.feeder.Drained {
		return nil, reports.Problemf(
			reports.Position{Line: 1},
			"no whole header was found in the first %d rows or the first MiB of the file",
			header.SearchedRows,
		).
			WithHint(
				"move the header to the top, and keep it under 1 MiB",
			)
	}
	s.shape, err = header.ShapeAt(best.rows, best.index, in.Wanted, in.Limits)
	if err != nil {
		return nil, err
	}
	above := head[:best.ends[best.index]]
	if err := s.feeder.CheckText(above, 1); err != nil {
		return nil, err
	}
	s.separator, s.feeder.Cut = best.separator, s.cutRows
	s.skipped.Store(int64(best.index))
	s.feeder.Advance(above)
	s.feeder.Carry = s.feeder.Carry[len(above):]
	return s, nil
}

// lineEnd returns the byte that ends lines: CR only where the first line ends in that alone.
func lineEnd(head string) byte {
	for i := 0; i < len(head); i++ {
		switch c := head[i]; {
		case c == '"' && (i == 0 || strings.IndexByte(usualSeparators, head[i-1]) >= 0):
			i = closingQuote(head, i+1)
		case c == '\n':
			return '\n'
		case c == '\r':
			if strings.HasPrefix(strings.TrimLeft(head[i:], "\r"), "\n") {
				return '\n'
			}
			return '\r'
		}
	}
	return '\n'
}

func isSeparator(text string) bool {
	return len(text) == 1 && text[0] < utf8.RuneSelf && !strings.ContainsAny(text, "\"\r\n")
}

// separatorsOf lists the separators to try, likeliest first, and Excel's sep= line if there is one.
func separatorsOf(head string, in stream.Input) (separators []byte, declaration string) {
	separators = []byte(usualSeparators)
	if ext := stream.Extension(in.Name); ext == ".tsv" || ext == ".tab" {
		separators = []byte("\t,;|")
	}
	if end := strings.IndexAny(head, "\r\n"); end > 0 {
		line := strings.Trim(head[:end], `"`)
		if len(line) > 4 && strings.EqualFold(line[:4], "sep=") && isSeparator(line[4:]) {
			separators, declaration = []byte{line[4]}, head[:len(head)-len(strings.TrimPrefix(head[end+1:], "\n"))]
		}
	}
	if in.Separator != "" {
		separators = []byte{in.Separator[0]}
	}
	return separators, declaration
}

// A headerTry is the top of a file as one separator reads it.
type headerTry struct {
	separator    byte
	rows         []header.Row
	ends         []int // where each row ends
	index, named int   // as from findHeader
	regular      int   // rows from the header on that are as wide as it is
	err          error // what ended the rows early
}

func (s *csvStream) tryHeader(head string, from int, separator byte, wanted []string) headerTry {
	try := headerTry{separator: separator}
	scanner := rowScanner{
		dialect: dialect{separator, s.eol},
		text:    head,
		at:      from,
		line:    stream.PositionIn(head, from, 1, 1, s.eol).Line,
	}
	for len(try.rows) < header.SearchedRows && scanner.at < len(head) {
		row := header.Row{Line: scanner.line}
		scanner.values = scanner.values[:0]
		try.err = scanner.quotedRow()
		if try.err != nil || scanner.at >= len(head) && !s.feeder.Drained {
			break
		}
		for _, cell := range scanner.values {
			row.Cells = append(row.Cells, cell.Text())
		}
		try.rows, try.ends = append(try.rows, row), append(try.ends, min(scanner.at, len(head)))
	}
	try.index, try.named = header.Find(try.rows, wanted)
	if try.index >= 0 && try.rows[try.index].Filled() > 1 {
		for _, row := range try.rows[try.index:] {
			if len(row.Cells) == len(try.rows[try.index].Cells) {
				try.regular++
			}
		}
	}
	return try
}

func (t headerTry) betterThan(other headerTry) bool {
	return t.regular > 0 && slices.Compare([]int{t.named, t.regular}, []int{other.named, other.regular}) > 0
}

func (s *csvStream) Columns() *data.Shape  { return s.shape }
func (s *csvStream) Cursor() stream.Cursor { return &csvCursor{stream: s} }
func (s *csvStream) Close()                {}

func (s *csvStream) Finish() (stream.Facts, error) {
	return stream.Facts{SkippedRows: int(s.skipped.Load())}, nil
}

type csvCursor struct {
	stream  *csvStream
	chunk   stream.Chunk
	scanner rowScanner
	batch   data.Batch
}

func (c *csvCursor) Take() error { return c.stream.feeder.Next(&c.chunk) }

func (c *csvCursor) Decode(emit stream.Sink) error {
	shape, scanner := c.stream.shape, &c.scanner
	if err := c.stream.feeder.CheckText(c.chunk.Text, c.chunk.Line); err != nil {
		return err
	}
	scanner.reset(c.stream.dialect, &c.chunk)
	for scanner.more() {
		c.batch, scanner.values, scanner.unquoted = c.batch[:0], scanner.values[:0], scanner.unquoted[:0]
		for scanner.more() && len(scanner.values) < stream.BatchValues {
			start, line, quoted := len(scanner.values), scanner.line, scanner.text[scanner.at] == '"'
			if err := scanner.row(); err != nil {
				return err
			}
			cells := scanner.values[start:]
			// A lone "" is how a one-column file writes an empty value, so it is a record.
			if blank(cells) && (len(shape.Names) > 1 || !quoted) {
				c.stream.skipped.Add(1)
				scanner.values = scanner.values[:start]
				continue
			}
			if len(cells) != len(shape.Names) && (len(cells) < len(shape.Names) || !blank(cells[len(shape.Names):])) {
				return reports.Problemf(
					reports.Position{Line: line},
					"this row has %d cells and the header has %d",
					len(cells),
					len(shape.Names),
				).
					WithHint(
						"quote any cell that holds the separator, and check that the file was not cut short",
					)
			}
			c.batch = append(c.batch, data.Record{Shape: shape, Values: cells[:len(shape.Names)], Line: line})
		}
		if err := emit(c.batch); err != nil {
			return err
		}
	}
	return nil
}

// blank reports whether cells say nothing: they are empty, or are one cell of spaces.
func blank(cells []data.Value) bool {
	for _, cell := range cells {
		if text := cell.Text(); text != "" && (len(cells) > 1 || strings.TrimSpace(text) != "") {
			return false
		}
	}
	return true
}
