package reconcile

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// load returns the current record, and makes it that of the Env. Most records need none: their slots say all.
func (s *scanner) load() *data.Record {
	if s.loaded == nil {
		s.loaded = s.rows.Record(s.row, &s.room)
		s.env.Load(s.loaded)
	}
	return s.loaded
}

// encode appends the current record's key and then its payload. It returns nil for a record that has no key.
func (s *scanner) encode(out payload) (_ payload, keySize int, err error) {
	if s.sparse != nil {
		return s.encodeSparse(out)
	}
	fields, grid := s.run.encoded, &s.grid
	keys := len(s.run.keys)
	out = slices.Grow(out, (len(fields)+1)*slotBytes)
	if text := grid.soleKey(keys, s.row); text != nil {
		out = append(append(out, text...), tagKey)
		keySize = len(text)
	} else {
		out, keySize, err = s.encodeKey(out)
		if out == nil {
			return nil, 0, err
		}
	}
	for number := keys; number < len(fields); number++ {
		var joined int
		out = slices.Grow(out, (len(fields)-number)*slotBytes)
		out, joined = joinSlots(out, grid.slots[number*grid.stride+s.row:], grid.stride)
		number += joined
		if number == len(fields) {
			break
		}
		f := fields[number]
		start := len(out)
		out = s.appendOpen(out, number)
		if s.env.Failed() {
			return nil, 0, s.ambiguity(s.load(), f.DerivedPath, f.redacted)
		}
		if f.PreserveSign {
			out = s.sign(out, f, out[start:])
		}
		s.remember(number, out[start:])
	}
	return out, keySize, nil
}

// soleKey returns the key of a row if that is one field, and plain.
func (g *slotGrid) soleKey(keys, row int) []byte {
	if keys != 1 {
		return nil
	}
	return plainKey(g.slots[row].encoded())
}

// encodeKey appends the current record's key, and then what the payload holds of its fields.
func (s *scanner) encodeKey(out payload) (_ payload, keySize int, err error) {
	r := s.run
	start := len(out)
	part := s.part[:0]
	for number, f := range r.keys {
		if number > 0 {
			out = append(out, keyBreak...)
		}
		encoded := s.grid.slots[number*s.grid.stride+s.row].encoded()
		if len(encoded) == 0 {
			s.keyPart = s.appendOpen(s.keyPart[:0], number)
			encoded = s.keyPart
			if s.env.Failed() {
				return nil, 0, s.ambiguity(s.load(), f.DerivedPath, f.redacted)
			}
			s.remember(number, encoded)
		}
		var present, complete bool
		partStart := len(out)
		out, present, complete = appendKeyPart(out, encoded, r.Typed)
		if encoded[0] >= shortText && expr.MayBeThousands(view(out[partStart:])) {
			s.notePointKey(number)
		}
		mayBeEmpty := r.grouped || r.contract.KeyFromCatalog
		if !present && (!mayBeEmpty || encoded[0] == tagFault) {
			s.unmatchable(s.load(), noKeyViolation(f, encoded))
			return nil, 0, nil
		}
		if complete {
			part = append(part, tagKey)
		} else {
			part = append(part, encoded...)
		}
		if f.PreserveSign {
			part = s.sign(part, f, encoded)
		}
	}
	s.part = part
	return append(out, part...), len(out) - start, nil
}

// appendOpen appends a value of the current record whose slot is open.
func (s *scanner) appendOpen(out payload, number int) payload {
	if texts := &s.grid.texts[number]; texts.Kinds != nil && texts.Text[s.row] != "" {
		return out.value(data.Scalar(texts.Kinds[s.row], texts.Text[s.row]))
	}
	s.load()
	f := s.run.encoded[number]
	if s.source {
		return f.expect(out, s.env)
	}
	return f.observe(out, s.env)
}

// sign appends the sign of a field: of the source's own value, where it has one, and else of the encoded value.
func (s *scanner) sign(out payload, f *field, encoded payload) payload {
	isComputed := encoded[0] == tagWord && !f.key && f.keepsSign() // and so as in a slot
	switch {
	case s.source && f.raw != nil && f.Aggregate == "" && !isComputed:
		s.load()
		return appendSign(out, f.raw.Eval(s.env))
	case encoded[0] == tagWord:
		return append(out, byte(encoded.word().Sign()))
	default:
		return appendSign(out, encoded.decode())
	}
}
