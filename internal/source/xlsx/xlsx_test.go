package xlsx_test

import (
	"archive/zip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/xlsx"
)

// excelBook returns a workbook that Excelize wrote, with rows in Sheet1 from a cell on.
func excelBook(t *testing.T, from string, rows [][]any, change func(*excelize.File) error) string {
	t.Helper()
	book := excelize.NewFile()
	x, y, err := excelize.CellNameToCoordinates(from)
	sourcetest.Must(t, err)
	for i, row := range rows {
		sourcetest.Must(t, book.SetSheetRow("Sheet1", xlsx.CellName(x-1, y+i), &row))
	}
	if change != nil {
		sourcetest.Must(t, change(book))
	}
	content, err := book.WriteToBuffer()
	sourcetest.Must(t, err)
	return content.String()
}

// rawBook returns a workbook with one column, a, whose second row has these cells.
// Styles 1 to 6 are a date, a date and time, a time, a duration, a quoted "d" and a month.
func rawBook(t *testing.T, settings, cells string) string {
	t.Helper()
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"_rels/.rels": `<Relationships>` +
			`<Relationship Type="x/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml": `<workbook>` + settings + `<sheets><sheet name="Chart" r:id="0"/>` +
			`<sheet name="S" r:id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="0" Type="x/chartsheet"/>` +
			`<Relationship Id="1" Type="x/worksheet" Target="/xl/s.xml"/>` +
			`<Relationship Type="x/styles" Target="styles.xml"/></Relationships>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-409]yyyy\-mm\-dd\ hh:mm"/>` +
			`<numFmt numFmtId="165" formatCode="[h]:mm"/>` +
			`<numFmt numFmtId="166" formatCode="[Red]0.0 &quot;days&quot;"/>` +
			`<numFmt numFmtId="167" formatCode="MMM"/></numFmts><cellXfs><xf/><xf numFmtId="14"/>` +
			`<xf numFmtId="164"/><xf numFmtId="21"/><xf numFmtId="165"/><xf numFmtId="166"/><xf numFmtId="167"/>` +
			`</cellXfs></styleSheet>`,
		"xl/s.xml": `<x:worksheet><x:sheetData><row><c t="str"><v>a</v></c></row><row>` + cells + `</row>` +
			`</x:sheetData></x:worksheet>`,
	} {
		part, err := archive.Create(name)
		sourcetest.Must(t, err)
		_, err = part.Write([]byte(content))
		sourcetest.Must(t, err)
	}
	sourcetest.Must(t, archive.Close())
	return out.String()
}

func TestXLSXCells(t *testing.T) {
	const from1904, computeOnLoad = `<workbookPr date1904="1"/>`, `<calcPr fullCalcOnLoad="1"/>`
	for _, c := range []struct {
		settings, cells string
		kind            data.Kind
		want            string // the value, or the error if kind is Absent
	}{
		{"", `<c><v>0.10000000000000001</v></c>`, data.Number, "0.1"},
		{"", `<c><v>1.5E-3</v></c>`, data.Number, "0.0015"},
		{"", `<c><v>12345678901234567891</v></c>`, data.Number, "12345678901234567891"},
		{"", `<c s="1"><v>46024</v></c>`, data.Time, "2026-01-02"},
		{"", `<c s="1"><v>46024.5</v></c>`, data.Time, "2026-01-02T12:00:00"},
		{"", `<c s="2"><v>46024.127835648145</v></c>`, data.Time, "2026-01-02T03:04:05"},
		{"", `<c s="1"><v>59</v></c>`, data.Time, "1900-02-28"},
		{"", `<c s="1"><v>60</v></c>`, data.Number, "60"},
		{"", `<c s="6"><v>61</v></c>`, data.Time, "1900-03-01"},
		{from1904, `<c s="1"><v>44562</v></c>`, data.Time, "2026-01-02"},
		{from1904, `<c s="1"><v>0</v></c>`, data.Time, "1904-01-01"},
		{"", `<c s="3"><v>0.75</v></c>`, data.Time, "18:00:00"},
		{"", `<c s="4"><v>1.5</v></c>`, data.Number, "1.5"},
		{"", `<c s="5"><v>2</v></c>`, data.Number, "2"},
		{"", `<c t="d"><v>2026-01-02T03:04:05</v></c>`, data.Time, "2026-01-02T03:04:05"},
		{"", `<c t="b"><v>0</v></c>`, data.Bool, "false"},
		{"", `<c t="inlineStr"><is><r><t>a_x000D_</t></r><r><t> _x005F_x0041_</t></r><rPh><t>sound</t></rPh>` +
			`</is></c>`, data.Text, "a\r _x0041_"},
		{"", `<c><f>1-1</f><v>0</v></c><c t="str"><f>""</f><v/></c>`, data.Number, "0"},
		{"", `<c t="e"><f>1/0</f><v>#DIV/0!</v></c>`, data.Text, "#DIV/0!"},
		{"", `<c r="AB2"><f>1+1</f><v/></c>`, data.Absent, "cell AB2 has never been computed"},
		{computeOnLoad, `<c><f>1+1</f><v>0</v></c>`, data.Absent, "never been computed"},
		{"", `<c t="s"><v>7</v></c>`, data.Absent, "cell A2 does not hold what its type says"},
		{"", `<c r="A2"><v>1</v></c><c r="A2"><v>2</v></c>`, data.Absent, "out of order"},
		{"", `<c><v>1</v></c></row><row r="2"><c><v>2</v></c>`, data.Absent, "out of order"},
		{`<sheets><sheet name="Lost" r:id="7"/></sheets>`, "", data.Absent, `its sheet "Lost" is missing`},
		{"", `<c><v>1</v>`, data.Absent, "not a readable .xlsx"},
		{"", strings.Repeat(" ", stream.FreeExpansion), data.Absent, "limit expansion"},
	} {
		got, err := sourcetest.ScanFile(t, "f.xlsx", rawBook(t, c.settings, c.cells),
			source.Options{Wanted: []string{"a"}}, nil)
		if c.kind == data.Absent {
			sourcetest.WantError(t, err, c.want)
			continue
		}
		cells := sourcetest.Column(got.Records, "a")
		if err != nil || len(cells) != 1 || cells[0].Kind() != c.kind || cells[0].Text() != c.want {
			t.Errorf("%s gives %v, %v; want %s of kind %d", c.cells, cells, err, c.want, c.kind)
		}
	}
}

