package parquet

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
)

// A scalar reads the values of one leaf column.
type scalar func(*rowAssembler, parquet.Value) data.Value

func logicalType(t parquet.Type) parquetformat.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isInterval(t parquet.Type) bool {
	converted := t.ConvertedType()
	return converted != nil && *converted == deprecated.Interval
}

// scalarOf picks how to read a leaf. inArrow is its type in Arrow's schema, if the file has one.
func scalarOf(t parquet.Type, inArrow arrowType) scalar {
	if isInterval(t) {
		return (*rowAssembler).interval
	}
	switch logical := logicalType(t).(type) {
	case *parquetformat.StringType, *parquetformat.EnumType:
		return (*rowAssembler).text
	case *parquetformat.JsonType:
		return (*rowAssembler).json
	case *parquetformat.UUIDType:
		return (*rowAssembler).uuid
	case *parquetformat.DecimalType:
		return func(a *rowAssembler, v parquet.Value) data.Value { return a.decimal(v, int(logical.Scale)) }
	case *parquetformat.Float16Type:
		return (*rowAssembler).halfFloat
	case *parquetformat.DateType:
		return dates(day)
	case *parquetformat.TimestampType:
		return timestamps(unitOf(logical.Unit), logical.IsAdjustedToUTC)
	case *parquetformat.TimeType:
		return timesOfDay(unitOf(logical.Unit))
	case *parquetformat.IntType:
		if !logical.IsSigned {
			return (*rowAssembler).unsigned
		}
	}
	isInteger := t.Kind() == parquet.Int32 || t.Kind() == parquet.Int64
	if asTime := timeScalarOf(inArrow); isInteger && asTime != nil {
		return asTime
	}
	return (*rowAssembler).physical
}

// timeScalarOf picks how to read integers that Arrow's schema calls times. It returns nil for any others.
func timeScalarOf(inArrow arrowType) scalar {
	switch inArrow.tag {
	case arrowDuration:
		return durations(inArrow.unit)
	case arrowTimestamp:
		return timestamps(inArrow.unit, inArrow.zoned)
	case arrowTime:
		return timesOfDay(inArrow.unit)
	case arrowDate:
		return dates(inArrow.unit)
	}
	return nil
}

func (a *rowAssembler) text(v parquet.Value) data.Value {
	return a.checked(typed.CheckedText(stream.View(v.ByteArray())))
}

func (a *rowAssembler) json(v parquet.Value) data.Value {
	return a.checked(typed.EmbeddedJSON(stream.View(v.ByteArray()), a.limits))
}

func (*rowAssembler) uuid(v parquet.Value) data.Value {
	return data.NewText(uuid.UUID(v.ByteArray()).String())
}

// physical reads a value that has no logical type.
func (a *rowAssembler) physical(v parquet.Value) data.Value {
	switch v.Kind() {
	case parquet.Boolean:
		return data.NewBool(v.Boolean())
	case parquet.Int32, parquet.Int64:
		return a.Integer(signed(v))
	case parquet.Float:
		return a.Float(float64(v.Float()), 32)
	case parquet.Double:
		return a.Float(v.Double(), 64)
	case parquet.Int96:
		return a.int96(v)
	default:
		return a.Binary(v.ByteArray())
	}
}

func signed(v parquet.Value) int64 {
	if v.Kind() == parquet.Int32 {
		return int64(v.Int32())
	}
	return v.Int64()
}

func (a *rowAssembler) unsigned(v parquet.Value) data.Value {
	if v.Kind() == parquet.Int32 {
		return a.Integer(int64(v.Uint32()))
	}
	return a.Keep(data.Number, strconv.AppendUint(a.Room(), v.Uint64(), 10))
}

// decimal spells a whole number, or big-endian two's complement bytes, with scale digits after the point.
func (a *rowAssembler) decimal(v parquet.Value, scale int) data.Value {
	var digits []byte
	if kind := v.Kind(); kind == parquet.Int32 || kind == parquet.Int64 {
		digits = strconv.AppendInt(a.Room(), signed(v), 10)
	} else if stored := v.ByteArray(); len(stored) <= data.MaxDigits {
		whole := new(big.Int).SetBytes(stored)
		if len(stored) > 0 && stored[0] >= 0x80 {
			whole.Sub(whole, new(big.Int).Lsh(big.NewInt(1), uint(8*len(stored))))
		}
		digits = whole.Append(a.Room(), 10)
	}
	if digits == nil || scale < 0 || max(len(digits), scale)+len("-0.") > data.MaxDigits {
		return a.checked(data.Value{}, typed.ErrLongNumber)
	}
	first := 0
	if digits[0] == '-' {
		first = 1
	}
	for len(digits)-first <= scale {
		digits = slices.Insert(digits, first, '0')
	}
	if scale > 0 {
		digits = slices.Insert(digits, len(digits)-scale, '.')
	}
	return a.Keep(data.Number, digits)
}

// halfFloat reads an IEEE 754 number of 16 bits.
func (a *rowAssembler) halfFloat(v parquet.Value) data.Value {
	return a.Float(shortestHalf(binary.LittleEndian.Uint16(v.ByteArray())), 64)
}

// The fields of a number of 16 bits.
const (
	halfSign         = 0x8000
	halfInfinity     = 0x7c00 // every bit of the exponent
	halfFractionBits = 10
)

// shortestHalf returns the decimal of the fewest digits that rounds to a number of 16 bits.
func shortestHalf(bits uint16) float64 {
	switch {
	case bits&halfSign != 0:
		return -shortestHalf(bits &^ halfSign)
	case bits == 0:
		return 0
	case bits == halfInfinity:
		return math.Inf(1)
	case bits > halfInfinity:
		return math.NaN()
	}
	exact := exactHalf(bits)
	low := (exact + exactHalf(bits-1)) / 2
	high := (exact + exactHalf(bits+1)) / 2
	winsTies := bits%2 == 0
	for decimals := 0; ; decimals++ {
		short, _ := strconv.ParseFloat(strconv.FormatFloat(exact, 'e', decimals, 64), 64)
		if low < short && short < high || winsTies && (short == low || short == high) {
			return short
		}
	}
}

func exactHalf(bits uint16) float64 {
	const leadingOne, bias = 1 << halfFractionBits, 15
	exponent := int(bits >> halfFractionBits)
	fraction := float64(bits % leadingOne)
	if exponent == 0 { // a subnormal number has no leading one
		return math.Ldexp(fraction, 1-bias-halfFractionBits)
	}
	return math.Ldexp(leadingOne+fraction, exponent-bias-halfFractionBits)
}
