package source

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/validator/validator/checks/data"
)

func parquetFile[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var out strings.Builder
	must(t, parquet.Write(&out, rows, options...))
	return out.String()
}

func TestParquetTypesAsDuckDBWritesThem(t *testing.T) {
	got, err := scanAll(t, os.DirFS("testdata"), "types.parquet", Options{}, nil)
	must(t, err)
	for name, want := range map[string]string{
		"text": `"é" "" null`, "bool": `true null null`, "i8": `-5 null null`,
		"u32": `4294967295 null null`, "u64": `18446744073709551615 null null`,
		"f32": `0.1 "NaN" null`, "f64": `0.1 "-Infinity" 1e+300`,
		"d4": `-0.05 null null`, "d18": `12.50 0.00 null`, "d38": `-12345678901234567890.123456 0.000001 null`,
		"date": `"1969-12-31" null null`, "wall": `"2026-01-02T03:04:05.5" null null`, "instant": `"2026-01-02T02:04:05Z" null null`,
		"nanos": `"2026-01-02T03:04:05.123456789" null null`, "clock": `"03:04:05" null null`,
		"uuid": `"00112233-4455-6677-8899-aabbccddeeff" null null`, "blob": `"\\xff00" null null`, "json": `{"a":[1.50]} null null`,
		"list":   `[[1,null],[],null,[2]] [] null`,
		"struct": `{"x":1,"y":[{"z":"a"},null]} {"x":null,"y":null} null`,
		"map":    `{"k":1,"l":null} {} null`,
	} {
		wantJSON(t, column(got.records, name), nil, want)
	}
	if kind := got.records[0].Field("date").Kind(); kind != data.Time {
		t.Errorf("a date has kind %d", kind)
	}
}

func TestParquet(t *testing.T) {
	watchTemporaryFiles(t)
	type legacy struct {
		At   deprecated.Int96
		Bare []int32
		Text string
	}
	file := parquetFile(t, []legacy{{At: deprecated.Int96{1e9, 0, julianEpoch + 1}, Bare: []int32{1, 2}}})
	testScan(t, "f.parquet", []scanCase{
		{
			name:    "older forms",
			text:    file,
			options: Options{Columns: []string{"at"}},
			want:    `{"at":"1970-01-02T00:00:01","Bare":[1,2],"Text":""}`,
		},
		{name: "no rows", text: parquetFile(t, []legacy{})},
		{name: "empty", fault: "the file is empty"},
		{name: "cut short", text: file[:len(file)-9], fault: "not readable Parquet"},
		{
			name:  "invalid UTF-8",
			text:  parquetFile(t, []legacy{{}, {Text: "\xff"}}),
			fault: `f.parquet:2: the column "Text" holds text that is not valid UTF-8`,
		},
	})
}

func TestParquetRowGroups(t *testing.T) {
	type row struct {
		ID   int64    `parquet:"id"`
		Text string   `parquet:"text,zstd"`
		Tags []string `parquet:"tags,list"`
	}
	rows, want := make([]row, 10_000), make([]string, 10_000)
	for i := range rows {
		rows[i] = row{int64(i), fmt.Sprint("text ", i), []string{"a", fmt.Sprint(i)}}
		want[i] = fmt.Sprintf(`{"id":%d,"text":"text %[1]d","tags":["a","%[1]d"]}`, i)
	}
	got, err := scanFile(
		t,
		"f.parquet",
		parquetFile(t, rows, parquet.MaxRowsPerRowGroup(3000), parquet.PageBufferSize(512)),
		Options{},
		nil,
	)
	wantJSON(t, got.records, err, strings.Join(want, " "))
	wantPlace(t, got.records[9999], 10_000, 0)
}

func TestDamagedParquetNeverLosesRowsQuietly(t *testing.T) {
	content, err := os.ReadFile("testdata/types.parquet")
	must(t, err)
	for at := 0; at < len(content); at += 5 {
		content[at] ^= 0x15
		if got, err := scanFile(t, "f.parquet", string(content), Options{}, nil); err == nil && len(got.records) != 3 {
			t.Errorf("damage at byte %d gives %d rows and no error", at, len(got.records))
		}
		content[at] ^= 0x15
	}
}

func TestHalfFloat(t *testing.T) {
	for stored, want := range map[string]string{"\x00\x3c": "1", "\x00\xc1": "-2.5", "\x01\x00": "5.960464477539063e-08", "\x00\xfc": "-Inf", "\x01\x7c": "NaN"} {
		if got := fmt.Sprint(halfFloat([]byte(stored))); got != want {
			t.Errorf("%x is %s, want %s", stored, got, want)
		}
	}
}
