// Package parquet reads Apache Parquet files.
package parquet

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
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
	return err
}

func (s *table) Columns() *data.Shape        { return s.shape }
func (*table) Finish() (stream.Facts, error) { return stream.Facts{}, nil }
func (s *table) Close()                      { s.private.Remove() }

func (s *table) Cursor() stream.Cursor {
	return &cursor{
		table:     s,
		rows:      make([]parquet.Row, max(stream.BatchValues/max(s.leaves, 1), 1)),
		assembler: rowAssembler{limits: s.limits, calendar: s.calendar, leaves: make([][]parquet.Value, s.leaves)},
	}
}

type cursor struct {
	table     *table
	group     parquet.RowGroup
	line, end int // the last row that was read, and the last of the group

	rows      []parquet.Row
	assembler rowAssembler
	values    []data.Value
	batch     []data.Record
}

func (c *cursor) Take() error {
	s := c.table
	if len(s.groups) == 0 {
		return io.EOF
	}
	c.group = s.groups[0]
	s.groups = s.groups[1:]
	c.line = s.line
	c.end = s.line + int(c.group.NumRows())
	s.line = c.end
	return nil
}

func (c *cursor) Decode(emit stream.Sink) error {
	var rows parquet.Rows
	err := guarded(func() error {
		rows = c.group.Rows()
		return nil
	})
	if err != nil {
		return err
	}
	defer rows.Close()
	for c.table.ctx.Err() == nil {
		if err := guarded(func() error { return c.fill(rows) }); err != nil || len(c.batch) == 0 {
			return err
		}
		if err := emit(data.BatchOf(c.batch)); err != nil {
			return err
		}
	}
	return context.Cause(c.table.ctx)
}

// measure holds rows to the limits before their values are spelt out. A value counts as at least one byte.
func (c *cursor) measure(rows []parquet.Row) error {
	longest := c.table.limits.Of(data.RecordBytes)
	total := 0
	for i, row := range rows {
		size := len(row)
		for j := range row {
			if kind := row[j].Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
				size += len(row[j].ByteArray())
			}
		}
		total += size
		if size > longest {
			return stream.ErrLongRow(c.table.limits, c.line+i+1)
		}
	}
	return c.table.expansion.Add(uint64(total))
}

// fill reads the next batch, which is empty at the end of the group.
func (c *cursor) fill(rows parquet.Rows) error {
	count, err := rows.ReadRows(c.rows)
	if err != nil && err != io.EOF { //nolint:errorlint // a wrapped EOF is a fault
		return err
	}
	if count == 0 && c.line != c.end {
		return errors.New("a row group does not have the rows that it declares")
	}
	if err := c.measure(c.rows[:count]); err != nil {
		return err
	}
	c.batch, c.values = c.batch[:0], c.values[:0]
	for _, row := range c.rows[:count] {
		c.line++
		start := len(c.values)
		c.assembler.start(row)
		for i, field := range c.table.fields {
			c.values = append(c.values, c.assembler.field(field))
			if c.assembler.err != nil {
				return typed.ErrInColumn(c.table.shape.Names[i], c.line, c.assembler.err)
			}
		}
		c.batch = append(c.batch, data.Record{Shape: c.table.shape, Values: c.values[start:], Line: c.line})
	}
	return nil
}
