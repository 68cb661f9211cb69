package source_test

import (
	"compress/gzip"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

func compressed(t *testing.T, extension, text string) string {
	t.Helper()
	if extension == ".zst" {
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
		sourcetest.Must(t, err)
		return string(encoder.EncodeAll([]byte(text), nil))
	}
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	_, err := writer.Write([]byte(text))
	sourcetest.Must(t, err)
	sourcetest.Must(t, writer.Close())
	return out.String()
}

func TestCompression(t *testing.T) {
	for _, extension := range []string{".gz", ".zst"} {
		stored := compressed(t, extension, "\ufeffa\tb\n1,\t2\n")
		sourcetest.RunScan(t, "f.tsv"+extension, []sourcetest.ScanCase{
			{Name: "table", Text: stored, Want: `{"a":"1,","b":"2"}`},
			{
				Name: "joined",
				Text: stored + compressed(t, extension, "3\t4\n"),
				Want: `{"a":"1,","b":"2"} {"a":"3","b":"4"}`,
			},
			{Name: "empty", Fault: "the file is empty"},
			{Name: "not compressed", Text: "a,b\n1,2\n3,4\n", Fault: "cannot be decompressed"},
			{Name: "text after the end", Text: stored + "3\t4\n", Fault: "cannot be decompressed"},
		})
		for size := 1; size < len(stored); size++ {
			_, err := sourcetest.ScanFile(t, "f.tsv"+extension, stored[:size], source.Options{}, nil)
			sourcetest.WantError(t, err, "cannot be decompressed")
		}
		sourcetest.RunParse(t, "f.yaml"+extension, source.Options{},
			[]sourcetest.ParseCase{{Name: "document", Text: compressed(t, extension, "a: 1"), Want: `{"a":1}`}})
	}
}

func TestExpansionLimit(t *testing.T) {
	bomb := strings.Repeat(compressed(t, ".zst", strings.Repeat(" ", 1<<20)+"\n"), 70)
	sourcetest.RunScan(t, "f.jsonl.zst", []sourcetest.ScanCase{
		{Name: "past it", Text: bomb, Fault: "f.jsonl.zst…--limit expansion=N"},
		{Name: "raised", Text: bomb, Limits: data.Limits{data.Expansion: 1 << 40}},
	})
	_, err := source.Parse("f.json.zst", []byte(bomb), source.Options{}, data.Limits{data.DocumentBytes: 1 << 20})
	sourcetest.WantError(t, err, "document-bytes")
}
