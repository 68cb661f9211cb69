package data

import "strconv"

// A Word is a Decimal that fits a machine word: Coefficient × 10^Exponent. Columns of numbers are made of these.
// One that is not Known stands for any other value, which must then be read from its record.
type Word struct {
	Coefficient int64 // never math.MinInt64, which has no negation
	Exponent    int32
	Known       bool
}

// AsWord returns d as it is held, which is not Known if d is too long.
func (d Decimal) AsWord() Word { return Word{d.coefficient, d.exponent, d.big == nil} }

// Decimal returns a word that is Known.
func (w Word) Decimal() Decimal { return Decimal{coefficient: w.Coefficient, exponent: w.Exponent} }

// Append appends the plain spelling of w, with as many decimal places as its exponent says.
func (w Word) Append(out []byte) []byte {
	if w.Exponent >= 0 {
		return appendZeros(strconv.AppendInt(out, w.Coefficient, 10), int(w.Exponent))
	}
	if w.Coefficient < 0 {
		out = append(out, '-')
	}
	var room [wordDigits + 1]byte
	digits := strconv.AppendInt(room[:0], max(w.Coefficient, -w.Coefficient), 10)
	whole := len(digits) + int(w.Exponent)
	if whole <= 0 {
		return append(appendZeros(append(out, "0."...), -whole), digits...)
	}
	out = append(out, digits[:whole]...)
	return append(append(out, '.'), digits[whole:]...)
}
