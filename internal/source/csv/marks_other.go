//go:build !amd64 || purego

package csv

func findMarks(text []byte, separator, eol byte, marks *markRoom) int {
	return findMarksPortably(text, separator, eol, marks)
}

func cutPlainRows(c *regularCutter, start int, marks []uint16, cells []string, stride int) int {
	return cutPlainRowsPortably(c, start, marks, cells, stride)
}
