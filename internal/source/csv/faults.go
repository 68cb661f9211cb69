package csv

import (
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// This file words what is wrong with a row, and names the setting that would read it as it was meant.

// A quoteFault is a quote that the dialect cannot account for.
type quoteFault struct {
	line     int
	unclosed bool // and else text follows a closing quote
}

func (f *quoteFault) Error() string {
	if f.unclosed {
		return "a quote opens on this line and is never closed"
	}
	return "text follows the closing quote of a cell"
}

func (t *table) quotingSetting(quoting reports.Quoting) string {
	return t.options.Side.Setting("quoting", string(quoting))
}

// explainQuote words a scanner's error. text starts at the broken row.
func (t *table) explainQuote(err error, text string) error {
	fault, ok := errors.AsType[*quoteFault](err)
	if !ok {
		return err
	}
	hint := "inside a quoted cell, write a quote twice; if quotes are ordinary characters in this file, set " +
		t.quotingSetting(reports.QuotingNone)
	switch {
	case t.quoting == reports.QuotingBackslash:
		hint = "inside a quoted cell, write a backslash before a quote"
	case strings.Contains(t.firstLine(text), `\"`):
		hint = t.backslashHint()
	}
	if fault.unclosed {
		hint = "check that the file was not cut short; " + hint
	}
	return reports.Problemf(reports.Position{Line: fault.line}, "%s", reports.Plain(fault.Error())).WithHint(hint)
}

func (t *table) firstLine(text string) string { return text[:stream.IndexFrom(text, 0, t.eol)] }

func (t *table) backslashHint() string {
	return "if a backslash escapes quotes and separators in this file, set " + t.quotingSetting(
		reports.QuotingBackslash,
	)
}

// mayJoinRows reports whether a row of several lines could as well be several rows with stray quotes in them.
// Files parted by commas or semicolons need quotes; those parted by tabs or bars are often written with none.
func (t *table) mayJoinRows(row string) bool {
	if t.quoting != "" || t.separator == ',' || t.separator == ';' {
		return false
	}
	lines := strings.Split(strings.TrimSuffix(row, string(t.eol)), string(t.eol))
	return t.isFullLine(lines[0]) && slices.ContainsFunc(lines[1:], t.isFullLine)
}

// isFullLine reports whether a line, with quotes taken for ordinary characters, has a cell for each column.
func (t *table) isFullLine(line string) bool {
	return slices.Contains(t.rowWidths[:], strings.Count(line, string(t.separator))+1)
}

func (t *table) errJoinedRows(line int) error {
	return reports.Problemf(reports.Position{Line: line}, "a quote on this line takes in lines that could be rows").
		WithHint("if quotes are ordinary characters in this file, set " + t.quotingSetting(reports.QuotingNone) +
			`; if the cell does hold those lines, set it to "double"`)
}

func errMixedLineEnds(line int) error {
	return reports.Problemf(reports.Position{Line: line}, "this line ends in CRLF, and the first ends in CR alone").
		WithHint("save the file with one kind of line end")
}

// errWidth refuses a row, at an offset of the chunk, whose cells do not fit the columns.
func (c *cursor) errWidth(cells []data.Value, offset, line int) error {
	t, side := c.table, c.table.options.Side
	at := reports.Position{Line: line}
	naming := header.NamingHint(side, t.headerLine)
	if line == t.secondTableLine && t.options.Columns == nil {
		return reports.Problemf(
			at,
			"this row and most below have %d cells, and the header has %d",
			len(cells),
			t.headerWidth,
		).
			WithHint(
				"if the header is this line, say so: " + header.RowSetting(side, line) + "; else " + naming,
			)
	}
	if slices.Contains(t.rowWidths[:], len(cells)) {
		return reports.Problemf(at, "this row has a value past the last of the %d columns", len(t.shape.Names)).
			WithHint("quote any cell that holds the separator, or " + naming)
	}
	problem := reports.Problemf(at, "this row has %d cells and the header has %d", len(cells), t.rowWidths[0])
	switch {
	case t.options.Columns != nil && t.rowWidths[0] == len(t.options.Columns):
		problem = reports.Problemf(at, "this row has %d cells and columns names %d", len(cells), t.rowWidths[0])
	case t.rowWidths[0] > t.headerWidth:
		problem = reports.Problemf(at, "this row has %d cells and the first rows have %d", len(cells), t.rowWidths[0])
	}
	rest := c.chunk.Text[offset:]
	isLong := len(cells) > t.rowWidths[0]
	footerRows := c.countFooter(rest)
	switch {
	case strings.HasPrefix(rest, "```"):
		return problem.WithHint("this line is a Markdown code fence: keep only the table in the file")
	case t.quoting != reports.QuotingBackslash && t.hasEscape(t.firstLine(rest)):
		return problem.WithHint(t.backslashHint())
	case !isLong && footerRows > 0 && footerRows <= min(longestFooter, line-t.headerLine-1):
		return problem.WithHint("check that the file was not cut short; if this row starts a footer, leave it out: " +
			header.FooterSetting(side, t.options.FooterRows+footerRows))
	case isLong && isBlank(cells[t.rowWidths[0]:]):
		return problem.WithHint("quote any cell that holds the separator; if every row ends in one, " + naming)
	case isLong:
		return problem.WithHint("quote any cell that holds the separator")
	}
	return problem.WithHint("give the row a cell for each column, and quote any cell that holds a line end")
}

func (t *table) hasEscape(line string) bool {
	return strings.Contains(line, `\"`) || strings.Contains(line, `\`+string(t.separator))
}

// longestFooter keeps a hint from offering to leave out a mass of broken records.
const longestFooter = 20

// countFooter counts the rows from the start of rest to the end of the file, if none of them is a whole record.
func (c *cursor) countFooter(rest string) int {
	if !c.atEnd {
		return 0
	}
	t, rows := c.table, 0
	for line := range strings.SplitSeq(rest+c.lastLine, string(t.eol)) {
		if isEmptyLine(line, string(t.separator)) {
			continue
		}
		if rows > 0 && t.isFullLine(line) {
			return 0
		}
		rows++
	}
	return rows
}
