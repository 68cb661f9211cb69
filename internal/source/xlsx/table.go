package xlsx

import (
	"io"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A table is the rows below the header of a sheet.
type table struct {
	reader  *sheetReader
	options stream.Options
	shape   *data.Shape
	margin  int // empty columns to the left of the table

	ahead      []sheetRow // read and not yet used: the first rows, and what may be the footer
	drained    bool       // the reader has no more
	headerLine int        // 0 if there is no header
	line       int        // of the last row that was used
	skipped    reports.Skipped
	last       []data.Value // the last record
}

// readAhead reads until it holds this many rows, or the sheet ends.
func (t *table) readAhead(rows int) error {
	for len(t.ahead) < rows && !t.drained {
		row, err := t.reader.next()
		switch {
		case err == io.EOF: //nolint:errorlint // only a bare EOF is the end
			t.drained = true
		case err != nil:
			return err
		case row.line < t.options.HeaderRow:
			t.skipped.TitleRows++
		case !t.isEmptyRow(row):
			row.cells = slices.Clone(row.cells)
			t.ahead = append(t.ahead, row)
		}
	}
	return nil
}

// isEmptyRow reports whether a row is one cell of spaces in a table of several columns.
func (t *table) isEmptyRow(row sheetRow) bool {
	return t.shape != nil && len(t.shape.Names) > 1 && len(row.cells) == 1 && header.IsBlank(row.cells[0].value.Text())
}

func (t *table) readHeader(limits data.Limits) error {
	if err := t.readAhead(header.SearchedRows); err != nil {
		return err
	}
	head := t.head()
	index, err := t.findHeader(head)
	if err != nil {
		return err
	}
	if index >= 0 {
		t.headerLine = head[index].Line
		t.line = t.headerLine
		t.skipped.Rows = t.headerLine - 1
		t.skipped.TitleRows += header.CountTitles(head[:index])
	}
	first, end := extentOf(t.ahead[max(index, 0):])
	t.ahead = t.ahead[index+1:]
	names := t.options.Columns
	switch {
	case names == nil:
		t.margin = first
		names = head[index].Cells[first:max(end, first+1)]
		err = header.CheckRedacted(head[index], t.options)
	case index >= 0:
		t.margin = first
		t.skipped.Rows++
		t.skipped.TitleRows++
	case end > len(names): // with no header, the columns start at A unless they cannot
		t.margin = first
	}
	if err != nil {
		return err
	}
	t.shape, err = header.NumberedShape(names, t.headerLine, t.options.Wanted, limits)
	t.ahead = slices.DeleteFunc(t.ahead, t.isEmptyRow)
	return err
}

// head returns the rows that were read ahead, all as wide as the widest.
func (t *table) head() []header.Row {
	width := 0
	for _, row := range t.ahead {
		width = max(width, row.cells[len(row.cells)-1].column+1)
	}
	head := make([]header.Row, len(t.ahead))
	for i, row := range t.ahead {
		head[i] = header.Row{Line: row.line, Cells: make([]string, width)}
		for _, cell := range row.cells {
			head[i].Cells[cell.column] = cell.value.Text()
		}
	}
	return head
}

// findHeader returns the index of the header, or -1 for a table that has none.
func (t *table) findHeader(head []header.Row) (int, error) {
	switch line := t.options.HeaderRow; {
	case line > 0 && (len(head) == 0 || head[0].Line != line):
		return 0, header.ErrNoSuchRow(line)
	case line > 0:
		return 0, nil
	case t.options.Columns != nil && len(head) > 0:
		return -1, nil
	}
	index, _ := header.Find(head, t.options.Wanted)
	if index < 0 {
		return 0, reports.Problemf(reports.Position{Line: 1}, "the sheet is empty").
			WithHint("check the sheet's name, and that the step which writes it has run")
	}
	return index, header.Check(head, index, t.options)
}

// extentOf returns the first column in which rows have a cell, and the one after the last that holds something.
func extentOf(rows []sheetRow) (first, end int) {
	first = sheetColumns
	for _, row := range rows {
		first = min(first, row.cells[0].column)
		for _, cell := range row.cells {
			if !header.IsBlank(cell.value.Text()) {
				end = max(end, cell.column+1)
			}
		}
	}
	return first, end
}

// nextRow returns the next row that is a record, or io.EOF.
func (t *table) nextRow() (sheetRow, error) {
	if len(t.ahead) == 0 && t.options.FooterRows == 0 && len(t.shape.Names) > 1 {
		return t.nextRowUncopied()
	}
	if err := t.readAhead(t.options.FooterRows + 1); err != nil {
		return sheetRow{}, err
	}
	if len(t.shape.Names) == 1 {
		return t.nextOfOneColumn()
	}
	if len(t.ahead) <= t.options.FooterRows {
		return sheetRow{}, t.endAtFooter(len(t.ahead))
	}
	return t.takeAhead(), nil
}

func (t *table) takeAhead() sheetRow {
	row := t.ahead[0]
	t.ahead = t.ahead[1:]
	return row
}

// nextRowUncopied is the quick path, for when no row needs to be held back.
func (t *table) nextRowUncopied() (sheetRow, error) {
	for !t.drained {
		row, err := t.reader.next()
		if err != nil || !t.isEmptyRow(row) {
			return row, err
		}
	}
	return sheetRow{}, io.EOF
}

// nextOfOneColumn is nextRow for a table in which an empty row is a record, since that is how a null is written.
func (t *table) nextOfOneColumn() (sheetRow, error) {
	rowsLeft := 0
	if len(t.ahead) > 0 {
		rowsLeft = t.ahead[len(t.ahead)-1].line - t.line
	}
	if rowsLeft <= t.options.FooterRows {
		return sheetRow{}, t.endAtFooter(rowsLeft)
	}
	if t.ahead[0].line == t.line+1 {
		return t.takeAhead(), nil
	}
	return sheetRow{line: t.line + 1}, t.reader.texts.Add(1) // a gap costs nothing to store, however long it is
}

// endAtFooter counts the rows that are left as the footer, and returns io.EOF.
func (t *table) endAtFooter(rows int) error {
	if rows < t.options.FooterRows {
		return header.ErrShortOfFooter(t.options.FooterRows)
	}
	if rows > 0 {
		t.skipped.FooterRows = rows
		t.skipped.Rows += t.ahead[len(t.ahead)-1].line - t.line
	}
	return io.EOF
}

func (t *table) next(record *data.Record) error {
	row, err := t.nextRow()
	if err != nil {
		return err
	}
	width := len(t.shape.Names)
	*record = data.Record{Shape: t.shape, Values: slices.Grow(record.Values[:0], width)[:width], Line: row.line}
	for i := range record.Values {
		record.Values[i] = data.Scalar(data.Cell, "")
	}
	for _, cell := range row.cells {
		if at := cell.column - t.margin; at >= 0 && at < width {
			record.Values[at] = cell.value
		} else if !header.IsBlank(cell.value.Text()) {
			name := reports.Plain(cellName(cell.column, row.line))
			return reports.Problemf(record.Position(""), "cell %s holds a value, and its column has no header", name).
				WithHint("give the column a header, or " + header.NamingHint(t.options.Side, t.headerLine))
		}
	}
	t.skipped.Rows += row.line - t.line - 1
	t.line = row.line
	t.last = append(t.last[:0], record.Values...)
	return nil
}

func (t *table) end() (stream.Facts, error) {
	totalsLine := 0
	if header.IsTotals(t.last) {
		totalsLine = t.line
	}
	return stream.Facts{Skipped: t.skipped, Hint: header.Hint(t.shape, totalsLine, t.options)}, nil
}
