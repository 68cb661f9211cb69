package reconcile

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// A payload is the values of a record's fields, one after another, encoded so
// that equal bytes mean a match. Most records need no more than that comparison.
// Each value starts with a tag; a tag below shortText is the length of text that follows.
type payload []byte

const (
	shortText = iota + 200
	tagWord   // a number that fits a machine word, normalised
	tagKey    // the value is the key's text
	tagAbsent
	tagMissing // a required source value is absent; only the source has this, so it never matches
	tagFault   // an expression has no result: a list of message, hint and value follows
	tagScalar  // and on: plus the value's kind; its length and text follow
)

// After tagWord, one byte holds the exponent plus exponentBias in five bits, and in
// three how many bytes the coefficient has past its first. No loop is needed to write it.
const exponentBias = 20

func (p payload) value(v data.Value) payload {
	text := v.Text()
	switch kind := v.Kind(); {
	case len(text) < shortText && (kind == data.Text || kind == data.Cell && !standsForOther(v)):
		return append(append(p, byte(len(text))), text...)
	case kind == data.Absent:
		return append(p, tagAbsent)
	case kind < data.List:
		if kind == data.Cell && len(text) >= shortText {
			kind = data.Text
		}
		return append(binary.AppendUvarint(append(p, tagScalar+byte(kind)), uint64(len(text))), text...)
	default:
		var body payload
		for i, item := range v.Items() {
			if kind == data.Object {
				body = body.value(data.NewText(v.Names()[i]))
			}
			body = body.value(item)
		}
		return append(binary.AppendUvarint(append(p, tagScalar+byte(kind)), uint64(len(body))), body...)
	}
}

// standsForOther reports whether a cell equals something that text of the same spelling does not.
func standsForOther(cell data.Value) bool {
	_, isBoolean := cell.Bool()
	return isBoolean || cell.Text() == ""
}

func (p payload) number(number data.Decimal) payload {
	coefficient, exponent, ok := number.Word()
	if !ok || !fitsWordTag(exponent) {
		return p.value(number.Value())
	}
	p = slices.Grow(p, wordBytes)
	return p[:len(p)+putWord((*[wordBytes]byte)(p[len(p):len(p)+wordBytes]), coefficient, exponent)]
}

// wordBytes is the most that a value with tagWord takes.
const wordBytes = 10

func fitsWordTag(exponent int32) bool { return uint32(exponent+exponentBias) < 1<<5 }

// putWord writes a number with tagWord, and returns its size. It may write past that.
func putWord(room *[wordBytes]byte, coefficient int64, exponent int32) (size int) {
	// Zigzag order interleaves negative and positive numbers, so that small ones of either sign need few bytes.
	zigzag := uint64(coefficient<<1 ^ coefficient>>63)
	more := (bits.Len64(zigzag|1) - 1) >> 3
	room[0] = tagWord
	room[1] = byte(exponent+exponentBias)<<3 | byte(more)
	binary.LittleEndian.PutUint64(room[2:], zigzag)
	return 3 + more
}

func (p payload) fault(fault expr.Fault) payload {
	return append(p, tagFault).value(data.NewList(data.NewText(fault.Message), data.NewText(fault.Hint), fault.Value))
}

// cut returns the first value, still encoded, and the rest.
func (p payload) cut() (first, rest payload) {
	end := 1
	switch tag := p[0]; {
	case tag < shortText:
		end += int(tag)
	case tag == tagWord:
		end = 3 + int(p[1]&7)
	case tag == tagFault:
		body, _ := p[1:].cut()
		end += len(body)
	case tag >= tagScalar:
		size, width := binary.Uvarint(p[1:])
		end += width + int(size)
	}
	return p[:end], p[end:]
}

// each visits the encoded values of a record's fields, with their numbers. It skips the signs.
func (p payload) each(fields []*field) iter.Seq2[int, payload] {
	return func(yield func(int, payload) bool) {
		rest := p
		for number, f := range fields {
			var encoded payload
			encoded, rest = rest.cut()
			if f.PreserveSign {
				rest = rest[1:]
			}
			if !yield(number, encoded) {
				return
			}
		}
	}
}

// word returns an encoded value that has tagWord.
func (p payload) word() data.Decimal {
	var bytes [8]byte
	copy(bytes[:], p[2:3+p[1]&7])
	zigzag := binary.LittleEndian.Uint64(bytes[:])
	return data.NewDecimal(int64(zigzag>>1)^-int64(zigzag&1), int32(p[1]>>3)-exponentBias)
}

// decode returns one encoded value. Its text is a view of p.
func (p payload) decode() data.Value {
	tag := p[0]
	switch {
	case tag < shortText:
		return data.NewText(view(p[1:]))
	case tag == tagWord:
		return p.word().Value()
	case tag < tagScalar:
		return data.Value{}
	}
	_, width := binary.Uvarint(p[1:])
	kind := data.Kind(tag - tagScalar)
	body := p[1+width:]
	if kind < data.List {
		return data.Scalar(kind, view(body))
	}
	parts := &data.Parts{}
	for len(body) > 0 {
		var item payload
		item, body = body.cut()
		if kind == data.Object {
			parts.Names = append(parts.Names, item.decode().Text())
			item, body = body.cut()
		}
		parts.Items = append(parts.Items, item.decode())
	}
	return data.Composite(kind, parts)
}

// asFault returns an encoded value that has tagFault.
func (p payload) asFault() expr.Fault {
	parts := p[1:].decode().Items()
	return expr.Fault{Message: parts[0].Text(), Hint: parts[1].Text(), Value: parts[2]}
}

// view returns bytes as text, without copying them.
func view(content []byte) string { return unsafe.String(unsafe.SliceData(content), len(content)) }
