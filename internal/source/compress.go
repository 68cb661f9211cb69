package source

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// freeExpansion is the size to which any file may expand, however small it is stored.
const freeExpansion = 64 << 20

// A compression opens a compressed stream.
type compression func(stored io.Reader) (io.Reader, error)

// compressionOf returns nil for a file that is stored as it is.
func compressionOf(name string) compression {
	switch strings.ToLower(path.Ext(name)) {
	case ".gz":
		return func(stored io.Reader) (io.Reader, error) { return gzip.NewReader(stored) }
	case ".zst":
		// With no goroutines of its own, the decoder needs no closing.
		return func(stored io.Reader) (io.Reader, error) {
			return zstd.NewReader(stored, zstd.WithDecoderConcurrency(1))
		}
	}
	return nil
}

// An expansion counts what a stored file has expanded to. It is safe for concurrent use.
type expansion struct {
	stored   int64
	limits   data.Limits
	expanded atomic.Uint64
}

// add refuses a file that expands too far beyond its stored size.
func (e *expansion) add(size uint64) error {
	expanded := e.expanded.Add(size)
	if expanded > freeExpansion && float64(expanded) > float64(e.stored)*float64(e.limits.Of(data.Expansion)) {
		return e.limits.Exceeded(
			data.Expansion,
			reports.Position{},
			"the file expands to too many times its stored size",
		)
	}
	return nil
}

// decompress returns what a file holds inside any compression that its name declares.
func decompress(name string, stored io.Reader, size int64, limits data.Limits) (io.Reader, error) {
	open := compressionOf(name)
	if open == nil {
		return stored, nil
	}
	if size == 0 {
		return nil, errEmpty()
	}
	from, err := open(stored)
	if err != nil {
		return nil, compressionFault(err)
	}
	return &expander{from: from, expansion: expansion{stored: size, limits: limits}}, nil
}

// decompressAll is decompress for a file that is held whole.
func decompressAll(name string, content []byte, limits data.Limits) ([]byte, error) {
	if compressionOf(name) == nil {
		return content, nil
	}
	from, err := decompress(name, bytes.NewReader(content), int64(len(content)), limits)
	if err != nil {
		return nil, err
	}
	return readAll(from, limits)
}

// An expander holds a decompressor to the expansion limit.
type expander struct {
	from io.Reader
	expansion
}

func (e *expander) Read(buffer []byte) (int, error) {
	n, err := e.from.Read(buffer)
	if err := e.add(uint64(n)); err != nil {
		return 0, err
	}
	if err != nil && err != io.EOF { //nolint:errorlint // Read returns a bare EOF
		err = compressionFault(err)
	}
	return n, err
}

func compressionFault(err error) error {
	return damaged(
		err,
		"the file cannot be decompressed",
		"check that it was not cut short, and that its extension is right",
	)
}

// damaged words a library's failure to read a file. A Problem is worded already.
func damaged(err error, what, hint string) error {
	if _, worded := errors.AsType[*reports.Problem](err); worded || err == nil {
		return err
	}
	return reports.Problemf(reports.Position{}, "%s: %v", what, err).WithHint(hint)
}
