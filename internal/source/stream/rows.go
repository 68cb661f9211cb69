package stream

import (
	"io"

	"github.com/validator/validator/checks/data"
)

// Rows is a Stream for a source that gives one record at a time.
type Rows struct {
	Shape *data.Shape
	// Next fills in a record, or returns io.EOF. It may reuse the room in the record's Values.
	Next func(*data.Record) error
	// End is called after the last record.
	End func() (Facts, error)
	// Release, if set, is called once, always.
	Release func()

	done bool
}

// Columns implements Stream.
func (s *Rows) Columns() *data.Shape { return s.Shape }

// Cursor implements Stream.
func (s *Rows) Cursor() Cursor { return &rowCursor{stream: s} }

// Resume has cursors call Next again after it has returned io.EOF, for a source that comes in parts.
func (s *Rows) Resume() { s.done = false }

// Finish implements Stream.
func (s *Rows) Finish() (Facts, error) { return s.End() }

// Close implements Stream.
func (s *Rows) Close() {
	if s.Release != nil {
		s.Release()
	}
}

type rowCursor struct {
	stream *Rows
	batch  []data.Record
	filled int
}

func (c *rowCursor) Take() error {
	c.filled = 0
	for values := 0; values < BatchValues && !c.stream.done; {
		if c.filled == len(c.batch) {
			c.batch = append(c.batch, data.Record{})
		}
		record := &c.batch[c.filled]
		err := c.stream.Next(record)
		switch {
		case err == io.EOF: //nolint:errorlint // a wrapped EOF is a fault
			c.stream.done = true
		case err != nil:
			return err
		default:
			c.filled++
			values += len(record.Values) + 1 // so that records with no values fill a batch too
		}
	}
	if c.filled == 0 {
		return io.EOF
	}
	return nil
}

func (c *rowCursor) Decode(emit Sink) error { return emit(data.BatchOf(c.batch[:c.filled])) }
