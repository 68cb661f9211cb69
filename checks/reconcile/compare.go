package reconcile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
)

// A flaw is how one field of a pair of records is wrong.
type flaw uint8

const (
	noFlaw flaw = iota
	differs
	sourceLacks
	derivedLacks
	unaccounted // an optional mapping has a derived value and no source value
	lostField   // one side has no such field at all, which is reported once
	twoReadings // the values agree only if the point in a number such as 1.200 is a decimal mark
)

// A contrast is one field in which two records do not match.
type contrast struct {
	*field
	number             int // its place in a payload
	expected, observed payload
	flaw               flaw
	wrongSign          bool
	// want and got are expected and observed, decoded. They are set only for a difference that is reported.
	want, got data.Value
}

// A gap is a difference that a tolerance absorbed.
type gap struct {
	number int
	size   data.Decimal
}

// A comparer compares payloads field by field. Its results are valid until it is used again.
type comparer struct {
	found    []contrast
	absorbed []gap
}

// contrast fills in the fields in which two payloads do not match, and those in which they match only loosely.
func (m *comparer) contrast(r *Run, source, derived payload) {
	m.found = m.found[:0]
	m.absorbed = m.absorbed[:0]
	source = source.dense()
	derived = derived.dense()
	sourceRest, derivedRest := source, derived
	for number, f := range r.encoded {
		var expected, observed payload
		expected, sourceRest = sourceRest.cut()
		observed, derivedRest = derivedRest.cut()
		wrongSign := false
		if f.PreserveSign {
			wrongSign = sourceRest[0] != derivedRest[0] && sourceRest[0] != noSign && derivedRest[0] != noSign
			sourceRest, derivedRest = sourceRest[1:], derivedRest[1:]
		}
		found := noFlaw
		if f.lost {
			found = lostField
		} else if !bytes.Equal(expected, observed) {
			var size data.Decimal
			found, size = f.flawOf(expected, observed, r.Typed)
			switch {
			case found != noFlaw:
			case r.hasTwoReadings(&r.source, number, expected, source, &f.sourceSpelling),
				r.hasTwoReadings(&r.derived, number, observed, derived, &f.derivedSpelling):
				found = twoReadings
			case size.Sign() != 0:
				m.absorbed = append(m.absorbed, gap{number, size})
			}
		}
		if found != noFlaw || wrongSign {
			m.found = append(m.found, contrast{
				field: f, number: number, expected: expected, observed: observed, flaw: found, wrongSign: wrongSign,
			})
		}
	}
}

// flawOf judges two encoded values that are not the same bytes. If they match within a tolerance, it returns how
// far apart they are. typed is set where text is never a cell, and so is not a number that was saved as text.
func (f *field) flawOf(source, derived payload, typed bool) (flaw, data.Decimal) {
	var none data.Decimal
	isPlainText := source[0] < shortText && derived[0] < shortText && f.parsed == nil && !f.hasSpelling
	switch {
	case source[0] == tagWord && derived[0] == tagWord:
		return flawUnless(f.numbersAreClose(source.word(), derived.word()))
	case isPlainText && f.tolerance == nil,
		source[0] == tagFault, derived[0] == tagFault,
		source[0] == tagKey, derived[0] == tagKey:
		return differs, none
	}
	expected, observed := f.decode(source, derived)
	equal := data.Equal(expected, observed) || f.hasSpelling && f.areOneInstant(expected, observed)
	switch {
	case source[0] == tagMissing && (observed.Kind() != data.Cell || !equal):
		return sourceLacks, none
	case equal:
		return noFlaw, none
	case f.Optional && observed.Kind() == data.Absent:
		return noFlaw, none
	case f.Optional && expected.Kind() == data.Absent && observed.IsEmpty():
		return noFlaw, none
	case f.Optional && expected.Kind() == data.Absent:
		return unaccounted, none
	case observed.Kind() == data.Absent && !f.Inferred:
		return derivedLacks, none
	case f.tolerance == nil:
		return differs, none
	}
	return flawUnless(f.areClose(expected, observed, !typed))
}

func flawUnless(size data.Decimal, isClose bool) (flaw, data.Decimal) {
	if isClose {
		return noFlaw, size
	}
	return differs, data.Decimal{}
}

// decode returns two encoded values as they are compared.
func (f *field) decode(source, derived payload) (expected, observed data.Value) {
	expected, observed = source.decode(), derived.decode()
	if f.parsed != nil && expected.Kind() == data.Text {
		expected = data.Scalar(data.Time, expected.Text()) // encodeSource stored it as text
	}
	if f.hasSpelling {
		return f.sourceSpelling.Read(expected), f.derivedSpelling.Read(observed)
	}
	return expected, observed
}

func (f *field) areOneInstant(expected, observed data.Value) bool {
	return data.Equal(f.sourceSpelling.InZone(expected), f.derivedSpelling.InZone(observed))
}

func (f *field) numbersAreClose(expected, observed data.Decimal) (data.Decimal, bool) {
	if f.tolerance == nil || !f.tolerance.Allows(expected, observed) {
		return data.Decimal{}, false
	}
	return expected.Sub(observed).Abs(), true
}

// areClose reports whether two values differ only in numbers, each within the tolerance, and returns the widest gap.
// Two texts are numbers only if they may be cells.
func (f *field) areClose(expected, observed data.Value, mayBeCells bool) (data.Decimal, bool) {
	var widest data.Decimal
	if expected.Kind() < data.List || observed.Kind() < data.List {
		x, isNumber := expected.Number()
		y, bothAre := observed.Number()
		if isNumber && bothAre && (mayBeCells || !expected.IsText() || !observed.IsText()) {
			return f.numbersAreClose(x, y)
		}
		special := nonFinite(expected)
		return widest, data.Equal(expected, observed) || special != "" && special == nonFinite(observed)
	}
	if expected.Kind() != observed.Kind() || expected.Len() != observed.Len() {
		return widest, false
	}
	for _, members := range alignedMembers(expected, observed) {
		size, isClose := f.areClose(members.expected, members.observed, false)
		if !isClose {
			return widest, false
		}
		widest = larger(widest, size)
	}
	return widest, true
}

// nonFinite returns "nan", "inf" or "-inf" for the usual spellings of those, and otherwise "".
func nonFinite(value data.Value) string {
	if !value.IsText() || len(value.Text()) > len("-infinity") {
		return ""
	}
	text := strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(value.Text()), "+"), "inity")
	if slices.Contains([]string{"nan", "inf", "-inf"}, text) {
		return text
	}
	return ""
}
