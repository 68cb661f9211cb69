package reconcile

import (
	"bytes"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// valueOf makes a value of any kind from fuzzed input. It reports false for one that no reader gives.
func valueOf(kind byte, text string) (data.Value, bool) {
	switch k := data.Kind(kind % 9); k {
	case data.Absent, data.Null:
		return data.Scalar(k, ""), true
	case data.Bool:
		return data.NewBool(text == "true"), true
	case data.Number:
		_, ok := data.ParseNumber(text)
		return data.Scalar(k, text), ok
	case data.Time:
		moment, ok := data.ParseISO(text)
		return moment.Value(), ok
	case data.List, data.Object:
		return expr.ParseJSON(text)
	default:
		return data.Scalar(k, text), true
	}
}

// encoded encodes a value in one of the two ways that scanners do.
func encoded(value data.Value, asNumber bool) payload {
	if number, ok := value.Number(); ok && asNumber && value.Kind() == data.Number {
		return payload(nil).number(number)
	}
	return payload(nil).value(value)
}

// The codec must change no verdict: two values match after it exactly if data.Equal says that they did before.
func FuzzPayloadAgreesWithEqual(f *testing.F) {
	texts := []string{
		"", "true", "TRUE", "7.50", "7.5", "-0", "1e25", "1e-25", "9223372036854775807", "-9223372036854775808",
		"2026-01-02", "2026-01-02T00:00:00", `{"a": [1, null]}`, `{"a": [1.0, null]}`, strings.Repeat("é", 100),
	}
	for i, text := range texts {
		for kind := range byte(8) {
			f.Add(kind, text, byte(data.Cell), text, true)
			f.Add(kind, text, kind, texts[(i+1)%len(texts)], i%2 == 0)
		}
	}
	f.Fuzz(func(t *testing.T, kindA byte, textA string, kindB byte, textB string, asNumber bool) {
		a, okA := valueOf(kindA, textA)
		b, okB := valueOf(kindB, textB)
		if !okA || !okB || !data.Equal(a, a) || !data.Equal(b, b) { // a number past MaxDigits equals nothing
			return
		}
		x, y := encoded(a, asNumber), encoded(b, asNumber)
		if first, rest := append(bytes.Clone(x), y...), y; !bytes.Equal(restOf(first), rest) {
			t.Errorf("%s is cut in the wrong place", a)
		}
		if back := x.decode(); !data.Equal(back, a) {
			t.Errorf("%s came back as %s", a, back)
		}
		matches := bytes.Equal(x, y)
		if !matches {
			flaw, _ := (&field{}).flawOf(x, y, false)
			matches = flaw == noFlaw
		}
		if matches != data.Equal(a, b) {
			t.Errorf("%s (%d) and %s (%d): match is %v", a, a.Kind(), b, b.Kind(), matches)
		}
		if matches && !bytes.Equal(appendLoose(nil, a), appendLoose(nil, b)) {
			t.Errorf("%s and %s match, and rows with no key would not bring them together", a, b)
		}
	})
}

func restOf(p payload) payload {
	_, rest := p.cut()
	return rest
}
