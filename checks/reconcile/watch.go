package reconcile

import (
	"bytes"

	"github.com/zeebo/xxh3"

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
	// Filtered marks a record that its side's filter leaves out. It has no key and no values.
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

// show hands the current record to the watcher. One that is filtered has no key and no values.
func (s *scanner) show(key []byte, values payload) {
	if s.watcher == nil {
		return
	}
	s.sighting = Sighting{
		Record:   s.load(),
		Filtered: values == nil,
		Key:      xxh3.Hash(key),
		fields:   s.run.encoded,
		cut:      s.sighting.cut[:0],
		rest:     values,
	}
	s.watcher(&s.sighting)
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
			Mapping:   f.Mapping,
			Key:       f.key,
			Redacted:  f.redacted,
			InSource:  r.inSource(f),
			InDerived: r.inDerived(f),
			compiled:  f,
		}
	}
	return fields
}

// FieldCount returns the length of Fields, which is known from the start.
func (r *Run) FieldCount() int { return len(r.encoded) }

// PathIn returns where the field lies in derived records of a shape.
func (f Field) PathIn(shape *data.Shape) data.Path { return f.compiled.stored.Reads[0].PathIn(shape) }

// IsTolerant reports whether a tolerance applies to the field: its own, or the contract's.
func (f Field) IsTolerant() bool { return f.compiled.tolerance != nil }

// IsTransformed reports whether the derived value is changed before it is compared.
func (f Field) IsTransformed() bool { return len(f.compiled.derivedTransforms()) > 0 }

// Matches reports whether two values that a Sighting gave match.
func (f Field) Matches(expected, observed data.Value) bool {
	source, derived := payload(nil).value(expected), payload(nil).value(observed)
	if bytes.Equal(source, derived) {
		return true
	}
	flaw, _ := f.compiled.flawOf(source, derived, false)
	return flaw == noFlaw
}
