package csv

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// headBytes is how much of a file is searched for its dialect and header.
const headBytes = 1 << 20

const usualSeparators = ",;\t|"

// head returns the text that the feeder has next, up to headBytes.
func (t *table) head() (string, error) {
	var err error
	t.feeder.Carry, err = t.feeder.Fill(t.feeder.Carry, headBytes)
	return stream.View(t.feeder.Carry), err
}

// skip moves the feeder past some bytes of its head.
func (t *table) skip(size int) {
	t.feeder.Advance(stream.View(t.feeder.Carry[:size]))
	t.feeder.Carry = t.feeder.Carry[size:]
}

// readHeader settles the dialect, and leaves the feeder at the first record. It returns the names of the columns.
func (t *table) readHeader(in stream.Input) (header.Row, error) {
	head, err := t.head()
	if err != nil {
		return header.Row{}, err
	}
	t.quoting = in.Quoting
	t.eol = lineEnd(head, in.Quoting)
	t.feeder.EOL = t.eol
	separators, declared := separatorsOf(head, in)
	if in.HeaderRow != 1 {
		t.skip(declared)
	}
	if err := t.skipToLine(in.HeaderRow); err != nil {
		return header.Row{}, err
	}
	head, err = t.head()
	if err != nil {
		return header.Row{}, err
	}
	top := t.bestReading(head, separators)
	t.dialect = top.dialect
	if in.Columns != nil && in.HeaderRow == 0 {
		return header.Row{Cells: in.Columns}, nil
	}
	if top.header < 0 {
		return header.Row{}, t.errNoHeader(top, head)
	}
	end := top.ends[top.header]
	if err := t.feeder.CheckText(head[:end], t.feeder.Line); err != nil {
		return header.Row{}, err
	}
	names := top.rows[top.header]
	if in.HeaderRow == 0 {
		if err := header.Check(top.rows, top.header, in.Options); err != nil {
			return header.Row{}, err
		}
	}
	t.headerLine = names.Line
	t.skipped.Rows += top.header
	t.skipped.TitleRows += header.CountTitles(top.rows[:top.header])
	t.skip(end)
	if in.Columns != nil {
		t.skipped.Rows++
		t.skipped.TitleRows++
		return header.Row{Cells: in.Columns}, nil
	}
	return names, header.CheckRedacted(names, in.Options)
}

// skipToLine passes over whole lines, whatever quotes they hold.
func (t *table) skipToLine(line int) error {
	for t.feeder.Line < line {
		end := bytes.IndexByte(t.feeder.Carry, t.eol)
		if end < 0 {
			head, err := t.head()
			if err != nil {
				return err
			}
			end = strings.IndexByte(head, t.eol)
		}
		if end < 0 {
			return header.ErrNoSuchRow(line)
		}
		t.skipped.Rows++
		if !isEmptyLine(stream.View(t.feeder.Carry[:end]), usualSeparators) {
			t.skipped.TitleRows++
		}
		t.skip(end + 1)
	}
	return nil
}

// isEmptyLine reports whether a line has no cell that holds something.
func isEmptyLine(line, separators string) bool {
	return strings.Trim(line, separators+" \t\r\n\"") == ""
}

func (t *table) errNoHeader(top reading, head string) error {
	switch {
	case top.err != nil:
		return t.explainQuote(top.err, head)
	case t.options.HeaderRow > 0:
		return header.ErrNoSuchRow(t.options.HeaderRow)
	case t.feeder.Drained && len(top.rows) < header.SearchedRows:
		return stream.ErrEmpty()
	}
	const message = "no whole header was found in the first %d rows or the first MiB of the file"
	return reports.Problemf(reports.Position{Line: 1}, message, header.SearchedRows).
		WithHint("keep it under 1 MiB, and say which line it is on, as in " + header.RowSetting(t.options.Side, 101))
}

// lineEnd returns the byte that ends lines: CR only where the first line ends in that alone.
func lineEnd(head string, quoting reports.Quoting) byte {
	for i := 0; i < len(head); i++ {
		startsCell := i == 0 || strings.IndexByte(usualSeparators, head[i-1]) >= 0
		switch {
		case head[i] == '"' && startsCell && quoting != reports.QuotingNone:
			i = closingQuote(head, i+1)
		case head[i] == '\n':
			return '\n'
		case head[i] == '\r':
			if strings.HasPrefix(strings.TrimLeft(head[i:], "\r"), "\n") {
				return '\n'
			}
			return '\r'
		}
	}
	return '\n'
}

func isSeparator(text string) bool {
	return len(text) == 1 && text[0] < utf8.RuneSelf && !strings.ContainsAny(text, "\"\r\n")
}

// excelDeclaration matches the line by which a file tells Excel its separator.
var excelDeclaration = regexp.MustCompile(`\A"?(?i:sep)=([^"\r\n])"?(?:\r*\n|\r)`)

// separatorsOf lists the separators to try, likeliest first. It also returns the length of a sep= line.
func separatorsOf(head string, in stream.Input) (separators string, declared int) {
	separators = usualSeparators
	switch stream.Extension(in.Name) {
	case ".tsv", ".tab":
		separators = "\t,;|"
	case ".psv":
		separators = "|,;\t"
	}
	if match := excelDeclaration.FindStringSubmatch(head); match != nil && isSeparator(match[1]) {
		separators = match[1]
		declared = len(match[0])
	}
	return cmp.Or(in.Separator, separators), declared
}

