// Package header finds the header of a table among its first rows, and names its columns.
package header

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// SearchedRows is how many rows at the top of a table are searched for its header.
const SearchedRows = 100

// A Row is one of the first rows of a table.
type Row struct {
	Cells []string
	Line  int
}

// Filled counts the cells that hold something.
func (r Row) Filled() int {
	count := 0
	for _, cell := range r.Cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// couldBeData reports whether a row is too full to be a title above a table this wide.
func (r Row) couldBeData(width int) bool {
	filled := r.Filled()
	return filled >= width || filled > 2 && filled*2 > width
}

// namesAllButIndex reports whether a row is a header as pandas and R write it, with no name over the row labels.
func (r Row) namesAllButIndex(width int) bool {
	return width > 1 && len(r.Cells) == width && r.Cells[0] == "" && r.Filled() == width-1
}

// resembles reports whether a sparse row has, in each column that it fills, the same sort of
// text as a row of data. A lone cell must hold a digit, and be one word or
// as long and as spaced as the data. A label that ends in a colon is a title.
func (r Row) resembles(record Row) bool {
	sortOf := func(cell string) (sort [2]bool) {
		return [2]bool{strings.ContainsFunc(cell, unicode.IsDigit), strings.ContainsFunc(cell, unicode.IsLetter)}
	}
	telling := r.Filled() > 1
	for i, cell := range r.Cells {
		cell = strings.TrimSpace(cell)
		if cell == "" {
			continue
		}
		if i >= len(record.Cells) || sortOf(cell) != sortOf(record.Cells[i]) || strings.HasSuffix(cell, ":") {
			return false
		}
		spaces := strings.Count(cell, " ")
		telling = telling ||
			sortOf(cell)[0] &&
				(spaces == 0 || len(cell) == len(record.Cells[i]) && spaces == strings.Count(record.Cells[i], " "))
	}
	return telling
}

// Find returns the row that names the most wanted columns, and how many
// it names. If none names any, it is the first row that is no title. It is -1 if all rows are empty.
func Find(rows []Row, wanted []string) (index, named int) {
	folded := map[string]bool{}
	for _, name := range wanted {
		folded[data.FoldName(name)] = true
	}
	index = -1
	for i, row := range rows {
		found := map[string]bool{}
		for _, cell := range row.Cells {
			if name := data.FoldName(cell); name != "" && folded[name] {
				found[name] = true
			}
		}
		if len(found) > named || len(found) == named && named > 0 && row.Filled() > rows[index].Filled() {
			index, named = i, len(found)
		}
		if named == len(folded) && named > 1 {
			break
		}
	}
	if named > 0 {
		return index, named
	}
	var widths []int
	for _, row := range rows {
		if row.Filled() > 0 {
			widths = append(widths, row.Filled())
		}
	}
	if len(widths) == 0 {
		return -1, 0
	}
	slices.Sort(widths)
	usual := widths[len(widths)/2]
	return slices.IndexFunc(rows, func(row Row) bool {
		return row.couldBeData(usual) || row.namesAllButIndex(usual)
	}), 0
}

// ShapeAt makes the shape of a table whose header is rows[index].
// It refuses to skip a row above the header that could be data.
func ShapeAt(rows []Row, index int, wanted []string, limits data.Limits) (*data.Shape, error) {
	if index < 0 {
		return nil, stream.ErrEmpty()
	}
	header := rows[index]
	for _, row := range rows[:index] {
		if row.couldBeData(header.Filled()) || slices.ContainsFunc(rows[index+1:], row.resembles) {
			return nil, reports.Problemf(
				reports.Position{Line: row.Line},
				"this row could be data, and it is above the header on line %d",
				header.Line,
			).
				WithHint(
					"move it below the header, or delete it",
				)
		}
	}
	names := header.Cells
	for strings.TrimSpace(names[len(names)-1]) == "" {
		names = names[:len(names)-1]
	}
	return Shape(names, header.Line, wanted, limits)
}

// Shape names a table's columns, in the contract's spelling where that differs only in case or spaces.
func Shape(names []string, line int, wanted []string, limits data.Limits) (*data.Shape, error) {
	at := reports.Position{Line: line}
	if len(names) > limits.Of(data.Columns) {
		return nil, limits.Exceeded(data.Columns, at, "the table has too many columns")
	}
	spelling := map[string]string{}
	for _, name := range slices.Backward(wanted) {
		spelling[data.FoldName(name)] = name
	}
	shape, seen := &data.Shape{Columns: true}, map[string]int{}
	for i, name := range names {
		name = strings.Clone(strings.TrimSpace(name))
		if name == "" {
			name = fmt.Sprintf("column_%d", i+1)
		}
		folded := data.FoldName(name)
		if first, repeated := seen[folded]; repeated {
			return nil, reports.Problemf(
				at,
				"the column %q is repeated: columns %d and %d have the same name, letter case aside",
				name,
				first+1,
				i+1,
			).
				WithHint(
					"rename or remove one of them",
				)
		}
		seen[folded] = i
		if respelt, ok := spelling[folded]; ok {
			name = respelt
		}
		shape.Names = append(shape.Names, name)
	}
	return shape, nil
}
