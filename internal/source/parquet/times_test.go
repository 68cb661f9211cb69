package parquet_test

import (
	"encoding/binary"
	"os"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

func TestFilesAsArrowWritesThem(t *testing.T) {
	for file, want := range map[string]string{
		"dur_5s.parquet":      `{"id":1,"wait":"PT5S"}`,
		"dur_5000ms.parquet":  `{"id":1,"wait":"PT5S"}`,
		"dur_5ms.parquet":     `{"id":1,"wait":"PT0.005S"}`,
		"v2_all_null.parquet": `{"v":null}`,
	} {
		got, err := sourcetest.ScanAll(t, os.DirFS("testdata"), file, source.Options{}, nil)
		sourcetest.WantJSON(t, got.Records, err, want)
	}
}

// Parquet has no seconds, and no dates of 64 bits. testdata/arrow_units.py wrote these files: one in which those
// types are converted, and one in which they are bare integers that only Arrow's schema explains.
func TestArrowsSecondsAndLongDates(t *testing.T) {
	want := map[string]string{
		"naive": `"2026-01-02T03:04:05" "1969-12-31T23:59:59" null`,
		"zoned": `"2026-01-02T03:04:05Z" "1969-12-31T23:59:59Z" null`,
		"clock": `"03:04:05" "23:59:59" null`,
		"day":   `"2026-01-02" "1969-12-31" null`,
	}
	for _, file := range []string{"arrow_converted.parquet", "arrow_bare.parquet"} {
		got, err := sourcetest.ScanAll(t, os.DirFS("testdata"), file, source.Options{}, nil)
		for column, values := range want {
			sourcetest.WantJSON(t, sourcetest.Column(got.Records, column), err, values)
		}
	}
}

func TestADamagedArrowSchemaNeverDropsAUnit(t *testing.T) {
	content, err := os.ReadFile("testdata/dur_5s.parquet")
	sourcetest.Must(t, err)
	for _, damage := range []string{"", "not base64", "AAAA", "/////wAAAAAQAAAA"} {
		damaged := withFooter(t, string(content), func(footer *parquetformat.FileMetaData) {
			footer.KeyValueMetadata = []parquetformat.KeyValue{{Key: "ARROW:schema", Value: damage}}
		})
		_, err := sourcetest.ScanFile(t, "f.parquet", damaged, source.Options{}, nil)
		sourcetest.WantError(t, err, "not readable Parquet")
	}
}

func TestIntervals(t *testing.T) {
	type row struct{ V [12]byte }
	interval := func(months, days, milliseconds int32) (r row) {
		_, err := binary.Encode(r.V[:], binary.LittleEndian, []int32{months, days, milliseconds})
		sourcetest.Must(t, err)
		return r
	}
	plain := parquetFile(t, []row{interval(14, 3, 3_723_500), interval(0, 0, 0), interval(0, -1, -90_000)})
	content := withFooter(t, plain, func(footer *parquetformat.FileMetaData) {
		column := &footer.Schema[1].ConvertedType
		column.V, column.Valid = deprecated.Interval, true
	})
	got, err := sourcetest.ScanFile(t, "f.parquet", content, source.Options{}, nil)
	sourcetest.WantJSON(t, sourcetest.Column(got.Records, "V"), err, `"P1Y2M3DT1H2M3.5S" "PT0S" "P-1DT-1M-30S"`)
}

// asSpark returns a time as Spark stores it, with the same wrapping arithmetic.
func asSpark(moment time.Time) deprecated.Int96 {
	const microsecondsPerDay = 24 * 60 * 60 * 1_000_000
	julian := moment.UnixMicro() + 2440588*microsecondsPerDay
	nanoseconds := julian % microsecondsPerDay * 1000
	return deprecated.Int96{uint32(nanoseconds), uint32(nanoseconds >> 32), uint32(julian / microsecondsPerDay)}
}

func TestSparkTimestamps(t *testing.T) {
	type row struct{ At deprecated.Int96 }
	inYear := func(year int) []row { return []row{{asSpark(time.Date(year, 1, 2, 3, 4, 5, 6000, time.UTC))}} }
	spark2 := parquet.KeyValueMetadata("org.apache.spark.version", "2.4.8")
	sourcetest.RunScan(t, "f.parquet", []sourcetest.ScanCase{
		{Name: "the year 1", Text: parquetFile(t, inYear(1)), Want: `{"At":"0001-01-02T03:04:05.000006"}`},
		{Name: "the year 9999", Text: parquetFile(t, inYear(9999)), Want: `{"At":"9999-01-02T03:04:05.000006"}`},
		{Name: "past the wrap", Text: parquetFile(t, inYear(290000)), Want: `{"At":"290000-01-02T03:04:05.000006"}`},
		{
			Name: "today in Spark 2",
			Text: parquetFile(t, inYear(2026), spark2),
			Want: `{"At":"2026-01-02T03:04:05.000006"}`,
		},
		{Name: "long ago in Spark 2", Text: parquetFile(t, inYear(1000), spark2), Fault: "Spark's legacy calendar"},
	})
}

func TestATimeOfDayEqualsAnySpellingOfIt(t *testing.T) {
	got, err := sourcetest.ScanAll(t, os.DirFS("testdata"), "types.parquet", source.Options{}, nil)
	sourcetest.Must(t, err)
	for text, want := range map[string]bool{
		"03:04:05":        true,
		"03:04:05.000000": true,
		"03:04:05.000001": false,
		"03:04:05Z":       false,
		"03:04":           false,
		"":                false,
	} {
		if data.Equal(got.Records[0].Field("clock"), data.NewText(text)) != want {
			t.Errorf("03:04:05 equals %q: %t", text, !want)
		}
	}
}
