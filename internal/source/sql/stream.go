package sql

import (
	"context"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
	"github.com/validator/validator/reports"
)

// A Stream is the rows of one table or query. It digests them as it hands them over, and binds the digest at the end.
type Stream struct {
	*stream.Rows
	from     Location
	snapshot *Snapshot
	query    *query
	digests  []*rowDigest
	// ranges is set for a table that may be read in ranges.
	ranges *rangeDealer
	// giveBack is set where the stream has borrowed its snapshot.
	giveBack func()
}

// Open starts reading a table or query, in a snapshot that it borrows.
func Open(ctx context.Context, from Location, options stream.Options) (*Stream, error) {
	if from.Scheme != "" && IsWhole(from.Part) {
		return nil, problemf("this location is a whole database, and here one table is needed").
			WithHint("name a table or query after a #, as in " + from.Scheme + ":" + from.Variable + "#orders")
	}
	snapshot, giveBack, err := borrowSnapshot(ctx, from, options)
	if err != nil {
		return nil, err
	}
	opened, err := snapshot.Open(ctx, from, options)
	if err != nil {
		giveBack()
		return nil, err
	}
	opened.giveBack = giveBack
	return opened, nil
}

// Open starts reading a table or query of the snapshot's database.
func (s *Snapshot) Open(ctx context.Context, from Location, options stream.Options) (*Stream, error) {
	query, err := s.database.query(ctx, from.Part)
	if err != nil {
		return nil, err
	}
	limits := from.Files.Limits()
	shape, err := header.Shape(query.columns, 0, options.Wanted, limits)
	if err != nil {
		query.close()
		return nil, err
	}
	opened := &Stream{from: from, snapshot: s, query: query}
	recordsOf := func(next func(row []data.Value) error) *stream.Rows {
		return rowsOf(shape, next, len(query.columns), limits)
	}
	opened.Rows = recordsOf(query.next)
	if query.split != nil {
		opened.ranges = &rangeDealer{split: query.split, rowsOf: recordsOf, stopped: ctx.Err}
	}
	return opened, nil
}

// rowsOf makes records of the rows that next fills in.
func rowsOf(shape *data.Shape, next func(row []data.Value) error, width int, limits data.Limits) *stream.Rows {
	maxBytes := limits.Of(data.RecordBytes)
	return &stream.Rows{Shape: shape, Next: func(record *data.Record) error {
		record.Shape = shape
		record.Values = slices.Grow(record.Values[:0], width)[:width]
		if err := next(record.Values); err != nil {
			return err
		}
		if textBytes(record.Values) > maxBytes {
			return stream.ErrLongRow(limits, 0)
		}
		return nil
	}}
}

func textBytes(values []data.Value) (size int) {
	for _, v := range values {
		size += len(v.Text())
		if v.Len() > 0 {
			size += textBytes(v.Items())
		}
	}
	return size
}

// Table returns what the database declares of the table, and nothing for a query. Call it before reading a row.
func (s *Stream) Table(ctx context.Context) (catalog.Table, error) {
	if IsQuery(s.from.Part) {
		return catalog.Table{}, nil
	}
	if table, isDescribed := s.snapshot.described[s.from.Part]; isDescribed {
		return table, nil
	}
	table, err := s.snapshot.database.table(ctx, s.from.Part)
	sortConstraints(&table)
	return table, err
}

// Cursor implements stream.Stream.
func (s *Stream) Cursor() stream.Cursor {
	cursor := &digestCursor{Cursor: s.Rows.Cursor(), present: s.query.present}
	if s.query.speller != nil {
		cursor.Cursor = &lendingCursor{Cursor: cursor.Cursor, borrower: s.query.speller}
	}
	if s.ranges != nil {
		cursor.Cursor = newRangeCursor(s.ranges, cursor.Cursor)
	}
	s.digests = append(s.digests, &cursor.digest)
	return cursor
}

// Finish implements stream.Stream.
func (s *Stream) Finish() (stream.Facts, error) {
	var all rowDigest
	for _, digest := range s.digests {
		all.merge(digest)
	}
	if s.ranges != nil {
		if err := s.ranges.checkCount(all.rows); err != nil {
			return stream.Facts{}, err
		}
	}
	binding := reports.Binding{Path: s.from.Name, Role: s.from.File.Role, SHA256: all.sum(s.query.columns)}
	return stream.Facts{}, s.from.Files.Bind(binding)
}

// Close implements stream.Stream. It stops a query that is still running on the server.
func (s *Stream) Close() {
	s.query.close()
	if s.giveBack != nil {
		s.giveBack()
	}
}

// A lendingCursor has the text of its batch spelt in its own room, which it can use again for the next.
type lendingCursor struct {
	stream.Cursor
	own      typed.Speller
	borrower *typed.Speller
}

func (c *lendingCursor) Take() error {
	c.own.Reuse()
	*c.borrower = c.own
	err := c.Cursor.Take()
	c.own = *c.borrower
	*c.borrower = typed.Speller{}
	return err
}

type digestCursor struct {
	stream.Cursor
	digest  rowDigest
	present func(row []data.Value)
}

func (c *digestCursor) Decode(emit stream.Sink) error {
	return c.Cursor.Decode(func(batch data.Batch) error {
		records := batch.Records()
		for i := range records {
			c.digest.add(records[i].Values)
			if c.present != nil {
				c.present(records[i].Values)
			}
		}
		return emit(batch)
	})
}
