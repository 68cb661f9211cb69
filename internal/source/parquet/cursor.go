package parquet

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
)

var errRowCount = errors.New("a row group does not have the rows that it declares")

// A columnReader reads one top-level field of a row group, a batch at a time.
// It tells fail of values that cannot be read, and returns an error if the file is damaged.
type columnReader interface {
	open(chunks []parquet.ColumnChunk)
	// read takes a row for each of sizes, and adds to that the bytes of the row's values.
	read(column *data.Column, sizes []int, fail func(row int, err error)) error
	// assemble completes the column, once the rows are known to be within the limits.
	assemble(column *data.Column, fail func(row int, err error))
	hasMore() (bool, error)
	close()
}

// A cursor decodes one row group after another.
type cursor struct {
	table     *table
	group     parquet.RowGroup
	line, end int // the last row that was read, and the last of the group

	readers []columnReader
	rows    data.Table
	sizes   []int
}

func (s *table) Cursor() stream.Cursor {
	assembler := &rowAssembler{limits: s.limits, calendar: s.calendar, leaves: make([][]parquet.Value, s.leaves)}
	c := &cursor{table: s, rows: data.Table{Shape: s.shape, Columns: make([]data.Column, len(s.fields))}}
	for i, f := range s.fields {
		switch {
		case s.unread[i]:
			c.readers = append(c.readers, unreadColumn{})
		case f.isFlat:
			c.readers = append(c.readers, &flatColumn{field: f, assembler: assembler})
		default:
			c.readers = append(c.readers, &nestedColumn{field: f, assembler: assembler})
		}
	}
	return c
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
	defer c.closeColumns()
	if err := guarded(c.openColumns); err != nil {
		return err
	}
	for c.line < c.end {
		if c.table.ctx.Err() != nil {
			return context.Cause(c.table.ctx)
		}
		if err := guarded(c.fill); err != nil {
			return err
		}
		if err := emit(c.rows.Batch()); err != nil {
			return err
		}
	}
	return guarded(c.requireEnd)
}

func (c *cursor) openColumns() error {
	chunks := c.group.ColumnChunks()
	for _, reader := range c.readers {
		reader.open(chunks)
	}
	return nil
}

func (c *cursor) closeColumns() {
	for _, reader := range c.readers {
		reader.close()
	}
}

// requireEnd refuses a row group that has more rows than it declares.
func (c *cursor) requireEnd() error {
	for _, reader := range c.readers {
		if more, err := reader.hasMore(); more || err != nil {
			return cmp.Or(err, errRowCount)
		}
	}
	if c.line != c.end {
		return errRowCount
	}
	return nil
}

// A valueFault is the first value of a batch that cannot be read: by row, and then by column.
type valueFault struct {
	row, column int
	err         error
}

func (f *valueFault) note(row, column int, err error) {
	if f.err == nil || row < f.row || row == f.row && column < f.column {
		*f = valueFault{row, column, err}
	}
}

// fill reads the next batch.
func (c *cursor) fill() error {
	count := min(stream.BatchRows(c.table.leaves), c.end-c.line)
	c.sizes = slices.Grow(c.sizes[:0], count)[:count]
	c.rows.Lines = slices.Grow(c.rows.Lines[:0], count)[:count]
	for row := range count {
		c.sizes[row] = c.table.leaves // a value counts as at least one byte
		c.rows.Lines[row] = c.line + row + 1
	}
	c.line += count

	var fault valueFault
	var column int
	fail := func(row int, err error) { fault.note(row, column, err) }
	for column = range c.readers {
		if err := c.readers[column].read(&c.rows.Columns[column], c.sizes, fail); err != nil {
			return err
		}
	}
	if err := c.measure(); err != nil {
		return err
	}
	for column = range c.readers {
		c.readers[column].assemble(&c.rows.Columns[column], fail)
	}
	if fault.err != nil {
		return typed.ErrInColumn(c.table.shape.Names[fault.column], c.rows.Lines[fault.row], fault.err)
	}
	return nil
}

// measure holds the rows of a batch to the limits.
func (c *cursor) measure() error {
	longest := c.table.limits.Of(data.RecordBytes)
	total := 0
	for row, size := range c.sizes {
		if size > longest {
			return stream.ErrLongRow(c.table.limits, c.rows.Lines[row])
		}
		total += size
	}
	return c.table.expansion.Add(uint64(total))
}

// A pageReader reads the pages of one leaf. It holds each for as long as a batch may point into it.
type pageReader struct {
	pages parquet.Pages
	held  []parquet.Page
}

func (r *pageReader) open(chunk parquet.ColumnChunk) { r.pages = chunk.Pages() }

// next returns nil after the last page.
func (r *pageReader) next() (parquet.Page, error) {
	page, err := r.pages.ReadPage()
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a fault
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	r.held = append(r.held, page)
	return page, nil
}

// releaseRead gives back to the library all pages but the current one.
func (r *pageReader) releaseRead() { r.release(max(len(r.held)-1, 0)) }

func (r *pageReader) release(count int) {
	for _, page := range r.held[:count] {
		parquet.Release(page)
	}
	r.held = slices.Delete(r.held, 0, count)
}

func (r *pageReader) close() {
	r.release(len(r.held))
	if r.pages != nil {
		_ = r.pages.Close() // it only gives back buffers
		r.pages = nil
	}
}
