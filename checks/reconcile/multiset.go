package reconcile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/join"
)

// With no key, a hash of the whole row stands in for one. It sets aside types and spellings, so that any two rows
// which match have the same hash. The rows with one hash are then paired by comparing them.

// A bag holds the rows that have one hash.
type bag struct {
	source, derived []join.Entry
}

// appendLooseRow appends a form of a row that is the same for any two rows which match.
func appendLooseRow(out []byte, row payload, fields []*field, isSource bool) []byte {
	if row.isSparse() {
		return appendLooseSparseRow(out, row, fields, isSource)
	}
	for number, encoded := range row.each(fields) {
		out = fields[number].appendLoose(out, encoded.decode(), isSource)
		out = append(out, keyBreak...)
	}
	return out
}

func (f *field) appendLoose(out []byte, value data.Value, isSource bool) []byte {
	if !f.hasSpelling {
		return appendLoose(out, value)
	}
	// The side that declares nothing may hold a copy of the other's text.
	spelling := f.derivedSpelling.Or(&f.sourceSpelling)
	if isSource {
		spelling = f.sourceSpelling.Or(&f.derivedSpelling)
	}
	value = spelling.InZone(spelling.Read(value))
	if number, ok := value.Number(); ok && spelling.HasDecimal() {
		// On that side 1.234 may be such a copy or a plain number, so only the digits count.
		return append(out, strings.Trim(strings.ReplaceAll(number.String(), ".", ""), "0")...)
	}
	return appendLoose(out, value)
}

func appendLoose(out []byte, value data.Value) []byte {
	if value.Kind() >= data.List {
		parts := make([]string, value.Len())
		for i, item := range value.Items() {
			parts[i] = string(appendLoose(nil, item))
			if value.Kind() == data.Object {
				parts[i] = value.Names()[i] + ":" + parts[i]
			}
		}
		slices.Sort(parts)
		return append(out, strings.Join(parts, ",")...)
	}
	if number, ok := value.Number(); ok {
		return number.Append(out)
	}
	if moment, ok := data.ParseISO(value.Text()); ok {
		return secondsOf(moment.Time).Append(out)
	}
	if data.MayBeTime(value.Text()) {
		return append(out, data.TimeKey(value.Text())...)
	}
	if truth, ok := data.Scalar(data.Cell, value.Text()).Bool(); ok {
		value = data.NewBool(truth)
	}
	return append(out, value.Text()...)
}

func (m *matcher) asMultiset(partition int) error {
	used := 0
	bagOf := func(number int) *bag {
		if number == len(m.bags) {
			m.bags = append(m.bags, bag{})
		}
		b := &m.bags[number]
		if number == used { // it still holds the rows of the last partition
			b.source, b.derived = b.source[:0], b.derived[:0]
			used++
		}
		return b
	}
	err := m.table.Each(&m.run.source.store, partition, func(number int, _ *join.Entry) {
		b := bagOf(number)
		b.source = append(b.source, m.table.Keep())
	})
	if err != nil {
		return err
	}
	err = m.table.Each(&m.run.derived.store, partition, func(number int, _ *join.Entry) {
		b := bagOf(number)
		b.derived = append(b.derived, m.table.Keep())
	})
	if err != nil {
		return err
	}
	for _, b := range m.bags[:used] {
		m.pairUp(b)
	}
	return nil
}

// pairUp pairs the rows of a bag: those with the same bytes first, then those that match all the same.
func (m *matcher) pairUp(b bag) {
	sources, deriveds := runsOf(b.source), runsOf(b.derived)
	for _, exact := range []bool{true, false} {
		for i := range sources {
			for j := 0; j < len(deriveds) && len(sources[i]) > 0; j++ {
				if len(deriveds[j]) == 0 || !m.rowsMatch(sources[i][0].Payload(), deriveds[j][0].Payload(), exact) {
					continue
				}
				pairs := min(len(sources[i]), len(deriveds[j]))
				m.counts.Matched += pairs
				sources[i] = sources[i][pairs:]
				deriveds[j] = deriveds[j][pairs:]
			}
		}
	}
	for _, entry := range slices.Concat(sources...) {
		m.missing = m.keepLeftover(Missing, m.missing, recordOf(&entry))
	}
	for _, entry := range slices.Concat(deriveds...) {
		m.extra = m.keepLeftover(Orphaned, m.extra, recordOf(&entry))
	}
}

func (m *matcher) rowsMatch(source, derived payload, exact bool) bool {
	if exact {
		return bytes.Equal(source, derived)
	}
	m.contrast(m.run, source, derived)
	return len(m.found) == 0
}

// runsOf sorts rows into runs of the same bytes, each in file order.
func runsOf(rows []join.Entry) [][]join.Entry {
	slices.SortFunc(rows, compareEntries)
	var runs [][]join.Entry
	start := 0
	for end := 1; end <= len(rows); end++ {
		if end == len(rows) || !bytes.Equal(rows[end].Payload(), rows[start].Payload()) {
			runs = append(runs, rows[start:end])
			start = end
		}
	}
	return runs
}
