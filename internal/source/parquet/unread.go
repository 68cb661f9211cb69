package parquet

import (
	"slices"

	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// findUnread marks the columns that need not be decoded. One always is, so that the count of rows is checked.
func (s *table) findUnread(columns []*parquet.Column, options stream.Options) []bool {
	if options.Unread != nil {
		holdsText := make([]bool, len(columns))
		for i, column := range columns {
			holdsText[i] = !s.fields[i].isFlat || !isNumeric(column.Type(), s.fields[i])
		}
		if unread := options.Unread(s.shape, holdsText); slices.Contains(unread, false) {
			return unread
		}
	}
	return make([]bool, len(columns))
}

// isNumeric reports whether no value of a flat field is text with digits in it.
func isNumeric(t parquet.Type, f *field) bool {
	_, isInteger := logicalType(t).(*parquetformat.IntType)
	return f.numbers != nil || isInteger || t.Kind() == parquet.Float || t.Kind() == parquet.Double
}

// An unreadColumn gives null in each row, and never opens its pages.
type unreadColumn struct{}

func (unreadColumn) open([]parquet.ColumnChunk)              {}
func (unreadColumn) assemble(*data.Column, func(int, error)) {}
func (unreadColumn) hasMore() (bool, error)                  { return false, nil }
func (unreadColumn) close()                                  {}

func (unreadColumn) read(column *data.Column, sizes []int, _ func(int, error)) error {
	if len(column.Kinds) < len(sizes) {
		column.Resize(len(sizes))
		fill(column.Kinds, data.Null)
	}
	return nil
}
