package reconcile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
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
)

// A contrast is one field of a pair of records.
type contrast struct {
	*field
	number             int
	expected, observed payload
	flaw               flaw
	wrongSign          bool
}

// contrasts returns the fields in which two payloads do not match, reusing the room in found.
func (r *Run) contrasts(found []contrast, source, derived payload) []contrast {
	found = found[:0]
	for number, f := range r.encoded {
		c := contrast{field: f, number: number}
		c.expected, source = source.cut()
		c.observed, derived = derived.cut()
		if f.PreserveSign {
			c.wrongSign = source[0] != derived[0] && source[0] != noSign && derived[0] != noSign
			source, derived = source[1:], derived[1:]
		}
		if f.lost {
			c.flaw = lostField
		} else if !bytes.Equal(c.expected, c.observed) {
			c.flaw = f.flawOf(c.expected, c.observed)
		}
		if c.flaw != noFlaw || c.wrongSign {
			found = append(found, c)
		}
	}
	return found
}

// flawOf judges two encoded values that are not the same bytes.
func (f *field) flawOf(source, derived payload) flaw {
	switch {
	case source[0] == tagWord && derived[0] == tagWord:
		return flawIf(f.Tolerance == nil || !f.Tolerance.Allows(source.word(), derived.word()))
	case source[0] < shortText && derived[0] < shortText && f.parsed == nil,
		source[0] == tagFault,
		source[0] == tagKey,
		derived[0] == tagKey:
		return differs
	}
	expected, observed := f.expectedValue(source), derived.decode()
	switch equal := data.Equal(expected, observed); {
	case source[0] == tagMissing && (observed.Kind() != data.Cell || !equal):
		return sourceLacks
	case equal, f.Optional && (observed.Kind() == data.Absent || expected.Kind() == data.Absent && observed.IsEmpty()):
		return noFlaw
	case f.Optional && expected.Kind() == data.Absent:
		return unaccounted
	case observed.Kind() == data.Absent && !f.Inferred:
		return derivedLacks
	}
	x, isNumber := expected.Number()
	y, bothAre := observed.Number()
	return flawIf(f.Tolerance == nil || !isNumber || !bothAre || !f.Tolerance.Allows(x, y))
}

func flawIf(different bool) flaw {
	if different {
		return differs
	}
	return noFlaw
}

func (f *field) expectedValue(source payload) data.Value {
	value := source.decode()
	if f.parsed != nil && value.Kind() == data.Text {
		return data.Scalar(data.Time, value.Text())
	}
	return value
}

// A pair is a source record and the derived record with its key.
type pair struct {
	source, derived *join.Entry
	expected        payload // the source's payload, or that of its group
}

// countEqual counts a pair that has the same bytes. It is a match unless one side lacks a field altogether.
func (m *matcher) countEqual() {
	if !m.run.anyLost {
		m.counts.Matched++
		return
	}
	m.counts.Mismatched++
	for number, f := range m.run.encoded {
		if f.lost {
			m.byField[number]++
		}
	}
}

// compare counts a pair as matched or mismatched.
func (m *matcher) compare(p pair) {
	if bytes.Equal(p.expected, p.derived.Payload()) {
		m.countEqual()
		return
	}
	m.found = m.run.contrasts(m.found, p.expected, p.derived.Payload())
	if len(m.found) == 0 {
		m.counts.Matched++
		return
	}
	m.counts.Mismatched++
	for i := range m.found {
		c := &m.found[i]
		m.byField[c.number]++
		switch c.flaw {
		case differs:
			m.report(Values, reports.Failed, p, c, Mismatched)
		case sourceLacks, derivedLacks:
			m.report(Mapping, reports.Failed, p, c, Mismatched)
		case unaccounted:
			m.report(Mapping, m.run.policyOutcome(), p, c, Mismatched)
			m.report(Unmapped, m.run.policyOutcome(), p, c, "")
		}
		if c.wrongSign && c.flaw == noFlaw {
			m.report(Sign, reports.Failed, p, c, Mismatched)
		} else if c.wrongSign {
			m.report(Sign, reports.Failed, p, c, "")
		}
	}
}

