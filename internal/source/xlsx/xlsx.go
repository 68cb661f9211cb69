// Package xlsx reads the sheets of Excel workbooks.
package xlsx

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// Format reads one sheet of a workbook.
func Format() stream.Format {
	return stream.Format{
		Name:       "xlsx",
		Extensions: []string{".xlsx", ".xlsm"},
		Records:    openXLSX,
		HasParts:   true,
		HasCells:   true,
	}
}

func openXLSX(_ context.Context, in stream.Input) (stream.Stream, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	table, err := openSheet(private, in)
	if err != nil {
		private.Remove()
		return nil, workbookFault(err)
	}
	return &stream.Rows{Shape: table.shape, Next: table.next, End: table.end, Release: private.Remove}, nil
}

func workbookFault(err error) error {
	return stream.Damaged(
		err,
		"the file is not a readable .xlsx workbook",
		"check that it was not cut short, and save it as .xlsx with no password",
	)
}

// A sheetTable is the rows below the header of a sheet.
type sheetTable struct {
	reader  *sheetReader
	pending []sheetRow // read while the header was looked for
	shape   *data.Shape
	margin  int // empty columns to the left of the table

	line, skipped int // the last row that was used, and the rows before it that were not
}

func openSheet(file *stream.PrivateCopy, in stream.Input) (*sheetTable, error) {
	book, err := openWorkbook(file, in.Size, in.Limits)
	if err != nil {
		return nil, err
	}
	sheet, err := stream.ChoosePart(in.Part, "sheet", book.sheetNames)
	if err != nil {
		return nil, err
	}
	decoder, err := book.open(book.sheetParts[sheet], false)
	if err != nil {
		return nil, err
	}
	table := &sheetTable{
		reader: &sheetReader{
			book:    book,
			decoder: decoder,
			longest: in.Limits.Of(data.RecordBytes),
			texts:   stream.Expansion{Stored: in.Size, Limits: in.Limits},
		},
	}
	return table, table.readHeader(in)
}

func (t *sheetTable) readHeader(in stream.Input) (err error) {
	var head []header.Row
	for len(head) < header.SearchedRows {
		row, err := t.reader.next()
		if err == io.EOF { //nolint:errorlint // only a bare EOF is the end
			break
		} else if err != nil {
			return err
		}
		cells := make([]string, row.cells[len(row.cells)-1].column+1)
		for _, cell := range row.cells {
			cells[cell.column] = cell.value.Text()
		}
		row.cells = slices.Clone(row.cells)
		t.pending, head = append(t.pending, row), append(head, header.Row{Cells: cells, Line: row.line})
	}
	index, _ := header.Find(head, in.Wanted)
	if index < 0 {
		return reports.Problemf(
			reports.Position{Line: 1},
			"the sheet is empty",
		).WithHint(
			"check the sheet's name, and that the step which writes it has run",
		)
	}
	t.margin = sheetColumns
	for _, row := range t.pending[index:] {
		t.margin = min(t.margin, row.cells[0].column)
	}
	head[index].Cells, t.pending = head[index].Cells[t.margin:], t.pending[index+1:]
	t.line, t.skipped = head[index].Line, head[index].Line-1
	t.shape, err = header.ShapeAt(head, index, in.Wanted, in.Limits)
	return err
}

// nextRow returns the next row that holds more than one cell of spaces.
func (t *sheetTable) nextRow() (row sheetRow, err error) {
	for err == nil && (len(row.cells) == 0 || len(row.cells) == 1 && strings.TrimSpace(row.cells[0].value.Text()) == "") {
		if len(t.pending) > 0 {
			row, t.pending = t.pending[0], t.pending[1:]
		} else {
			row, err = t.reader.next()
		}
	}
	return row, err
}

func (t *sheetTable) next(record *data.Record) error {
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
		} else if strings.TrimSpace(cell.value.Text()) != "" {
			return reports.Problemf(
				reports.Position{Line: row.line},
				"cell %s holds a value, and its column has no header",
				cellName(cell.column, row.line),
			).
				WithHint(
					"give the column a header, or clear the cell",
				)
		}
	}
	t.line, t.skipped = row.line, t.skipped+row.line-t.line-1
	return nil
}

func (t *sheetTable) end() (stream.Facts, error) { return stream.Facts{SkippedRows: t.skipped}, nil }
