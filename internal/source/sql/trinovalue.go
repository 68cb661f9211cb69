package sql

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/typed"
)

// Trino is asked for every value as text. The client's own types would lose digits of a time, and it refuses
// dates that Go cannot parse.

// A trinoKind is a family of Trino's types that are spelt and read in one way.
type trinoKind int

const (
	trinoUnknown trinoKind = iota
	trinoText
	trinoChar
	trinoBoolean
	trinoExact
	trinoReal
	trinoDouble
	trinoDate
	trinoTimestamp
	trinoInstant
	trinoClock
	trinoMonths
	trinoDays
	trinoBinary
	trinoJSON
	trinoNested
)

// trinoKinds has the names of types without what they hold in brackets.
var trinoKinds = map[string]trinoKind{
	"varchar":                  trinoText,
	"uuid":                     trinoText,
	"ipaddress":                trinoText,
	"time with time zone":      trinoText,
	"unknown":                  trinoText, // the type of a bare NULL
	"char":                     trinoChar,
	"boolean":                  trinoBoolean,
	"tinyint":                  trinoExact,
	"smallint":                 trinoExact,
	"integer":                  trinoExact,
	"bigint":                   trinoExact,
	"decimal":                  trinoExact,
	"real":                     trinoReal,
	"double":                   trinoDouble,
	"date":                     trinoDate,
	"timestamp":                trinoTimestamp,
	"timestamp with time zone": trinoInstant,
	"time":                     trinoClock,
	"interval year to month":   trinoMonths,
	"interval day to second":   trinoDays,
	"varbinary":                trinoBinary,
	"json":                     trinoJSON,
	"array":                    trinoNested,
	"map":                      trinoNested,
	"row":                      trinoNested,
}

var trinoClasses = map[trinoKind]catalog.Class{
	trinoText:      catalog.Text,
	trinoChar:      catalog.Text,
	trinoBoolean:   catalog.Boolean,
	trinoExact:     catalog.Number,
	trinoReal:      catalog.Number,
	trinoDouble:    catalog.Number,
	trinoDate:      catalog.Time,
	trinoTimestamp: catalog.Time,
	trinoInstant:   catalog.Time,
	trinoBinary:    catalog.Binary,
	trinoJSON:      catalog.JSON,
}

type trinoColumn struct {
	name     string
	typeName string
	// precision is the number of digits that a timestamp has for a fraction of a second.
	precision int
	// scale is the number of digits that a decimal has after its point.
	scale int
}

var inBrackets = lazyregexp.New(`(?s)\(.*\)`)

func (c trinoColumn) kind() trinoKind {
	return trinoKinds[inBrackets().ReplaceAllString(c.typeName, "")]
}

func (c trinoColumn) isReadable() bool { return c.kind() != trinoUnknown }

func (c trinoColumn) declared() catalog.Column {
	return catalog.Column{Name: c.name, Type: c.typeName, Class: trinoClasses[c.kind()]}
}

// speltPrecision is the number of digits with which a timestamp's fraction is spelt.
func (c trinoColumn) speltPrecision() int {
	// Most timestamps then have the same number of digits, whichever catalog they are in.
	const microseconds = 6
	return max(c.precision, microseconds)
}

// spelling returns SQL for the column's value as text. name is what the statement calls the column.
func (c trinoColumn) spelling(name string) string {
	precision := c.speltPrecision()
	switch c.kind() {
	case trinoChar:
		return fmt.Sprintf("trim(TRAILING ' ' FROM CAST(%s AS varchar))", name)
	case trinoTimestamp:
		return fmt.Sprintf("CAST(CAST(%s AS timestamp(%d)) AS varchar)", name, precision)
	case trinoInstant:
		return fmt.Sprintf("CAST(CAST(%s AT TIME ZONE 'UTC' AS timestamp(%d)) AS varchar) || 'Z'", name, precision)
	case trinoBinary:
		return fmt.Sprintf(`'\x' || lower(to_hex(%s))`, name)
	case trinoJSON, trinoNested:
		return fmt.Sprintf("json_format(CAST(%s AS json))", name)
	default:
		return fmt.Sprintf("CAST(%s AS varchar)", name)
	}
}

// A trinoDecoder types the texts that trinoColumn.spelling gives.
type trinoDecoder struct {
	typed.Speller
	columns []trinoColumn
	limits  data.Limits
	kinds   []trinoKind
}

func newTrinoDecoder(columns []trinoColumn, limits data.Limits) *trinoDecoder {
	d := &trinoDecoder{columns: columns, limits: limits}
	for _, column := range columns {
		d.kinds = append(d.kinds, column.kind())
	}
	return d
}

func (d *trinoDecoder) row(row []data.Value, cells []cell) error {
	if len(cells) != len(row) {
		return trinoFault(nil)
	}
	for i, cell := range cells {
		if cell.isNull {
			row[i] = data.NewNull()
			continue
		}
		var err error
		row[i], err = d.value(d.kinds[i], cell.text)
		if err != nil {
			return typed.ErrInColumn(d.columns[i].name, 0, err)
		}
	}
	return nil
}

// value types one value. What no other format could hold, such as a year past 9999, stays text.
func (d *trinoDecoder) value(kind trinoKind, text string) (data.Value, error) {
	switch kind {
	case trinoBoolean:
		return data.NewBool(text == "true"), nil
	case trinoExact:
		if _, ok := data.ParsePlain(text); ok {
			return data.Scalar(data.Number, text), nil
		}
	case trinoReal, trinoDouble:
		bits := 64
		if kind == trinoReal {
			bits = 32
		}
		if f, err := strconv.ParseFloat(text, bits); err == nil {
			return d.Float(f, bits), nil
		}
	case trinoDate, trinoTimestamp, trinoInstant:
		if moment, ok := data.ParseISO(text); ok {
			return moment.Value(), nil
		}
	case trinoClock:
		if strings.Contains(text, ".") {
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	case trinoMonths, trinoDays:
		if interval, ok := parseTrinoInterval(kind, text); ok {
			return interval.Value(), nil
		}
	case trinoJSON, trinoNested:
		return typed.EmbeddedJSON(text, d.limits)
	default:
	}
	return typed.CheckedText(text)
}

// parseTrinoInterval reads 1-2, which is years and months, or 3 04:05:06.789. A minus applies to all of it.
func parseTrinoInterval(kind trinoKind, text string) (typed.Interval, bool) {
	sign := int64(1)
	text, isNegative := strings.CutPrefix(text, "-")
	if isNegative {
		sign = -1
	}
	if kind == trinoMonths {
		var years, months int64
		_, err := fmt.Sscanf(text, "%d-%d", &years, &months)
		return typed.Interval{Months: sign * (12*years + months)}, err == nil
	}
	var days, hours, minutes, seconds, milliseconds int64
	_, err := fmt.Sscanf(text, "%d %d:%d:%d.%d", &days, &hours, &minutes, &seconds, &milliseconds)
	return typed.Interval{
		Days:        sign * days,
		Seconds:     sign * (3600*hours + 60*minutes + seconds),
		Nanoseconds: sign * milliseconds * int64(time.Millisecond),
	}, err == nil
}
