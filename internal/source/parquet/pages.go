package parquet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	parquetformat "github.com/parquet-go/parquet-go/format"

	"github.com/validator/validator/internal/source/stream"
)

var errPages = errors.New("its pages do not match their description")

// measurePages reads the header of every page, since those and not the footer say what the library will allocate.
func (s *table) measurePages(groups []parquetformat.RowGroup) error {
	pages := stream.Expansion{Stored: s.expansion.Stored, Limits: s.limits}
	buffer := bufio.NewReaderSize(nil, 512)
	for _, group := range groups {
		for i := 0; i < len(group.Columns) && group.NumRows != 0; i++ {
			chunk := &group.Columns[i].MetaData
			if chunk.Codec != groups[0].Columns[i].MetaData.Codec { // the library would use the first for all
				return errors.New("a column changes its compression between row groups")
			}
			if err := s.measureChunk(chunk, buffer, &pages); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *table) measureChunk(
	chunk *parquetformat.ColumnMetaData,
	buffer *bufio.Reader,
	pages *stream.Expansion,
) error {
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	end := min(at+chunk.TotalCompressedSize, s.private.Size)
	missing := chunk.NumValues
	for at < end {
		buffer.Reset(io.NewSectionReader(s.private, at, end-at))
		reader := new(thrift.CompactProtocol).NewReader(buffer)
		var page parquetformat.PageHeader
		if err := thrift.NewDecoder(reader).Decode(&page); err != nil {
			return errPages
		}
		values := int64(page.DataPageHeader.V.NumValues) + int64(page.DataPageHeaderV2.V.NumValues)
		entries := int64(page.DictionaryPageHeader.V.NumValues)
		stored, expanded := int64(page.CompressedPageSize), int64(page.UncompressedPageSize)
		at += int64(reader.BytesRead()) + stored
		missing -= values
		hidesEntries := page.DictionaryPageHeader.Valid && entries == 0 && expanded > 0
		if min(values, entries, stored, expanded) < 0 || at > s.private.Size || hidesEntries {
			return errPages
		}
		if err := pages.Add(uint64(max(expanded, values, entries))); err != nil {
			return err
		}
	}
	if missing != 0 {
		return errPages
	}
	return nil
}

// boundedCodecs stop at the size that a page declares. The library's own go on, and these two formats can
// expand almost without end.
var boundedCodecs = parquet.FileCompressionCodecs(
	allowingEmpty{boundedZstd{&parquet.Zstd}},
	allowingEmpty{boundedBrotli{&parquet.Brotli}},
	allowingEmpty{&parquet.Snappy},
	allowingEmpty{&parquet.Gzip},
	allowingEmpty{&parquet.Lz4Raw},
)

// allowingEmpty reads no bytes as no bytes. A V2 page of only nulls has no values, and writers do not compress those.
type allowingEmpty struct{ compress.Codec }

func (c allowingEmpty) Decode(page, stored []byte) ([]byte, error) {
	if len(stored) == 0 {
		return page[:0], nil
	}
	return c.Codec.Decode(page, stored)
}

type boundedZstd struct{ compress.Codec }

var pageDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0))
})

func (boundedZstd) Decode(page, stored []byte) ([]byte, error) {
	decoder, err := pageDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(stored, page[:0:len(page)])
}

type boundedBrotli struct{ compress.Codec }

func (boundedBrotli) Decode(page, stored []byte) ([]byte, error) {
	out := bytes.NewBuffer(page[:0])
	_, err := out.ReadFrom(io.LimitReader(brotli.NewReader(bytes.NewReader(stored)), int64(len(page))+1))
	if out.Len() > len(page) {
		err = errPages
	}
	return out.Bytes(), err
}
