//go:build !amd64 || purego

package csv

func findMarks(text []byte, separator, eol byte, marks *markRoom) int {
	return findMarksPortably(text, separator, eol, marks)
}
