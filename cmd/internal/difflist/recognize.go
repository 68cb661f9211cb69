package difflist

import (
	"encoding/csv"
	"io"
	"slices"
)

// IsList reports whether a file is a list of differences as a List wrote it: it has the columns that mark
// one, and none that a list lacks. One to which somebody has added a column is their work.
func IsList(file io.Reader) bool {
	const longestHeader = 1024
	columns, err := csv.NewReader(io.LimitReader(file, longestHeader)).Read()
	if err != nil || !slices.Contains(columns, "difference") || !slices.Contains(columns, "other_line") {
		return false
	}
	isForeign := func(column string) bool { return !slices.Contains(header, column) }
	return !slices.ContainsFunc(columns, isForeign)
}
