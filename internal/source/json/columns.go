package json

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// Lines that repeat a layout are scanned a column at a time: the first value of every line, then the second.
// Within a line each value must wait until the end of the last is known, but the processor can work on several lines
// at once. A line that departs from the layout is scanned again by the recordScanner, which alone finds faults.

// repeatsForColumns is how many records in a row must have had a layout before it is expected of the rest.
const repeatsForColumns = 2

// A columnScanner holds a batch of lines as a table.
type columnScanner struct {
	table data.Table
	// starts holds the offset of each line, and then that of the line after the last.
	starts []int
	// spans holds the last value that was found on each line.
	spans []span
	// irregular lists the rows that have departed from the layout.
	irregular []int
}

// emitTable hands over the next lines as a table, and reports whether most of them had the layout.
func (c *jsonLinesCursor) emitTable(emit stream.Sink) (isRegular bool, _ error) {
	s, columns := &c.scanner, &c.columns
	if err := s.flush(emit, true); err != nil {
		return false, err
	}
	c.findLines()
	lines := len(columns.table.Lines)
	c.fillColumns()
	if err := c.fillIrregularRows(); err != nil {
		return false, err
	}
	if len(columns.irregular) > 0 {
		s.repeats = 0 // the layout is now that of an irregular line
	}
	isRegular = len(columns.table.Lines) == lines && len(columns.irregular) <= lines/2
	return isRegular, emit(columns.table.Batch())
}

// findLines makes a row of each of the next lines.
func (c *jsonLinesCursor) findLines() {
	s, columns, text := &c.scanner, &c.columns, c.chunk.Text
	most := stream.BatchRows(len(s.slots))
	if columns.table.Shape != s.shape {
		columns.makeTable(s.shape, most)
	}
	lines := columns.table.Lines[:0]
	columns.starts = columns.starts[:0]
	columns.spans = columns.spans[:0]
	columns.irregular = columns.irregular[:0]
	at := s.at
	for len(lines) < most && at < len(text) {
		lines = append(lines, s.line+len(lines))
		columns.starts = append(columns.starts, at)
		columns.spans = append(columns.spans, span{end: at})
		at = stream.IndexFrom(text, at, c.feeder.EOL) + 1
	}
	columns.starts = append(columns.starts, at)
	columns.table.Lines = lines
}

func (c *columnScanner) makeTable(shape *data.Shape, rows int) {
	c.table.Shape = shape
	c.table.RowStart = 1
	c.table.Columns = slices.Grow(c.table.Columns[:0], len(shape.Names))[:len(shape.Names)]
	for i := range c.table.Columns {
		column := &c.table.Columns[i]
		column.Resize(rows)
		column.Starts = slices.Grow(column.Starts[:0], rows)[:rows]
	}
}

// lineEnd returns the offset of what ends a row's line.
func (c *columnScanner) lineEnd(row int) int { return c.starts[row+1] - 1 }

// fillColumns takes each step of the layout on every line.
func (c *jsonLinesCursor) fillColumns() {
	s, columns := &c.scanner, &c.columns
	steps := s.layout.steps
	last := len(steps) - 1
	if last < len(s.slots) { // the layout lacks some of the shape's names
		for i := range columns.table.Columns {
			clear(columns.table.Columns[i].Kinds)
			clear(columns.table.Columns[i].Text)
		}
	}
	for number := range last {
		c.fillColumn(steps[number:])
	}
	closing := s.layout.textOf(&steps[last])
	for row, found := range columns.spans {
		rest := strings.TrimSuffix(c.chunk.Text[found.end:columns.lineEnd(row)], "\r")
		if rest != closing {
			columns.irregular = append(columns.irregular, row)
		}
	}
}

// fillColumn takes the first of steps on every line.
func (c *jsonLinesCursor) fillColumn(steps []layoutStep) {
	s, columns, step := &c.scanner, &c.columns, &steps[0]
	column := &columns.table.Columns[step.slot]
	step.learn(s.layout.textOf(step))
	for row := 0; row < len(columns.spans); row++ {
		plain := findPlainDown(s.padded, len(c.chunk.Text), steps, columns.spans[row:])
		columns.placeDown(column, c.chunk.Text, row, row+plain)
		row += plain
		if row == len(columns.spans) {
			return
		}
		// From the end of its line, no later step can be taken.
		if !c.fillCell(column, row, step) {
			columns.spans[row].end = columns.lineEnd(row)
		}
	}
}

// placeDown stores the plain values that were found for some rows.
func (c *columnScanner) placeDown(column *data.Column, text string, first, end int) {
	spans := c.spans[first:end]
	cutValues(text, spans, column.Kinds[first:], column.Text[first:])
	lineStarts := c.starts[first:][:len(spans)]
	starts := column.Starts[first:][:len(spans)]
	for i := range spans {
		starts[i] = int32(spans[i].start - lineStarts[i] + 1)
	}
}

// cutValues is apart so that its loop stays in registers.
//
//go:noinline
func cutValues(text string, spans []span, kinds []data.Kind, texts []string) {
	kinds, texts = kinds[:len(spans)], texts[:len(spans)]
	for i := range spans {
		kinds[i] = spans[i].kind()
		texts[i] = spans[i].textIn(text)
	}
}

// fillCell takes a step to a value that is not plain. It reports false if the line departs from the layout.
func (c *jsonLinesCursor) fillCell(column *data.Column, row int, step *layoutStep) bool {
	s, columns := &c.scanner, &c.columns
	s.text = c.chunk.Text[:columns.lineEnd(row)]
	s.at = columns.spans[row].end
	if !strings.HasPrefix(s.text[s.at:], s.layout.textOf(step)) {
		return false
	}
	s.at += step.size
	s.line = columns.table.Lines[row]
	s.lineStart = columns.starts[row]
	before := s.mark()
	s.depth-- // the record is one level
	value := s.value()
	if value.Kind() == data.Absent {
		s.backTo(before)
		return false
	}
	s.depth++
	column.Set(row, value)
	columns.spans[row].end = s.at
	return true
}

// fillIrregularRows scans each irregular line as a record. One that cannot be a row ends the table, and stays
// in the scanner's batch. It leaves the scanner at the first line that is in neither.
func (c *jsonLinesCursor) fillIrregularRows() error {
	s, columns, table := &c.scanner, &c.columns, &c.columns.table
	for _, row := range columns.irregular {
		s.line = table.Lines[row]
		if err := c.scanLine(columns.starts[row]); err != nil {
			return err
		}
		isRow := len(s.batch) == 1 && s.batch[0].Shape == table.Shape && s.batch[0].Column == table.RowStart
		if !isRow {
			table.Lines = table.Lines[:row]
			return nil
		}
		for slot, value := range s.batch[0].Values {
			table.Columns[slot].Set(row, value)
		}
		s.dropRecords()
	}
	s.at = columns.starts[len(table.Lines)]
	s.line = table.Lines[len(table.Lines)-1] + 1
	return nil
}
