package sql

import (
	"io"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// A tableRanges is a table cut into ranges that hold each of its rows once, so that cores can read them side by side.
type tableRanges struct {
	count int
	// readers all see the same snapshot, and each can read any range.
	readers []rangeReader
	// checkCount, if set, is given the number of rows that all the ranges held.
	checkCount func(rows uint64) error
}

// A rangeReader reads one range at a time.
type rangeReader interface {
	// start moves to a range. They count from 0.
	start(index int) error
	// next is as in a query, and returns io.EOF at the end of the range.
	next(row []data.Value) error
	// Reuse says that the rows which next has given are no longer needed.
	Reuse()
}

// A rangeDealer hands the ranges of a table to cursors, in order. One cursor at a time calls it.
type rangeDealer struct {
	split func() (*tableRanges, error)
	// rowsOf makes records of the rows that next fills in.
	rowsOf func(next func(row []data.Value) error) *stream.Rows
	// stopped returns an error after an interrupt.
	stopped func() error

	started bool
	ranges  *tableRanges // nil where the table is read whole
	idle    chan rangeReader
	dealt   int
}

func (d *rangeDealer) start() (err error) {
	d.started = true
	d.ranges, err = d.split()
	if d.ranges != nil {
		d.idle = make(chan rangeReader, len(d.ranges.readers))
		for _, reader := range d.ranges.readers {
			d.idle <- reader
		}
	}
	return err
}

func (d *rangeDealer) checkCount(rows uint64) error {
	if d.ranges == nil || d.ranges.checkCount == nil {
		return nil
	}
	return d.ranges.checkCount(rows)
}

// A rangeCursor takes a range at a time, and reads it as it decodes.
type rangeCursor struct {
	dealer *rangeDealer
	// whole reads a table that turns out to have no ranges.
	whole stream.Cursor

	reader rangeReader
	index  int

	// rows and batches gather what reader gives. They keep their room from one range to the next.
	rows    *stream.Rows
	batches stream.Cursor
}

func newRangeCursor(dealer *rangeDealer, whole stream.Cursor) *rangeCursor {
	c := &rangeCursor{dealer: dealer, whole: whole}
	c.rows = dealer.rowsOf(func(row []data.Value) error { return c.reader.next(row) })
	c.batches = c.rows.Cursor()
	return c
}

func (c *rangeCursor) Take() error {
	d := c.dealer
	if !d.started {
		if err := d.start(); err != nil {
			return err
		}
	}
	if d.ranges == nil {
		return c.whole.Take()
	}
	if d.dealt == d.ranges.count {
		return io.EOF
	}
	// A reader that has failed can go only to a later range, so the first error is the one that is reported.
	c.reader = <-d.idle
	c.index = d.dealt
	d.dealt++
	return nil
}

func (c *rangeCursor) Decode(emit stream.Sink) error {
	if c.reader == nil {
		return c.whole.Decode(emit)
	}
	defer func() { c.dealer.idle <- c.reader }()
	if err := c.reader.start(c.index); err != nil {
		return err
	}
	c.rows.Resume()
	for c.dealer.stopped() == nil {
		c.reader.Reuse()
		err := c.batches.Take()
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a fault
			return nil
		}
		if err != nil {
			return err
		}
		if err := c.batches.Decode(emit); err != nil {
			return err
		}
	}
	return c.dealer.stopped()
}
