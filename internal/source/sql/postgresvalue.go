package sql

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

// A postgresReader types the text in which PostgreSQL sends values.
type postgresReader struct {
	typed.Speller
	limits   data.Limits
	names    []string
	types    []uint32
	elements map[uint32]uint32 // the type of the elements of each array type
	arrays   *pgtype.Map
}

// postgresArrays lists the array types, users' own among them, and their elements' types below any domain.
const postgresArrays = `SELECT a.oid, CASE e.typtype WHEN 'd' THEN e.typbasetype ELSE e.oid END
FROM pg_catalog.pg_type a JOIN pg_catalog.pg_type e ON e.typarray = a.oid
WHERE e.typdelim = ',' AND a.oid = ANY ($1::pg_catalog.oid[])`

func (r *postgresReader) learnColumns(
	ctx context.Context,
	conn *pgconn.PgConn,
	fields []pgconn.FieldDescription,
) error {
	var types []string
	for _, field := range fields {
		r.names, r.types = append(r.names, field.Name), append(r.types, field.DataTypeOID)
		types = append(types, strconv.FormatUint(uint64(field.DataTypeOID), 10))
	}
	result := conn.ExecParams(
		ctx,
		postgresArrays,
		[][]byte{[]byte("{" + strings.Join(types, ",") + "}")},
		nil,
		nil,
		nil,
	).Read()
	r.elements, r.arrays = map[uint32]uint32{}, pgtype.NewMap()
	for _, row := range result.Rows {
		array, _ := strconv.ParseUint(string(row[0]), 10, 32)
		element, _ := strconv.ParseUint(string(row[1]), 10, 32)
		r.elements[uint32(array)] = uint32(element)
	}
	return result.Err
}

func (r *postgresReader) row(row []data.Value, cells [][]byte) (err error) {
	if len(cells) != len(row) {
		return postgresFault(nil)
	}
	for i, cell := range cells {
		if cell == nil {
			row[i] = data.NewNull()
		} else if row[i], err = r.value(r.types[i], r.Keep(data.Text, append(r.Room(), cell...)).Text()); err != nil {
			return typed.ErrInColumn(r.names[i], 0, err)
		}
	}
	return nil
}

// value types one value. What JSON has no type for, such as NaN, a UUID or a date BC, stays text.
func (r *postgresReader) value(oid uint32, text string) (data.Value, error) {
	switch oid {
	case pgtype.BoolOID:
		return data.NewBool(text == "t"), nil
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.NumericOID:
		if len(text) > data.MaxDigits {
			return data.Value{}, typed.ErrLongNumber
		}
		if _, ok := data.ParsePlain(text); ok {
			return data.Scalar(data.Number, text), nil
		}
	case pgtype.Float4OID, pgtype.Float8OID:
		bits := 64
		if oid == pgtype.Float4OID {
			bits = 32
		}
		if f, err := strconv.ParseFloat(text, bits); err == nil {
			return r.Float(f, bits), nil
		}
	case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
		if wall, utc := strings.CutSuffix(text, "+00"); utc { // the spelling that parses fastest
			text = wall + "Z"
		}
		if moment, ok := data.ParseISO(text); ok {
			return moment.Value(), nil
		}
	case pgtype.JSONOID, pgtype.JSONBOID:
		return typed.EmbeddedJSON(text, r.limits)
	case pgtype.TextOID, pgtype.VarcharOID:
	default:
		if element, isArray := r.elements[oid]; isArray {
			return r.array(element, text)
		}
	}
	return typed.CheckedText(text)
}

func (r *postgresReader) array(element uint32, text string) (_ data.Value, err error) {
	var array pgtype.Array[pgtype.Text]
	if r.arrays.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &array) != nil {
		return data.Value{}, errors.New("an array that cannot be parsed")
	}
	items := make([]data.Value, len(array.Elements))
	for i, item := range array.Elements {
		if !item.Valid {
			items[i] = data.NewNull()
		} else if items[i], err = r.value(element, item.String); err != nil {
			return data.Value{}, err
		}
	}
	for dimension := len(array.Dims) - 1; dimension > 0; dimension-- {
		var lists []data.Value
		for list := range slices.Chunk(items, max(int(array.Dims[dimension].Length), 1)) {
			lists = append(lists, data.NewList(list...))
		}
		items = lists
	}
	return data.NewList(items...), nil
}
