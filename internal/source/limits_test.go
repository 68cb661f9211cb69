package source

import (
	"bytes"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/checks/data"
)

func TestXLSXLimits(t *testing.T) {
	text := func(size int) string { return `<c t="str"><v>` + strings.Repeat("x", size) + `</v></c>` }
	small, repeated := data.Limits{data.RecordBytes: 10}, [][]any{{"a"}}
	for range 2100 {
		repeated = append(repeated, []any{strings.Repeat("x", 32_000)})
	}
	testScan(t, "f.xlsx", []scanCase{
		{name: "a row at the limit", text: rawBook(t, "", text(10)), limits: small, want: `{"a":"xxxxxxxxxx"}`},
		{
			name:   "a long row",
			text:   rawBook(t, "", text(6)+text(5)),
			limits: small,
			fault:  "f.xlsx:2: a row is too long…--limit record-bytes",
		},
		{
			name:   "a long text",
			text:   rawBook(t, "", text(3*xmlTagBytes)),
			limits: small,
			fault:  "a text in the workbook is too long…--limit record-bytes",
		},
		{
			name:   "a plain row under a low depth",
			text:   rawBook(t, "", `<c><is><t>x</t></is></c>`),
			limits: data.Limits{data.Depth: 5},
			fault:  "--limit depth",
		},
		{name: "deep", text: rawBook(t, "", strings.Repeat("<a>", 1000)), fault: "--limit depth"},
		{name: "a shared string", text: excelBook(t, "A1", repeated, nil), fault: "--limit expansion"},
	})
}

// withFooter returns a Parquet file with a changed footer.
func withFooter(t *testing.T, content string, change func(*parquetformat.FileMetaData)) string {
	t.Helper()
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	must(t, err)
	change(file.Metadata())
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), file.Metadata())
	must(t, err)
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
			[]plain{{strings.Repeat("x", freeExpansion)}},
			parquet.SkipPageBounds("a"),
			parquet.SkipPageStatistics("a"),
		),
		func(footer *parquetformat.FileMetaData) {
			footer.RowGroups[0].Columns[0].MetaData.TotalUncompressedSize = 1
		},
	)
	testScan(t, "f.parquet", []scanCase{
		{
			name:   "a row at the limit",
			text:   two,
			limits: data.Limits{data.RecordBytes: 11},
			want:   `{"a":"x"} {"a":"0123456789"}`,
		},
		{
			name:   "a long row",
			text:   two,
			limits: data.Limits{data.RecordBytes: 10},
			fault:  "f.parquet:2: a row is too long…--limit record-bytes",
		},
		{name: "a footer that understates", text: understated, fault: "--limit expansion"},
		{
			name:  "a dictionary",
			text:  parquetFile(t, repeated, parquet.SkipPageBounds("a"), parquet.SkipPageStatistics("a")),
			fault: "--limit expansion",
		},
		{
			name:  "two compressions",
			fault: "changes its compression",
			text: withFooter(t, two, func(footer *parquetformat.FileMetaData) {
				footer.RowGroups[0].Columns[0].MetaData.Codec = parquetformat.Uncompressed
			}),
		},
	})
}

func TestAPageStopsAtItsDeclaredSize(t *testing.T) {
	content := bytes.Repeat([]byte("x"), 1<<20)
	for _, codec := range []compress.Codec{boundedZstd{&parquet.Zstd}, boundedBrotli{&parquet.Brotli}} {
		stored, err := codec.Encode(nil, content)
		must(t, err)
		if got, err := codec.Decode(make([]byte, len(content)), stored); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s gives %d bytes, error %v", codec, len(got), err)
		}
		if _, err := codec.Decode(make([]byte, 10), stored); err == nil {
			t.Errorf("%s expands past the size of the page", codec)
		}
	}
}
