package document

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// withLF returns text in which every line ends in LF.
func withLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return toLF.Replace(text)
}

// lineStarts holds the offset of each line of a text.
type lineStarts []int

func linesOf(text string) lineStarts {
	starts := lineStarts{0}
	for at := stream.IndexFrom(text, 0, '\n'); at < len(text); at = stream.IndexFrom(text, at+1, '\n') {
		starts = append(starts, at+1)
	}
	return starts
}

func (l lineStarts) position(offset int) reports.Position {
	line, _ := slices.BinarySearch(l, offset+1)
	return reports.Position{Line: line, Column: offset - l[line-1] + 1}
}

// place returns v placed at an offset.
func (l lineStarts) place(v data.Value, offset int) data.Value {
	at := l.position(offset)
	return v.At(at.Line, at.Column)
}
