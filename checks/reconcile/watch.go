package reconcile

import (
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// Watch shows each record, as it is read, to a function that newWatcher makes for one goroutine and file.
// Call it before the first File. The two sides may call newWatcher at once.
func (r *Run) Watch(newWatcher func(role reports.Role, path string) func(*Sighting)) {
	r.newWatcher = newWatcher
}

// A Sighting is a record as a reconciliation reads it. It is valid during the call that it is handed to.
type Sighting struct {
	Record *data.Record
	// Filtered marks a source record that need not be carried over. It has no key and no values.
	Filtered bool
	// Key is a hash that records which belong together share.
	Key uint64

	fields []*field
	cut    []payload
	rest   payload
}

// Value returns what the record gives one of the run's Fields: in the source, the
// expected value before any aggregate. It may be absent for a part of the key.
func (s *Sighting) Value(field int) data.Value {
	for len(s.cut) <= field {
		var encoded payload
		encoded, s.rest = s.rest.cut()
		if s.fields[len(s.cut)].PreserveSign {
			s.rest = s.rest[1:]
		}
		s.cut = append(s.cut, encoded)
	}
	return s.cut[field].decode()
}

// show hands a record to the watcher. One that is filtered has no values.
func (s *scanner) show(record *data.Record, key uint64, values payload) {
	if s.watcher != nil {
		s.sighting = Sighting{
			Record:   record,
			Filtered: values == nil,
			Key:      key,
			fields:   s.run.encoded,
			cut:      s.sighting.cut[:0],
			rest:     values,
		}
		s.watcher(&s.sighting)
	}
}

// A Field is a mapping as a run applies it.
type Field struct {
	contracts.Mapping
	Key, Redacted bool
	// InSource and InDerived say whether any record of that side had the field.
	InSource, InDerived bool

	compiled *field
}

// Fields lists the fields that a finished run compared, the keys first.
func (r *Run) Fields() []Field {
	fields := make([]Field, len(r.encoded))
	for i, f := range r.encoded {
		fields[i] = Field{
			f.Mapping,
			f.key,
			f.redacted,
			f.raw == nil || r.source.has(f.raw.Reads[0]),
			r.derived.has(f.observed.Reads[0]),
			f,
		}
	}
	return fields
}

// FieldCount returns the length of Fields, which is known from the start.
func (r *Run) FieldCount() int { return len(r.encoded) }

// PathIn returns where the field lies in derived records of a shape.
func (f Field) PathIn(shape *data.Shape) data.Path { return f.compiled.observed.Reads[0].PathIn(shape) }