// A reading is the top of a file as one dialect reads it.
type reading struct {
	dialect
	rows []header.Row
	ends []int // where each row ends
	err  error // what ended the rows early

	header  int // the index of the header, or -1
	named   int // how many wanted columns it names
	regular int // how many rows from the header on are as wide as it is, if it has several cells
}

func (r reading) betterThan(other reading) bool {
	return r.regular > 0 && cmp.Or(cmp.Compare(r.named, other.named), cmp.Compare(r.regular, other.regular)) > 0
}

// bestReading tries each separator that occurs.
func (t *table) bestReading(head, separators string) reading {
	var best reading
	for i := range len(separators) {
		if i > 0 && strings.IndexByte(head, separators[i]) < 0 {
			continue
		}
		if try := t.readWithSeparator(head, separators[i]); i == 0 || try.betterThan(best) {
			best = try
		}
	}
	return best
}

// readWithSeparator takes a space for part of the separator if the header has one after every separator.
func (t *table) readWithSeparator(head string, separator byte) reading {
	d := t.dialect
	d.separator = separator
	plain := t.read(head, d)
	hasHeader := t.options.Columns == nil || t.options.HeaderRow > 0
	if plain.header < 0 || !hasHeader || separator == ' ' {
		return plain
	}
	names := plain.rows[plain.header]
	if names.Width() < 2 || !strings.HasPrefix(names.Cells[1], " ") {
		return plain
	}
	d.spaced = true
	spaced := t.read(head, d)
	if spaced.header < 0 || !spaced.hasSpacedHeader(head) {
		return plain
	}
	return spaced
}

// hasSpacedHeader reports whether a space follows every separator between the names of the header.
func (r reading) hasSpacedHeader(head string) bool {
	scanner := rowScanner{dialect: r.dialect, text: head}
	if r.header > 0 {
		scanner.at = r.ends[r.header-1]
	}
	width := r.rows[r.header].Width()
	return scanner.row() == nil && width > 1 && scanner.spaces >= width-1
}

// read scans the first rows of the head, and finds the header among them.
func (t *table) read(head string, d dialect) reading {
	r := reading{dialect: d}
	r.err = t.scanHead(head, d, func(cells []data.Value, line, end int) bool {
		row := header.Row{Line: line, Cells: make([]string, len(cells))}
		for i, cell := range cells {
			row.Cells[i] = cell.Text()
		}
		r.rows = append(r.rows, row)
		r.ends = append(r.ends, end)
		return len(r.rows) < header.SearchedRows
	})
	switch {
	case t.options.HeaderRow > 0:
		r.header, r.named = header.Find(r.rows[:min(1, len(r.rows))], t.options.Wanted)
	case t.options.Columns != nil:
		r.header = slices.IndexFunc(r.rows, func(row header.Row) bool {
			return len(row.Cells) == len(t.options.Columns)
		})
	default:
		r.header, r.named = header.Find(r.rows, t.options.Wanted)
	}
	if r.header < 0 || len(t.options.Columns) == 1 {
		return r
	}
	names := r.rows[r.header]
	// A header of one name and empty cells is a table of one column that a spreadsheet padded.
	if names.Filled() > 1 || len(names.Cells) > 1 && r.header+1 < len(r.rows) {
		for _, row := range r.rows[r.header:] {
			if len(row.Cells) == len(names.Cells) {
				r.regular++
			}
		}
	}
	return r
}

// scanHead calls visit with each whole row of the head, until that returns false.
func (t *table) scanHead(head string, d dialect, visit func(cells []data.Value, line, end int) bool) error {
	scanner := rowScanner{dialect: d, text: d.withoutFinalLF(head), line: t.feeder.Line}
	for scanner.more() {
		line := scanner.line
		scanner.values = scanner.values[:0]
		if err := scanner.row(); err != nil {
			return err
		}
		mayGoOn := !scanner.more() && !t.feeder.Drained
		if mayGoOn || !visit(scanner.values, line, min(scanner.at, len(head))) {
			break
		}
	}
	return nil
}

// measure looks at the first records. It sets how many cells a row may have, and returns how many
// of the header's cells are columns: an empty one at the end is a column only if a record fills it.
func (t *table) measure(names header.Row) (columns int, _ error) {
	head, err := t.head()
	if err != nil {
		return 0, err
	}
	columns = max(names.Width(), 1)
	headerWidth := len(names.Cells)
	records, firstLine := 0, 0
	recordsOfWidth := map[int]int{}
	firstWidth := 0
	// A broken row ends the survey, and is refused when its turn comes.
	_ = t.scanHead(head, t.dialect, func(cells []data.Value, line, _ int) bool {
		if isBlank(cells) {
			return true
		}
		records++
		firstLine = cmp.Or(firstLine, line)
		recordsOfWidth[len(cells)]++
		firstWidth = cmp.Or(firstWidth, len(cells))
		for i := columns; i < min(len(cells), headerWidth); i++ {
			if !header.IsBlank(cells[i].Text()) {
				columns = i + 1
			}
		}
		return records < header.SearchedRows || columns < headerWidth
	})
	if count := recordsOfWidth[firstWidth]; firstWidth != headerWidth && count > 1 && count*2 > records {
		t.secondTableLine = firstLine
	}
	t.headerWidth = headerWidth
	t.rowWidths = [2]int{headerWidth, headerWidth}
	for width, count := range recordsOfWidth {
		switch {
		case width > headerWidth && count == records && count > 1: // every record ends in a separator
			t.rowWidths = [2]int{width, width}
		case width < headerWidth && width >= columns && count*2 > records: // only the header does
			t.rowWidths[1] = width
		}
	}
	return columns, nil
}
