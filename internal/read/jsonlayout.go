package read

import (
	"strings"

	"github.com/validator/validator/checks/data"
)

// A layout is all of the last record but its values. The next record nearly always
// repeats it byte for byte, and then its grammar and names need no second look.
type layout struct {
	text  []byte
	steps []layoutStep
}

// A layoutStep is the text up to the next value, or to the end of the record.
type layoutStep struct {
	start, end int
	slot       int
	// lines counts the line breaks in the text, and indent the bytes after the last.
	lines, indent int
}

const endOfRecord = -1

func (l *layout) reset() { l.text, l.steps = l.text[:0], l.steps[:0] }

func (l *layout) add(text string, slot int) {
	step := layoutStep{start: len(l.text), end: len(l.text) + len(text), slot: slot}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		step.lines, step.indent = strings.Count(text, "\n"), len(text)-last-1
	}
	l.text, l.steps = append(l.text, text...), append(l.steps, step)
}

// followLayout scans a record that has the layout into values. For any other it leaves all as it was, and reports false.
func (s *recordScanner) followLayout(values []data.Value) bool {
	text, spelt := s.text, view(s.layout.text)
	at, start, line, lineStart, depth := s.at, s.at, s.line, s.lineStart, s.depth
	items, names := len(s.itemStack), len(s.nameStack)
	for i := range s.layout.steps {
		step := &s.layout.steps[i]
		if !strings.HasPrefix(text[at:], spelt[step.start:step.end]) {
			break
		}
		if at += step.end - step.start; step.lines > 0 {
			s.line, s.lineStart = s.line+step.lines, at-step.indent
		}
		if step.slot == endOfRecord {
			s.at = at
			return true
		}
		if at < len(text) && text[at] == '"' {
			if end := stringStop(text, at+1); end < len(text) && text[end] == '"' {
				values[step.slot], at = data.NewText(text[at+1:end]).At(s.line, at-s.lineStart+1), end+1
				continue
			}
		}
		s.at = at
		if values[step.slot] = s.value(); values[step.slot].Kind() == data.Absent {
			break
		}
		at = s.at
	}
	clear(values)
	s.at, s.line, s.lineStart, s.depth, s.problem = start, line, lineStart, depth, nil
	s.itemStack, s.nameStack = s.itemStack[:items], s.nameStack[:names]
	return false
}
