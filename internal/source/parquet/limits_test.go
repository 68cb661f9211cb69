package parquet_test

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
)

// withFooter returns a Parquet file with a changed footer.
func withFooter(t *testing.T, content string, change func(*parquetformat.FileMetaData)) string {
	t.Helper()
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	sourcetest.Must(t, err)
	change(file.Metadata())
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	sourcetest.Must(t, err)
	return content + string(footer) + string([]byte{byte(len(footer)), byte(len(footer) >> 8), 0, 0}) + "PAR1"
}

func TestParquetLimits(t *testing.T) {
	type plain struct {
		A string `parquet:"a,plain,zstd"`
	}
	type coded struct {
		A string `parquet:"a,dict,zstd"`
	}
	repeated := make([]coded, 100)
	for i := range repeated {
		repeated[i].A = strings.Repeat("x", 1<<20)
	}
	two := parquetFile(t, []plain{{"x"}, {"0123456789"}}, parquet.MaxRowsPerRowGroup(1))
	understated := withFooter(
		t,
		parquetFile(
			t,
			[]plain{{strings.Repeat("x", stream.FreeExpansion)}},
			parquet.SkipPageBounds("a"),
			parquet.SkipPageStatistics("a"),
		),
		func(footer *parquetformat.FileMetaData) {
			footer.RowGroups[0].Columns[0].MetaData.TotalUncompressedSize = 1
		},
	)
	sourcetest.RunScan(t, "f.parquet", []sourcetest.ScanCase{
		{
			Name:   "a row at the limit",
			Text:   two,
			Limits: data.Limits{data.RecordBytes: 11},
			Want:   `{"a":"x"} {"a":"0123456789"}`,
		},
		{
			Name:   "a long row",
			Text:   two,
			Limits: data.Limits{data.RecordBytes: 10},
			Fault:  "f.parquet:2: a row is too long…--limit record-bytes",
		},
		{Name: "a footer that understates", Text: understated, Fault: "--limit expansion"},
		{
			Name:  "a dictionary",
			Text:  parquetFile(t, repeated, parquet.SkipPageBounds("a"), parquet.SkipPageStatistics("a")),
			Fault: "--limit expansion",
		},
		{
			Name:  "two compressions",
			Fault: "changes its compression",
			Text: withFooter(t, two, func(footer *parquetformat.FileMetaData) {
				footer.RowGroups[0].Columns[0].MetaData.Codec = parquetformat.Uncompressed
			}),
		},
	})
}
