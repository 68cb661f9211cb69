package parquet

import (
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/validator/validator/checks/data"
)

// A nestedColumn reads any top-level field, value by value: lists, maps and structs, and the few scalars that
// are not flat.
type nestedColumn struct {
	field     *field
	assembler *rowAssembler
	leaves    []leafReader
}

func (c *nestedColumn) open(chunks []parquet.ColumnChunk) {
	c.leaves = make([]leafReader, c.field.endLeaf-c.field.firstLeaf)
	for i := range c.leaves {
		c.leaves[i].pages.open(chunks[c.field.firstLeaf+i])
	}
}

func (c *nestedColumn) close() {
	for i := range c.leaves {
		c.leaves[i].pages.close()
	}
}

func (c *nestedColumn) hasMore() (bool, error) {
	for i := range c.leaves {
		if more, err := c.leaves[i].hasMore(); more || err != nil {
			return more, err
		}
	}
	return false, nil
}

// read leaves the column to assemble, since a few stored bytes can stand for a great many values.
func (c *nestedColumn) read(column *data.Column, sizes []int, _ func(int, error)) error {
	column.Resize(len(sizes))
	column.Nested = slices.Grow(column.Nested[:0], len(sizes))[:len(sizes)]
	for i := range c.leaves {
		if err := c.leaves[i].readRows(sizes); err != nil {
			return err
		}
	}
	return nil
}

func (c *nestedColumn) assemble(column *data.Column, fail func(row int, err error)) {
	for row := range column.Nested {
		for i := range c.leaves {
			leaf := &c.leaves[i]
			c.assembler.leaves[c.field.firstLeaf+i] = leaf.values[leaf.starts[row]:leaf.starts[row+1]]
		}
		value := c.assembler.field(c.field)
		if err := c.assembler.takeFault(); err != nil {
			fail(row, err)
			return
		}
		column.Nested[row] = value
		column.Kinds[row], column.Text[row] = value.Kind(), value.Text()
	}
}

// A leafReader cuts the values of one leaf into rows. A row may go on in the next page.
type leafReader struct {
	pages  pageReader
	page   parquet.ValueReader // nil between pages
	buffer [16]parquet.Value
	ahead  []parquet.Value // read from the current page, and in no row yet

	values []parquet.Value // those of the batch
	starts []int           // where each row starts in values, and where the last one ends
}

func (l *leafReader) hasMore() (bool, error) {
	for len(l.ahead) == 0 {
		if l.page == nil {
			page, err := l.pages.next()
			if page == nil {
				return false, err
			}
			l.page = page.Values()
		}
		count, err := l.page.ReadValues(l.buffer[:])
		l.ahead = l.buffer[:count]
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a fault
			l.page = nil
		case err != nil:
			return false, err
		case count == 0:
			return false, io.ErrNoProgress
		}
	}
	return true, nil
}

// readRows reads a row for each of sizes, and adds to that what the row takes beyond its first value.
func (l *leafReader) readRows(sizes []int) error {
	l.pages.releaseRead()
	l.values = l.values[:0]
	l.starts = append(l.starts[:0], 0)
	for row := range sizes {
		if err := l.readRow(); err != nil {
			return err
		}
		values := l.values[l.starts[row]:]
		sizes[row] += len(values) - 1
		for i := range values {
			if kind := values[i].Kind(); kind == parquet.ByteArray || kind == parquet.FixedLenByteArray {
				sizes[row] += len(values[i].ByteArray())
			}
		}
		l.starts = append(l.starts, len(l.values))
	}
	return nil
}

func (l *leafReader) readRow() error {
	for isFirst := true; ; isFirst = false {
		more, err := l.hasMore()
		switch {
		case err != nil:
			return err
		case !more && isFirst:
			return errRowCount
		case !more, !isFirst && l.ahead[0].RepetitionLevel() == 0:
			return nil
		}
		l.values = append(l.values, l.ahead[0])
		l.ahead = l.ahead[1:]
	}
}
