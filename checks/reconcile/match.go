package reconcile

import (
	"bytes"
	"cmp"
	"context"

	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/internal/parallel"
)

// A matcher pairs the records of one partition after another. Each goroutine has its own.
type matcher struct {
	findings
	comparer
	explainer explainer

	table  join.Table
	keys   []keyState
	groups []accumulator
	bags   []bag
	// repeats holds the sides on which a key of this partition stands more than once.
	repeats map[*side]bool
	// missing and extra hold the rows with no key that found no equal, until all partitions are done.
	missing, extra []record
}

// keyState holds the record that stands for a key on each side. Which of several
// does so depends on what they say, so that the order of rows changes no count.
type keyState struct {
	source, derived join.Entry
	equal           bool // two records with this key have the same bytes
	severalSources  bool
}

// match pairs all records, on all cores.
func (r *Run) match(ctx context.Context) ([]*findings, error) {
	if err := r.window.Drain(); err != nil {
		return nil, err
	}
	r.source.store.Seal()
	r.derived.store.Seal()
	matchers := make([]*matcher, parallel.Workers(join.Partitions))
	all := make([]*findings, len(matchers))
	for i := range matchers {
		matchers[i] = &matcher{findings: findings{run: r, byField: make([]fieldCounts, len(r.encoded))}}
		all[i] = &matchers[i].findings
	}
	err := parallel.Each(ctx, join.Partitions, func(worker, partition int) error {
		m := matchers[worker]
		m.table.Reset()
		if r.contract.Keyless {
			return m.asMultiset(partition)
		}
		return m.byKey(partition)
	})
	if err == nil && r.contract.Keyless {
		matchers[0].reportLeftovers(matchers[1:])
	}
	return append(all, r.findingsOfIdentical()), err
}

func (m *matcher) state(number int) *keyState {
	if number == len(m.keys) {
		m.keys = append(m.keys, keyState{})
	}
	return &m.keys[number]
}

func (m *matcher) byKey(partition int) error {
	if err := m.gather(partition); err != nil {
		return err
	}
	var missing, extra []record
	for number := range m.keys {
		switch state := &m.keys[number]; {
		case state.equal:
			m.countEqual(1)
		case !state.derived.Exists():
			missing = append(missing, m.sourceRecord(number))
		case !state.source.Exists():
			extra = append(extra, recordOf(&state.derived))
		default:
			m.compare(pair{m.sourceRecord(number), recordOf(&state.derived)})
		}
	}
	m.reportUnmatched(missing, extra)
	for side := range m.repeats {
		if err := m.duplicates(side, partition); err != nil {
			return err
		}
	}
	return nil
}

// gather finds the state of each key of a partition.
func (m *matcher) gather(partition int) error {
	r := m.run
	m.keys = m.keys[:0]
	m.groups = m.groups[:0]
	m.repeats = map[*side]bool{}
	addSource := m.addSource
	if r.grouped {
		addSource = m.addToGroup
	}
	err := cmp.Or(
		m.table.Each(&r.source.store, partition, addSource),
		m.table.Each(&r.derived.store, partition, m.addDerived),
		m.table.Each(&r.window.Settled, partition, m.addSettled),
	)
	if err == nil && m.repeats[&r.source] {
		return m.findEqualPairs(partition)
	}
	return err
}

func (m *matcher) addSource(number int, entry *join.Entry) {
	state := m.state(number)
	if state.source.Exists() {
		m.repeats[&m.run.source] = true
		state.severalSources = true
		if compareEntries(*entry, state.source) >= 0 {
			return
		}
	}
	state.source = m.table.Keep()
}

func (m *matcher) addToGroup(number int, entry *join.Entry) {
	m.fold(number, entry.Payload())
	state := m.state(number)
	if !state.source.Exists() || entry.Place().Compare(state.source.Place()) < 0 {
		state.source = m.table.Keep()
	}
}

func (m *matcher) addDerived(number int, entry *join.Entry) {
	state := m.state(number)
	// Most pairs end here, while both records are in the cache.
	if state.source.Exists() && !m.run.grouped && bytes.Equal(state.source.Payload(), entry.Payload()) {
		state.equal = true
	}
	if state.derived.Exists() {
		m.repeats[&m.run.derived] = true
		if !m.standsBetter(number, entry) {
			return
		}
	}
	state.derived = m.table.Keep()
}

func (m *matcher) addSettled(number int, _ *join.Entry) {
	state := m.state(number)
	if state.equal || state.source.Exists() {
		m.repeats[&m.run.source] = true
	}
	if state.equal || state.derived.Exists() {
		m.repeats[&m.run.derived] = true
	}
	state.equal = true
}

// sourceRecord returns what the derived record with a key should be.
func (m *matcher) sourceRecord(number int) record {
	source := recordOf(&m.keys[number].source)
	if m.run.grouped {
		source.payload = m.folded(number)
	}
	return source
}

// compareEntries orders records by what they say, and then by where they stand.
func compareEntries(a, b join.Entry) int {
	if order := bytes.Compare(a.Payload(), b.Payload()); order != 0 {
		return order
	}
	return a.Place().Compare(b.Place())
}

// standsBetter prefers, of two derived records with one key, the one that is nearer to the source.
func (m *matcher) standsBetter(number int, entry *join.Entry) bool {
	state := &m.keys[number]
	if state.source.Exists() && !bytes.Equal(entry.Payload(), state.derived.Payload()) {
		expected := m.sourceRecord(number).payload
		m.contrast(m.run, expected, entry.Payload())
		flaws := len(m.found)
		m.contrast(m.run, expected, state.derived.Payload())
		if flaws != len(m.found) {
			return flaws < len(m.found)
		}
	}
	return compareEntries(*entry, state.derived) < 0
}
