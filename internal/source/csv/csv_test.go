package csv_test

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

func inUTF16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	sourcetest.Must(t, err)
	return encoded
}

func TestCSVAsItIsSaved(t *testing.T) {
	const clean = "id,name,price\n1,Zoë,2.50\n2,😀\ufffd,\n"
	const want = `{"id":"1","name":"Zoë","price":"2.50"} {"id":"2","name":"😀` + "\ufffd" + `","price":""}`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	saved := []sourcetest.ScanCase{
		{Name: "clean", Text: clean},
		{Name: "no last line end", Text: strings.TrimSuffix(clean, "\n")},
		{Name: "BOM", Text: "\ufeff" + clean},
		{
			Name:    "BOM wins over a declared encoding",
			Text:    "\ufeff" + clean,
			Options: source.Options{Storage: reports.Storage{Encoding: "windows-1252"}},
		},
		{Name: "UTF-16LE", Text: inUTF16(t, unicode.LittleEndian, unicode.UseBOM, with(",", "\t", "\n", "\r\n"))},
		{Name: "UTF-16BE", Text: inUTF16(t, unicode.BigEndian, unicode.UseBOM, clean)},
		{
			Name:    "declared UTF-16",
			Text:    inUTF16(t, unicode.LittleEndian, unicode.IgnoreBOM, clean),
			Options: source.Options{Storage: reports.Storage{Encoding: "utf-16le"}},
		},
		{Name: "CRLF", Text: with("\n", "\r\n")},
		{Name: "CRCRLF", Text: with("\n", "\r\r\n")},
		{Name: "CR", Text: with("\n", "\r")},
		{Name: "CR below a title with an inch mark", Text: "5\" pipes\r" + with("\n", "\r")},
		{Name: "CR and a final LF", Text: strings.TrimSuffix(with("\n", "\r"), "\r") + "\n"},
		{Name: "CR and a final CRLF", Text: with("\n", "\r") + "\n"},
		{Name: "a space after each separator", Text: with(",", ", ")},
		{
			Name: "a space before each quoted cell",
			Text: `"` + strings.TrimSuffix(with(",", `", "`, "\n", "\"\n\""), `"`),
		},
		{Name: "a separator after each record", Text: with("2.50\n", "2.50,\n", ",\n", ",,\n")},
		{Name: "a separator after the header", Text: with("price", "price,")},
		{Name: "a label above the header", Text: "Printed:,2026-01-02,\n" + clean},
		{Name: "semicolon", Text: with(",", ";")},
		{Name: "bar", Text: with(",", "|")},
		{
			Name:    "declared separator",
			Text:    with(",", "^"),
			Options: source.Options{Storage: reports.Storage{Separator: "^"}},
		},
		{Name: "sep line", Text: "\ufeffsep=:\r\n" + with(",", ":")},
		{Name: "titles", Text: "Orders in March\n\nby region,,\n" + clean},
		{Name: "empty rows", Text: with("\n", "\n\n,,\n \n")},
		{Name: "trailing empty columns", Text: with("\n", ",,\n")},
		{Name: "all quoted", Text: `"` + strings.TrimSuffix(with(",", `","`, "\n", "\"\r\n\""), `"`)},
	}
	for _, columns := range [][]string{nil, {"id"}, {"price", "id", "name"}} {
		for i := range saved {
			saved[i].Want, saved[i].Options.Wanted = want, columns
		}
		sourcetest.RunScan(t, "f.csv", saved)
	}
}

