// Package source turns files and databases into positioned documents and records.
package source

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// batchValues bounds a batch, so that it stays in a core's cache while checks go over it.
const batchValues = 2048

// A stream is a data set in the middle of being read.
type stream interface {
	// columns returns the shape of a table, or nil if records name their own fields.
	columns() *data.Shape
	// cursor returns the state of one more goroutine that reads the stream.
	cursor() cursor
	// finish is called once every cursor is at the end.
	finish() (Facts, error)
	// close releases what the stream holds. It is called once, always.
	close()
}

// A cursor reads a stream piece by piece.
type cursor interface {
	// take claims the next piece, or returns io.EOF. One cursor takes at a time.
	take() error
	// decode hands over the records of that piece. Cursors decode side by side.
	decode(emit Sink) error
}

// Facts is what is known of a data set once it has been read.
type Facts struct {
	// Document is the JSON or YAML around the records. A list of records that was streamed has its length only.
	Document data.Value
	// SkippedRows counts title rows and empty rows.
	SkippedRows int
}

// A Sink is fed batches of records by one goroutine.
type Sink func(data.Batch) error

// A Set is an open data set.
type Set struct {
	// Name is the location as reports spell it.
	Name string

	stream stream
	file   *tree.File // nil where the stream binds itself
}

// Open opens a data set and reads as far as its header. The caller must Close it.
func Open(ctx context.Context, files *tree.Tree, ref tree.Ref, options Options) (*Set, error) {
	name := Name(files, ref.Path)
	f, err := formatOf(name, options)
	if err != nil {
		return nil, err
	}
	from := location{files: files, name: name, file: ref}
	from.file.Path, from.part = Split(ref.Path)
	set := &Set{Name: name}
	if f.database != nil {
		set.stream, err = openDatabase(ctx, f, from, options)
	} else if set.file, err = files.Open(from.file); err != nil {
		return nil, err
	} else {
		set.stream, err = f.open(ctx, input{
			Reader:  set.file,
			name:    set.file.Name,
			part:    from.part,
			size:    set.file.Size(),
			limits:  files.Limits(),
			Options: options,
		})
	}
	if err != nil {
		return nil, set.bind(err)
	}
	return set, nil
}

func (f *format) open(ctx context.Context, in input) (_ stream, err error) {
	in.Reader, err = decompress(in.name, in.Reader, in.size, in.limits)
	if err != nil {
		return nil, err
	}
	if f.records == nil {
		return f.documentRecords(in)
	}
	return f.records(ctx, in)
}

// Columns returns the shape of a table, or nil if records name their own fields.
func (s *Set) Columns() *data.Shape { return s.stream.columns() }

// Scan reads every record, on all cores and in no order, and binds the data
// set. It calls newSink once for each goroutine, before any of them starts.
// Of several errors it returns the first in the file.
func (s *Set) Scan(ctx context.Context, newSink func() Sink) (Facts, error) {
	scan := scan{failedAt: -1}
	cursors, sinks := make([]cursor, runtime.GOMAXPROCS(0)), make([]Sink, runtime.GOMAXPROCS(0))
	for i := range cursors {
		cursors[i], sinks[i] = s.stream.cursor(), newSink()
	}
	var workers sync.WaitGroup
	var relay crash.Relay
	for i := range cursors {
		workers.Go(func() {
			defer relay.Catch()
			defer scan.end() // after a panic, no other cursor may take from the stream
			scan.work(ctx, cursors[i], sinks[i])
		})
	}
	workers.Wait()
	relay.Raise()
	if ctx.Err() != nil {
		return Facts{}, context.Cause(ctx)
	}
	if scan.err != nil {
		return Facts{}, s.bind(scan.err)
	}
	facts, err := s.stream.finish()
	return facts, s.bind(err)
}

// bind binds the file even after an error, so that a blocked report says which
// bytes blocked it. A file that changed explains any other error.
func (s *Set) bind(err error) error {
	if s.file != nil {
		if closeErr := s.file.Close(); closeErr != nil {
			return closeErr
		}
	}
	return reports.InFile(s.Name, err)
}

// Close releases the data set.
func (s *Set) Close() {
	s.stream.close()
	if s.file != nil {
		s.file.Abandon()
	}
}

// scan deals a stream's pieces out to goroutines.
type scan struct {
	mutex    sync.Mutex
	taken    int
	ended    bool
	failedAt int // the number of the piece that err is from
	err      error
}

func (s *scan) work(ctx context.Context, cursor cursor, sink Sink) {
	for ctx.Err() == nil {
		piece, err := s.take(cursor)
		if errors.Is(err, io.EOF) && piece < 0 {
			return
		}
		if err == nil {
			err = cursor.decode(sink)
		}
		if err != nil {
			s.fail(piece, err)
			return
		}
	}
}

// take returns piece -1 at the end. Only a bare io.EOF is the end: one that is wrapped is a fault.
func (s *scan) take(cursor cursor) (piece int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.ended {
		return -1, io.EOF
	}
	err = cursor.take()
	s.ended = err != nil
	if err == io.EOF { //nolint:errorlint // see above
		return -1, io.EOF
	}
	s.taken++
	return s.taken, err
}

func (s *scan) end() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended = true
}

func (s *scan) fail(piece int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.ended = true
	if s.failedAt < 0 || piece < s.failedAt {
		s.failedAt, s.err = piece, err
	}
}
