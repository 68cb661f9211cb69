package reconcile

import (
	"bytes"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// This file counts and reports a source record and the derived record that was paired with it.

// A pair is two records that belong together. For a group, the source's payload is that of the whole group.
type pair struct{ source, derived record }

// countEqual counts pairs that have the same bytes. They match unless one side lacks a field altogether.
func (f *findings) countEqual(pairs int) {
	if !f.run.anyLost {
		f.counts.Matched += pairs
		return
	}
	f.counts.Mismatched += pairs
	for number, field := range f.run.encoded {
		if field.lost {
			f.byField[number].mismatches += pairs
		}
	}
}

// compare counts a pair as matched, mismatched or accepted.
func (m *matcher) compare(p pair) {
	r := m.run
	if bytes.Equal(p.source.payload, p.derived.payload) {
		m.countEqual(1)
		return
	}
	m.contrast(r, p.source.payload, p.derived.payload)
	for _, gap := range m.absorbed {
		counts := &m.byField[gap.number]
		counts.absorbed++
		counts.widest = larger(counts.widest, gap.size)
	}
	if len(m.found) == 0 {
		m.counts.Matched++
		return
	}
	m.decodeFound(p)
	guard := r.leakGuardFor(p.source, m.found)
	m.dropAccepted(p)
	if len(m.found) == 0 {
		m.counts.Accepted++
		return
	}
	m.counts.Mismatched++
	m.explainer.start(m.found)
	for i := range m.found {
		c := &m.found[i]
		m.byField[c.number].mismatches++
		if c.flaw != lostField || c.wrongSign {
			m.reportField(p, c, c.redacted || guard.hides(c.got))
		}
	}
}

func (m *matcher) decodeFound(p pair) {
	for i := range m.found {
		c := &m.found[i]
		c.want, c.got = c.decode(c.expected, c.observed)
		if c.expected[0] == tagKey {
			c.want = data.NewText(keyPart(p.source.key, c.number))
		}
		if c.observed[0] == tagKey {
			c.got = data.NewText(keyPart(p.source.key, c.number))
		}
	}
}

func (m *matcher) dropAccepted(p pair) {
	accepted := m.run.accepted
	if len(accepted.rows) == 0 {
		return
	}
	key := m.run.keyText(p.source.key)
	m.found = slices.DeleteFunc(m.found, func(c contrast) bool {
		expected, observed := c.texts(false, false)
		// A value with two readings is a question, which no list of differences answers.
		return c.flaw != lostField && c.flaw != twoReadings &&
			accepted.has(difference{key, c.DerivedPath, expected, observed})
	})
}

// texts shows the two values of a contrast.
func (c *contrast) texts(hideExpected, hideObserved bool) (expected, observed string) {
	return valueText(c.expected, c.want, hideExpected), valueText(c.observed, c.got, hideObserved)
}

func valueText(encoded payload, decoded data.Value, hidden bool) string {
	if encoded[0] != tagFault {
		return show(decoded, hidden)
	}
	if input := encoded.asFault().Value; input.Kind() != data.Absent {
		return "(no result from " + show(input, hidden) + ")"
	}
	return "(no result)"
}

// reportField reports one wrong field under each rule that it breaks. It is listed, and has a cause, only once.
func (m *matcher) reportField(p pair, c *contrast, hidden bool) {
	r := m.run
	at := r.derived.position(p.derived.place)
	why := m.explain(c, hidden)
	first := true
	report := func(check *checks.Check, outcome reports.Outcome) {
		complaint := m.complain(check, outcome, at)
		if first {
			complaint.cause = m.blame(c.field, &why)
			complaint.listAs = Mismatched
			first = false
		}
		if !m.wants(complaint) {
			return
		}
		v := r.fieldViolation(p, c, &why, hidden)
		if check == Sign && c.expected[0] != tagFault {
			v.Message = wrongSignMessage
			v.Hint = ""
		}
		m.describe(complaint, v)
	}
	switch c.flaw {
	case differs:
		report(Values, reports.Failed)
	case sourceLacks, derivedLacks:
		report(Mapping, reports.Failed)
	case unaccounted:
		report(Mapping, r.policyOutcome())
		report(Unmapped, r.policyOutcome())
	case twoReadings:
		report(Reading, reports.OutcomeBlocked)
	}
	if c.wrongSign {
		report(Sign, reports.Failed)
	}
}

const wrongSignMessage = "the sign differs from the source's"

// explain says why a field is wrong. Of hidden values it says only what is true of any values.
func (m *matcher) explain(c *contrast, hidden bool) explanation {
	for _, encoded := range []payload{c.expected, c.observed} {
		if encoded[0] == tagFault {
			fault := encoded.asFault()
			return explanation{cause: fault.Message, hint: fault.Hint}
		}
	}
	switch {
	case c.flaw == sourceLacks:
		return explanation{
			cause: "the source record gives no value for " + c.sourceName(),
			hint:  "if that is right, set required: false on the mapping",
		}
	case c.flaw == derivedLacks:
		return explanation{cause: "the derived record lacks the field"}
	case c.flaw == unaccounted:
		return explanation{cause: "the source record has no " + c.sourceName() + " for this value to come from"}
	case c.flaw == twoReadings:
		side := reports.RoleDerived
		if c.want.IsText() && expr.MayBeThousands(c.want.Text()) {
			side = reports.RoleSource
		}
		return explanation{
			cause: "the point may be a decimal mark or part thousands, since the data has a decimal comma",
			hint:  expr.DecimalHint(string(side)),
		}
	case c.flaw != differs:
		return explanation{cause: wrongSignMessage}
	case hidden:
		return explanation{cause: "the values are hidden", obvious: true}
	}
	return m.explainer.explain(c, m.run.Typed)
}

func (r *Run) fieldViolation(p pair, c *contrast, why *explanation, hidden bool) reports.Violation {
	v := reports.Violation{
		Related: r.source.position(p.source.place),
		Key:     r.showKey(p.derived.key),
		Field:   c.DerivedPath,
		Hint:    why.hint,
	}
	v.Expected, v.Observed = c.texts(c.redacted, hidden)
	if !why.obvious {
		v.Message = why.cause
	}
	// The names within a value are data too.
	if why.nested && !r.Private {
		path, _ := firstDifference(c.want, c.got)
		v.Message = "first differs at " + path.String()
	}
	return v
}

func (r *Run) policyOutcome() reports.Outcome {
	switch r.Policy {
	case contracts.PolicyFail:
		return reports.Failed
	case contracts.PolicyReview:
		return reports.Review
	default:
		return reports.OutcomeInconclusive
	}
}
