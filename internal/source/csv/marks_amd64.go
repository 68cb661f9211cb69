//go:build !purego

package csv

import "golang.org/x/sys/cpu"

// findMarks writes the offset of each separator, line end and quote to marks, and returns how many there are.
// text is whole blocks, and at most a window.
func findMarks(text []byte, separator, eol byte, marks *markRoom) int {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT {
		return findMarksAVX2(text, separator, eol, marks)
	}
	return findMarksPortably(text, separator, eol, marks)
}

//go:noescape
func findMarksAVX2(text []byte, separator, eol byte, marks *markRoom) int

// cutPlainRows cuts regular rows that have no quote, from an offset in the window on, for as long as marks last.
// It returns how many. It may write to the cells of the row after those.
func cutPlainRows(c *regularCutter, start int, marks []uint16, cells []string, stride int) int {
	if rows := len(marks) / c.width; rows > 0 {
		_ = cells[rows-1+(c.width-1)*stride] // the kernel checks no bounds
	}
	return cutRowsAMD64(c.window, start, marks, cells, stride, c.width, c.separator, c.eol)
}

// cutRowsAMD64 stores pointers with no write barrier. The collector needs none, since they point into
// a chunk that its cursor holds.
//
//go:noescape
func cutRowsAMD64(text string, start int, marks []uint16, cells []string, stride, width int, separator, eol byte) int