func TestCSV(t *testing.T) {
	id := source.Options{Wanted: []string{"id"}}
	sourcetest.RunScan(t, "f.csv", []sourcetest.ScanCase{
		{
			Name:    "header case and spaces",
			Text:    " ID ,Unit  PRICE\n1,2",
			Options: source.Options{Wanted: []string{"id", "unit price"}},
			Want:    `{"id":"1","unit price":"2"}`,
		},
		{
			Name:    "title with a separator",
			Text:    "Orders, March\nid,a,b\n1,,\n",
			Options: id,
			Want:    `{"id":"1","a":"","b":""}`,
		},
		{
			Name: "cells are not tidied",
			Text: "a,b\n 007 ,\"x\r\n\"\"y\"\"\"\n5\" pipe,\n",
			Want: `{"a":" 007 ","b":"x\r\n\"y\""} {"a":"5\" pipe","b":""}`,
		},
		{
			Name: "decimal commas",
			Text: "id;price\n1;2,5\n2;3,5\n",
			Want: `{"id":"1","price":"2,5"} {"id":"2","price":"3,5"}`,
		},
		{Name: "unnamed index", Text: ",a\n0,x\n1,y\n", Want: `{"column_1":"0","a":"x"} {"column_1":"1","a":"y"}`},
		{Name: "header alone", Text: "a,b\n"},
		{
			Name:    "legacy encoding",
			Text:    "\xfcber\ncaf\xe9\n",
			Options: source.Options{Storage: reports.Storage{Encoding: "windows-1252"}},
			Want:    `{"über":"café"}`,
		},

		{Name: "empty", Fault: "f.csv:1: the file is empty"},
		{Name: "only a BOM", Text: "\ufeff", Fault: "the file is empty"},
		{Name: "only line ends", Text: "\n\n", Fault: "the file is empty"},
		{Name: "short row", Text: "a,b\n1,2\n3,4\n5", Fault: "f.csv:4: this row has 1 cells and the header has 2"},
		{Name: "long row", Text: "a,b\n\"1\n\",2\n3,4,5\n6,7", Fault: "f.csv:4: this row has 3 cells"},
		{Name: "open quote", Text: "a,b\n1,\"2\n3,4\n", Fault: "f.csv:2: a quote opens"},
		{Name: "text after a quote", Text: "a,b\n1,\"2\"x\n", Fault: "f.csv:2: text follows"},
		{
			Name:    "a sparse row of data above the header",
			Text:    "2,Bob,,\nid,name,phone,note\n1,Ann,5,x",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:    "a lone key above the header",
			Text:    "2,,,\nid,name,phone,note\n1,Ann,5,x",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:    "a lone code above the header",
			Text:    "A-7f,,,\nid,name,phone,note\nA-0c,Ann,5,x",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:    "a lone code with its dash elsewhere",
			Text:    "AB-7,,,\nid,name,phone,note\nA-10,Ann,5,x",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:    "a longer lone key",
			Text:    "ORD-12345,,,\nid,name,phone,note\nORD-1,Ann,5,x",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:    "a title as long as a key",
			Text:    "Q1 2026,,,\nid,name,phone,note\nORD-001,Ann,5,x",
			Options: id,
			Want:    `{"id":"ORD-001","name":"Ann","phone":"5","note":"x"}`,
		},
		{
			Name:    "data above the header",
			Text:    "1,x\nid,name\n2,y",
			Options: id,
			Fault:   "f.csv:1: this row could be data",
		},
		{
			Name:  "undeclared encoding",
			Text:  "a\nb\ncaf\xe9\n",
			Fault: `f.csv:3:4: byte 0xE9…encoding: "windows-1252"…--encoding`,
		},
		{Name: "UTF-16 with no mark", Text: "a\x00\n\x00", Fault: "NUL bytes…utf-16le"},
		{Name: "half a UTF-16 character", Text: "\xff\xfea\x00\n", Fault: "not valid in the file's encoding"},
		{Name: "lone surrogate", Text: "\xff\xfea\x00\x00\xd8a\x00", Fault: "not valid in the file's encoding"},
		{
			Name:    "wrong encoding",
			Text:    "a\n\x81 \n",
			Options: source.Options{Storage: reports.Storage{Encoding: "shift_jis"}},
			Fault:   "not valid in the file's encoding",
		},
		{
			Name:    "unknown encoding",
			Text:    "a",
			Options: source.Options{Storage: reports.Storage{Encoding: "klingon"}},
			Fault:   `unknown encoding "klingon"`,
		},
		{
			Name:    "long separator",
			Text:    "a||b",
			Options: source.Options{Storage: reports.Storage{Separator: "||"}},
			Fault:   `"||" cannot be the separator`,
		},
		{
			Name:   "long row",
			Text:   "a\n1\n" + strings.Repeat("x", 100),
			Limits: data.Limits{data.RecordBytes: 99},
			Fault:  "f.csv:3…record-bytes",
		},
		{Name: "many columns", Text: "a,b,c\n", Limits: data.Limits{data.Columns: 2}, Fault: "limit columns"},
	})
}

func TestCSVCountsSkippedRows(t *testing.T) {
	got, err := sourcetest.ScanFile(t, "f.csv", "Title\n\na,b\n1,2\n,\n3,4\n", source.Options{}, nil)
	sourcetest.Must(t, err)
	if got.Facts.Skipped.Rows != 3 {
		t.Errorf("%d skipped rows, want 3", got.Facts.Skipped.Rows)
	}
	sourcetest.WantPlace(t, got.Records[1], 6, 0)
}

func TestCSVSpectrum(t *testing.T) {
	const corpus = "../../../../shared/corpus/csv-spectrum"
	files, _ := filepath.Glob(corpus + "/csvs/*.csv")
	if len(files) == 0 {
		t.Skip("the csv-spectrum corpus is not beside the repository")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".csv")
		if name == "location_coordinates" { // its expected file is wrong
			continue
		}
		want, err := os.ReadFile(corpus + "/json/" + name + ".json")
		sourcetest.Must(t, err)
		got, err := sourcetest.ScanAll(t, os.DirFS(corpus), "csvs/"+name+".csv", source.Options{}, nil)
		sourcetest.WantJSON(
			t,
			got.Records,
			err,
			sourcetest.AsJSON(sourcetest.MustParse(t, "f.json", string(want), source.Options{}).Items()...),
		)
	}
}

