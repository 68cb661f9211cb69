package sql

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

// A postgresDecoder types the text in which PostgreSQL sends values.
type postgresDecoder struct {
	typed.Speller
	limits   data.Limits
	names    []string
	types    []uint32
	elements map[uint32]uint32 // the type of the elements of each array type
	arrays   *pgtype.Map
	currency currency // known only if a column holds money
}

// postgresArrays lists the array types, users' own among them, and their elements' types below any domain.
const postgresArrays = `SELECT a.oid, CASE e.typtype WHEN 'd' THEN e.typbasetype ELSE e.oid END
FROM pg_catalog.pg_type a JOIN pg_catalog.pg_type e ON e.typarray = a.oid
WHERE e.typdelim = ',' AND a.oid = ANY ($1::pg_catalog.oid[])`

func newPostgresDecoder(
	ctx context.Context,
	conn *pgconn.PgConn,
	fields []pgconn.FieldDescription,
	limits data.Limits,
) (*postgresDecoder, error) {
	d := &postgresDecoder{limits: limits, elements: map[uint32]uint32{}, arrays: pgtype.NewMap()}
	var oids []string
	for _, field := range fields {
		d.names = append(d.names, field.Name)
		d.types = append(d.types, field.DataTypeOID)
		oids = append(oids, strconv.FormatUint(uint64(field.DataTypeOID), 10))
	}
	oidList := []byte("{" + strings.Join(oids, ",") + "}")
	result := conn.ExecParams(ctx, postgresArrays, [][]byte{oidList}, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, result.Err
	}
	for _, row := range result.Rows {
		array, badArray := strconv.ParseUint(string(row[0]), 10, 32)
		element, badElement := strconv.ParseUint(string(row[1]), 10, 32)
		if err := errors.Join(badArray, badElement); err != nil {
			return nil, err
		}
		d.elements[uint32(array)] = uint32(element)
	}
	var err error
	if len(d.columnsOf(moneyOID)) > 0 {
		d.currency, err = askCurrency(ctx, conn)
	}
	return d, err
}

// columnsOf returns the places of the columns that hold a type, alone or in arrays.
func (d *postgresDecoder) columnsOf(oid uint32) []int {
	var columns []int
	for i, held := range d.types {
		if held == oid || d.elements[held] == oid {
			columns = append(columns, i)
		}
	}
	return columns
}

func (d *postgresDecoder) row(row []data.Value, cells [][]byte) error {
	if len(cells) != len(row) {
		return postgresFault(nil)
	}
	for i, cell := range cells {
		if cell == nil {
			row[i] = data.NewNull()
			continue
		}
		var err error
		if oid := d.types[i]; oid == pgtype.TextOID || oid == pgtype.VarcharOID {
			row[i], err = d.Text(cell)
		} else {
			row[i], err = d.value(oid, d.Copy(cell))
		}
		if err != nil {
			return typed.ErrInColumn(d.names[i], 0, err)
		}
	}
	return nil
}

// value types one value. What JSON has no type for, such as NaN, a UUID or a date BC, stays text.
func (d *postgresDecoder) value(oid uint32, text string) (data.Value, error) {
	switch oid {
	case pgtype.BoolOID:
		return data.NewBool(text == "t"), nil
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.OIDOID, pgtype.NumericOID:
		if len(text) > data.MaxDigits {
			return data.Value{}, typed.ErrLongNumber
		}
		if text != "NaN" && text != "Infinity" && text != "-Infinity" {
			return data.Scalar(data.Number, text), nil
		}
	case pgtype.Float4OID, pgtype.Float8OID:
		bits := 64
		if oid == pgtype.Float4OID {
			bits = 32
		}
		if f, err := strconv.ParseFloat(text, bits); err == nil {
			return d.Float(f, bits), nil
		}
	case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
		if moment, ok := d.moment(text); ok {
			return moment, nil
		}
	case pgtype.JSONOID, pgtype.JSONBOID:
		return typed.EmbeddedJSON(text, d.limits)
	case moneyOID:
		return d.currency.stored(text)
	default:
		if element, isArray := d.elements[oid]; isArray && !hasOwnBounds(text) {
			return d.array(element, text)
		}
	}
	return typed.CheckedText(text)
}

// moment reads a date or a timestamp. With the session's settings, the server spells those of the years 1 to 9999
// as a Time value is spelt, but for the space before the clock and the name of UTC. So they need no parsing.
func (d *postgresDecoder) moment(text string) (data.Value, bool) {
	const date, dateAndClock = len(time.DateOnly), len(time.DateTime)
	wall, isUTC := strings.CutSuffix(text, "+00")
	switch {
	case len(wall) < date || wall[4] != '-' || wall[7] != '-':
		return data.Value{}, false
	case len(text) == date:
		return data.Scalar(data.Time, text), true
	case len(wall) >= dateAndClock && wall[date] == ' ' && isFractionOrEmpty(wall[dateAndClock:]):
		spelling := append(d.Room(), wall...)
		spelling[date] = 'T'
		if isUTC {
			spelling = append(spelling, 'Z')
		}
		return d.Keep(data.Time, spelling), true
	}
	moment, ok := data.ParseISO(text) // a query can set another time zone
	return moment.Value(), ok
}

func isFractionOrEmpty(text string) bool {
	for i := range len(text) {
		if text[i] != '.' && (text[i] < '0' || text[i] > '9') {
			return false
		}
	}
	return true
}

// hasOwnBounds reports whether an array does not count from 1, as in [0:1]={7,8}. A list could not say so.
func hasOwnBounds(array string) bool { return strings.HasPrefix(array, "[") }

func (d *postgresDecoder) array(element uint32, text string) (data.Value, error) {
	var array pgtype.Array[pgtype.Text]
	if d.arrays.Scan(pgtype.TextArrayOID, pgtype.TextFormatCode, []byte(text), &array) != nil {
		return data.Value{}, errors.New("an array that cannot be parsed")
	}
	items := make([]data.Value, len(array.Elements))
	for i, item := range array.Elements {
		if !item.Valid {
			items[i] = data.NewNull()
			continue
		}
		var err error
		items[i], err = d.value(element, item.String)
		if err != nil {
			return data.Value{}, err
		}
	}
	// The elements come flat. Group them into lists, from the innermost dimension outwards.
	for dimension := len(array.Dims) - 1; dimension > 0; dimension-- {
		var lists []data.Value
		for list := range slices.Chunk(items, max(int(array.Dims[dimension].Length), 1)) {
			lists = append(lists, data.NewList(list...))
		}
		items = lists
	}
	return data.NewList(items...), nil
}

// presenter returns what makes money a number and takes the padding off char(n), or nil if no column has either.
func (d *postgresDecoder) presenter() func(row []data.Value) {
	money := d.columnsOf(moneyOID)
	padded := d.columnsOf(pgtype.BPCharOID)
	if len(money)+len(padded) == 0 {
		return nil
	}
	return func(row []data.Value) {
		for _, i := range money {
			row[i] = replaceTexts(row[i], d.currency.amount)
		}
		for _, i := range padded {
			row[i] = replaceTexts(row[i], withoutPadding)
		}
	}
}

func withoutPadding(text string) data.Value { return data.NewText(strings.TrimRight(text, " ")) }

// replaceTexts replaces a text, or each text in a list.
func replaceTexts(value data.Value, replace func(text string) data.Value) data.Value {
	if value.Kind() == data.Text {
		return replace(value.Text())
	}
	items := value.Items()
	for i, item := range items {
		items[i] = replaceTexts(item, replace)
	}
	return value
}
