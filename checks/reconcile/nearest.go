package reconcile

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/validator/validator/reports"
)

// Without a key, a changed row is one missing row and one extra row. This file pairs each missing row with the
// extra row that is nearest to it, so that the report can name the fields that differ. That changes no count.

// The bounds on the search. Rows beyond them are reported whole.
const (
	mostLeftoverRows  = 20_000
	mostLeftoverCells = 1_000_000
	// mostCandidates is how many extra rows are held against one missing row.
	mostCandidates = 24
)

// leftoverLimit is how many rows of each side take part in the search.
func (r *Run) leftoverLimit() int {
	return min(mostLeftoverRows, mostLeftoverCells/max(len(r.encoded), 1))
}

// keepLeftover adds a row that has no equal to those of its side, unless it is an accepted difference.
func (m *matcher) keepLeftover(kind Difference, rows []record, row record) []record {
	if m.run.acceptsRecord(kind, row) {
		m.counts.Accepted++
		return rows
	}
	rows = append(rows, record{payload: slices.Clone(row.payload), place: row.place})
	if len(rows) > 2*m.run.leftoverLimit() {
		return m.firstLeftovers(kind, rows)
	}
	return rows
}

// firstLeftovers keeps the rows that come first in their file, whichever goroutine met them, and reports the rest.
func (m *matcher) firstLeftovers(kind Difference, rows []record) []record {
	slices.SortFunc(rows, func(a, b record) int {
		if order := a.place.Compare(b.place); order != 0 {
			return order
		}
		return bytes.Compare(a.payload, b.payload)
	})
	kept := min(len(rows), m.run.leftoverLimit())
	for _, row := range rows[kept:] {
		m.reportWholeRow(kind, row, " (too many to look for the nearest row of each)")
	}
	return rows[:kept]
}

// reportWholeRow reports a row that has no nearest one. remark is added to its cause.
func (m *matcher) reportWholeRow(kind Difference, row record, remark string) {
	cause := causeMissing
	if kind == Orphaned {
		cause = causeOrphaned
	}
	m.reportRecord(kind, row, m.blameRecord(cause+remark), reports.Violation{Message: fewerMessage(kind)})
}

func fewerMessage(kind Difference) string {
	if kind == Missing {
		return "the derived data has fewer of this row"
	}
	return "the source has fewer of this row"
}

// reportLeftovers reports the rows that this matcher and the others found no equal for.
func (m *matcher) reportLeftovers(others []*matcher) {
	for _, other := range others {
		m.missing = append(m.missing, other.missing...)
		m.extra = append(m.extra, other.extra...)
	}
	missing := m.firstLeftovers(Missing, m.missing)
	extra := m.firstLeftovers(Orphaned, m.extra)
	missingPaired := make([]bool, len(missing))
	extraPaired := make([]bool, len(extra))
	for _, c := range candidates(m.run.cellHashes(missing, true), m.run.cellHashes(extra, false)) {
		if missingPaired[c.missing] || extraPaired[c.extra] {
			continue
		}
		missingPaired[c.missing] = true
		extraPaired[c.extra] = true
		m.reportNearest(pair{missing[c.missing], extra[c.extra]})
	}
	for i, row := range missing {
		if !missingPaired[i] {
			m.reportWholeRow(Missing, row, "")
		}
	}
	for i, row := range extra {
		if !extraPaired[i] {
			m.reportWholeRow(Orphaned, row, "")
		}
	}
}

// cellHashes returns a hash of each value of each row. Values of one field that match have one hash.
func (r *Run) cellHashes(rows []record, isSource bool) [][]uint64 {
	hashes := make([][]uint64, len(rows))
	var loose []byte
	for i, row := range rows {
		for number, encoded := range row.payload.each(r.encoded) {
			loose = r.encoded[number].appendLoose(loose[:0], encoded.decode(), isSource)
			hashes[i] = append(hashes[i], xxh3.HashSeed(loose, uint64(number)))
		}
	}
	return hashes
}

// A candidate is a missing and an extra row, by their numbers, that agree in at least half of their fields.
type candidate struct{ missing, extra, shared int }

// candidates returns likely pairs, the nearest first. It looks among the extra rows that share a missing row's
// rarest values, so the work grows with the number of rows and not with its square.
func candidates(missing, extra [][]uint64) []candidate {
	rowsWith := map[uint64][]int{}
	for number, cells := range extra {
		for _, cell := range cells {
			rowsWith[cell] = append(rowsWith[cell], number)
		}
	}
	var all []candidate
	for number, cells := range missing {
		for _, other := range likelyRows(number, cells, rowsWith) {
			shared := 0
			for i, cell := range cells {
				if cell == extra[other][i] {
					shared++
				}
			}
			if 2*shared >= len(cells) {
				all = append(all, candidate{number, other, shared})
			}
		}
	}
	distance := func(c candidate) int { return max(c.missing-c.extra, c.extra-c.missing) }
	slices.SortFunc(all, func(a, b candidate) int {
		return cmp.Or(b.shared-a.shared, distance(a)-distance(b), a.missing-b.missing, a.extra-b.extra)
	})
	return all
}

// likelyRows returns the numbers of a few extra rows that share values with a missing one.
func likelyRows(number int, cells []uint64, rowsWith map[uint64][]int) []int {
	lists := make([][]int, len(cells))
	for i, cell := range cells {
		lists[i] = rowsWith[cell]
	}
	slices.SortStableFunc(lists, func(a, b []int) int { return len(a) - len(b) })
	var likely []int
	for _, rows := range lists {
		// Of many rows, take those at about the same place, since both sides are often in one order.
		room := mostCandidates - len(likely)
		middle, _ := slices.BinarySearch(rows, number)
		start := max(min(middle-room/2, len(rows)-room), 0)
		for _, row := range rows[start:min(start+room, len(rows))] {
			if !slices.Contains(likely, row) {
				likely = append(likely, row)
			}
		}
	}
	return likely
}

// reportNearest reports a missing and an extra row by the fields in which they differ.
func (m *matcher) reportNearest(p pair) {
	r := m.run
	m.contrast(r, p.source.payload, p.derived.payload)
	m.decodeFound(p)
	m.explainer.start(m.found)
	// The extra row may be another one altogether, with a redacted value in any field.
	hidden := len(r.redacted) > 0
	at := r.derived.position(p.derived.place)
	var fields, expected, observed []string
	for i := range m.found {
		c := &m.found[i]
		why := m.explain(c, hidden)
		v := r.fieldViolation(p, c, &why, hidden)
		m.describe(complaint{at: at, cause: m.blame(c.field, &why)}, v)
		fields = append(fields, v.Field)
		expected = append(expected, v.Expected)
		observed = append(observed, v.Observed)
	}
	v := reports.Violation{Field: tuple(fields), Expected: tuple(expected), Observed: tuple(observed)}

	v.Related = at
	v.Message = fewerMessage(Missing) + "; its nearest row differs in " + v.Field
	m.reportRecord(Missing, p.source, nil, v)

	v.Related = r.source.position(p.source.place)
	v.Message = fewerMessage(Orphaned) + "; its nearest row differs in " + v.Field
	m.reportRecord(Orphaned, p.derived, nil, v)
}

func tuple(texts []string) string {
	if len(texts) <= 1 {
		return strings.Join(texts, "")
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
