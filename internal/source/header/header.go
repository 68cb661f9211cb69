// Package header finds the header of a table among its first rows, and names its columns.
package header

import (
	"fmt"
	"slices"
	"strings"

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
		if !IsBlank(cell) {
			count++
		}
	}
	return count
}

// Width counts the cells up to the last that holds something.
func (r Row) Width() int {
	width := len(r.Cells)
	for width > 0 && IsBlank(r.Cells[width-1]) {
		width--
	}
	return width
}

// IsBlank reports whether a cell holds nothing but spaces.
func IsBlank(cell string) bool { return strings.TrimSpace(cell) == "" }

// Find returns the row that names the most wanted columns, and how many it names.
// If none names any, it is the first row that is full enough for a header. It is -1 if all rows are empty.
func Find(rows []Row, wanted []string) (index, named int) {
	distinct := len(foldedSet(wanted))
	for i, row := range rows {
		count := row.countNamed(wanted)
		isFuller := count == named && named > 0 && row.Filled() > rows[index].Filled()
		if count > named || isFuller {
			index, named = i, count
		}
		if named == distinct && named > 1 {
			break
		}
	}
	if named > 0 {
		return index, named
	}
	usual := usualFill(rows)
	return slices.IndexFunc(rows, func(row Row) bool { return row.couldBeHeader(usual) }), 0
}

func foldedSet(names []string) map[string]bool {
	set := map[string]bool{}
	for _, name := range names {
		if !IsBlank(name) {
			set[data.FoldName(name)] = true
		}
	}
	return set
}

// countNamed counts the names that some cell of the row spells.
func (r Row) countNamed(names []string) int {
	if len(names) == 0 {
		return 0
	}
	cells := foldedSet(r.Cells)
	count := 0
	for name := range foldedSet(names) {
		if cells[name] {
			count++
		}
	}
	return count
}

// usualFill returns the median count of filled cells, among the rows that have any.
func usualFill(rows []Row) int {
	var counts []int
	for _, row := range rows {
		if filled := row.Filled(); filled > 0 {
			counts = append(counts, filled)
		}
	}
	if len(counts) == 0 {
		return 0
	}
	slices.Sort(counts)
	return counts[len(counts)/2]
}

// couldBeHeader reports whether a row names most columns of a table this wide.
func (r Row) couldBeHeader(width int) bool {
	filled := r.Filled()
	// pandas and R write no name over the labels of the rows.
	namesAllButLabels := len(r.Cells) == width && filled == width-1 && filled > 0 && r.Cells[0] == ""
	// Two cells that stop short of the table's width are a title with a separator in it.
	namesMost := filled*2 > width && (filled > 2 || filled == 2 && len(r.Cells) >= width && !r.isLabelled())
	return filled > 0 && (filled >= width || namesMost || namesAllButLabels)
}

// Check holds a header that was found, and not set, to what lies around it. It refuses to skip a row
// that could be a record, and to take a record for the names of the columns.
func Check(rows []Row, index int, options stream.Options) error {
	header, records := rows[index], rows[index+1:]
	above := rows[:index]
	for _, row := range above {
		if row.Filled() > 0 && !row.isTitle(header, records) {
			return errRecordAbove(row, header, options.Side)
		}
	}
	for i := 1; i < len(above); i++ {
		if above[i-1].couldHead(above[i]) {
			return errTableAbove(above[i-1], header, options.Side)
		}
	}
	if header.countNamed(options.Wanted) == 0 && header.looksLikeRecord(records) {
		at := reports.Position{Line: header.Line}
		return reports.Problemf(at, "this row looks like a record, so the table may have no header").WithHint(
			"if it has none, name its columns: " + ColumnsSetting(options.Side) +
				"; if this row is the header, say so: " + RowSetting(options.Side, header.Line))
	}
	return nil
}

func errRecordAbove(row, header Row, side stream.Side) error {
	at := reports.Position{Line: row.Line}
	hint := fmt.Sprintf("if it is no record, set %s; if it is the header itself, set that to %d",
		RowSetting(side, header.Line), row.Line)
	return reports.Problemf(at, "this row could be data, and it is above the header on line %d", header.Line).
		WithHint(hint)
}

func errTableAbove(row, header Row, side stream.Side) error {
	at := reports.Position{Line: row.Line}
	hint := "to leave out all that is above that header, set " + RowSetting(side, header.Line)
	return reports.Problemf(at, "another table may start here, above the header on line %d", header.Line).
		WithHint(hint)
}

// CheckRedacted refuses a header that lacks a redacted column. It may be a record, and its names would be shown.
func CheckRedacted(header Row, options stream.Options) error {
	lacksRedacted := header.countNamed(options.Redacted) < len(foldedSet(options.Redacted))
	namesNothing := options.HidesValues && len(options.Wanted) > 0 && header.countNamed(options.Wanted) == 0
	if !lacksRedacted && !namesNothing {
		return nil
	}
	lacked := options.Wanted
	if lacksRedacted {
		lacked = slices.DeleteFunc(slices.Clone(options.Redacted), func(name string) bool {
			return header.countNamed([]string{name}) > 0
		})
	}
	at := reports.Position{Line: header.Line}
	const message = "the header has no column %q, so it may be a record with a redacted value, and is not shown"
	return reports.Problemf(at, message, reports.Plain(lacked[0])).
		WithHint(
			"check the column's name; if the table has no header, name its columns: " + ColumnsSetting(options.Side),
		)
}

// CountTitles counts the rows that hold something.
func CountTitles(above []Row) int {
	count := 0
	for _, row := range above {
		if row.Filled() > 0 {
			count++
		}
	}
	return count
}
