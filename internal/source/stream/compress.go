package stream

import (
	"archive/zip"
	"bytes"
	"io"
	"path"
	"strings"
	"sync/atomic"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// FreeExpansion is the size to which any file may expand, however small it is stored.
const FreeExpansion = 64 << 20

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

// An Expansion counts what a stored file has expanded to. It is safe for concurrent use.
type Expansion struct {
	Stored   int64
	Limits   data.Limits
	expanded atomic.Uint64
}

// Add refuses a file that expands too far beyond its stored size.
func (e *Expansion) Add(size uint64) error {
	expanded := e.expanded.Add(size)
	allowed := float64(e.Stored) * float64(e.Limits.Of(data.Expansion))
	if expanded > FreeExpansion && float64(expanded) > allowed {
		const what = "the file expands to too many times its stored size"
		return e.Limits.Exceeded(data.Expansion, reports.Position{}, what)
	}
	return nil
}

// Decompress returns what a file holds inside any compression that its name declares.
func Decompress(name string, stored io.Reader, size int64, limits data.Limits) (io.Reader, error) {
	open := compressionOf(name)
	if open == nil {
		return stored, nil
	}
	if size == 0 {
		return nil, ErrEmpty()
	}
	from, err := open(stored)
	if err != nil {
		return nil, compressionFault(err)
	}
	return &expander{from: from, Expansion: Expansion{Stored: size, Limits: limits}}, nil
}

// DecompressAll is decompress for a file that is held whole.
func DecompressAll(name string, content []byte, limits data.Limits) ([]byte, error) {
	if compressionOf(name) == nil {
		return content, nil
	}
	from, err := Decompress(name, bytes.NewReader(content), int64(len(content)), limits)
	if err != nil {
		return nil, err
	}
	return ReadAll(from, limits)
}

// An expander holds a decompressor to the expansion limit.
type expander struct {
	from io.Reader
	Expansion
}

func (e *expander) Read(buffer []byte) (int, error) {
	n, err := e.from.Read(buffer)
	if err := e.Add(uint64(n)); err != nil {
		return 0, err
	}
	if err != nil && err != io.EOF { //nolint:errorlint // Read returns a bare EOF
		err = compressionFault(err)
	}
	return n, err
}

func compressionFault(err error) error {
	return Damaged(
		err,
		"the file cannot be decompressed",
		"check that it was not cut short, and that its extension is right",
	)
}

// IsCompressed reports whether a file's name says that it is compressed.
func IsCompressed(name string) bool { return compressionOf(name) != nil }

// Extension returns the extension that names a file's format: the one before any .gz or .zst.
func Extension(name string) string {
	if compressionOf(name) != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ToLower(path.Ext(name))
}

// CheckArchive refuses an archive whose members expand too far. The zip reader itself refuses
// a member that is longer than it declares.
func CheckArchive(archive *zip.Reader, stored int64, limits data.Limits) error {
	const largest = 1 << 62 // so that the sum cannot wrap around
	members := Expansion{Stored: stored, Limits: limits}
	for _, member := range archive.File {
		if err := members.Add(min(member.UncompressedSize64, largest)); err != nil {
			return err
		}
	}
	return nil
}
