package source

import (
	"compress/gzip"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/validator/validator/checks/data"
)

func compressed(t *testing.T, extension, text string) string {
	t.Helper()
	if extension == ".zst" {
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest))
		must(t, err)
		return string(encoder.EncodeAll([]byte(text), nil))
	}
	var out strings.Builder
	writer := gzip.NewWriter(&out)
	_, err := writer.Write([]byte(text))
	must(t, err)
	must(t, writer.Close())
	return out.String()
}

func TestCompression(t *testing.T) {
	for _, extension := range []string{".gz", ".zst"} {
		stored := compressed(t, extension, "\ufeffa\tb\n1,\t2\n")
		testScan(t, "f.tsv"+extension, []scanCase{
			{name: "table", text: stored, want: `{"a":"1,","b":"2"}`},
			{
				name: "joined",
				text: stored + compressed(t, extension, "3\t4\n"),
				want: `{"a":"1,","b":"2"} {"a":"3","b":"4"}`,
			},
			{name: "empty", fault: "the file is empty"},
			{name: "not compressed", text: "a,b\n1,2\n3,4\n", fault: "cannot be decompressed"},
			{name: "text after the end", text: stored + "3\t4\n", fault: "cannot be decompressed"},
		})
		for size := 1; size < len(stored); size++ {
			_, err := scanFile(t, "f.tsv"+extension, stored[:size], Options{}, nil)
			wantError(t, err, "cannot be decompressed")
		}
		testParse(
			t,
			"f.yaml"+extension,
			Options{},
			[]parseCase{{name: "document", text: compressed(t, extension, "a: 1"), want: `{"a":1}`}},
		)
	}
}

func TestExpansionLimit(t *testing.T) {
	bomb := strings.Repeat(compressed(t, ".zst", strings.Repeat(" ", 1<<20)+"\n"), 70)
	testScan(t, "f.jsonl.zst", []scanCase{
		{name: "past it", text: bomb, fault: "f.jsonl.zst…--limit expansion=N"},
		{name: "raised", text: bomb, limits: data.Limits{data.Expansion: 1 << 40}},
	})
	_, err := Parse("f.json.zst", []byte(bomb), Options{}, data.Limits{data.DocumentBytes: 1 << 20})
	wantError(t, err, "document-bytes")
}
