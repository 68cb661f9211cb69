package parquet

import (
	"math"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
)

// mostPlaces is the largest scale that a DECIMAL of 128 bits has.
const mostPlaces = 38

// A numberType is a type of integers or decimals, whose values can be computed with as they are stored.
type numberType struct{ exponent int32 }

// numberTypeOf returns nil for a type whose values must be spelt out.
func numberTypeOf(t parquet.Type, inArrow arrowType) *numberType {
	isInteger := t.Kind() == parquet.Int32 || t.Kind() == parquet.Int64
	switch logical := logicalType(t).(type) {
	case *parquetformat.DecimalType:
		if logical.Scale >= 0 && logical.Scale <= mostPlaces && !isInterval(t) {
			return &numberType{exponent: -logical.Scale}
		}
		return nil
	case *parquetformat.IntType:
		isInteger = isInteger && logical.IsSigned
	case nil:
	default:
		return nil
	}
	if !isInteger || timeScalarOf(inArrow) != nil || isInterval(t) {
		return nil
	}
	return &numberType{}
}

// read fills words with values of a page, from its first'th on. It reports whether every one fits a word.
func (t *numberType) read(stored encoding.Values, first int, words []data.Word) bool {
	switch stored.Kind() {
	case encoding.Int32:
		return toWords(stored.Int32()[first:][:len(words)], t.exponent, words)
	case encoding.Int64:
		return toWords(stored.Int64()[first:][:len(words)], t.exponent, words)
	case encoding.FixedLenByteArray:
		content, size := stored.FixedLenByteArray()
		for i := range words {
			coefficient, fits := fromBigEndian(content[(first+i)*size:][:size])
			if !fits {
				return false
			}
			words[i] = data.Word{Coefficient: coefficient, Exponent: t.exponent, Known: true}
		}
		return true
	}
	return false
}

func toWords[T int32 | int64](stored []T, exponent int32, words []data.Word) bool {
	for i, coefficient := range stored {
		if int64(coefficient) == math.MinInt64 {
			return false
		}
		words[i] = data.Word{Coefficient: int64(coefficient), Exponent: exponent, Known: true}
	}
	return true
}

// fromBigEndian reads a number in two's complement, if it fits a word.
func fromBigEndian(stored []byte) (number int64, fits bool) {
	if len(stored) > 0 && stored[0] >= 0x80 {
		number = -1
	}
	for _, next := range stored {
		if number<<8>>8 != number {
			return 0, false
		}
		number = number<<8 | int64(next)
	}
	return number, number != math.MinInt64
}
