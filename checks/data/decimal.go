package data

import (
	"cmp"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// MaxDigits bounds a number's length and its exponent, and so the cost of arithmetic on it.
const MaxDigits = 10_000

// wordDigits is how many digits always fit an int64.
const wordDigits = 18

// A Decimal is an exact number of any length. One that fits a machine word never allocates.
type Decimal struct {
	coefficient int64
	exponent    int32
	big         *apd.Decimal // holds the number instead, if not nil
}

var powersOfTen = func() (powers [wordDigits + 1]int64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1] * 10
	}
	return powers
}()

// NewDecimal returns coefficient × 10^exponent.
func NewDecimal(coefficient int64, exponent int32) Decimal {
	if coefficient == math.MinInt64 { // has no negation in a word
		return Decimal{big: apd.New(coefficient, exponent)}
	}
	return Decimal{coefficient: coefficient, exponent: exponent}
}

// ParsePlain reads the plain spelling of a number: an optional minus, digits
// with no leading zero, and an optional fraction after a point.
//
// Up to eight bytes are read at once within one machine word, because a loop over them would mispredict its end
// for nearly every amount. The steps stand in one function, since calls would cost as much as they do.
func ParsePlain(text string) (Decimal, bool) {
	const eachByte = 0x0101010101010101
	digits := text
	sign := int64(1)
	if len(text) > 1 && text[0] == '-' {
		digits = text[1:]
		sign = -1
	}
	size := uint(len(digits))
	if size == 0 || size > 8 || size > 1 && digits[0] == '0' && digits[1] != '.' {
		return parseLong(text, digits)
	}

	// Load the text so that it ends in the word's top byte. The loads overlap, so any length needs only two or three.
	var word uint64
	padding := (8 - size) * 8 & 63
	if size >= 4 {
		word = fourBytes(digits[:4])<<padding | fourBytes(digits[size-4:])<<32
	} else {
		word = (uint64(digits[0])|uint64(digits[size/2])<<(size/2*8&63))<<padding | uint64(digits[size-1])<<56
	}
	// Turn each digit into its value. The padding below the text stays zero, and so reads as leading zeros.
	word ^= uint64('0'*eachByte) << padding

	// Set the top bit of each byte that is above 9. Only one may be: a point, neither first nor last.
	var places int32
	nonDigits := (word + (0x80-10)*eachByte | word) & (0x80 * eachByte)
	if nonDigits != 0 {
		point := uint(bits.TrailingZeros64(nonDigits)) & 56
		several := nonDigits&(nonDigits-1) != 0
		if several || byte(word>>point) != '.'^'0' || point == 56 || point == padding {
			return Decimal{}, false
		}
		// Close the gap that the point leaves, by moving the digits before it up one byte.
		below := uint64(1)<<point - 1
		word = word&^(below<<8|0xff) | word&below<<8
		places = int32(7 - point/8)
	}

	// Join neighbouring digits into pairs, the pairs into fours, and the fours into the number.
	word = (word * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	word = (word * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	word = word * (10000<<32 + 1) >> 32
	return Decimal{coefficient: sign * int64(word), exponent: -places}, true
}

func fourBytes(text string) uint64 {
	return uint64(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24)
}

// parseLong is ParsePlain for any length. digits is text without its minus.
func parseLong(text, digits string) (Decimal, bool) {
	var coefficient int64
	point := -1
	for i := range len(digits) {
		if digit := digits[i] - '0'; digit <= 9 {
			coefficient = coefficient*10 + int64(digit)
		} else if digits[i] != '.' || point >= 0 {
			return Decimal{}, false
		} else {
			point = i
		}
	}
	if point == 0 || point == len(digits)-1 || digits[0] == '0' && len(digits) > 1 && point != 1 {
		return Decimal{}, false
	}
	if len(digits) > wordDigits {
		return parseBig(text)
	}
	if len(digits) < len(text) {
		coefficient = -coefficient
	}
	if point < 0 {
		return Decimal{coefficient: coefficient}, true
	}
	return Decimal{coefficient: coefficient, exponent: int32(point + 1 - len(digits))}, true
}

// ParseNumber reads a number as JSON spells it: plain, with an optional exponent.
// It refuses one that is past MaxDigits.
func ParseNumber(text string) (Decimal, bool) {
	if number, ok := ParsePlain(text); ok {
		return number, true
	}
	at := strings.IndexAny(text, "eE")
	if at < 0 {
		return Decimal{}, false
	}
	_, plain := ParsePlain(text[:at])
	exponent, err := strconv.Atoi(text[at+1:])
	if !plain || err != nil || exponent > MaxDigits || exponent < -MaxDigits {
		return Decimal{}, false
	}
	return parseBig(text)
}

func parseBig(text string) (Decimal, bool) {
	if len(text) > MaxDigits {
		return Decimal{}, false
	}
	big, _, err := apd.NewFromString(text)
	if err != nil {
		return Decimal{}, false
	}
	return fromBig(big), true
}

// fromBig returns to a machine word where the number fits one.
func fromBig(big *apd.Decimal) Decimal {
	big.Reduce(big)
	if !big.Coeff.IsInt64() {
		return Decimal{big: big}
	}
	if big.Negative {
		return Decimal{coefficient: -big.Coeff.Int64(), exponent: big.Exponent}
	}
	return Decimal{coefficient: big.Coeff.Int64(), exponent: big.Exponent}
}

func (d Decimal) toBig() *apd.Decimal {
	if d.big != nil {
		return d.big
	}
	return apd.New(d.coefficient, d.exponent)
}

// Word returns d as coefficient × 10^exponent with no trailing zero in the
// coefficient, so that equal numbers give equal pairs. It fails for a longer number.
func (d Decimal) Word() (coefficient int64, exponent int32, ok bool) {
	word := d.AsWord().Reduced()
	return word.Coefficient, word.Exponent, word.Known
}

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.big != nil {
		return d.big.Sign()
	}
	return cmp.Compare(d.coefficient, 0)
}

// HasPoint reports whether d has decimal places. Those of a short number that was parsed count even if they are zeros.
func (d Decimal) HasPoint() bool { return d.exponent < 0 || d.big != nil && d.big.Exponent < 0 }

// IsInteger reports whether d has no fraction.
func (d Decimal) IsInteger() bool {
	if d.big != nil {
		return d.big.Exponent >= 0
	}
	if d.exponent >= 0 {
		return true
	}
	_, exponent, _ := d.Word()
	return exponent >= 0
}

// Cmp returns -1, 0 or 1 as d is less than, equal to or greater than e.
func (d Decimal) Cmp(e Decimal) int {
	if x, y, _, ok := align(d, e); ok {
		return cmp.Compare(x, y)
	}
	return d.toBig().Cmp(e.toBig())
}

// align gives two word-sized numbers one exponent, if both still fit.
func align(d, e Decimal) (x, y int64, exponent int32, ok bool) {
	if d.big != nil || e.big != nil {
		return 0, 0, 0, false
	}
	switch shift := d.exponent - e.exponent; {
	case shift == 0:
		return d.coefficient, e.coefficient, d.exponent, true
	case shift > 0 && shift <= wordDigits:
		x, ok = multiplyWords(d.coefficient, powersOfTen[shift])
		return x, e.coefficient, e.exponent, ok
	case shift < 0 && shift >= -wordDigits:
		y, ok = multiplyWords(e.coefficient, powersOfTen[-shift])
		return d.coefficient, y, d.exponent, ok
	}
	return 0, 0, 0, false
}

func multiplyWords(x, y int64) (int64, bool) {
	high, low := bits.Mul64(uint64(max(x, -x)), uint64(max(y, -y)))
	return x * y, high == 0 && low <= math.MaxInt64
}

// Append appends the shortest plain spelling of d.
func (d Decimal) Append(out []byte) []byte {
	coefficient, exponent, ok := d.Word()
	if !ok {
		return d.big.Append(out, 'f')
	}
	return Word{Coefficient: coefficient, Exponent: exponent}.Append(out)
}

func appendZeros(out []byte, count int) []byte {
	for range count {
		out = append(out, '0')
	}
	return out
}

// String returns the shortest plain spelling of d.
func (d Decimal) String() string {
	var room [2 * wordDigits]byte // spares most numbers a second allocation
	return string(d.Append(room[:0]))
}

// Value returns d as a Number.
func (d Decimal) Value() Value { return Scalar(Number, d.String()) }
