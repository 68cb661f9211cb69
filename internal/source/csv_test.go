package source

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/validator/validator/checks/data"
)

func inUTF16(t *testing.T, order unicode.Endianness, mark unicode.BOMPolicy, text string) string {
	t.Helper()
	encoded, err := unicode.UTF16(order, mark).NewEncoder().String(text)
	must(t, err)
	return encoded
}

func TestCSVAsItIsSaved(t *testing.T) {
	const clean = "id,name,price\n1,Zoë,2.50\n2,😀\ufffd,\n"
	const want = `{"id":"1","name":"Zoë","price":"2.50"} {"id":"2","name":"😀` + "\ufffd" + `","price":""}`
	with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	saved := []scanCase{
		{name: "clean", text: clean},
		{name: "no last line end", text: strings.TrimSuffix(clean, "\n")},
		{name: "BOM", text: "\ufeff" + clean},
		{name: "BOM wins over a declared encoding", text: "\ufeff" + clean, options: Options{Encoding: "windows-1252"}},
		{name: "UTF-16LE", text: inUTF16(t, unicode.LittleEndian, unicode.UseBOM, with(",", "\t", "\n", "\r\n"))},
		{name: "UTF-16BE", text: inUTF16(t, unicode.BigEndian, unicode.UseBOM, clean)},
		{
			name:    "declared UTF-16",
			text:    inUTF16(t, unicode.LittleEndian, unicode.IgnoreBOM, clean),
			options: Options{Encoding: "utf-16le"},
		},
		{name: "CRLF", text: with("\n", "\r\n")},
		{name: "CRCRLF", text: with("\n", "\r\r\n")},
		{name: "CR", text: with("\n", "\r")},
		{name: "CR below a title with an inch mark", text: "5\" pipes\r" + with("\n", "\r")},
		{name: "semicolon", text: with(",", ";")},
		{name: "bar", text: with(",", "|")},
		{name: "declared separator", text: with(",", "^"), options: Options{Separator: "^"}},
		{name: "sep line", text: "\ufeffsep=:\r\n" + with(",", ":")},
		{name: "titles", text: "Orders in March\n\nby region,,\n" + clean},
		{name: "empty rows", text: with("\n", "\n\n,,\n \n")},
		{name: "trailing empty columns", text: with("\n", ",,\n")},
		{name: "all quoted", text: `"` + strings.TrimSuffix(with(",", `","`, "\n", "\"\r\n\""), `"`)},
	}
	for _, columns := range [][]string{nil, {"id"}, {"price", "id", "name"}} {
		for i := range saved {
			saved[i].want, saved[i].options.Columns = want, columns
		}
		testScan(t, "f.csv", saved)
	}
}

