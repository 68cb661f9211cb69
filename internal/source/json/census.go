package json

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A census counts what a text will need, before it is scanned. It does not check the grammar.
type census struct {
	// bytes is the most memory that the values take.
	bytes int
	// stack is the most members that open lists and objects hold at once.
	stack int
}

func censusOf(text string) census {
	var c census
	var opened []int // how many members were waiting at each bracket that is still open
	waiting := 0
	for at := 0; at < len(text) && len(opened) <= data.MaxDepth; at++ {
		switch text[at] {
		case '"':
			at = stringEnd(text, at)
		case ':':
			c.bytes += stream.NameBytes
		case ',':
			c.bytes += stream.ValueBytes
			waiting++
		case '[', '{':
			c.bytes += stream.ValueBytes + stream.CompositeBytes
			opened = append(opened, waiting)
		case ']', '}':
			c.stack = max(c.stack, waiting+1)
			if last := len(opened) - 1; last >= 0 {
				waiting = opened[last]
				opened = opened[:last]
			}
		}
	}
	return c
}

// stringEnd returns the offset of what ends the string that opens at an offset: a quote, a control character, or
// the end of the text.
func stringEnd(text string, opening int) int {
	at := stringStop(text, opening+1)
	for at+1 < len(text) && text[at] == '\\' {
		at = stringStop(text, at+2)
	}
	return at
}

// mostBytesPerByte is what the densest JSON, [[[...]]], takes for each byte of its text.
const mostBytesPerByte = (stream.ValueBytes + stream.CompositeBytes) / 2

// largeText is the length from which a census pays for itself.
const largeText = 4 << 20

// prepare refuses a text whose values would take too much memory, and makes room for those of a large one at once.
// A stack that grew step by step would leave several times its size behind.
func (s *jsonScanner) prepare(text string, at reports.Position) error {
	s.isLarge = len(text) >= largeText
	if !s.isLarge && len(text)*mostBytesPerByte <= s.limits.Of(data.DocumentMemory) {
		return nil
	}
	counted := censusOf(text)
	if err := stream.CheckMemory(s.limits, counted.bytes, at); err != nil {
		return err
	}
	s.itemStack = make([]data.Value, 0, counted.stack)
	return nil
}
