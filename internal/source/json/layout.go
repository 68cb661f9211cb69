package json

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// A layout is all of the last record but its values. The next record nearly always
// repeats it byte for byte, and then its grammar and names need no second look.
type layout struct {
	text  []byte
	steps []layoutStep
}

// A layoutStep is the text up to the next value, or to the end of the record.
type layoutStep struct {
	start, size int
	slot        int
	// lines counts the line breaks in the text, and indent the bytes after the last.
	lines, indent int
	// words and masks hold the text in machine words, once it has been repeated and if it fits.
	words, masks [stepWords]uint64
}

const (
	endOfRecord = -1
	stepWords   = 3
)

func (l *layout) reset() { l.text, l.steps = l.text[:0], l.steps[:0] }

func (l *layout) add(text string, slot int) {
	step := layoutStep{start: len(l.text), size: len(text), slot: slot}
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		step.lines = strings.Count(text, "\n")
		step.indent = len(text) - last - 1
	}
	l.text = append(l.text, text...)
	l.steps = append(l.steps, step)
}

func (l *layout) textOf(step *layoutStep) string { return stream.View(l.text[step.start:][:step.size]) }

// learn lets followPlain take a step. It waits for a repeat, so that keys in varying order do not pay for it.
func (step *layoutStep) learn(text string) {
	if step.masks[0] != 0 || step.lines > 0 || step.slot == endOfRecord || len(text) > 8*stepWords {
		return
	}
	for i := range len(text) {
		step.words[i/8] |= uint64(text[i]) << (i % 8 * 8)
		step.masks[i/8] |= 0xff << (i % 8 * 8)
	}
}

// followLayout scans a record that has the layout into values. For any other it leaves all as it was, and
// reports false.
func (s *recordScanner) followLayout(values []data.Value) bool {
	text := s.text
	start := s.mark()
	for steps := s.layout.steps; len(steps) > 0; steps = steps[1:] {
		steps = steps[s.followPlain(steps, values):]
		step := &steps[0]
		before := s.layout.textOf(step)
		if !strings.HasPrefix(text[s.at:], before) {
			break
		}
		s.at += step.size
		if step.lines > 0 {
			s.line = s.line + step.lines
			s.lineStart = s.at - step.indent
		}
		if step.slot == endOfRecord {
			return true
		}
		values[step.slot] = s.value()
		if values[step.slot].Kind() == data.Absent {
			break
		}
		step.learn(before)
	}
	clear(values)
	s.backTo(start)
	return false
}

// A span is where a string with no escape, or a number, lies in a text.
type span struct {
	start, end int
	quotes     int // 1 if a quote stands at each end, and else 0
}

func (s *span) kind() data.Kind { return data.Number + data.Kind(s.quotes)*(data.Text-data.Number) }

func (s *span) textIn(text string) string { return text[s.start+s.quotes : s.end-s.quotes] }

func (s *span) valueIn(text string) data.Value { return data.Scalar(s.kind(), s.textIn(text)) }

// followPlain takes steps for as long as their values are plain, and returns how many.
func (s *recordScanner) followPlain(steps []layoutStep, values []data.Value) int {
	s.spans = slices.Grow(s.spans[:0], len(steps))[:len(steps)]
	spans := s.spans[:findPlain(s.padded, s.at, len(s.text), steps, s.spans)]
	if len(spans) > 0 {
		s.placeValues(spans, steps, values)
		s.at = spans[len(spans)-1].end
	}
	return len(spans)
}

// placeValues is apart so that its loop stays in registers.
//
//go:noinline
func (s *recordScanner) placeValues(spans []span, steps []layoutStep, values []data.Value) {
	steps = steps[:len(spans)]
	for i, found := range spans {
		values[steps[i].slot] = found.valueIn(s.text).At(s.line, found.start-s.lineStart+1)
	}
}

// findPlainPortably is findPlain in plain Go. It looks at eight bytes at a time.
func findPlainPortably(padded []byte, at, limit int, steps []layoutStep, spans []span) (taken int) {
	for ; taken < len(steps); taken++ {
		step := &steps[taken]
		ahead := (*[stream.ChunkSlack]byte)(padded[at:])
		differences := (wordAt(ahead, 0) ^ step.words[0]) & step.masks[0]
		differences |= (wordAt(ahead, 8) ^ step.words[1]) & step.masks[1]
		differences |= (wordAt(ahead, 16) ^ step.words[2]) & step.masks[2]
		if isLearnt := step.masks[0] != 0; !isLearnt || differences != 0 {
			break
		}
		first := step.size & 31 // it is at most 24, and the mask spares a check of bounds
		end := first
		quotes := 0
		if ahead[first] == '"' {
			end = first + 1
			quotes = 1
			stops := stringStops(wordAt(ahead, end))
			for stops == 0 && at+end < limit {
				end += 8
				stops = stringStops(binary.LittleEndian.Uint64(padded[at+end:]))
			}
			end += bits.TrailingZeros64(stops) / 8
			if padded[at+end] != '"' {
				break
			}
		} else {
			if ahead[first] == '-' {
				end++
			}
			digits := leadingDigits(wordAt(ahead, end))
			if digits == 0 || digits > 1 && ahead[end] == '0' {
				break
			}
			end += digits
			if ahead[end] == '.' {
				digits = leadingDigits(wordAt(ahead, end+1))
				end += 1 + digits
			}
			// With no digit it is not a number, and with eight there may be more.
			if digits%8 == 0 || isExponentMark(ahead[end]) {
				break
			}
		}
		if at+end >= limit {
			break
		}
		spans[taken] = span{start: at + first, end: at + end + quotes, quotes: quotes}
		at = spans[taken].end
	}
	return taken
}

// findPlainDownPortably is findPlainDown in plain Go.
func findPlainDownPortably(padded []byte, limit int, steps []layoutStep, spans []span) int {
	for row := range spans {
		if findPlainPortably(padded, spans[row].end, limit, steps[:1], spans[row:]) == 0 {
			return row
		}
	}
	return len(spans)
}

func wordAt(block *[stream.ChunkSlack]byte, at int) uint64 {
	return binary.LittleEndian.Uint64(block[at:])
}

// leadingDigits counts the digits at the start of eight bytes.
func leadingDigits(word uint64) int {
	word ^= '0' * stream.EachByte
	return bits.TrailingZeros64((word+(0x80-10)*stream.EachByte|word)&stream.HighBits) / 8
}
