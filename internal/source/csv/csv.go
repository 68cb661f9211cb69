// Package csv reads tables of delimited text.
package csv

import (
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

func (t *table) Columns() *data.Shape { return t.shape }
func (t *table) Close()               {}

func (t *table) Finish() (stream.Facts, error) {
	totalsLine := 0
	if t.isTotals {
		totalsLine = t.lastLine
	}
	return stream.Facts{Skipped: t.skipped, Hint: header.Hint(t.shape, totalsLine, t.options)}, nil
}
