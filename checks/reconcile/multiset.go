package reconcile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/join"
)

// A bag holds the rows that look alike when types and spellings are set aside.
type bag struct {
	source, derived []join.Entry
}

// appendLooseRow appends a form of a row that is the same for any two rows which match.
func appendLooseRow(out []byte, row payload, fields []*field) []byte {
	for _, f := range fields {
		var encoded payload
		encoded, row = row.cut()
		if f.PreserveSign {
			row = row[1:]
		}
		out = append(appendLoose(out, encoded.decode()), keyBreak)
	}
	return out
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
		return data.NewDecimal(
			moment.Time.Unix(),
			0,
		).Add(
			data.NewDecimal(int64(moment.Time.Nanosecond()), -9),
		).Append(
			out,
		)
	}
	if truth, ok := data.Scalar(data.Cell, value.Text()).Bool(); ok {
		value = data.NewBool(truth)
	}
	return append(out, value.Text()...)
}

func (m *matcher) asMultiset(partition int) error {
	r, used := m.run, 0
	for _, side := range []*side{&r.source, &r.derived} {
		err := m.table.Each(&side.store, partition, func(number int, _ *join.Entry) {
			if number == len(m.bags) {
				m.bags = append(m.bags, bag{})
			}
			b := &m.bags[number]
			if number == used {
				b.source, b.derived, used = b.source[:0], b.derived[:0], used+1
			}
			if side == &r.source {
				b.source = append(b.source, m.table.Keep())
			} else {
				b.derived = append(b.derived, m.table.Keep())
			}
		})
		if err != nil {
			return err
		}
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
				if len(deriveds[j]) > 0 && m.rowsMatch(sources[i][0].Payload(), deriveds[j][0].Payload(), exact) {
					pairs := min(len(sources[i]), len(deriveds[j]))
					m.counts.Matched += pairs
					sources[i], deriveds[j] = sources[i][pairs:], deriveds[j][pairs:]
				}
			}
		}
	}
	for _, entry := range slices.Concat(sources...) {
		m.lone(Missing, &m.run.source, &entry, "the derived data has fewer of this row")
	}
	for _, entry := range slices.Concat(deriveds...) {
		m.lone(Orphaned, &m.run.derived, &entry, "the source has fewer of this row")
	}
}

func (m *matcher) rowsMatch(source, derived payload, exact bool) bool {
	if exact {
		return bytes.Equal(source, derived)
	}
	m.found = m.run.contrasts(m.found, source, derived)
	return len(m.found) == 0
}

// runsOf sorts rows into runs of the same bytes, each in file order.
func runsOf(rows []join.Entry) [][]join.Entry {
	slices.SortFunc(rows, func(a, b join.Entry) int {
		if precedes(&a, &b) {
			return -1
		}
		return 1
	})
	var runs [][]join.Entry
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || !bytes.Equal(rows[end].Payload(), rows[start].Payload()) {
			runs, start = append(runs, rows[start:end]), end
		}
	}
	return runs
}
