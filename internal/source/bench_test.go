package source_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/tree"
)

func BenchmarkScan(b *testing.B) {
	const line = `{"id":"ORD-0000001","day":"2026-01-02","name":"Ada Lovelace","price":1234.50}` + "\n"
	for file, content := range map[string]string{
		"f.csv":   "id,day,name,price\n" + strings.Repeat("ORD-0000001,2026-01-02,Ada Lovelace,1234.50\n", 200_000),
		"f.jsonl": strings.Repeat(line, 200_000),
	} {
		files := fstest.MapFS{file: {Data: []byte(content)}}
		b.Run(file, func(b *testing.B) {
			b.SetBytes(int64(len(content)))
			for b.Loop() {
				set, err := source.Open(b.Context(), tree.New(files, nil), tree.Ref{Path: file}, source.Options{})
				sourcetest.Must(b, err)
				_, err = set.Scan(b.Context(), func() stream.Sink { return func(data.Batch) error { return nil } })
				sourcetest.Must(b, err)
				set.Close()
			}
		})
	}
}
