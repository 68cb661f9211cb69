package csv

import (
	"strings"

	"github.com/validator/validator/reports"
)

// A regularCutter cuts the cells of regular rows, which nearly all are, from the marks of a window of text.
// A regular row is one line with a cell for each column, of which some is not empty. A quote may stand only at both
// ends of a cell. Any other row is left to the rowScanner, which the cutter is fuzzed against.
type regularCutter struct {
	dialect
	width int

	room   *markRoom
	start  int      // where the window starts in the chunk
	window string   // empty until one has been marked
	marks  []uint16 // of the window, past the rows that are done
}

// allowsRegularRows reports whether a quote and a separator mean in a dialect what the cutter takes them for.
func (d dialect) allowsRegularRows() bool { return !d.spaced && d.quoting != reports.QuotingBackslash }

// startChunk forgets the window.
func (c *regularCutter) startChunk() {
	c.start = 0
	c.window = ""
	c.marks = nil
}

// moveTo makes the marks start at the row at an offset. buffer is text and the slack after it.
func (c *regularCutter) moveTo(at int, text string, buffer []byte) {
	// Rows that are far below a window in length are then never cut in two by its end.
	end := c.start + len(c.window)
	if c.window == "" || end < len(text) && at > end-windowBytes/16 {
		c.mark(at, text, buffer)
	}
	for len(c.marks) > 0 && c.start+int(c.marks[0]) < at {
		c.marks = c.marks[1:]
	}
}

func (c *regularCutter) mark(at int, text string, buffer []byte) {
	if c.room == nil {
		c.room = new(markRoom)
	}
	c.start = at
	c.window = text[at:min(at+windowBytes, len(text))]
	wholeBlocks := (len(c.window) + blockBytes - 1) / blockBytes * blockBytes
	count := findMarks(buffer[at:at+wholeBlocks], c.separator, c.eol, c.room)
	for count > 0 && int(c.room[count-1]) >= len(c.window) {
		count--
	}
	c.marks = c.room[:count]
}

// cut takes up to most regular rows from an offset on. It returns how many, and the offset after them.
// It writes a row's cells stride apart, and the next row's one further on.
func (c *regularCutter) cut(at int, cells []string, stride, most int) (rows, next int) {
	start := at - c.start
	take := func(marks int) {
		start = int(c.marks[marks-1]) + 1
		c.marks = c.marks[marks:]
	}
	for rows < most && len(c.marks) >= c.width {
		marks := c.marks[:min(len(c.marks), (most-rows)*c.width)]
		if plain := cutPlainRows(c, start, marks, cells[rows:], stride); plain > 0 {
			take(plain * c.width)
			rows += plain
		}
		if rows == most {
			break
		}
		used := c.cutQuotedRow(start, cells[rows:], stride)
		if used == 0 || !c.isRecord(start, cells[rows:], stride) {
			break
		}
		take(used)
		rows++
	}
	return rows, c.start + start
}

// cutPlainRowsPortably is cutPlainRows in plain Go.
func cutPlainRowsPortably(c *regularCutter, start int, marks []uint16, cells []string, stride int) (rows int) {
	text, last := c.window, c.width-1
	for ; len(marks) > last; marks = marks[c.width:] {
		first, cell := start, rows
		for _, mark := range marks[:last] {
			if text[mark] != c.separator {
				return rows
			}
			cells[cell] = text[start:mark]
			cell += stride
			start = int(mark) + 1
		}
		end := int(marks[last])
		cells[cell] = strings.TrimSuffix(text[start:end], "\r")
		isEmpty := start+len(cells[cell])-first == last
		if text[end] != c.eol || text[first] == '\n' || isEmpty || strings.HasSuffix(cells[cell], "\r") {
			return rows
		}
		start = end + 1
		rows++
	}
	return rows
}

// cutQuotedRow cuts a row in which cells may be quoted. It returns how many marks it has, or 0 if it is not regular.
func (c *regularCutter) cutQuotedRow(start int, cells []string, stride int) (used int) {
	text, marks := c.window, c.marks
	for column := range c.width {
		if used == len(marks) {
			return 0
		}
		isLast := column == c.width-1
		end := int(marks[used])
		cell := text[start:end]
		if text[end] == '"' && end == start && c.quoting != reports.QuotingNone {
			used++
			for used < len(marks) && text[marks[used]] == c.separator {
				used++
			}
			if used+1 >= len(marks) || text[marks[used]] != '"' {
				return 0
			}
			closing := int(marks[used])
			used++
			end = int(marks[used])
			cell = text[start+1 : closing]
			if after := text[closing+1 : end]; after != "" && (!isLast || after != "\r") {
				return 0
			}
		} else if isLast {
			cell = trimCR(cell)
		}
		if isLast && text[end] != c.eol || !isLast && text[end] != c.separator {
			return 0
		}
		cells[column*stride] = cell
		start = end + 1
		used++
	}
	return used
}

// isRecord reports whether a row that was cut is a record as it stands.
func (c *regularCutter) isRecord(start int, cells []string, stride int) bool {
	if c.window[start] == '\n' { // an empty line, or a CRLF among lines that end in CR
		return false
	}
	for column := range c.width {
		if cells[column*stride] != "" {
			return true
		}
	}
	return false
}
