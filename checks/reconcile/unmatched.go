package reconcile

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// This file reports the records of a partition whose key the other side lacks.

var keysEqualAsNumbers = explanation{
	cause:  "the keys are equal as numbers",
	hint:   "keys match as text, unless both sides read them with parse_number",
	remedy: remedy{transform: "parse_number"},
}

func (m *matcher) reportUnmatched(missing, extra []record) {
	r := m.run
	missing = m.withoutAccepted(Missing, missing)
	extra = m.withoutAccepted(Orphaned, extra)
	var sourceKeys, derivedKeys map[string][]record
	if len(missing) > 0 && len(extra) > 0 {
		sourceKeys, derivedKeys = byLooseKey(missing), byLooseKey(extra)
	}
	for _, row := range missing {
		if in := r.respeltKeyField(row, derivedKeys); in != nil {
			m.reportRecord(Missing, row, m.blame(in, &keysEqualAsNumbers), reports.Violation{
				Message: causeMissing + ", which has a key that is equal as a number",
				Hint:    keysEqualAsNumbers.hint,
			})
			continue
		}
		m.reportRecord(Missing, row, m.blameRecord(causeMissing), reports.Violation{Message: causeMissing})
	}
	for _, row := range extra {
		v := reports.Violation{Message: "no source record has this key"}
		if r.where != nil || r.selector != nil {
			v.Message = "no source record that the contract selects has this key"
		}
		if r.respeltKeyField(row, sourceKeys) != nil {
			v.Message += ", but one has a key that is equal as a number"
			v.Hint = keysEqualAsNumbers.hint
			m.reportRecord(Orphaned, row, nil, v) // its cause is counted with the missing record
			continue
		}
		m.reportRecord(Orphaned, row, m.blameRecord(causeOrphaned), v)
	}
}

func (f *findings) blameRecord(cause string) *causeTally {
	return f.blame(nil, &explanation{cause: cause})
}

func (m *matcher) withoutAccepted(kind Difference, rows []record) []record {
	left := slices.DeleteFunc(rows, func(row record) bool { return m.run.acceptsRecord(kind, row) })
	m.counts.Accepted += len(rows) - len(left)
	return left
}

func byLooseKey(rows []record) map[string][]record {
	byKey := make(map[string][]record, len(rows))
	for _, row := range rows {
		key := view(withoutIdleZeros(row.key))
		byKey[key] = append(byKey[key], row)
	}
	return byKey
}

// respeltKeyField returns the first field of a record's key that one of the other side spells as another number of
// the same value, all else being equal. It returns nil if there is none.
func (r *Run) respeltKeyField(row record, others map[string][]record) *field {
	first := len(r.keys)
	for _, other := range others[view(withoutIdleZeros(row.key))] {
		parts, otherParts := strings.Split(view(row.key), keyBreak), strings.Split(view(other.key), keyBreak)
		if !slices.EqualFunc(parts, otherParts, areOneNumberOrText) {
			continue
		}
		for i := range min(first, len(parts)) {
			if parts[i] != otherParts[i] {
				first = i
				break
			}
		}
	}
	if first == len(r.keys) {
		return nil
	}
	return r.keys[first]
}

func areOneNumberOrText(a, b string) bool {
	x, isNumber := expr.ReadNumber(a)
	y, bothAre := expr.ReadNumber(b)
	return a == b || isNumber && bothAre && data.Equal(x.Value(), y.Value())
}

// reportRecord reports a missing or an extra record. Its values are shown where it has no key to go by and v has
// no values of its own, and always in the list of all differences.
func (m *matcher) reportRecord(kind Difference, row record, cause *causeTally, v reports.Violation) {
	r := m.run
	side := &r.source
	if kind == Orphaned {
		side = &r.derived
	}
	inReport := m.unpaired(kind, side.position(row.place))
	inReport.cause = cause
	if !m.wants(inReport) {
		return
	}
	inList := complaint{at: inReport.at, listAs: kind}
	inReport.listAs = ""

	v.Key = r.showKeyOf(row.key, kind == Orphaned)
	whole := v
	whole.Field = ""
	if len(r.keys) == 0 || r.List != nil {
		whole.Expected, whole.Observed = sidesOfRecord(kind, r.showRow(row))
	}
	if len(r.keys) == 0 && v.Field == "" {
		v = whole
	}
	m.describe(inReport, v)
	m.describe(inList, whole)
}