func TestCSVAcrossChunks(t *testing.T) {
	const rows = 40_000
	cell := func(i int) string {
		if i == rows/2 {
			return strings.Repeat("long,\n", stream.ChunkBytes)
		}
		return strings.Repeat("é\",\n", i%7) + strings.Repeat("x", i%131)
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	sourcetest.Must(t, writer.Write([]string{"id", "text"}))
	for i := range rows {
		sourcetest.Must(t, writer.Write([]string{fmt.Sprint(i), cell(i)}))
	}
	writer.Flush()
	line := 0
	for _, content := range []string{text.String(), inUTF16(t, unicode.LittleEndian, unicode.UseBOM, text.String())} {
		got, err := sourcetest.ScanFile(t, "f.csv", content, source.Options{}, nil)
		sourcetest.Must(t, err)
		if len(got.Records) != rows {
			t.Fatalf("%d records", len(got.Records))
		}
		line = 2
		for i, record := range got.Records {
			if record.Field("id").Text() != fmt.Sprint(i) || record.Field("text").Text() != cell(i) ||
				record.Position("").Line != line {
				t.Fatalf("record %d, of line %d, is %.100v", i, line, record)
			}
			line += 1 + strings.Count(cell(i), "\n")
		}
	}
	_, err := sourcetest.ScanFile(t, "f.csv", text.String()+"1\n"+text.String()+"2\n", source.Options{}, nil)
	sourcetest.WantError(t, err, fmt.Sprintf("f.csv:%d: this row has 1 cells", line))
}

// FuzzCSV compares the reader with encoding/csv. A low record limit makes chunks end everywhere.
func FuzzCSV(f *testing.F) {
	seeds := []string{
		"1,2\n3,4", "\"a\"\"b\",\"c\nd\"\r\n,x\n", "a\"b,c\n", "\"a\"b,c\n", "1,\"2", "1,2,,\n\n,\n", "1\n", "1,2, \n",
	}
	for _, seed := range seeds {
		f.Add(seed, uint8(9))
	}
	f.Fuzz(func(t *testing.T, body string, limit uint8) {
		body = "0,0\n" + body // so that rows which all end in a separator are not a dialect
		text := "a,b\n" + body
		options := source.Options{Storage: reports.Storage{Separator: ",", HeaderRow: 1}, Wanted: []string{"a", "b"}}
		got, err := sourcetest.ScanFile(t, "f.csv", text, options, nil)
		chunked, chunkedErr := sourcetest.ScanFile(t, "f.csv", text, options, data.Limits{
			data.RecordBytes: int64(limit) + 1,
		})
		if chunkedErr == nil &&
			(err != nil || sourcetest.AsJSON(got.Records...) != sourcetest.AsJSON(chunked.Records...)) {
			t.Fatalf("whole: %v, %v; in chunks: %v", got.Records, err, chunked.Records)
		}
		if chunkedErr != nil && err == nil && !strings.Contains(chunkedErr.Error(), "record-bytes") {
			t.Fatalf("only chunks fail: %v", chunkedErr)
		}
		if strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") || !utf8.ValidString(text) {
			return
		}
		want, wellFormed := referenceRows(body, false)
		if !wellFormed && err == nil { // a quote inside a cell is an ordinary character here
			want, wellFormed = referenceRows(body, true)
			if !wellFormed {
				t.Fatalf("accepted as %v", got.Records)
			}
		}
		var cells []string
		for _, record := range got.Records {
			for _, cell := range record.Items() {
				cells = append(cells, strings.ReplaceAll(cell.Text(), "\r\n", "\n"))
			}
		}
		if wellFormed && (err != nil || !slices.Equal(cells, want)) {
			t.Fatalf("got %q, %v; want %q", cells, err, want)
		}
	})
}

// referenceRows returns the cells of a table that is two columns wide, as encoding/csv reads them.
func referenceRows(body string, lazy bool) (cells []string, wellFormed bool) {
	saysNothing := func(row []string) bool {
		return strings.Join(row, "") == "" || len(row) == 1 && strings.TrimSpace(row[0]) == ""
	}
	reader := csv.NewReader(strings.NewReader(body))
	reader.FieldsPerRecord, reader.LazyQuotes = -1, lazy
	rows, err := reader.ReadAll()
	for _, row := range rows {
		if saysNothing(row) {
			continue
		}
		if len(row) != 2 {
			return nil, false
		}
		cells = append(cells, row[:2]...)
	}
	return cells, err == nil
}
