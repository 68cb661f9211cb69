package reconcile

import (
	"slices"
	"unsafe"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// A batch is encoded a field at a time, into slots, and then a record at a time, by joining its slots.
// A slot holds the very bytes that encode.go gives for the value. One that is left open is encoded there.

const (
	slotBytes = 32
	// slotsAtOnce bounds the slots of a batch, so that they stay in a core's cache.
	slotsAtOnce = 4096
)

// A slot is one encoded value, with its sign if the field has one. Its last byte is its size, or 0 if it is open.
type slot [slotBytes]byte

const sizeByte = slotBytes - 1

func (s *slot) encoded() payload { return s[:s[sizeByte]] }

// set fills a slot with what was appended to its own start.
func (s *slot) set(encoded payload) { s[sizeByte] = byte(len(encoded)) }

// copyFrom takes two halves, since the compiler makes a call of a larger move that may overlap.
func (s *slot) copyFrom(other *slot) {
	const half = slotBytes / 2
	*(*[half]byte)(s[:]) = *(*[half]byte)(other[:])
	*(*[half]byte)(s[half:]) = *(*[half]byte)(other[half:])
}

// A slotGrid holds the slots of a batch: those of one field, and stride further on those of the next.
type slotGrid struct {
	slots  []slot
	stride int
	// texts holds, by field, the values whose slots are open only if they are too long.
	texts []data.Texts
	memos []memo // by field
}

// fillSlots encodes what it can of the batch that the scanner's Env has loaded.
func (s *scanner) fillSlots(rows int) {
	fields, grid := s.run.encoded, &s.grid
	grid.stride = rows | 1 // an even stride could put the slots of a record in one set of the cache
	grid.slots = slices.Grow(grid.slots[:0], len(fields)*grid.stride)[:len(fields)*grid.stride]
	grid.texts = slices.Grow(grid.texts[:0], len(fields))[:len(fields)]
	if grid.memos == nil {
		grid.memos = make([]memo, len(fields))
	}
	// New dictionaries come first, since encoding one makes the Env forget what it has computed.
	for number, f := range fields {
		s.findEntries(f, &grid.memos[number])
	}
	for number := range fields {
		grid.texts[number] = data.Texts{}
		s.fillField(number, grid.slots[number*grid.stride:][:rows])
	}
}

// fillField takes a field's slots from its memo if that has them all. Else it encodes the column, or else it takes
// those that the memo has.
func (s *scanner) fillField(number int, slots []slot) {
	f, m := s.run.encoded[number], &s.grid.memos[number]
	if m.entries != nil && m.isWhole {
		m.recall(slots)
		return
	}
	texts, isFilled := s.fillColumn(f, slots)
	switch {
	case isFilled:
		s.grid.texts[number] = texts
	case m.entries != nil || s.numberEntries(f, m):
		m.recall(slots)
	default:
		for row := range slots {
			slots[row].set(nil)
		}
	}
}

// expressionOf returns what gives the value of a field on the scanner's side.
func (s *scanner) expressionOf(f *field) *expr.Expr {
	if s.source {
		return f.expected
	}
	return f.observed
}

// fillColumn encodes a field whose expression can run over a column. It returns the values if they are texts.
func (s *scanner) fillColumn(f *field, slots []slot) (_ data.Texts, isFilled bool) {
	x, isNumber := s.expressionOf(f), f.numeric
	if s.source {
		isNumber = f.expected.Kind == expr.Numeric
	}
	hasOwnSign := f.PreserveSign && (f.key || !isNumber || s.source && !f.keepsSign())
	isParsed := f.parsed != nil && (!s.source || !isNumber)
	switch {
	case hasOwnSign:
		return data.Texts{}, false
	case isParsed:
		return data.Texts{}, !s.source && f.isoOnly && f.fillTimes(slots, x.Texts(s.env))
	case f.Inferred && !f.PreserveSign && x.IsNotIn(s.env):
		// In a stream whose records differ in their fields, most fields end here.
		for row := range slots {
			slots[row].set(append(slots[row][:0], tagAbsent))
		}
		return data.Texts{}, true
	case isNumber:
		words := x.Words(s.env)
		fillWords(slots, words, f.PreserveSign)
		return data.Texts{}, words != nil
	}
	texts := x.Texts(s.env)
	fillTexts(slots[:len(texts.Kinds)], texts, f.Inferred)
	return texts, texts.Kinds != nil
}

// fillTimes encodes derived times that are spelt as the expected ones will be. It reports whether any is.
func (f *field) fillTimes(slots []slot, texts data.Texts) (hasAny bool) {
	for row, text := range texts.Text {
		to := &slots[row]
		to.set(nil)
		if f.needsNoParsing(data.Scalar(texts.Kinds[row], text)) {
			to.set(payload(to[:0]).value(data.NewText(text)))
			hasAny = true
		}
	}
	return hasAny
}

// signKeeping lists the transforms whose result has the sign of the source value.
var signKeeping = []string{"identity", "parse_integer", "parse_number", "parse_number_preserve_sign", "multiply_by_2"}

// keepsSign reports whether the expected value always has the sign of the source's.
func (f *field) keepsSign() bool {
	mayChangeSign := func(transform string) bool { return !slices.Contains(signKeeping, transform) }
	return f.Formula == "" && !slices.ContainsFunc(f.Transforms, mayChangeSign)
}

// fillWordsPortably is fillWords in plain Go.
func fillWordsPortably(slots []slot, words []data.Word, signed bool) {
	slots = slots[:len(words)]
	for row, word := range words {
		to := &slots[row]
		word = word.Reduced()
		if !word.Known || !fitsWordTag(word.Exponent) {
			to.set(nil)
			continue
		}
		size := putWord((*[wordBytes]byte)(to[:]), word.Coefficient, word.Exponent)
		if signed {
			to[size] = byte(word.Sign())
			size++
		}
		to[sizeByte] = byte(size)
	}
}

// longestSlotText leaves room in a slot for a tag, a length and the size.
const longestSlotText = slotBytes - 3

func fillTexts(slots []slot, texts data.Texts, mayBeAbsent bool) {
	for row := 0; row < len(slots); row++ {
		row += fillOrdinaryTexts(slots[row:], texts.Kinds[row:], texts.Text[row:])
		if row == len(slots) {
			return
		}
		to, kind, text := &slots[row], texts.Kinds[row], texts.Text[row]
		if kind >= data.List || kind == data.Absent && !mayBeAbsent || len(text) > longestSlotText {
			to.set(nil)
		} else {
			to.set(payload(to[:0]).value(data.Scalar(kind, text)))
		}
	}
}

// fillTextsPortably is fillOrdinaryTexts in plain Go.
// It fills slots for as long as the values are short and ordinary text, numbers or times, and returns
// how many. It calls nothing, so its loop stays in registers.
func fillTextsPortably(slots []slot, kinds []data.Kind, texts []string) int {
	kinds, texts = kinds[:len(slots)], texts[:len(slots)]
	for row := range slots {
		to, kind, text := &slots[row], kinds[row], texts[row]
		size := len(text)
		if size == 0 || size > longestSlotText {
			return row
		}
		start := 1
		switch {
		case data.IsOrdinaryText(kind, text):
			to[0] = byte(size)
		case kind == data.Number || kind == data.Time:
			to[0], to[1] = tagScalar+byte(kind), byte(size)
			start = 2
		default:
			return row
		}
		to[sizeByte] = byte(start + size)

		// Moves of a fixed size overlap to cover any length between, with no branch to mispredict.
		from, into := unsafe.Pointer(unsafe.StringData(text)), unsafe.Pointer(&to[start])
		switch {
		case size > 16:
			move[[16]byte](into, from, 0)
			move[[16]byte](into, from, size-16)
		case size >= 4:
			second := size >> 3 << 2 // 0, 4 or 8
			move[[4]byte](into, from, 0)
			move[[4]byte](into, from, second)
			move[[4]byte](into, from, size-4-second)
			move[[4]byte](into, from, size-4)
		default:
			move[byte](into, from, 0)
			move[byte](into, from, size>>1)
			move[byte](into, from, size-1)
		}
	}
	return len(slots)
}

// move copies the bytes at an offset, with no check of bounds.
func move[Bytes any](into, from unsafe.Pointer, offset int) {
	*(*Bytes)(unsafe.Add(into, offset)) = *(*Bytes)(unsafe.Add(from, offset))
}

// joinSlots appends slots that lie stride apart, up to the first that is open, and returns how many.
// out must have room for slotBytes of each, which is not checked.
//
//go:noinline
func joinSlots(out payload, slots []slot, stride int) (_ payload, count int) {
	end := len(out)
	room := unsafe.Pointer(unsafe.SliceData(out))
	for at := 0; uint(at) < uint(len(slots)); at += stride {
		from := &slots[at]
		size := int(from[sizeByte])
		if size == 0 {
			break
		}
		// Two halves, since the compiler makes a call of a larger move that may overlap.
		into := unsafe.Add(room, end)
		move[[16]byte](into, unsafe.Pointer(from), 0)
		move[[16]byte](into, unsafe.Pointer(from), 16)
		end += size
		count++
	}
	return out[:end], count
}
