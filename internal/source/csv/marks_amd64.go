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
