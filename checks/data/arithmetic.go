package data

import (
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/cockroachdb/apd/v3"
)

// Errors of arithmetic.
var (
	ErrDivisionByZero = errors.New("division by zero")
	ErrEndless        = errors.New("the quotient has no exact decimal: wrap it in round(x, places, mode)")
	ErrTooLong        = fmt.Errorf("the result has more than %d digits", MaxDigits)
)

// exact never rounds: a precision of 0 is unlimited.
var exact = apd.BaseContext

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	if d.big != nil {
		return Decimal{big: new(apd.Decimal).Neg(d.big)}
	}
	d.coefficient = -d.coefficient
	return d
}

// Abs returns d without its sign.
func (d Decimal) Abs() Decimal {
	if d.Sign() < 0 {
		return d.Neg()
	}
	return d
}

// Add returns d + e.
func (d Decimal) Add(e Decimal) Decimal {
	if x, y, exponent, ok := align(d, e); ok {
		sum := x + y
		overflowed := (sum > x) != (y > 0)
		if !overflowed && sum != math.MinInt64 {
			return Decimal{coefficient: sum, exponent: exponent}
		}
	}
	sum := new(apd.Decimal)
	_, _ = exact.Add(sum, d.toBig(), e.toBig()) // cannot overflow: MaxDigits is far below the library's range
	return fromBig(sum)
}

// Sub returns d - e.
func (d Decimal) Sub(e Decimal) Decimal { return d.Add(e.Neg()) }

// Mul returns d × e.
func (d Decimal) Mul(e Decimal) (Decimal, error) {
	exponent := d.exponent + e.exponent
	word, fits := multiplyWords(d.coefficient, e.coefficient)
	if fits && d.big == nil && e.big == nil && max(exponent, -exponent) <= MaxDigits {
		return Decimal{coefficient: word, exponent: exponent}, nil
	}
	product := new(apd.Decimal)
	if _, err := exact.Mul(product, d.toBig(), e.toBig()); err != nil {
		return Decimal{}, ErrTooLong
	}
	return bounded(product)
}

func bounded(number *apd.Decimal) (Decimal, error) {
	if number.NumDigits() > MaxDigits || max(number.Exponent, -number.Exponent) > MaxDigits {
		return Decimal{}, ErrTooLong
	}
	return fromBig(number), nil
}

// Rat returns d as a fraction, for arithmetic that may leave the decimals.
func (d Decimal) Rat() *big.Rat {
	number := d.toBig()
	coefficient := number.Coeff.MathBigInt()
	if number.Negative {
		coefficient.Neg(coefficient)
	}
	if number.Exponent < 0 {
		return new(big.Rat).SetFrac(coefficient, bigPower(-number.Exponent))
	}
	return new(big.Rat).SetInt(coefficient.Mul(coefficient, bigPower(number.Exponent)))
}

func bigPower(exponent int32) *big.Int {
	if exponent <= wordDigits {
		return big.NewInt(powersOfTen[exponent])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

// FromRat returns a fraction as a decimal, if it is one.
func FromRat(fraction *big.Rat) (Decimal, error) {
	places, ends := fraction.FloatPrec()
	if !ends {
		return Decimal{}, ErrEndless
	}
	return RoundRat(fraction, places, Down)
}

// Rounding is a way to round.
type Rounding string

// The rounding modes. Up and HalfUp go away from zero, Down and HalfDown towards it.
const (
	HalfUp   Rounding = "half_up"
	HalfEven Rounding = "half_even"
	HalfDown Rounding = "half_down"
	Up       Rounding = "up"
	Down     Rounding = "down"
	Ceiling  Rounding = "ceiling"
	Floor    Rounding = "floor"
)

// Roundings lists the rounding modes.
func Roundings() []Rounding { return []Rounding{HalfUp, HalfEven, HalfDown, Up, Down, Ceiling, Floor} }

// away reports whether a number with a remainder rounds away from zero.
// half compares the remainder with one half.
func (mode Rounding) away(negative, odd bool, half int) bool {
	switch mode {
	case HalfUp:
		return half >= 0
	case HalfEven:
		return half > 0 || half == 0 && odd
	case HalfDown:
		return half > 0
	case Ceiling:
		return !negative
	case Floor:
		return negative
	default:
		return mode == Up
	}
}

// Round returns d rounded to a number of decimal places.
func (d Decimal) Round(places int, mode Rounding) (Decimal, error) {
	drop := -places - int(d.exponent)
	if d.big != nil || drop > wordDigits {
		return RoundRat(d.Rat(), places, mode)
	}
	if drop <= 0 {
		return d, nil
	}
	unit := powersOfTen[drop]
	size := max(d.coefficient, -d.coefficient)
	kept, rest := size/unit, size%unit
	if rest != 0 && mode.away(d.coefficient < 0, kept%2 == 1, NewDecimal(2*rest-unit, 0).Sign()) {
		kept++
	}
	return Decimal{coefficient: kept * int64(d.Sign()), exponent: int32(-places)}, nil
}

// RoundRat rounds a fraction, once, to a number of decimal places.
func RoundRat(fraction *big.Rat, places int, mode Rounding) (Decimal, error) {
	if max(places, -places) > MaxDigits {
		return Decimal{}, ErrTooLong
	}
	scaled := new(big.Rat).Mul(fraction, NewDecimal(1, int32(places)).Rat())
	kept, rest := new(big.Int).QuoRem(new(big.Int).Abs(scaled.Num()), scaled.Denom(), new(big.Int))
	if rest.Sign() != 0 && mode.away(scaled.Sign() < 0, kept.Bit(0) == 1, rest.Lsh(rest, 1).Cmp(scaled.Denom())) {
		kept.Add(kept, big.NewInt(1))
	}
	rounded := apd.NewWithBigInt(new(apd.BigInt).SetMathBigInt(kept), int32(-places))
	rounded.Negative = scaled.Sign() < 0
	return bounded(rounded)
}
