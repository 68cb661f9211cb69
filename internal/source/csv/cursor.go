package csv

import (
	"bytes"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
)

// A cursor turns one chunk after another into batches of columns.
type cursor struct {
	table   *table
	chunk   stream.Chunk
	scanner rowScanner
	cutter  regularCutter

	rows data.Table
	// cells holds the columns of rows one after another, stride apart.
	cells        []string
	stride, most int

	// atEnd is set if the file has no more after the chunk than lastLine, which has no line end.
	atEnd    bool
	lastLine string
}

func (t *table) Cursor() stream.Cursor {
	return &cursor{table: t, cutter: regularCutter{dialect: t.dialect, width: len(t.shape.Names)}}
}

// makeRoom waits for a cursor's first chunk, since most cursors of a small file never get one.
func (c *cursor) makeRoom() {
	width := len(c.table.shape.Names)
	c.most = stream.BatchRows(width)
	c.stride = c.most | 1 // an even stride could put the cells of a row in one set of the cache
	c.cells = make([]string, width*c.stride)
	c.rows = data.Table{Shape: c.table.shape, Columns: make([]data.Column, width)}
	kinds := slices.Repeat([]data.Kind{data.Cell}, c.most)
	for i := range c.rows.Columns {
		c.rows.Columns[i].Texts = data.Texts{Kinds: kinds, Text: c.cells[i*c.stride:][:c.most]}
	}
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
	if c.cells == nil {
		c.makeRoom()
	}
	c.scanner.reset(c.table.dialect, &c.chunk)
	c.cutter.startChunk()
	for c.scanner.more() {
		emptyRows, err := c.fillBatch()
		if err != nil {
			return err
		}
		batch := c.rows.Batch()
		c.table.account(batch, emptyRows, !c.scanner.more())
		if err := emit(batch); err != nil {
			return err
		}
	}
	return nil
}

func (c *cursor) fillBatch() (emptyRows int, _ error) {
	c.rows.Lines = c.rows.Lines[:0]
	c.scanner.recycle()
	for c.hasRoomAndRows() {
		c.addRegularRows()
		if !c.hasRoomAndRows() {
			break
		}
		isEmpty, err := c.addAnyRow()
		if err != nil {
			return 0, err
		}
		if isEmpty {
			emptyRows++
		}
	}
	return emptyRows, nil
}

func (c *cursor) hasRoomAndRows() bool { return len(c.rows.Lines) < c.most && c.scanner.more() }

func (c *cursor) addRegularRows() {
	t, scanner := c.table, &c.scanner
	if !t.allowsRegularRows() || t.rowWidths[0] != c.cutter.width {
		return
	}
	filled := len(c.rows.Lines)
	c.cutter.moveTo(scanner.at, scanner.text, c.chunk.Buffer)
	var count int
	count, scanner.at = c.cutter.cut(scanner.at, c.cells[filled:], c.stride, c.most-filled)
	for range count {
		c.rows.Lines = append(c.rows.Lines, scanner.line)
		scanner.line++
	}
}

// addAnyRow scans one row, and adds it unless it is empty.
func (c *cursor) addAnyRow() (isEmpty bool, _ error) {
	t, scanner := c.table, &c.scanner
	offset, line := scanner.at, scanner.line
	if t.eol == '\r' && scanner.text[offset] == '\n' {
		return false, errMixedLineEnds(line - 1)
	}
	scanner.values = scanner.values[:0]
	if err := scanner.row(); err != nil {
		return false, t.explainQuote(err, scanner.text[offset:])
	}
	if scanner.line > line+1 && t.mayJoinRows(scanner.text[offset:min(scanner.at, len(scanner.text))]) {
		return false, t.errJoinedRows(line)
	}
	cells := scanner.values
	width := len(t.shape.Names)
	switch {
	case !isBlank(cells):
		if !t.fits(cells) {
			return false, c.errWidth(cells, offset, line)
		}
	case width > 1: // in a table of one column, an empty row is how a null is written
		return true, nil
	}
	row := len(c.rows.Lines)
	for column, cell := range cells[:width] {
		c.cells[column*c.stride+row] = cell.Text()
	}
	c.rows.Lines = append(c.rows.Lines, line)
	return false, nil
}

// fits reports whether a row has a cell for each column, and nothing besides.
func (t *table) fits(cells []data.Value) bool {
	if len(cells) != t.rowWidths[0] && len(cells) != t.rowWidths[1] {
		return false
	}
	return isBlank(cells[len(t.shape.Names):])
}

// account counts the empty rows of a batch. At the end of a chunk it also looks at what may be the last record.
func (t *table) account(batch data.Batch, emptyRows int, endsChunk bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.skipped.Rows += emptyRows
	if !endsChunk || batch.Len() == 0 {
		return
	}
	if last := batch.Record(batch.Len()-1, new(data.Record)); last.Line > t.lastLine {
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
