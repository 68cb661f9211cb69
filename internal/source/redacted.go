package source

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// withNamesGuarded refuses a record that lacks a redacted field and has one that the contract does not know.
// A slip such as {ssn:123} in YAML turns the value into a name, and findings show names.
// A table is guarded by its header, once.
func withNamesGuarded(records stream.Stream, options Options) stream.Stream {
	if len(options.Redacted) == 0 || records.Columns() != nil {
		return records
	}
	return &guardedStream{Stream: records, options: options}
}

type guardedStream struct {
	stream.Stream
	options Options
}

func (s *guardedStream) Cursor() stream.Cursor {
	return &guardedCursor{Cursor: s.Stream.Cursor(), options: &s.options}
}

type guardedCursor struct {
	stream.Cursor
	options *Options

	shape  *data.Shape // of the last record
	places []int       // of the redacted fields in that shape, or -1
}

func (c *guardedCursor) Decode(emit Sink) error {
	return c.Cursor.Decode(func(batch data.Batch) error {
		records := batch.Records()
		for i := range records {
			if err := c.check(&records[i]); err != nil {
				return err
			}
		}
		return emit(batch)
	})
}

func (c *guardedCursor) check(record *data.Record) error {
	if record.Shape == nil {
		return nil
	}
	if record.Shape != c.shape {
		c.shape = record.Shape
		c.places = c.places[:0]
		for _, name := range c.options.Redacted {
			c.places = append(c.places, record.Shape.Index(name))
		}
	}
	for i, place := range c.places {
		isLacking := place < 0 || record.Values[place].Kind() == data.Absent
		if isLacking && c.hasUnknownField(record) {
			const message = "this record has no field %q, and has one of another name, which may be that redacted value"
			return reports.Problemf(record.Position(""), message, reports.Plain(c.options.Redacted[i])).
				WithHint("give the record that field, or give its mapping required: false")
		}
	}
	return nil
}

func (c *guardedCursor) hasUnknownField(record *data.Record) bool {
	for i, name := range record.Shape.Names {
		if record.Values[i].Kind() != data.Absent && !slices.Contains(c.options.Wanted, name) {
			return true
		}
	}
	return false
}
