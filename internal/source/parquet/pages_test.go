package parquet

import (
	"bytes"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
)

func TestAPageStopsAtItsDeclaredSize(t *testing.T) {
	content := bytes.Repeat([]byte("x"), 1<<20)
	for _, codec := range []compress.Codec{boundedZstd{&parquet.Zstd}, boundedBrotli{&parquet.Brotli}} {
		stored, err := codec.Encode(nil, content)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := codec.Decode(make([]byte, len(content)), stored); err != nil || !bytes.Equal(got, content) {
			t.Errorf("%s gives %d bytes, error %v", codec, len(got), err)
		}
		if _, err := codec.Decode(make([]byte, 10), stored); err == nil {
			t.Errorf("%s expands past the size of the page", codec)
		}
	}
}
