package header

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// RowSetting says how to put the header on a line.
func RowSetting(side stream.Side, line int) string {
	return side.SettingSpelt("header_row", strconv.Itoa(line), strconv.Itoa(line))
}

// FooterSetting says how to leave out the last rows.
func FooterSetting(side stream.Side, rows int) string {
	return side.SettingSpelt("footer_rows", strconv.Itoa(rows), strconv.Itoa(rows))
}

// ColumnsSetting says how to name the columns.
func ColumnsSetting(side stream.Side) string {
	return side.SettingSpelt("columns", `["id", ...]`, "id,...")
}

// NamingHint says how to give a name to a column that the header on a line lacks. A table with no header has line 0.
func NamingHint(side stream.Side, line int) string {
	hint := "name every column: " + ColumnsSetting(side)
	if line > 0 {
		hint += fmt.Sprintf(", with the header's line (header_row: %d)", line)
	}
	return hint
}

// ErrNoSuchRow refuses a header_row at which the table has nothing.
func ErrNoSuchRow(line int) error {
	const message = "header_row is %d, and there is no header on that line"
	return reports.Problemf(reports.Position{Line: line}, message, line).WithHint("count lines from 1, empty ones too")
}

// ErrShortOfFooter refuses a footer_rows that is more than the table has.
func ErrShortOfFooter(footerRows int) error {
	return reports.Problemf(reports.Position{}, "footer_rows is %d, and the table has fewer rows", footerRows).
		WithHint("check that the file was not cut short; empty rows do not count, unless the table has one column")
}

var totalsLabel = regexp.MustCompile(
	`(?i)^((grand|sub) ?)?(totals?|sum|summe|gesamt(summe)?|totale|totaal|totaux|razem|итого|合計|合计)($|[\s:])`)

// IsTotals reports whether the first cell of a row that holds something says that the row sums up the others.
func IsTotals(cells []data.Value) bool {
	for _, cell := range cells {
		if !IsBlank(cell.Text()) {
			return totalsLabel.MatchString(strings.TrimSpace(cell.Text()))
		}
	}
	return false
}

// Hint names a setting that a table which was read may need, or returns "".
// totalsLine is the line of its last record if that looks like totals, and else 0.
func Hint(shape *data.Shape, totalsLine int, options stream.Options) string {
	namesNothing := len(options.Wanted) > 0 && Row{Cells: shape.Names}.countNamed(options.Wanted) == 0
	switch {
	case namesNothing && options.Columns == nil:
		return "its header has none of the columns that are asked for; if it has no header, name its columns: " +
			ColumnsSetting(options.Side)
	case totalsLine > 0:
		return fmt.Sprintf("its last row, on line %d, looks like totals; if that is no record, leave it out: %s",
			totalsLine, FooterSetting(options.Side, options.FooterRows+1))
	}
	return ""
}