func TestCSV(t *testing.T) {
	id := Options{Columns: []string{"id"}}
	testScan(t, "f.csv", []scanCase{
		{
			name:    "header case and spaces",
			text:    " ID ,Unit  PRICE\n1,2",
			options: Options{Columns: []string{"id", "unit price"}},
			want:    `{"id":"1","unit price":"2"}`,
		},
		{
			name:    "title with a separator",
			text:    "Orders, March\nid,a,b\n1,,\n",
			options: id,
			want:    `{"id":"1","a":"","b":""}`,
		},
		{
			name: "cells are not tidied",
			text: "a,b\n 007 ,\"x\r\n\"\"y\"\"\"\n5\" pipe,\n",
			want: `{"a":" 007 ","b":"x\r\n\"y\""} {"a":"5\" pipe","b":""}`,
		},
		{
			name: "decimal commas",
			text: "id;price\n1;2,5\n2;3,5\n",
			want: `{"id":"1","price":"2,5"} {"id":"2","price":"3,5"}`,
		},
		{name: "one column", text: "id\n1\n\"\"\n\n", want: `{"id":"1"} {"id":""}`},
		{name: "unnamed index", text: ",a\n0,x\n1,y\n", want: `{"column_1":"0","a":"x"} {"column_1":"1","a":"y"}`},
		{name: "header alone", text: "a,b\n"},
		{
			name:    "legacy encoding",
			text:    "\xfcber\ncaf\xe9\n",
			options: Options{Encoding: "windows-1252"},
			want:    `{"über":"café"}`,
		},

		{name: "empty", fault: "f.csv:1: the file is empty"},
		{name: "only a BOM", text: "\ufeff", fault: "the file is empty"},
		{name: "only line ends", text: "\n\n", fault: "the file is empty"},
		{name: "short row", text: "a,b\n1,2\n3,4\n5", fault: "f.csv:4: this row has 1 cells and the header has 2"},
		{name: "long row", text: "a,b\n\"1\n\",2\n3,4,5\n6,7", fault: "f.csv:4: this row has 3 cells"},
		{name: "open quote", text: "a,b\n1,\"2\n3,4\n", fault: "f.csv:2: a quote opens"},
		{name: "text after a quote", text: "a,b\n1,\"2\"x\n", fault: "f.csv:2: text follows"},
		{name: "repeated column", text: "id,ID\n1,2", fault: `f.csv:1: the column "ID" is repeated`},
		{
			name:    "a sparse row of data above the header",
			text:    "2,Bob,,\nid,name,phone,note\n1,Ann,5,x",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:    "a lone key above the header",
			text:    "2,,,\nid,name,phone,note\n1,Ann,5,x",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:    "a lone code above the header",
			text:    "A-7f,,,\nid,name,phone,note\nA-0c,Ann,5,x",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:    "a lone code with its dash elsewhere",
			text:    "AB-7,,,\nid,name,phone,note\nA-10,Ann,5,x",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:    "a longer lone key",
			text:    "ORD-12345,,,\nid,name,phone,note\nORD-1,Ann,5,x",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:    "a title as long as a key",
			text:    "Q1 2026,,,\nid,name,phone,note\nORD-001,Ann,5,x",
			options: id,
			want:    `{"id":"ORD-001","name":"Ann","phone":"5","note":"x"}`,
		},
		{
			name:    "data above the header",
			text:    "1,x\nid,name\n2,y",
			options: id,
			fault:   "f.csv:1: this row could be data",
		},
		{
			name:  "undeclared encoding",
			text:  "a\nb\ncaf\xe9\n",
			fault: `f.csv:3:4: byte 0xE9…encoding: "windows-1252"…--encoding`,
		},
		{name: "UTF-16 with no mark", text: "a\x00\n\x00", fault: "NUL bytes…utf-16le"},
		{name: "half a UTF-16 character", text: "\xff\xfea\x00\n", fault: "not valid in the file's encoding"},
		{name: "lone surrogate", text: "\xff\xfea\x00\x00\xd8a\x00", fault: "not valid in the file's encoding"},
		{
			name:    "wrong encoding",
			text:    "a\n\x81 \n",
			options: Options{Encoding: "shift_jis"},
			fault:   "not valid in the file's encoding",
		},
		{
			name:    "unknown encoding",
			text:    "a",
			options: Options{Encoding: "klingon"},
			fault:   `unknown encoding "klingon"`,
		},
		{
			name:    "long separator",
			text:    "a||b",
			options: Options{Separator: "||"},
			fault:   `"||" cannot be the separator`,
		},
		{
			name:   "long row",
			text:   "a\n1\n" + strings.Repeat("x", 100),
			limits: data.Limits{data.RecordBytes: 99},
			fault:  "f.csv:3…record-bytes",
		},
		{name: "many columns", text: "a,b,c\n", limits: data.Limits{data.Columns: 2}, fault: "limit columns"},
	})
}

