package reconcile

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/validator/validator/checks/data"
)

// In some streams each record has only a few of thousands of fields. To encode every field of every record would
// cost their product, so such a run leaves the absent ones out of its payloads. Only a pair that differs is spelt out.
//
// A sparse payload is tagSparse and then pieces. A piece is a count of absent fields, a length, and that many bytes
// of an ordinary payload.

// tagSparse starts no ordinary payload.
const tagSparse = 255

// isSparse reports whether a usual record of each side lacks nearly all of many fields.
// It depends on the data alone, so every core and shard encodes a record alike.
func (r *Run) isSparse() bool {
	const manyFields, fewOfThem = 256, 8
	lacksMost := func(names Names) bool { return names.Usual > 0 && names.Usual*fewOfThem < len(r.encoded) }
	return len(r.encoded) >= manyFields && lacksMost(r.SourceNames) && lacksMost(r.DerivedNames) &&
		!r.grouped && r.newWatcher == nil
}

// A sparseEncoder knows which fields of a record are worth encoding. Fields go by their place in a payload.
type sparseEncoder struct {
	// always lists the fields that have something to say of any record. The keys are not among them.
	always []int
	// byName lists the others under the top-level name that they read. A record without it gives tagAbsent.
	byName  map[string][]int
	numbers []int
	value   payload
}

func (s *scanner) newSparseEncoder() *sparseEncoder {
	fields := s.run.encoded
	e := &sparseEncoder{byName: map[string][]int{}}
	for number := len(s.run.keys); number < len(fields); number++ {
		f := fields[number]
		if name := s.expressionOf(f).OnlyColumn(); name != "" && f.Inferred && !f.PreserveSign {
			e.byName[name] = append(e.byName[name], number)
		} else {
			e.always = append(e.always, number)
		}
	}
	// No slot is ever filled, so each value is encoded on its own.
	s.grid = slotGrid{texts: make([]data.Texts, len(fields)), memos: make([]memo, len(fields))}
	return e
}

// addSparseRows is batch for a sparse run.
func (s *scanner) addSparseRows(batch data.Batch) error {
	if s.sparse == nil {
		s.sparse = s.newSparseEncoder()
	}
	for batch.Len() > 0 {
		s.rows, batch = batch.Cut(batch.Len())
		if s.rows.Shape() == nil {
			s.refuseRows()
			continue
		}
		s.grid.slots = slices.Grow(s.grid.slots[:0], s.rows.Len())[:s.rows.Len()]
		s.out = s.writer.Batch()
		for row := range s.rows.Len() {
			s.row = row
			s.loaded = nil
			s.strays.note(s.load(), s.path)
			if err := s.add(); err != nil {
				return err
			}
		}
	}
	return nil
}

// encodeSparse is encode for a sparse run.
func (s *scanner) encodeSparse(out payload) (_ payload, keySize int, err error) {
	e, fields := s.sparse, s.run.encoded
	start := len(out)
	out, keySize, err = s.encodeKey(slices.Grow(out, 1))
	if out == nil {
		return nil, 0, err
	}
	e.value = append(e.value[:0], out[start+keySize:]...)
	out = appendPiece(append(out[:start+keySize], tagSparse), 0, e.value)
	next := len(s.run.keys)
	for _, number := range e.fieldsOf(s.load()) {
		f := fields[number]
		e.value = s.appendOpen(e.value[:0], number)
		if s.env.Failed() {
			return nil, 0, s.ambiguity(s.load(), f.DerivedPath, f.redacted)
		}
		if f.PreserveSign {
			e.value = s.sign(e.value, f, e.value)
		}
		out = appendPiece(out, number-next, e.value)
		next = number + 1
	}
	return appendPiece(out, len(fields)-next, nil), keySize, nil
}

// fieldsOf lists the fields to encode, in order. The list is valid until the next call.
func (e *sparseEncoder) fieldsOf(record *data.Record) []int {
	e.numbers = append(e.numbers[:0], e.always...)
	for i, value := range record.Values {
		if value.Kind() != data.Absent {
			e.numbers = append(e.numbers, e.byName[record.Shape.Names[i]]...)
		}
	}
	slices.Sort(e.numbers)
	return e.numbers
}

func appendPiece(out payload, absent int, values payload) payload {
	out = binary.AppendUvarint(out, uint64(absent))
	return append(binary.AppendUvarint(out, uint64(len(values))), values...)
}

func (p payload) isSparse() bool { return len(p) > 0 && p[0] == tagSparse }

// pieces visits the count and the bytes of each piece of a sparse payload.
func (p payload) pieces() iter.Seq2[int, payload] {
	return func(yield func(int, payload) bool) {
		for rest := p[1:]; len(rest) > 0; {
			absent, width := binary.Uvarint(rest)
			var values payload
			values, rest = cutCounted(rest[width:])
			if !yield(int(absent), values) {
				return
			}
		}
	}
}

// dense returns a payload with a value for every field.
func (p payload) dense() payload {
	if !p.isSparse() {
		return p
	}
	return p.speltOut()
}

func (p payload) speltOut() (out payload) {
	for absent, values := range p.pieces() {
		out = append(out, slices.Repeat(payload{tagAbsent}, absent)...)
		out = append(out, values...)
	}
	return out
}

// appendLooseSparseRow is appendLooseRow for a sparse payload with no key, each of whose pieces has at most one value.
func appendLooseSparseRow(out []byte, row payload, fields []*field, isSource bool) []byte {
	number := 0
	for absent, values := range row.pieces() {
		number += absent
		if len(values) == 0 {
			continue
		}
		encoded, _ := values.cut()
		start := len(out)
		out = fields[number].appendLoose(out, encoded.decode(), isSource)
		// An empty value may match an absent one, so it must leave no trace.
		if len(out) > start {
			out = binary.AppendUvarint(append(out, keyBreak...), uint64(number))
		}
		number++
	}
	return out
}
