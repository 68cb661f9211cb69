package coverage

import (
	"bufio"
	"io"
	"strconv"
	"strings"

	"github.com/validator/validator/reports"
)

// readLCOV reads a tracefile. Of its records only SF, which names a file, and DA, which counts a line, matter here.
func readLCOV(content io.Reader) (*listing, error) {
	const longestLine = 1 << 20 // the name of a generic function can be long
	listed := &listing{}
	var file Lines
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, longestLine)
	for number := 1; lines.Scan(); number++ {
		kind, value, _ := strings.Cut(strings.TrimSpace(lines.Text()), ":")
		switch kind {
		case "SF":
			file = listed.file(strings.ReplaceAll(value, `\`, "/"))
		case "DA":
			lineText, rest, _ := strings.Cut(value, ",")
			hits, _, _ := strings.Cut(rest, ",") // a checksum may follow
			if file == nil || !file.noteText(lineText, hits) {
				return nil, malformed(number, "LCOV")
			}
		case "end_of_record":
			file = nil
		}
	}
	if file != nil && lines.Err() == nil {
		return nil, reports.Problemf(reports.Position{}, "it is cut off before its last end_of_record").
			WithHint("have the command write the whole file anew")
	}
	return listed, lines.Err()
}

// noteText adds a line from its number and how often it ran, and reports whether both are numbers.
func (l Lines) noteText(number, hits string) bool {
	line, lineErr := strconv.Atoi(number)
	count, countErr := strconv.ParseFloat(hits, 64) // JavaScript writes a large count as 1e+21
	if lineErr != nil || countErr != nil || line < 0 {
		return false
	}
	l.note(line, count > 0)
	return true
}