func TestCSVCountsSkippedRows(t *testing.T) {
	got, err := scanFile(t, "f.csv", "Title\n\na,b\n1,2\n,\n3,4\n", Options{}, nil)
	must(t, err)
	if got.facts.SkippedRows != 3 {
		t.Errorf("%d skipped rows, want 3", got.facts.SkippedRows)
	}
	wantPlace(t, got.records[1], 6, 0)
}

func TestCSVSpectrum(t *testing.T) {
	const corpus = "../../../shared/corpus/csv-spectrum"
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
		must(t, err)
		got, err := scanAll(t, os.DirFS(corpus), "csvs/"+name+".csv", Options{}, nil)
		wantJSON(t, got.records, err, asJSON(mustParse(t, "f.json", string(want), Options{}).Items()...))
	}
}

func TestCSVAcrossChunks(t *testing.T) {
	const rows = 40_000
	cell := func(i int) string {
		if i == rows/2 {
			return strings.Repeat("long,\n", chunkBytes)
		}
		return strings.Repeat("é\",\n", i%7) + strings.Repeat("x", i%131)
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	must(t, writer.Write([]string{"id", "text"}))
	for i := range rows {
		must(t, writer.Write([]string{fmt.Sprint(i), cell(i)}))
	}
	writer.Flush()
	line := 0
	for _, content := range []string{text.String(), inUTF16(t, unicode.LittleEndian, unicode.UseBOM, text.String())} {
		got, err := scanFile(t, "f.csv", content, Options{}, nil)
		must(t, err)
		if len(got.records) != rows {
			t.Fatalf("%d records", len(got.records))
		}
		line = 2
		for i, record := range got.records {
			if record.Field("id").Text() != fmt.Sprint(i) || record.Field("text").Text() != cell(i) ||
				record.Position("").Line != line {
				t.Fatalf("record %d, of line %d, is %.100v", i, line, record)
			}
			line += 1 + strings.Count(cell(i), "\n")
		}
	}
	_, err := scanFile(t, "f.csv", text.String()+"1\n"+text.String()+"2\n", Options{}, nil)
	wantError(t, err, fmt.Sprintf("f.csv:%d: this row has 1 cells", line))
}

// FuzzCSV compares the reader with encoding/csv. A low record limit makes chunks end everywhere.
func FuzzCSV(f *testing.F) {
	for _, seed := range []string{"1,2\n3,4", "\"a\"\"b\",\"c\nd\"\r\n,x\n", "a\"b,c\n", "\"a\"b,c\n", "1,\"2", "1,2,,\n\n,\n", "1\n", "1,2, \n"} {
		f.Add(seed, uint8(9))
	}
	f.Fuzz(func(t *testing.T, body string, limit uint8) {
		text := "a,b\n" + body
		options := Options{Separator: ",", Columns: []string{"a", "b"}}
		got, err := scanFile(t, "f.csv", text, options, nil)
		chunked, chunkedErr := scanFile(t, "f.csv", text, options, data.Limits{data.RecordBytes: int64(limit) + 1})
		if chunkedErr == nil && (err != nil || asJSON(got.records...) != asJSON(chunked.records...)) {
			t.Fatalf("whole: %v, %v; in chunks: %v", got.records, err, chunked.records)
		}
		if chunkedErr != nil && err == nil && !strings.Contains(chunkedErr.Error(), "record-bytes") {
			t.Fatalf("only chunks fail: %v", chunkedErr)
		}
		if strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") || checkText(text, 1, '\n') != nil {
			return
		}
		want, wellFormed := referenceRows(body, false)
		if !wellFormed && err == nil { // a quote inside a cell is an ordinary character here
			want, wellFormed = referenceRows(body, true)
			if !wellFormed {
				t.Fatalf("accepted as %v", got.records)
			}
		}
		var cells []string
		for _, record := range got.records {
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
		if len(row) < 2 || !saysNothing(row[2:]) {
			return nil, false
		}
		cells = append(cells, row[:2]...)
	}
	return cells, err == nil
}
