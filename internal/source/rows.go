package source

import (
	"io"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

func errLongRow(limits data.Limits, line int) error {
	return limits.Exceeded(data.RecordBytes, reports.Position{Line: line}, "a row is too long")
}

// A rowStream is a stream for a source that gives one record at a time.
type rowStream struct {
	shape *data.Shape
	// next fills in a record, or returns io.EOF. It may reuse the room in the record's Values.
	next func(*data.Record) error
	// end is called after the last record.
	end func() (Facts, error)
	// release, if set, is called once, always.
	release func()

	done bool
}

func (s *rowStream) columns() *data.Shape   { return s.shape }
func (s *rowStream) cursor() cursor         { return &rowCursor{stream: s} }
func (s *rowStream) finish() (Facts, error) { return s.end() }

func (s *rowStream) close() {
	if s.release != nil {
		s.release()
	}
}

type rowCursor struct {
	stream *rowStream
	batch  data.Batch
	filled int
}

func (c *rowCursor) take() error {
	c.filled = 0
	for values := 0; values < batchValues && !c.stream.done; {
		if c.filled == len(c.batch) {
			c.batch = append(c.batch, data.Record{})
		}
		record := &c.batch[c.filled]
		if err := c.stream.next(record); err == io.EOF { //nolint:errorlint // a wrapped EOF is a fault
			c.stream.done = true
		} else if err != nil {
			return err
		} else {
			c.filled, values = c.filled+1, values+len(record.Values)+1
		}
	}
	if c.filled == 0 {
		return io.EOF
	}
	return nil
}

func (c *rowCursor) decode(emit Sink) error { return emit(c.batch[:c.filled]) }
