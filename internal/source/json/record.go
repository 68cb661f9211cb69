package json

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// spareNames is how many more names than a record uses its shape may have before it starts afresh.
const spareNames = 64

// A recordScanner scans JSON objects into batches. Each name keeps one slot, so
// records share a shape whatever the order of their keys.
type recordScanner struct {
	jsonScanner
	maxFields int

	shape *data.Shape
	slots []slot
	index map[string]int
	first int // the slot that came first in the last record

	layout layout
	// repeats counts the records in a row that have followed the layout.
	repeats int
	spans   []span
	padded  []byte // the chunk's text, and the slack after it

	batch  []data.Record
	values []data.Value
}

func newRecordScanner(limits data.Limits) recordScanner {
	return recordScanner{jsonScanner: jsonScanner{limits: limits}, maxFields: limits.Of(data.Columns)}
}

func (s *recordScanner) startChunk(c *stream.Chunk, column int) error {
	s.start(c.Text, c.Line, column)
	s.padded = c.Buffer[:len(c.Text)+stream.ChunkSlack]
	s.isLarge = false
	if len(c.Text) < largeText { // only a very long record makes a chunk that large
		return nil
	}
	return s.prepare(c.Text, s.position())
}

type slot struct {
	name   string
	prefix string // the name, quoted and with its colon, as the file last spelt it
	next   int    // the slot that followed this one last time
}

// record scans one record into the batch, and reports whether it is well formed.
func (s *recordScanner) record() bool {
	start := len(s.values)
	c := s.peek()
	at := s.position()
	if c != '{' {
		s.values = append(s.values, s.value())
		s.batch = append(s.batch, data.Record{Values: s.values[start:], Line: at.Line, Column: at.Column})
		return s.values[start].Kind() != data.Absent
	}
	s.depth--
	s.values = append(s.values, make([]data.Value, len(s.slots))...)
	if s.followLayout(s.values[start:]) {
		s.depth++
		s.repeats++
		s.batch = append(s.batch, data.Record{
			Shape:  s.shape,
			Values: slices.Clip(s.values[start:]),
			Line:   at.Line,
			Column: at.Column,
		})
		return true
	}
	s.layout.reset()
	s.repeats = 0
	fields := 0
	previous := -1
	expected := s.first
	between := s.at
	s.at++
	for more := s.peek() != '}'; more; fields++ {
		s.peek()
		if expected < len(s.slots) && strings.HasPrefix(s.text[s.at:], s.slots[expected].prefix) {
			s.at += len(s.slots[expected].prefix)
		} else {
			expected = s.learnName(previous)
			if expected < 0 {
				return false
			}
		}
		if fields >= s.maxFields {
			s.problem = s.limits.Exceeded(data.Columns, at, "this record has too many fields")
			return false
		}
		s.peek()
		s.layout.add(s.text[between:s.at], expected)
		value := s.value()
		between = s.at
		next := s.peek()
		if value.Kind() == data.Absent || s.values[start+expected].Kind() != data.Absent || next != ',' && next != '}' {
			return false
		}
		s.values[start+expected] = value
		previous = expected
		expected = s.slots[expected].next
		more = next == ','
		if more {
			s.at++
		}
	}
	s.at = s.at + 1
	s.depth = s.depth + 1
	s.layout.add(s.text[between:s.at], endOfRecord)
	if s.shape == nil || len(s.shape.Names) != len(s.slots) {
		s.shape = &data.Shape{Names: make([]string, len(s.slots))}
		for i := range s.slots {
			s.shape.Names[i] = s.slots[i].name
		}
	}
	s.batch = append(s.batch, data.Record{
		Shape:  s.shape,
		Values: slices.Clip(s.values[start:]),
		Line:   at.Line,
		Column: at.Column,
	})
	if len(s.slots) > 2*fields+spareNames {
		s.shape = nil
		s.slots = s.slots[:0]
		s.index = nil
		s.layout.reset()
	}
	return true
}

// learnName scans a name that was not the expected one. It returns its slot, or -1.
func (s *recordScanner) learnName(previous int) int {
	start := s.at
	name, ok := s.name()
	if !ok {
		return -1
	}
	at, known := s.index[name]
	if !known {
		if s.index == nil {
			s.index = map[string]int{}
		}
		at = len(s.slots)
		name = strings.Clone(name)
		prefix := strings.Clone(s.text[start:s.at])
		if strings.Contains(prefix, "\n") {
			prefix = "\n" // never matches, so lines are still counted
		}
		s.index[name] = at
		s.slots = append(s.slots, slot{name: name, prefix: prefix})
		s.values = append(s.values, data.Value{})
	}
	if previous < 0 {
		s.first = at
	} else {
		s.slots[previous].next = at
	}
	return at
}

// flush hands over the batch if it is full, or if this is the end of a chunk.
func (s *recordScanner) flush(emit stream.Sink, end bool) error {
	if !end && len(s.values)+len(s.items)+len(s.batch) < stream.BatchValues {
		return nil
	}
	err := emit(data.BatchOf(s.batch))
	s.dropRecords()
	s.recycle()
	return err
}

func (s *recordScanner) dropRecords() {
	s.batch = s.batch[:0]
	s.values = s.values[:0]
}
