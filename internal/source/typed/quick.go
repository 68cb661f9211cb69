package typed

// This file has quick ways to spell the commonest values. Tests hold each to the library call that it stands for.

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"

	"github.com/validator/validator/checks/data"
)

// Copy returns text that outlasts the buffer in which a driver holds it.
func (s *Speller) Copy(text []byte) string {
	copied, _ := s.copy(text)
	return copied
}

// Text is CheckedText of a Copy.
func (s *Speller) Text(text []byte) (data.Value, error) {
	copied, isASCII := s.copy(text)
	if isASCII {
		return data.NewText(copied), nil
	}
	return CheckedText(copied)
}

// copy also reports whether the text is short and all ASCII. It moves short text as two words that overlap,
// which covers many lengths with one branch, and looks at the words on the way.
func (s *Speller) copy(text []byte) (copied string, isASCII bool) {
	const highBits = 0x8080808080808080
	size := len(text)
	if size == 0 || size > 16 {
		return s.Keep(data.Text, append(s.Room(), text...)).Text(), false
	}
	room := s.Room()[:size]
	var seen uint64
	switch order := binary.LittleEndian; {
	case size >= 8:
		head, tail := order.Uint64(text), order.Uint64(text[size-8:])
		order.PutUint64(room, head)
		order.PutUint64(room[size-8:], tail)
		seen = head | tail
	case size >= 4:
		head, tail := order.Uint32(text), order.Uint32(text[size-4:])
		order.PutUint32(room, head)
		order.PutUint32(room[size-4:], tail)
		seen = uint64(head | tail)
	default:
		first, middle, last := text[0], text[size/2], text[size-1]
		room[0], room[size/2], room[size-1] = first, middle, last
		seen = uint64(first | middle | last)
	}
	return s.Keep(data.Text, room).Text(), seen&highBits == 0
}

// asTenThousandths finds the decimal of a float that has at most four places and fifteen digits, as most amounts do.
// No two decimals of fifteen digits read back as the same float, so this one is the shortest.
func asTenThousandths(f float64) (units int64, ok bool) {
	const scale, tooLarge = 1e4, 1e11
	size := math.Abs(f)
	scaled := math.RoundToEven(f * scale)
	return int64(scaled), size > 0 && size < tooLarge && scaled/scale == f
}

// appendTenThousandths appends a count of those as a decimal with no trailing zeros.
func appendTenThousandths(out []byte, units int64) []byte {
	if units < 0 {
		out = append(out, '-')
		units = -units
	}
	out = strconv.AppendInt(out, units/10000, 10)
	fraction := uint32(units % 10000)
	if fraction == 0 {
		return out
	}
	// Each digit gets a byte, and the last digit the highest.
	digits := fraction/1000 | fraction/100%10<<8 | fraction/10%10<<16 | fraction%10<<24
	trailingZeros := bits.LeadingZeros32(digits) / 8
	out = binary.LittleEndian.AppendUint32(append(out, '.'), digits+'0'*0x01010101)
	return out[:len(out)-trailingZeros]
}
