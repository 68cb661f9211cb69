package reconcile

import (
	"encoding/binary"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// The keys of a reference are joined with each time in one spelling. A key that holds a time is also stored as it
// was written, so that data.Equal can decide.

func isTime(value data.Value) bool { return value.IsText() && data.MayBeTime(value.Text()) }

// appendWritten appends the length of a key's encoded values, and those. A key with no time needs none.
func appendWritten(out payload, key []data.Value) payload {
	start := len(out)
	if slices.ContainsFunc(key, isTime) {
		for _, value := range key {
			out = out.value(value)
		}
	}
	var length [binary.MaxVarintLen64]byte
	return slices.Insert(out, start, binary.AppendUvarint(length[:0], uint64(len(out)-start))...)
}

// cutCounted returns the bytes that follow their own length, and what is after them.
func cutCounted(stored payload) (counted, rest payload) {
	length, width := binary.Uvarint(stored)
	return stored[width:][:length], stored[width+int(length):]
}

// haveEqualTimes compares two written keys that the join has brought together.
func haveEqualTimes(a, b payload) bool {
	for len(a) > 0 && len(b) > 0 {
		var one, other payload
		one, a = a.cut()
		other, b = b.cut()
		if value := one.decode(); isTime(value) && !data.Equal(value, other.decode()) {
			return false
		}
	}
	return true
}

// writtenKey returns a key with its times as they were written.
func writtenKey(written payload) []byte {
	var values []data.Value
	for len(written) > 0 {
		var encoded payload
		encoded, written = written.cut()
		values = append(values, encoded.decode())
	}
	key, _ := appendKeyOf(nil, values, expr.AppendKey)
	return key
}

// appendJoinKey is expr.AppendKey, with one spelling for each time.
func appendJoinKey(key []byte, value data.Value) []byte {
	if isTime(value) {
		return append(key, data.TimeKey(value.Text())...)
	}
	return expr.AppendKey(key, value)
}
