//go:build ignore

// This program writes the example's workbook and databases: go run generate.go
package main

import (
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/xuri/excelize/v2"
	_ "modernc.org/sqlite"
)

func main() {
	const slips = `UPDATE invoices SET gross_cents = 14874 WHERE number = 'INV-003';
	UPDATE invoices SET account = '731' WHERE number = 'INV-002'`
	if err := errors.Join(workbook(), database("ledger.db", ""), database("failing/ledger.db", slips)); err != nil {
		log.Fatal(err)
	}
}

func workbook() error {
	book := excelize.NewFile()
	day := func(d int) time.Time { return time.Date(2026, time.March, d, 0, 0, 0, 0, time.UTC) }
	problems := []error{book.SetSheetName("Sheet1", "Invoices")}
	for sheet, rows := range map[string][][]any{
		"Invoices": {
			{"Invoices, March 2026"},
			{},
			{"Invoice No", "Account", "Date", "Net", "Tax Code", "Paid"},
			{"INV-001", "00412", day(2), 1200, "standard", "yes"},
			{"INV-002", "00731", day(9), 89.9, "reduced", "no"},
			{"INV-003", "00412", day(16), 124.996, "standard", "yes"},
			{"INV-004", "01005", day(30), -40, "zero", "n/a"},
		},
		"Rates": {{"Code", "Percent"}, {"standard", 19}, {"reduced", 7}, {"zero", 0}},
	} {
		_, err := book.NewSheet(sheet)
		for i, row := range rows {
			problems = append(problems, err, book.SetSheetRow(sheet, fmt.Sprint("A", i+1), &row))
		}
	}
	return errors.Join(append(problems, book.SaveAs("invoices.xlsx"))...)
}

func database(path, then string) error {
	if err := os.RemoveAll(path); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		return err
	}
	_, err = db.Exec(`PRAGMA page_size = 512;
		CREATE TABLE invoices (id INTEGER PRIMARY KEY, number TEXT, account TEXT,
			issued_on TEXT, gross_cents INTEGER, paid INTEGER);
		INSERT INTO invoices (number, account, issued_on, gross_cents, paid) VALUES
			('INV-001', '00412', '2026-03-02', 142800, 1), ('INV-002', '00731', '2026-03-09', 9619, 0),
			('INV-003', '00412', '2026-03-16', 14875, 1), ('INV-004', '01005', '2026-03-30', -4000, NULL);` + then)
	return errors.Join(err, db.Close())
}
