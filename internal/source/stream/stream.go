// Package stream is what the readers of all formats share: what they are handed, what they give back,
// and the steps between stored bytes and text.
package stream

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// BatchValues bounds a batch, so that it stays in a core's cache while checks go over it.
const BatchValues = 2048

// BatchRows returns how many rows of a table go in a batch. A wide table gets enough to be worth a loop over a column.
func BatchRows(columns int) int { return max(BatchValues/max(columns, 1), 16) }

// A Stream is a data set in the middle of being read.
type Stream interface {
	// Columns returns the shape of a table, or nil if records name their own fields.
	Columns() *data.Shape
	// Cursor returns the state of one more goroutine that reads the stream.
	Cursor() Cursor
	// Finish is called once every cursor is at the end.
	Finish() (Facts, error)
	// Close releases what the stream holds. It is called once, always.
	Close()
}

// A Cursor reads a stream piece by piece.
type Cursor interface {
	// Take claims the next piece, or returns io.EOF. One cursor takes at a time.
	Take() error
	// Decode hands over the records of that piece. Cursors decode side by side.
	Decode(emit Sink) error
}

// Facts is what is known of a data set once it has been read.
type Facts struct {
	// Document is the JSON or YAML around the records. A list of records that was streamed has its length only.
	Document data.Value
	// Skipped says what was read and is not among the records.
	Skipped reports.Skipped
	// Hint names a setting that the table may need. It is shown if the run does not pass.
	Hint string
}

// A Sink is fed batches of records by one goroutine.
type Sink func(data.Batch) error
