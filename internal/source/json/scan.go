package json

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// This scanner builds values in place, at several times the speed of jsontext's
// tokens. That library still reads escapes and words every error, and the
// scanner is fuzzed against it. The text must be valid UTF-8.

// fewNames is the size up to which an object is searched for a repeated name without sorting.
const fewNames = 24

type jsonScanner struct {
	text      string
	at        int
	line      int
	lineStart int // the offset of column 1; negative where a chunk starts in mid-line
	depth     int // how much deeper values may nest
	limits    data.Limits
	problem   error // why the scan stopped, if the JSON itself is well formed
	gap       gap

	// Open lists and objects gather their members on the stacks; closed ones move to the arenas.
	itemStack, items []data.Value
	nameStack, names []string
	parts            []data.Parts
	unescaped        []byte

	// isLarge is set for a text in which memory matters more than speed.
	isLarge   bool
	lastNames [8][]string
}

// A gap is where the streamed records were cut out of a document.
type gap struct {
	at      int // the offset of the bracket that closes the list
	records int
	resume  reports.Position
}

func (s *jsonScanner) start(text string, line, column int) {
	s.text = text
	s.at = 0
	s.line = line
	s.lineStart = 1 - column
	s.depth = s.limits.Of(data.Depth)
}

// reserve makes room for the values of a small document, which then takes a few allocations and not dozens.
func (s *jsonScanner) reserve(text string) {
	text = text[:min(len(text), 16<<10)]
	composites := strings.Count(text, "{") + strings.Count(text, "[")
	names := strings.Count(text, ":")
	items := composites + strings.Count(text, ",")
	s.parts = make([]data.Parts, 0, composites)
	s.items = make([]data.Value, 0, items)
	s.names = make([]string, 0, names)
	s.itemStack = make([]data.Value, 0, min(items, 16))
	s.nameStack = make([]string, 0, min(names, 16))
}

// recycle lets later values overwrite all that were scanned so far.
func (s *jsonScanner) recycle() {
	s.items = s.items[:0]
	s.names = s.names[:0]
	s.parts = s.parts[:0]
	s.unescaped = s.unescaped[:0]
	if s.isLarge {
		clear(s.lastNames[:]) // they point into text that is about to be overwritten
	}
}

func (s *jsonScanner) position() reports.Position {
	return reports.Position{Line: s.line, Column: s.at - s.lineStart + 1}
}

// A mark is a point of a scan that it can go back to.
type mark struct{ at, line, lineStart, depth, items, names int }

func (s *jsonScanner) mark() mark {
	return mark{s.at, s.line, s.lineStart, s.depth, len(s.itemStack), len(s.nameStack)}
}

// backTo undoes a scan that has failed.
func (s *jsonScanner) backTo(m mark) {
	s.at = m.at
	s.line = m.line
	s.lineStart = m.lineStart
	s.depth = m.depth
	s.problem = nil
	s.itemStack = s.itemStack[:m.items]
	s.nameStack = s.nameStack[:m.names]
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	if s.at < len(s.text) && s.text[s.at] > ' ' {
		return s.text[s.at]
	}
	return s.skipSpace()
}

func (s *jsonScanner) skipSpace() byte {
	for ; s.at < len(s.text); s.at++ {
		switch c := s.text[s.at]; c {
		case '\n':
			s.line = s.line + 1
			s.lineStart = s.at + 1
		case ' ', '\t', '\r':
		default:
			return c
		}
	}
	return 0
}

// ended reports whether only white space is left.
func (s *jsonScanner) ended() bool { return s.peek() == 0 && s.at == len(s.text) }

// value scans one value. It returns an absent one if it fails.
func (s *jsonScanner) value() data.Value {
	c := s.peek()
	line := s.line
	column := s.at - s.lineStart + 1
	var v data.Value
	switch c {
	case '"':
		if text, ok := s.quoted(); ok {
			v = data.NewText(text)
		}
	case '{':
		v = s.composite(data.Object, '}')
	case '[':
		v = s.composite(data.List, ']')
	case 't':
		v = s.literal("true", data.NewBool(true))
	case 'f':
		v = s.literal("false", data.NewBool(false))
	case 'n':
		v = s.literal("null", data.NewNull())
	default:
		v = s.number()
	}
	return v.At(line, column)
}