func TestXLSX(t *testing.T) {
	sourcetest.WatchTemporaryFiles(t)
	rows := [][]any{
		{"Orders"},
		{},
		{" ID", "zip", "day"},
		{1, "00123", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)},
		{},
		{2.5, nil, true},
	}
	const want = `{"id":1,"zip":"00123","day":"2026-01-02T03:04:05"} {"id":2.5,"zip":"","day":true}`
	id := source.Options{Wanted: []string{"id"}}
	plain := excelBook(t, "A1", rows, nil)
	twoSheets := excelBook(t, "A1", rows, func(book *excelize.File) error {
		_, err := book.NewSheet("Notes")
		return err
	})
	sourcetest.RunScan(t, "f.xlsx", []sourcetest.ScanCase{
		{Name: "the only sheet", Text: plain, Options: id, Want: want},
		{Name: "with a margin", Text: excelBook(t, "C2", rows, nil), Options: id, Want: want},
		{Name: "no sheet named", Text: twoSheets, Fault: "2 sheets: Sheet1, Notes…#Sheet1"},
		{
			Name:    "data above the header",
			Text:    excelBook(t, "A1", [][]any{{1, 2}, {"id", "b"}}, nil),
			Options: id,
			Fault:   "f.xlsx:1: this row could be data",
		},
		{
			Name: "formula",
			Text: excelBook(t, "A1", rows, func(book *excelize.File) error {
				return book.SetCellFormula("Sheet1", "B6", "1+1")
			}),
			Fault: "f.xlsx:6: the formula in cell B6",
		},
		{Name: "empty", Fault: "the file is empty"},
		{Name: "cut short", Text: plain[:len(plain)/2], Fault: "not a readable .xlsx"},
	})
	sourcetest.RunScan(t, "f.xlsx#sheet1",
		[]sourcetest.ScanCase{{Name: "named sheet", Text: twoSheets, Options: id, Want: want}})
	sourcetest.RunScan(t, "f.xlsx#Note", []sourcetest.ScanCase{
		{Name: "misspelt sheet", Text: twoSheets, Fault: `f.xlsx#Note: there is no sheet "Note"…"Notes"`},
	})
	sourcetest.RunScan(t, "f.xlsx#Notes",
		[]sourcetest.ScanCase{{Name: "empty sheet", Text: twoSheets, Fault: "the sheet is empty"}})

	got, err := sourcetest.ScanFile(t, "f.xlsx", plain, source.Options{}, nil)
	sourcetest.Must(t, err)
	if got.Facts.Skipped.Rows != 3 || got.Records[1].Field("zip").Kind() != data.Cell {
		t.Errorf("%d skipped rows, records %v", got.Facts.Skipped.Rows, got.Records)
	}
	sourcetest.WantPlace(t, got.Records[1], 6, 0)
}

func TestXLSXBelowTheHeaderSearch(t *testing.T) {
	rows := [][]any{{"id"}}
	for i := range 3000 {
		rows = append(rows, []any{float64(i) + 0.5})
	}
	got, err := sourcetest.ScanFile(t, "f.xlsx", excelBook(t, "A1", rows, nil), source.Options{}, nil)
	sourcetest.Must(t, err)
	if len(got.Records) != 3000 {
		t.Fatalf("%d records", len(got.Records))
	}
	sourcetest.WantJSON(t, []data.Value{got.Records[0], got.Records[2999]}, nil, `{"id":0.5} {"id":2999.5}`)
}

func TestXLSXAsLibreOfficeSavesIt(t *testing.T) {
	got, err := sourcetest.ScanAll(t, os.DirFS("testdata"), "libreoffice.xlsx", source.Options{}, nil)
	sourcetest.Must(t, err)
	for name, want := range map[string]string{
		"text":    `"a bold é" "two\nlines _x000D_" "007" "007"`,
		"date":    `"2026-01-02" "2026-02-01" "1900-03-01" "1850-06-01"`,
		"moment":  `"2026-01-02T03:04:05" "2026-01-02T00:00:00" "1900-01-15T12:00:00" ""`,
		"clock":   `"13:30:00" "00:00:00" "" ""`,
		"bool":    `true false false 1`, // nothing in the file marks the last as a boolean
		"number":  `0.1 -1e-20 123456789012345 1e+21`,
		"formula": `0.3 "ab" 0 ""`,
	} {
		sourcetest.WantJSON(t, sourcetest.Column(got.Records, name), nil, want)
	}
}
