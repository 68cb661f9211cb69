package sql

import (
	"context"
	"regexp"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/header"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// A query is the rows of a database as they arrive. Its errors never hold a value or an address.
type query struct {
	columns []string
	// next fills in a row, or returns io.EOF.
	next  func(row []data.Value) error
	close func()
}

// queryStart tells a query from the name of a table.
var queryStart = regexp.MustCompile(`(?i)^\s*(?:(?:select|with|values)[\s(*"']|\(|--|/\*)`)

// A databaseStream digests rows as it hands them over, and binds the digest at the end.
type databaseStream struct {
	*stream.Rows
	from    Location
	names   []string // as the database spells them
	digests []*rowDigest
}

// Open starts reading the rows of a table or query.
func Open(ctx context.Context, from Location, options stream.Options) (stream.Stream, error) {
	rows, err := kindOf(from.Scheme).query(ctx, from, options)
	if err != nil {
		return nil, err
	}
	limits := from.Files.Limits()
	shape, err := header.Shape(rows.columns, 0, options.Wanted, limits)
	if err != nil {
		rows.close()
		return nil, err
	}
	width, maxBytes := len(shape.Names), limits.Of(data.RecordBytes)
	next := func(record *data.Record) error {
		record.Shape, record.Values = shape, slices.Grow(record.Values[:0], width)[:width]
		if err := rows.next(record.Values); err != nil {
			return err
		}
		if textBytes(record.Values) > maxBytes {
			return stream.ErrLongRow(limits, 0)
		}
		return nil
	}
	return &databaseStream{
		Rows:  &stream.Rows{Shape: shape, Next: next, Release: rows.close},
		from:  from,
		names: rows.columns,
	}, nil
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

func (s *databaseStream) Cursor() stream.Cursor {
	c := &digestCursor{Cursor: s.Rows.Cursor()}
	s.digests = append(s.digests, &c.digest)
	return c
}

func (s *databaseStream) Finish() (stream.Facts, error) {
	var all rowDigest
	for _, digest := range s.digests {
		all.merge(digest)
	}
	return stream.Facts{}, s.from.Files.Bind(reports.Binding{
		Path:   s.from.Name,
		Role:   s.from.File.Role,
		SHA256: all.sum(s.names),
	})
}

type digestCursor struct {
	stream.Cursor
	digest rowDigest
}

func (c *digestCursor) Decode(emit stream.Sink) error {
	return c.Cursor.Decode(func(batch data.Batch) error {
		for i := range batch {
			c.digest.add(batch[i].Values)
		}
		return emit(batch)
	})
}
