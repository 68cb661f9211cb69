package source

import (
	"context"
	"regexp"
	"slices"

	"github.com/validator/validator/checks/data"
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
	*rowStream
	from    location
	names   []string // as the database spells them
	digests []*rowDigest
}

func openDatabase(ctx context.Context, f *format, from location, options Options) (stream, error) {
	rows, err := f.database(ctx, from, options)
	if err != nil {
		return nil, err
	}
	limits := from.files.Limits()
	shape, err := tableShape(rows.columns, 0, options.Columns, limits)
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
			return errLongRow(limits, 0)
		}
		return nil
	}
	return &databaseStream{
		rowStream: &rowStream{shape: shape, next: next, release: rows.close},
		from:      from,
		names:     rows.columns,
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

func (s *databaseStream) cursor() cursor {
	c := &digestCursor{cursor: s.rowStream.cursor()}
	s.digests = append(s.digests, &c.digest)
	return c
}

func (s *databaseStream) finish() (Facts, error) {
	var all rowDigest
	for _, digest := range s.digests {
		all.merge(digest)
	}
	return Facts{}, s.from.files.Bind(reports.Binding{
		Path:   s.from.name,
		Role:   s.from.file.Role,
		SHA256: all.sum(s.names),
	})
}

type digestCursor struct {
	cursor
	digest rowDigest
}

func (c *digestCursor) decode(emit Sink) error {
	return c.cursor.decode(func(batch data.Batch) error {
		for i := range batch {
			c.digest.add(batch[i].Values)
		}
		return emit(batch)
	})
}
