package sql

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data"
)

func (c *trinoCluster) joinable(relation string, decoder *trinoDecoder) *joinable {
	j := &joinable{
		relation:     relation,
		rowText:      trinoRowText,
		decode:       decoder.rowOfText,
		hash:         "CAST(from_big_endian_64(xxhash64(to_utf8(whole))) AS decimal(38, 0))",
		checksumName: "trino-xxhash64-sum",
		run: func(_ context.Context, statement string) cellRows {
			return &trinoRows{cluster: c, statement: statement}
		},
	}
	for i, column := range decoder.columns {
		j.columns = append(j.columns, column.inJoin(aliasOf(i)))
	}
	return j
}

func (c trinoColumn) inJoin(name string) joinColumn {
	kind := c.kind()
	if kind == trinoChar {
		kind = trinoText // its spelling has no padding
	}
	column := joinColumn{cell: c.spelling(name), family: fmt.Sprint(kind)}
	// In any other type, a column has one spelling for each value.
	if !slices.Contains([]trinoKind{trinoReal, trinoDouble, trinoJSON, trinoNested}, kind) {
		column.key = "NULLIF(" + column.cell + ", '')"
	}
	if kind == trinoExact && c.typeName != "decimal" {
		column.integerKey = name
	}
	return column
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
