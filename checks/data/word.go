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

// inverseOfFive times five is one, as words wrap around. So multiplying by it divides a multiple of five.
const inverseOfFive = -0x3333333333333333

// Reduced returns w with no trailing zero in its coefficient, so that equal numbers give equal words.
func (w Word) Reduced() Word {
	// Whether there is a first zero cannot be predicted, and this form compiles to no branch.
	tenth := w.Coefficient >> 1 * inverseOfFive
	if w.Coefficient%10 == 0 {
		w.Coefficient = tenth
		w.Exponent++
	}
	for w.Coefficient%10 == 0 {
		if w.Coefficient == 0 {
			return Word{Known: w.Known}
		}
		w.Coefficient = w.Coefficient >> 1 * inverseOfFive
		w.Exponent++
	}
	return w
}

// Sign returns -1, 0 or 1.
func (w Word) Sign() int { return int(w.Coefficient>>63 | int64(uint64(-w.Coefficient)>>63)) }

// ParseWords reads each of texts as Value.Number does. A word is not Known where that gives none, or a longer number.
func ParseWords(texts Texts, words []Word) {
	for row := 0; row < len(words); row++ {
		row += parseShortWords(texts.Kinds[row:], texts.Text[row:], words[row:])
		if row == len(words) {
			return
		}
		number, ok := ParsePlain(texts.Text[row])
		words[row] = number.AsWord()
		words[row].Known = ok && number.big == nil && texts.Kinds[row] != Time
	}
}

// AddWords adds two columns, row by row. As in the functions that follow, a result is Known if it fits a word
// and both operands are.
func AddWords(a, b, sums []Word) {
	for row := range sums {
		x, y := a[row], b[row]
		sums[row] = Word{}
		if x.Known && y.Known {
			sums[row] = x.Decimal().Add(y.Decimal()).AsWord()
		}
	}
}

// SubWords takes the second column from the first.
func SubWords(a, b, differences []Word) {
	for row, word := range b[:len(differences)] {
		word.Coefficient = -word.Coefficient
		differences[row] = word
	}
	AddWords(a, differences, differences)
}

// MulWords multiplies two columns.
func MulWords(a, b, products []Word) {
	b = b[:len(products)]
	for row, x := range a[:len(products)] {
		y := b[row]
		coefficient, fits := multiplyWords(x.Coefficient, y.Coefficient)
		exponent := x.Exponent + y.Exponent
		known := fits && x.Known && y.Known && max(exponent, -exponent) <= MaxDigits
		products[row] = Word{Coefficient: coefficient, Exponent: exponent, Known: known}
	}
}
