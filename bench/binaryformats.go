package main

import (
	"database/sql"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
	_ "modernc.org/sqlite"
)

var (
	parquetFormat = binaryFormat(".parquet", writeParquet)
	sqliteFormat  = binaryFormat(".db", func(path string, t table) error { return writeSQLite(path, t, false) })
	xlsxFormat    = binaryFormat(".xlsx", writeWorkbook)

	keyedSQLiteFormat = binaryFormat(".db", func(path string, t table) error { return writeSQLite(path, t, true) })
)

func binaryFormat(extension string, write func(path string, t table) error) format {
	return format{extension: extension, binary: true, write: func(path string, t table) (int, error) {
		if err := write(path, t); err != nil {
			return 0, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return 0, err
		}
		return int(info.Size()), nil
	}}
}

// number reads a cell that was generated as one.
func number(cell string) float64 {
	value, _ := strconv.ParseFloat(cell, 64)
	return value
}

// typed returns a row with its numbers as numbers.
func (t table) typed(row []string) []any {
	values := make([]any, len(row))
	for i, cell := range row {
		values[i] = cell
		if kind := t.columns[i].kind; kind == integer || kind == money {
			values[i] = number(cell)
		}
	}
	return values
}

// sqlTypes names a database's type for each kind of column.
type sqlTypes map[kind]string

var sqliteTypes = sqlTypes{text: "TEXT", integer: "INTEGER", money: "REAL", date: "TEXT"}

// createStatement returns the SQL that makes a table. If it is keyed, its first column is the primary key.
func createStatement(name string, columns []column, types sqlTypes, keyed bool) string {
	var fields []string
	for _, column := range columns {
		fields = append(fields, column.name+" "+types[column.kind])
	}
	if keyed {
		fields[0] += " PRIMARY KEY"
	}
	return "CREATE TABLE " + name + " (" + strings.Join(fields, ", ") + ")"
}

// writeSQLite writes one table, named as its file is.
func writeSQLite(path string, t table, keyed bool) error {
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // so that BEGIN covers what follows
	name := strings.TrimSuffix(filepath.Base(path), ".db")
	if _, err := db.Exec("BEGIN; " + createStatement(name, t.columns, sqliteTypes, keyed)); err != nil {
		return err
	}
	insert, err := db.Prepare("INSERT INTO " + name + " VALUES (?" + strings.Repeat(", ?", len(t.columns)-1) + ")")
	if err != nil {
		return err
	}
	defer insert.Close()
	for row := range t.rows {
		if _, err := insert.Exec(t.typed(row)...); err != nil {
			return err
		}
	}
	_, err = db.Exec("COMMIT")
	return err
}

func writeParquet(path string, t table) error {
	nodes := [...]parquet.Node{
		text:    parquet.String(),
		integer: parquet.Int(64),
		money:   parquet.Decimal(2, 18, parquet.Int64Type),
		date:    parquet.Date(),
	}
	group := parquet.Group{}
	for _, column := range t.columns {
		group[column.name] = nodes[column.kind]
	}
	schema := parquet.NewSchema("orders", group)
	places := make([]int, len(t.columns)) // the schema sorts its columns by name
	for i, column := range t.columns {
		leaf, _ := schema.Lookup(column.name)
		places[i] = leaf.ColumnIndex
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	defer file.Close()
	w := parquet.NewWriter(file, schema, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(1<<17))
	for row := range t.rows {
		values := make(parquet.Row, len(row))
		for i, cell := range row {
			values[places[i]] = parquetValue(t.columns[i].kind, cell).Level(0, 0, places[i])
		}
		if _, err := w.WriteRows([]parquet.Row{values}); err != nil {
			return err
		}
	}
	return w.Close()
}

func parquetValue(k kind, cell string) parquet.Value {
	switch k {
	case integer:
		return parquet.Int64Value(int64(number(cell)))
	case money:
		return parquet.Int64Value(int64(math.Round(100 * number(cell))))
	case date:
		day, _ := time.Parse(time.DateOnly, cell)
		return parquet.Int32Value(int32(day.Unix() / (24 * 3600)))
	}
	return parquet.ByteArrayValue([]byte(cell))
}

func writeWorkbook(path string, t table) error {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		return err
	}
	var header []any
	for _, name := range t.names() {
		header = append(header, name)
	}
	line := 1
	if err := sheet.SetRow("A1", header); err != nil {
		return err
	}
	for row := range t.rows {
		line++
		if err := sheet.SetRow("A"+strconv.Itoa(line), t.typed(row)); err != nil {
			return err
		}
	}
	return errors.Join(sheet.Flush(), book.SaveAs(path))
}