func (s *jsonScanner) literal(spelling string, v data.Value) data.Value {
	if !strings.HasPrefix(s.text[s.at:], spelling) {
		return data.Value{}
	}
	s.at += len(spelling)
	return v
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func skipDigits(text string, at int) int {
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	return at
}

func isExponentMark(c byte) bool { return c == 'e' || c == 'E' }

func (s *jsonScanner) number() data.Value {
	text := s.text
	first := s.at
	if first < len(text) && text[first] == '-' {
		first++
	}
	end := skipDigits(text, first)
	if end == first || text[first] == '0' && end > first+1 {
		return data.Value{}
	}
	if end < len(text) && text[end] == '.' {
		first = end + 1
		end = skipDigits(text, end+1)
		if end == first {
			return data.Value{}
		}
	}
	exponent := end < len(text) && isExponentMark(text[end])
	if exponent {
		end++
		if end < len(text) && (text[end] == '+' || text[end] == '-') {
			end++
		}
		first = end
		end = skipDigits(text, end)
		if end == first {
			return data.Value{}
		}
	}
	spelling := text[s.at:end]
	if exponent || len(spelling) > data.MaxDigits {
		if _, ok := data.ParseNumber(spelling); !ok {
			s.problem = stream.ErrHugeNumber(s.position())
			return data.Value{}
		}
	}
	s.at = end
	return data.Scalar(data.Number, spelling)
}

func loadWord(text string) uint64 {
	_ = text[7]
	return uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
}

// stringStops returns a word whose lowest bit lies in the first quote, backslash or control character of eight bytes.
func stringStops(word uint64) uint64 {
	quotes := word ^ ('"' * stream.EachByte)
	slashes := word ^ ('\\' * stream.EachByte)
	// Subtracting borrows, and so sets the high bit, in a byte that was zero or, in the last term, below a space.
	borrowed := (quotes - stream.EachByte) | (slashes - stream.EachByte) | (word - ' '*stream.EachByte)
	return borrowed &^ word & stream.HighBits
}

// stringStop returns the offset of the next quote, backslash or control character.
func stringStop(text string, at int) int {
	for ; at+8 <= len(text); at += 8 {
		if stops := stringStops(loadWord(text[at:])); stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	for at < len(text) && text[at] != '"' && text[at] != '\\' && text[at] >= ' ' {
		at++
	}
	return at
}

// quoted scans a string.
func (s *jsonScanner) quoted() (string, bool) {
	text := s.text
	start := s.at
	end := stringStop(text, start+1)
	if end < len(text) && text[end] == '"' {
		s.at = end + 1
		return text[start+1 : end], true
	}
	for end+1 < len(text) && text[end] == '\\' {
		end = stringStop(text, end+2)
	}
	if end == len(text) {
		return "", false
	}
	from := len(s.unescaped)
	var err error
	s.unescaped, err = jsontext.AppendUnquote(s.unescaped, text[start:end+1])
	s.at = end + 1
	return stream.View(s.unescaped[from:]), err == nil
}

// name scans a member's name and its colon.
func (s *jsonScanner) name() (string, bool) {
	if s.peek() != '"' {
		return "", false
	}
	name, ok := s.quoted()
	if !ok || s.peek() != ':' {
		return "", false
	}
	s.at++
	return name, true
}

func (s *jsonScanner) composite(kind data.Kind, closer byte) data.Value {
	s.depth--
	if s.depth < 0 {
		s.problem = stream.ErrTooDeep(s.limits, s.position())
		return data.Value{}
	}
	firstItem := len(s.itemStack)
	firstName := len(s.nameStack)
	var parts data.Parts
	s.at++
	if s.at == s.gap.at {
		parts.Unread = s.gap.records
		s.line = s.gap.resume.Line
		s.lineStart = s.at + 1 - s.gap.resume.Column
	}
	for more := s.peek() != closer; more; {
		if kind == data.Object {
			name, ok := s.name()
			if !ok {
				return data.Value{}
			}
			s.nameStack = append(s.nameStack, name)
		}
		item := s.value()
		next := s.peek()
		if item.Kind() == data.Absent || next != ',' && next != closer {
			return data.Value{}
		}
		s.itemStack = append(s.itemStack, item)
		more = next == ','
		if more {
			s.at++
		}
	}
	s.at++
	s.depth++
	names := s.nameStack[firstName:]
	s.nameStack = s.nameStack[:firstName]
	if s.isLarge {
		parts.Items = s.takeItems(firstItem)
		parts.Names = s.sharedNames(names)
	} else {
		parts.Items = moveTo(&s.items, s.itemStack[firstItem:])
		parts.Names = moveTo(&s.names, names)
		s.itemStack = s.itemStack[:firstItem]
	}
	if Repeats(parts.Names) {
		return data.Value{}
	}
	return data.Composite(kind, &moveTo(&s.parts, []data.Parts{parts})[0])
}

// takeItems takes the members from first on off the stack. Those that fill most of it keep it, and are not copied.
func (s *jsonScanner) takeItems(first int) []data.Value {
	members := s.itemStack[first:]
	if len(members) > stream.BatchValues && len(members) > cap(s.itemStack)/2 {
		s.itemStack = slices.Clone(s.itemStack[:first])
		return slices.Clip(members)
	}
	s.itemStack = s.itemStack[:first]
	return moveTo(&s.items, members)
}

// sharedNames returns a lasting copy of names: that of the last object at this depth, if they are the same.
func (s *jsonScanner) sharedNames(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	last := &s.lastNames[s.depth%len(s.lastNames)]
	if !slices.Equal(*last, names) {
		*last = slices.Clone(names)
	}
	return slices.Clip(*last)
}

// moveTo copies members into an arena. A full arena is left to the values that point into it.
func moveTo[T any](arena *[]T, members []T) []T {
	if len(members) == 0 {
		return nil
	}
	if cap(*arena)-len(*arena) < len(members) {
		*arena = make([]T, 0, max(len(members), min(2*cap(*arena), 8*stream.BatchValues), 16))
	}
	start := len(*arena)
	*arena = append(*arena, members...)
	return slices.Clip((*arena)[start:])
}

// Repeats reports whether a name occurs twice.
func Repeats(names []string) bool {
	if len(names) > fewNames {
		return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			return true
		}
	}
	return false
}

// document scans text that holds exactly one value.
func (s *jsonScanner) document(text string) (data.Value, error) {
	top := reports.Position{Line: 1, Column: 1}
	if err := s.prepare(text, reports.Position{}); err != nil {
		return data.Value{}, err
	}
	s.start(text, top.Line, top.Column)
	if v := s.value(); v.Kind() != data.Absent && s.ended() {
		return v, nil
	}
	return data.Value{}, s.fault(0, top)
}