func (r *Run) policyOutcome() reports.Outcome {
	switch r.Policy {
	case contracts.PolicyFail:
		return reports.Failed
	case contracts.PolicyReview:
		return reports.Review
	default:
		return reports.Unsettled
	}
}

func (m *matcher) report(check *checks.Check, outcome reports.Outcome, p pair, c *contrast, listAs Difference) {
	r := m.run
	entry := m.wanted(check, outcome, r.derived.position(p.derived))
	if entry == nil {
		return
	}
	expected, observed := c.values(p)
	v := reports.Violation{
		Field:    c.DerivedPath,
		Expected: show(expected, c.redacted),
		Observed: show(observed, c.redacted || r.mayLeak(p, m.found, observed)),
	}
	switch {
	case c.expected[0] == tagFault:
		fault := c.expected.asFault()
		v.Expected, v.Message, v.Hint = "(no result)", fault.Message, fault.Hint
		if fault.Value.Kind() != data.Absent {
			v.Expected = "(no result from " + show(fault.Value, c.redacted) + ")"
		}
	case check == Sign:
		v.Message = "the sign differs from the source's"
	case c.flaw == sourceLacks:
		v.Message, v.Hint = "the source record gives no value for "+c.sourceName(), "if that is right, set required: false on the mapping"
	case c.flaw == derivedLacks:
		v.Message = "the derived record lacks the field"
	case c.flaw == unaccounted:
		v.Message = "the source record has no " + c.sourceName() + " for this value to come from"
	// The names within a value are data too.
	case v.Observed != reports.Redacted && (!r.Private || expected.Kind() < data.List):
		v.Message, v.Hint = why(c, expected, observed, m.found, p)
	}
	v.Position, v.Related, v.Key = r.derived.position(
		p.derived,
	), r.source.position(
		p.source,
	), r.showKey(
		p.derived.Key(),
	)
	m.add(entry, listAs, v)
}

// values decodes both sides of a contrast.
func (c *contrast) values(p pair) (expected, observed data.Value) {
	expected, observed = c.expectedValue(c.expected), c.observed.decode()
	if c.expected[0] == tagKey {
		expected = data.NewText(keyText(p.source.Key()))
	}
	if c.observed[0] == tagKey {
		observed = data.NewText(keyText(p.source.Key()))
	}
	return expected, observed
}

func (f *field) sourceName() string {
	if f.Formula != "" {
		return f.Formula
	}
	return f.SourcePath
}

// mayLeak reports whether a wrong value could be, or hold, a redacted one that went to the wrong field.
func (r *Run) mayLeak(p pair, found []contrast, observed data.Value) bool {
	if len(r.redacted) == 0 {
		return false
	}
	if slices.ContainsFunc(found, func(c contrast) bool { return c.redacted }) {
		return true
	}
	shown, leaks := strings.ToLower(observed.String()), false
	r.eachValue(p.source.Key(), p.expected, func(f *field, value data.Value) {
		leaks = leaks || f.redacted && !value.IsEmpty() && strings.Contains(shown, strings.ToLower(value.Text()))
	})
	return leaks
}

// eachValue decodes the fields of one record.
func (r *Run) eachValue(key []byte, record payload, visit func(*field, data.Value)) {
	keyParts := strings.Split(view(key), string([]byte{keyBreak}))
	for i, f := range r.encoded {
		var encoded payload
		encoded, record = record.cut()
		if f.PreserveSign {
			record = record[1:]
		}
		if encoded[0] == tagKey {
			visit(f, data.NewText(keyParts[i]))
		} else {
			visit(f, encoded.decode())
		}
	}
}

func (s *side) position(entry *join.Entry) reports.Position { return s.positionOf(entry.Place()) }

func (s *side) positionOf(place join.Place) reports.Position {
	return reports.Position{Path: s.files[place.File], Line: place.Line, Column: place.Column}
}
