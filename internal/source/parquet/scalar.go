package parquet

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
)

// A parquetScalar reads the values of one leaf column.
type parquetScalar func(*rowAssembler, parquet.Value) data.Value

const (
	secondsPerDay = 24 * 60 * 60
	// julianEpoch is the Julian day of 1 January 1970.
	julianEpoch = 2440588
)

func logicalType(t parquet.Type) parquetformat.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func parquetScalarOf(t parquet.Type) parquetScalar {
	switch logical := logicalType(t).(type) {
	case *parquetformat.StringType, *parquetformat.EnumType:
		return func(a *rowAssembler, v parquet.Value) data.Value {
			return a.checked(typed.CheckedText(stream.View(v.ByteArray())))
		}
	case *parquetformat.JsonType:
		return func(a *rowAssembler, v parquet.Value) data.Value {
			return a.checked(typed.EmbeddedJSON(stream.View(v.ByteArray()), a.limits))
		}
	case *parquetformat.UUIDType:
		return func(_ *rowAssembler, v parquet.Value) data.Value {
			return data.NewText(uuid.UUID(v.ByteArray()).String())
		}
	case *parquetformat.DecimalType:
		return func(a *rowAssembler, v parquet.Value) data.Value { return a.decimal(v, int(logical.Scale)) }
	case *parquetformat.Float16Type:
		return func(a *rowAssembler, v parquet.Value) data.Value { return a.Float(halfFloat(v.ByteArray()), 32) }
	case *parquetformat.DateType:
		return func(_ *rowAssembler, v parquet.Value) data.Value {
			return data.Moment{Time: time.Unix(signed(v)*secondsPerDay, 0).UTC(), DateOnly: true}.Value()
		}
	case *parquetformat.TimestampType:
		return func(_ *rowAssembler, v parquet.Value) data.Value {
			return data.Moment{Time: sinceEpoch(signed(v), logical.Unit), Zoned: logical.IsAdjustedToUTC}.Value()
		}
	case *parquetformat.TimeType:
		return func(_ *rowAssembler, v parquet.Value) data.Value {
			clock := sinceEpoch(signed(v), logical.Unit)
			if clock.Equal(time.Unix(secondsPerDay, 0)) {
				return data.NewText("24:00:00")
			}
			return data.NewText(clock.Format(typed.ClockLayout))
		}
	case *parquetformat.IntType:
		if !logical.IsSigned {
			return (*rowAssembler).unsigned
		}
	}
	return (*rowAssembler).physical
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
	case parquet.Int96: // the timestamp of Impala, Hive and Spark: nanoseconds, then a Julian day
		words := v.Int96()
		return data.Moment{
			Time: time.Unix((int64(words[2])-julianEpoch)*secondsPerDay, int64(words[1])<<32|int64(words[0])).UTC(),
		}.Value()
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

func sinceEpoch(count int64, unit parquetformat.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *parquetformat.MilliSeconds:
		return time.UnixMilli(count).UTC()
	case *parquetformat.MicroSeconds:
		return time.UnixMicro(count).UTC()
	default:
		return time.Unix(0, count).UTC()
	}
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

// halfFloat reads a little-endian IEEE 754 number of 16 bits.
func halfFloat(stored []byte) float64 {
	sign, exponent, fraction := 1-2*float64(
		stored[1]>>7,
	), int(
		stored[1]>>2&0x1f,
	), float64(
		int(stored[1]&3)<<8|int(stored[0]),
	)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 0x1f:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	default:
		return math.NaN()
	}
}
