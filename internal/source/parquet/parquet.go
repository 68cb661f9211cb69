// Package parquet reads Apache Parquet files.
package parquet

import (
	"context"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
)

// Format reads a Parquet file.
func Format() stream.Format {
	return stream.Format{
		Name:       "parquet",
		Extensions: []string{".parquet", ".pq", ".parq"},
		Records:    open,
		IsBinary:   true,
	}
}

// A table deals out row groups, which decode side by side.
type table struct {
	private  *stream.PrivateCopy
	shape    *data.Shape
	fields   []*field
	unread   []bool // by field
	leaves   int
	calendar calendar
	limits   data.Limits
	ctx      context.Context // a row group can be a whole file, so it is checked between batches

	expansion stream.Expansion // of the values, since a dictionary repeats them at almost no cost

	groups []parquet.RowGroup // not yet taken
	line   int                // the rows in the groups that were
}

func open(ctx context.Context, in stream.Input) (stream.Stream, error) {
	private, err := stream.NewPrivateCopy(in)
	if err != nil {
		return nil, err
	}
	s := &table{
		private:   private,
		limits:    in.Limits,
		ctx:       ctx,
		expansion: stream.Expansion{Stored: in.Size, Limits: in.Limits},
	}
	if err := guarded(func() error { return s.readFooter(in) }); err != nil {
		private.Remove()
		return nil, err
	}
	return s, nil
}

// guarded words the library's errors, and its panics on a damaged file.
func guarded(read func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("its data does not match its description")
		}
		err = stream.Damaged(
			err,
			"the file is not readable Parquet",
			"check that it was not cut short, and that it is not encrypted",
		)
	}()
	return read()
}

func (s *table) readFooter(in stream.Input) error {
	file, err := parquet.OpenFile(
		s.private,
		s.private.Size,
		parquet.SkipPageIndex(true),
		parquet.SkipBloomFilters(true),
		boundedCodecs,
	)
	if err != nil {
		return err
	}
	var rows int64
	for _, group := range file.Metadata().RowGroups {
		rows += group.NumRows
	}
	if rows != file.NumRows() {
		return fmt.Errorf("it declares %d rows, and its row groups have %d", file.NumRows(), rows)
	}
	if err := s.measurePages(file.Metadata().RowGroups); err != nil {
		return err
	}
	inArrow, err := arrowLeaves(file)
	if err != nil {
		return err
	}
	var names []string
	var schema schemaReader
	for _, column := range file.Root().Columns() {
		schema.inArrow = inArrow[column.Name()]
		names = append(names, column.Name())
		s.fields = append(s.fields, schema.field(column))
	}
	s.leaves = schema.leaves
	s.calendar = calendarOf(file)
	if err := header.CheckRedacted(header.Row{Cells: names}, in.Options); err != nil {
		return err
	}
	s.groups = file.RowGroups()
	s.shape, err = header.NumberedShape(names, 0, in.Wanted, in.Limits)
	if err != nil {
		return err
	}
	s.unread = s.findUnread(file.Root().Columns(), in.Options)
	return nil
}

func (s *table) Columns() *data.Shape        { return s.shape }
func (*table) Finish() (stream.Facts, error) { return stream.Facts{}, nil }
func (s *table) Close()                      { s.private.Remove() }
