package sql

import (
	"database/sql/driver"
	"fmt"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

// A mysqlDecoder types the values that the driver gives.
type mysqlDecoder struct {
	typed.Speller
	limits data.Limits
	names  []string
	types  []string
	// cells is where the driver puts a row.
	cells []driver.Value
}

func newMySQLDecoder(rows driver.Rows, limits data.Limits) *mysqlDecoder {
	names := rows.Columns()
	d := &mysqlDecoder{limits: limits, names: names, cells: make([]driver.Value, len(names))}
	for i := range names {
		d.types = append(d.types, rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))
	}
	return d
}

func (d *mysqlDecoder) row(row []data.Value) error {
	for i, cell := range d.cells {
		var err error
		switch cell := cell.(type) {
		case nil:
			row[i] = data.NewNull()
		case int64:
			row[i] = d.Integer(cell)
		case float32:
			row[i] = d.Float(float64(cell), 32)
		case float64:
			row[i] = d.Float(cell, 64)
		case []byte:
			row[i], err = d.value(d.types[i], cell)
		default:
			err = fmt.Errorf("a value of the type %T", cell)
		}
		if err != nil {
			return typed.ErrInColumn(d.names[i], 0, err)
		}
	}
	return nil
}

// value types a value that came as bytes. A date that no calendar has, such as 0000-00-00, stays text.
func (d *mysqlDecoder) value(typeName string, cell []byte) (data.Value, error) {
	switch typeName {
	case "BINARY", "VARBINARY", "TINYBLOB", "BLOB", "MEDIUMBLOB", "LONGBLOB", "GEOMETRY", "VECTOR":
		return d.Binary(cell), nil
	case "BIT":
		return bitsAsNumber(cell), nil
	}
	text := d.Keep(data.Text, append(d.Room(), cell...)).Text() // a copy, since the driver reuses the cell
	switch typeName {
	case "DECIMAL", "UNSIGNED BIGINT":
		return data.Scalar(data.Number, withoutZeroFill(text)), nil
	case "DATE", "DATETIME":
		if moment, ok := data.ParseISO(text); ok {
			return moment.Value(), nil
		}
	case "TIMESTAMP":
		if moment, ok := data.ParseISO(text + "Z"); ok { // the session's zone is UTC
			return moment.Value(), nil
		}
	case "TIME":
		if strings.Contains(text, ".") { // as other databases spell it, with no zeros at the end
			text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		}
	case "JSON":
		return typed.EmbeddedJSON(text, d.limits)
	}
	return typed.CheckedText(text)
}

func bitsAsNumber(bigEndian []byte) data.Value {
	var number uint64
	for _, b := range bigEndian {
		number = number<<8 | uint64(b)
	}
	return data.Scalar(data.Number, fmt.Sprint(number))
}

// withoutZeroFill turns the 0012.50 of a ZEROFILL column into 12.50.
func withoutZeroFill(number string) string {
	for len(number) > 1 && number[0] == '0' && number[1] != '.' {
		number = number[1:]
	}
	return number
}
