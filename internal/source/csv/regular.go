package csv

import (
	"strings"
	"unsafe"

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
	last := c.width - 1
	for rows < most && len(c.marks) > last {
		marks := c.marks[:c.width]
		lastCell := &cells[rows+last*stride]
		separators := cutPlainRow(unsafe.StringData(c.window), uint(start), marks, c.separator, &cells[rows], stride)
		if separators != last || c.window[marks[last]] != c.eol {
			marks = c.marks[:c.cutQuotedRow(start, cells[rows:], stride)]
		} else if strings.HasSuffix(*lastCell, "\r") {
			*lastCell = trimCR(*lastCell)
		}
		if len(marks) == 0 || !c.isRecord(start, cells[rows:], stride) {
			break
		}
		start = int(marks[len(marks)-1]) + 1
		c.marks = c.marks[len(marks):]
		rows++
	}
	return rows, c.start + start
}

// cutPlainRow cuts a cell at each mark for as long as they are separators, and the cell after those.
// It returns how many separators there were. It is apart, and checks no bounds, so that its loop stays in registers:
// marks rise from start on and lie within text, and cells has room for a cell at each.
//
//go:noinline
func cutPlainRow(text *byte, start uint, marks []uint16, separator byte, cells *string, stride int) int {
	cell := 0
	for i, mark := range marks {
		first := (*byte)(unsafe.Add(unsafe.Pointer(text), start))
		to := (*string)(unsafe.Add(unsafe.Pointer(cells), cell))
		*to = unsafe.String(first, mark-uint16(start))
		if *(*byte)(unsafe.Add(unsafe.Pointer(text), mark)) != separator {
			return i
		}
		cell += stride * int(unsafe.Sizeof(*to))
		start = uint(mark) + 1
	}
	return len(marks)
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
