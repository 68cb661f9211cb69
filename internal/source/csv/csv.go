// Package csv reads tables of delimited text.
package csv

import (
	"bytes"
	"context"
	"sync"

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
		Records:    open,
		HasCells:   true,
		Settings:   []string{"separator", "quoting", "header_row", "footer_rows", "columns"},
	}
}

// A table is the rows below the header of a file.
type table struct {
	dialect
	options     stream.Options
	feeder      *stream.Feeder
	shape       *data.Shape
	headerLine  int // 0 if there is no header
	headerWidth int // its cells, empty ones too
	// secondTableLine is the line below the header, if it and most others have another width than that. Else it is 0.
	secondTableLine int
	// rowWidths are the counts of cells that a row may have. Cells past the last column must be empty.
	rowWidths [2]int

	mutex    sync.Mutex
	skipped  reports.Skipped
	lastLine int  // of the last record so far
	isTotals bool // whether that record looks like totals
}

func open(_ context.Context, in stream.Input) (stream.Stream, error) {
	if in.Separator != "" && !isSeparator(in.Separator) {
		return nil, reports.Problemf(reports.Position{}, "%q cannot be the separator", reports.Plain(in.Separator)).
			WithHint(`give one ASCII character, such as ";" or "\t", that is no quote or line end`)
	}
	text, err := in.Text()
	if err != nil {
		return nil, err
	}
	t := &table{options: in.Options, feeder: stream.NewFeeder(text, in, nil)}
	names, err := t.readHeader(in)
	if err != nil {
		return nil, err
	}
	if in.FooterRows > 0 {
		t.cutFooter(len(names.Cells) == 1)
	}
	columns, err := t.measure(names)
	if err != nil {
		return nil, err
	}
	t.feeder.Cut = t.cutRows
	t.shape, err = header.NumberedShape(names.Cells[:columns], t.headerLine, in.Wanted, in.Limits)
	return t, err
}

func (t *table) Columns() *data.Shape  { return t.shape }
func (t *table) Cursor() stream.Cursor { return &cursor{table: t} }
func (t *table) Close()                {}

func (t *table) Finish() (stream.Facts, error) {
	totalsLine := 0
	if t.isTotals {
		totalsLine = t.lastLine
	}
	return stream.Facts{Skipped: t.skipped, Hint: header.Hint(t.shape, totalsLine, t.options)}, nil
}

type cursor struct {
	table   *table
	chunk   stream.Chunk
	scanner rowScanner
	batch   []data.Record

	// atEnd is set if the file has no more after the chunk than lastLine, which has no line end.
	atEnd    bool
	lastLine string
}

func (c *cursor) Take() error {
	feeder := c.table.feeder
	if err := feeder.Next(&c.chunk); err != nil {
		return err
	}
	c.atEnd = feeder.Drained && bytes.IndexByte(feeder.Carry, feeder.EOL) < 0
	if c.atEnd {
		c.lastLine = string(feeder.Carry)
	}
	return nil
}

func (c *cursor) Decode(emit stream.Sink) error {
	c.chunk.Text = c.table.withoutFinalLF(c.chunk.Text)
	if err := c.table.feeder.CheckText(c.chunk.Text, c.chunk.Line); err != nil {
		return err
	}
	c.scanner.reset(c.table.dialect, &c.chunk)
	for c.scanner.more() {
		emptyRows, err := c.fillBatch()
		if err != nil {
			return err
		}
		c.table.account(c.batch, emptyRows, !c.scanner.more())
		if err := emit(data.BatchOf(c.batch)); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) fillBatch() (emptyRows int, _ error) {
	t, scanner := c.table, &c.scanner
	width := len(t.shape.Names)
	c.batch = c.batch[:0]
	scanner.recycle()
	for scanner.more() && len(scanner.values) < stream.BatchValues {
		first, offset, line := len(scanner.values), scanner.at, scanner.line
		if t.eol == '\r' && scanner.text[offset] == '\n' {
			return 0, errMixedLineEnds(line - 1)
		}
		if err := scanner.row(); err != nil {
			return 0, t.explainQuote(err, scanner.text[offset:])
		}
		cells := scanner.values[first:]
		if scanner.line > line+1 && t.mayJoinRows(scanner.text[offset:min(scanner.at, len(scanner.text))]) {
			return 0, t.errJoinedRows(line)
		}
		switch {
		case len(cells) == width && width == t.rowWidths[0] && cells[0].Text() != "": // nearly every row
		case !isBlank(cells):
			if !t.fits(cells) {
				return 0, c.errWidth(cells, offset, line)
			}
		case width > 1: // in a table of one column, an empty row is how a null is written
			emptyRows++
			scanner.values = scanner.values[:first]
			continue
		}
		c.batch = append(c.batch, data.Record{Shape: t.shape, Values: cells[:width], Line: line})
	}
	return emptyRows, nil
}

// fits reports whether a row has a cell for each column, and nothing besides.
func (t *table) fits(cells []data.Value) bool {
	if len(cells) != t.rowWidths[0] && len(cells) != t.rowWidths[1] {
		return false
	}
	return isBlank(cells[len(t.shape.Names):])
}

// account counts the empty rows of a batch. At the end of a chunk it also looks at what may be the last record.
func (t *table) account(batch []data.Record, emptyRows int, endsChunk bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.skipped.Rows += emptyRows
	if !endsChunk || len(batch) == 0 {
		return
	}
	if last := batch[len(batch)-1]; last.Line > t.lastLine {
		t.lastLine = last.Line
		t.isTotals = header.IsTotals(last.Values)
	}
}

// isBlank reports whether cells say nothing: they are empty, or are one cell of spaces.
func isBlank(cells []data.Value) bool {
	if len(cells) == 1 {
		return header.IsBlank(cells[0].Text())
	}
	for _, cell := range cells {
		if cell.Text() != "" {
			return false
		}
	}
	return true
}
