package parquet_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

func parquetFile[T any](t *testing.T, rows []T, options ...parquet.WriterOption) string {
	t.Helper()
	var out strings.Builder
	sourcetest.Must(t, parquet.Write(&out, rows, options...))
	return out.String()
}

func TestParquetTypesAsDuckDBWritesThem(t *testing.T) {
	got, err := sourcetest.ScanAll(t, os.DirFS("testdata"), "types.parquet", source.Options{}, nil)
	sourcetest.Must(t, err)
	for name, want := range map[string]string{
		"text":    `"é" "" null`,
		"bool":    `true null null`,
		"i8":      `-5 null null`,
		"u32":     `4294967295 null null`,
		"u64":     `18446744073709551615 null null`,
		"f32":     `0.1 "NaN" null`,
		"f64":     `0.1 "-Infinity" 1e+300`,
		"d4":      `-0.05 null null`,
		"d18":     `12.50 0.00 null`,
		"d38":     `-12345678901234567890.123456 0.000001 null`,
		"date":    `"1969-12-31" null null`,
		"wall":    `"2026-01-02T03:04:05.5" null null`,
		"instant": `"2026-01-02T02:04:05Z" null null`,
		"nanos":   `"2026-01-02T03:04:05.123456789" null null`,
		"clock":   `"03:04:05" null null`,
		"uuid":    `"00112233-4455-6677-8899-aabbccddeeff" null null`,
		"blob":    `"\\xff00" null null`,
		"json":    `{"a":[1.50]} null null`,
		"list":    `[[1,null],[],null,[2]] [] null`,
		"struct":  `{"x":1,"y":[{"z":"a"},null]} {"x":null,"y":null} null`,
		"map":     `{"k":1,"l":null} {} null`,
	} {
		sourcetest.WantJSON(t, sourcetest.Column(got.Records, name), nil, want)
	}
	if kind := got.Records[0].Field("date").Kind(); kind != data.Time {
		t.Errorf("a date has kind %d", kind)
	}
}

func TestParquet(t *testing.T) {
	sourcetest.WatchTemporaryFiles(t)
	type legacy struct {
		At   deprecated.Int96
		Bare []int32
		Text string
	}
	file := parquetFile(t, []legacy{{At: deprecated.Int96{1e9, 0, 2440588 + 1}, Bare: []int32{1, 2}}})
	sourcetest.RunScan(t, "f.parquet", []sourcetest.ScanCase{
		{
			Name:    "older forms",
			Text:    file,
			Options: source.Options{Wanted: []string{"at"}},
			Want:    `{"at":"1970-01-02T00:00:01","Bare":[1,2],"Text":""}`,
		},
		{Name: "no rows", Text: parquetFile(t, []legacy{})},
		{Name: "empty", Fault: "the file is empty"},
		{Name: "cut short", Text: file[:len(file)-9], Fault: "not readable Parquet"},
		{
			Name:  "invalid UTF-8",
			Text:  parquetFile(t, []legacy{{}, {Text: "\xff"}}),
			Fault: `f.parquet:2: the column "Text" holds text that is not valid UTF-8`,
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
	got, err := sourcetest.ScanFile(
		t,
		"f.parquet",
		parquetFile(t, rows, parquet.MaxRowsPerRowGroup(3000), parquet.PageBufferSize(512)),
		source.Options{},
		nil,
	)
	sourcetest.WantJSON(t, got.Records, err, strings.Join(want, " "))
	sourcetest.WantPlace(t, got.Records[9999], 10_000, 0)
}

func TestDamagedParquetNeverLosesRowsQuietly(t *testing.T) {
	content, err := os.ReadFile("testdata/types.parquet")
	sourcetest.Must(t, err)
	for at := 0; at < len(content); at += 5 {
		content[at] ^= 0x15
		if got, err := sourcetest.ScanFile(
			t,
			"f.parquet",
			string(content),
			source.Options{},
			nil,
		); err == nil &&
			len(got.Records) != 3 {
			t.Errorf("damage at byte %d gives %d rows and no error", at, len(got.Records))
		}
		content[at] ^= 0x15
	}
}
