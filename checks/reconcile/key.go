package reconcile

import (
	"bytes"
	"iter"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
)

// A record is what the join holds of one: its key, the encoded values of its fields, and where it starts.
type record struct {
	key     []byte
	payload payload
	place   join.Place
}

func recordOf(entry *join.Entry) record {
	return record{entry.Key(), payload(entry.Payload()).dense(), entry.Place()}
}

// These bytes are in no UTF-8 text, so no value can be taken for them.
const (
	keyBreak     = "\xff" // parts the parts of a key
	emptyTextKey = "\xfe" // is the key of a group whose text is empty, and not null
)

// appendKeyPart appends the text of an encoded value to a key. It reports whether there is any, and whether the
// text says all that the value does, so that the payload need not hold the value again.
func appendKeyPart(key []byte, encoded payload, typed bool) (_ []byte, present, complete bool) {
	switch tag := encoded[0]; {
	case typed && tag == 0:
		return append(key, emptyTextKey...), false, false
	case tag == tagWord:
		return encoded.word().Append(key), true, true
	}
	if plain := plainKey(encoded); plain != nil {
		return append(key, plain...), true, true
	}
	value := encoded.decode()
	if value.IsText() && data.MayBeTime(value.Text()) {
		return append(key, data.TimeKey(value.Text())...), true, false
	}
	present = !value.IsEmpty()
	spellsBoolean := value.Text() == "true" || value.Text() == "false"
	return expr.AppendKey(key, value), present, present && value.Kind() < data.List && !spellsBoolean
}

// plainKey returns the spelling of an encoded value if that is its key and says all that the value does, and else nil.
// That is so of a whole number, and of text that is neither empty, a boolean nor a time.
func plainKey(encoded payload) []byte {
	switch {
	case len(encoded) < 2:
		return nil
	case encoded[0] < shortText:
		if text := view(encoded[1:]); text == "true" || text == "false" || data.MayBeTime(text) {
			return nil
		}
		return encoded[1:]
	case encoded[0] == tagScalar+byte(data.Number) && len(encoded) <= 2+wholeKeyDigits && isWholeNumber(encoded[2:]):
		return encoded[2:]
	}
	return nil
}

// wholeKeyDigits is the longest spelling whose length takes one byte.
const wholeKeyDigits = 127

// isWholeNumber reports whether a spelling is digits alone, with no zero before the others.
func isWholeNumber(spelling []byte) bool {
	for _, char := range spelling {
		if char < '0' || char > '9' {
			return false
		}
	}
	return len(spelling) == 1 || len(spelling) > 1 && spelling[0] != '0'
}

// hashKey gives keys such as 1.0, 01 and 1 one hash. They are still different keys, but they meet in one partition
// of one shard, where a missing record can be told to be the extra one.
func hashKey(key []byte) uint64 { return xxh3.Hash(withoutIdleZeros(key)) }

// withoutIdleZeros cuts the zeros that would not change a number: those at its start, and at the end of its fraction.
func withoutIdleZeros(key []byte) []byte {
	if len(key) < 2 {
		return key
	}
	if key[len(key)-1] == '0' && bytes.IndexByte(key, '.') >= 0 {
		key = bytes.TrimSuffix(bytes.TrimRight(key, "0"), []byte("."))
	}
	for len(key) > 1 && key[0] == '0' {
		key = key[1:]
	}
	return key
}

func keyPart(key []byte, number int) string { return strings.Split(view(key), keyBreak)[number] }

// keyText shows a record's key, or nothing if records have none.
func (r *Run) keyText(key []byte) string {
	if len(r.keys) == 0 {
		return ""
	}
	return keyText(key)
}

// keyText shows a key. No two keys look alike.
func keyText(key []byte) string {
	if !bytes.Contains(key, []byte(keyBreak)) {
		return keyPartText(view(key))
	}
	parts := strings.Split(view(key), keyBreak)
	for i, part := range parts {
		parts[i] = keyPartText(part)
		if parts[i] == part && strings.Contains(part, ", ") {
			parts[i] = strconv.Quote(part)
		}
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func keyPartText(part string) string {
	if part == emptyTextKey {
		return `""`
	}
	return data.Scalar(data.Cell, part).String()
}

// valuesOf decodes the fields of one record.
func (r *Run) valuesOf(row record) iter.Seq2[*field, data.Value] {
	return func(yield func(*field, data.Value) bool) {
		for number, encoded := range row.payload.each(r.encoded) {
			value := encoded.decode()
			if encoded[0] == tagKey {
				value = data.NewText(keyPart(row.key, number))
			}
			if !yield(r.encoded[number], value) {
				return
			}
		}
	}
}

// rowText shows a whole record as JSON.
func (r *Run) rowText(row record) string {
	var object data.Parts
	for f, value := range r.valuesOf(row) {
		if value.Kind() != data.Absent && !f.repeated {
			object.Names = append(object.Names, f.DerivedPath)
			object.Items = append(object.Items, value)
		}
	}
	return data.Composite(data.Object, &object).String()
}

func positionIn(files []string, place join.Place) reports.Position {
	return reports.Position{Path: files[place.File], Line: place.Line, Column: place.Column}
}

func (s *side) position(place join.Place) reports.Position { return positionIn(s.files, place) }
