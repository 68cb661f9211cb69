package sql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data"
)

// trinoWidestPaired is set by the JVM: Trino compiles an expression to one method, which may not pass 64 KiB.
const trinoWidestPaired = 64

func (c *trinoCluster) joinable(relation string, decoder *trinoDecoder) *joinable {
	return &joinable{
		relation: relation,
		columns: func(table string) []joinColumn {
			columns := make([]joinColumn, len(decoder.columns))
			for place, column := range decoder.columns {
				columns[place] = column.inJoin(table + "." + aliasOf(place))
			}
			return columns
		},
		rowText:      trinoRowText,
		decode:       decoder.rowOfText,
		rowHash:      trinoRowHash,
		hashType:     trinoHashType,
		checksumName: "trino-xxhash64-sum",
		widestPaired: trinoWidestPaired,
		run: func(_ context.Context, statement string) cellRows {
			return &trinoRows{cluster: c, statement: statement}
		},
	}
}

// inJoin describes the column, which the statement calls by a name. Its hash is eight bytes.
func (c trinoColumn) inJoin(name string) joinColumn {
	kind := c.kind()
	spelling := c.spelling(name)
	column := joinColumn{
		cell:      spelling,
		hash:      "xxhash64(to_utf8(" + spelling + "))",
		family:    fmt.Sprint(kind),
		exact:     []string{name},
		nativeKey: name,
	}
	// In any other type, a column has one spelling for each value.
	if !slices.Contains([]trinoKind{trinoReal, trinoDouble, trinoJSON, trinoNested}, kind) {
		column.key = "NULLIF(" + spelling + ", '')"
	}
	switch {
	case kind == trinoText, kind == trinoChar:
		column.family = "text" // the spelling of char(n) has no padding
		column.class = "text"
		column.exact = []string{spelling}
		column.nativeKey = column.key
	case c.typeName == "decimal":
		column.class = fmt.Sprint("decimal with scale ", c.scale)
	case kind == trinoExact:
		column.class = "integer"
		column.hash = "to_big_endian_64(" + name + ")"
	case kind == trinoDate:
		column.class = "date"
		column.hash = "to_big_endian_64(date_diff('day', DATE '1970-01-01', " + name + "))"
	case kind == trinoReal, kind == trinoDouble:
		column.class = c.typeName
		column.hash = "to_ieee754_64(" + name + ")"
		column.exact = []string{column.hash} // which tells 0 from -0
	case kind == trinoBinary:
		column.class = "binary"
		column.hash = "xxhash64(" + name + ")"
	case kind == trinoBoolean:
		column.class = "boolean"
	case kind == trinoTimestamp, kind == trinoInstant:
		column.class = fmt.Sprint(kind, " with digits ", c.speltPrecision())
	}
	return column
}

const (
	trinoHashType = "decimal(38, 0)"
	// trinoNullHash is as long as any other hash of a column, so that each column keeps its place.
	trinoNullHash = "X'9e3779b97f4a7c15'"
)

func trinoRowHash(hashes []string) string {
	const mostArguments = 100 // Trino refuses a call with more than 127
	var parts []string
	for some := range slices.Chunk(hashes, mostArguments) {
		arguments := []string{"X''"} // concat takes no fewer than two
		for _, hash := range some {
			arguments = append(arguments, "coalesce("+hash+", "+trinoNullHash+")")
		}
		parts = append(parts, "concat("+strings.Join(arguments, ", ")+")")
	}
	return "CAST(from_big_endian_64(xxhash64(" + strings.Join(parts, " || ") + ")) AS " + trinoHashType + ")"
}

// trinoRowText spells cells as a JSON list of texts and nulls.
func trinoRowText(cells []string) string {
	const mostArguments = 200 // Trino refuses an ARRAY of more than 254
	var arrays []string
	for some := range slices.Chunk(cells, mostArguments) {
		arrays = append(arrays, "ARRAY["+strings.Join(some, ", ")+"]")
	}
	return "json_format(CAST(" + strings.Join(arrays, " || ") + " AS json))"
}

// rowOfText decodes what trinoRowText gives.
func (d *trinoDecoder) rowOfText(row []data.Value, text string) error {
	var texts []*string
	if json.Unmarshal([]byte(text), &texts) != nil {
		return errBadJoin()
	}
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i].isNull = text == nil
		if text != nil {
			cells[i].text = *text
		}
	}
	return d.row(row, cells)
}
