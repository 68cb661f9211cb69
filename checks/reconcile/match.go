package reconcile

import (
	"bytes"
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
)

// A matcher pairs the records of one partition after another.
type matcher struct {
	findings
	table   join.Table
	keys    []keyState
	groups  []accumulator
	bags    []bag
	found   []contrast
	repeats map[*side]bool // the sides on which a key of this partition does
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
	var relay crash.Relay
	defer relay.Raise()
	var next atomic.Int32
	var all []*findings
	group, ctx := errgroup.WithContext(ctx)
	for range runtime.GOMAXPROCS(0) {
		m := &matcher{findings: findings{run: r, byField: make([]int, len(r.encoded))}}
		all = append(all, &m.findings)
		matchPartition := m.byKey
		if r.contract.Keyless {
			matchPartition = m.asMultiset
		}
		group.Go(func() error {
			defer relay.Catch()
			for partition := next.Add(1) - 1; partition < join.Partitions && ctx.Err() == nil; partition = next.Add(1) - 1 {
				m.table.Reset()
				if err := matchPartition(int(partition)); err != nil {
					return err
				}
			}
			return context.Cause(ctx)
		})
	}
	return all, group.Wait()
}

func (m *matcher) state(number int) *keyState {
	if number == len(m.keys) {
		m.keys = append(m.keys, keyState{})
	}
	return &m.keys[number]
}

func (m *matcher) byKey(partition int) error {
	r := m.run
	m.keys, m.groups, m.repeats = m.keys[:0], m.groups[:0], map[*side]bool{}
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
		err = m.findEqualPairs(partition)
	}
	if err != nil {
		return err
	}
	for number := range m.keys {
		switch state := &m.keys[number]; {
		case state.equal:
			m.countEqual()
		case !state.derived.Exists():
			m.lone(Missing, &r.source, &state.source, "missing from the derived data")
		case !state.source.Exists():
			m.lone(Orphaned, &r.derived, &state.derived, r.orphanMessage(state.derived.Key()))
		default:
			m.compare(pair{&state.source, &state.derived, m.expected(number)})
		}
	}
	for side := range m.repeats {
		err = cmp.Or(err, m.duplicates(side, partition))
	}
	return err
}

func (m *matcher) addSource(number int, entry *join.Entry) {
	state := m.state(number)
	if state.source.Exists() {
		m.repeats[&m.run.source], state.severalSources = true, true
		if !precedes(entry, &state.source) {
			return
		}
	}
	state.source = m.table.Keep()
}

func (m *matcher) addToGroup(number int, entry *join.Entry) {
	m.fold(number, entry.Payload())
	if state := m.state(number); !state.source.Exists() || entry.Place().Before(state.source.Place()) {
		state.source = m.table.Keep()
	}
}

func (m *matcher) addDerived(number int, entry *join.Entry) {
	state := m.state(number)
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

func (r *Run) orphanMessage(key []byte) string {
	if number, ok := data.ParsePlain(view(key)); ok && number.HasPoint() && number.IsInteger() {
		return "no source record has this key; keys match as text, unless their mapping is parse_number"
	}
	if r.where != nil || r.selector != nil {
		return "no source record that the contract selects has this key"
	}
	return "no source record has this key"
}

func (m *matcher) expected(number int) payload {
	if m.run.grouped {
		return m.folded(number)
	}
	return m.keys[number].source.Payload()
}

func precedes(a, b *join.Entry) bool {
	order := bytes.Compare(a.Payload(), b.Payload())
	return order < 0 || order == 0 && a.Place().Before(b.Place())
}

// standsBetter prefers, of two derived records with one key, the one that matches the source.
func (m *matcher) standsBetter(number int, entry *join.Entry) bool {
	state := &m.keys[number]
	if state.source.Exists() && !bytes.Equal(entry.Payload(), state.derived.Payload()) {
		expected := m.expected(number)
		m.found = m.run.contrasts(m.found, expected, entry.Payload())
		flaws := len(m.found)
		m.found = m.run.contrasts(m.found, expected, state.derived.Payload())
		if flaws != len(m.found) {
			return flaws < len(m.found)
		}
	}
	return precedes(entry, &state.derived)
}

// lone counts a record with no partner. It is shown whole where it has no key to go by, and in the list of all
// differences.
func (m *matcher) lone(kind Difference, side *side, entry *join.Entry, message string) {
	r := m.run
	m.count(kind)
	counter := m.wanted(Identity, reports.Failed, side.position(entry))
	if counter == nil {
		return
	}
	brief := reports.Violation{
		Position: side.position(entry),
		Key:      r.showKeyOf(entry.Key(), kind == Orphaned),
		Message:  message,
	}
	whole := brief
	whole.Expected, whole.Observed = r.showRow(entry), "no such record"
	if kind == Orphaned {
		whole.Expected, whole.Observed = whole.Observed, whole.Expected
	}
	if len(r.keys) == 0 {
		brief = whole
	}
	counter.Add(r.screened(brief))
	if r.List != nil {
		r.List(kind, r.screened(whole))
	}
}

// showKeyOf hides the key of an orphan where a field is redacted: with its columns shifted, that value could be
// the key.
func (r *Run) showKeyOf(key []byte, orphan bool) string {
	if orphan && len(r.redacted) > 0 && len(r.keys) > 0 {
		return reports.Redacted
	}
	return r.showKey(key)
}

// showRow hides a whole row that has a redacted field: a wrong row may hold that value in any of them.
func (r *Run) showRow(entry *join.Entry) string {
	if len(r.redacted) > 0 {
		return reports.Redacted
	}
	var row data.Parts
	r.eachValue(entry.Key(), entry.Payload(), func(f *field, value data.Value) {
		if value.Kind() != data.Absent && !slices.Contains(row.Names, f.DerivedPath) {
			row.Names, row.Items = append(row.Names, f.DerivedPath), append(row.Items, value)
		}
	})
	return data.Composite(data.Object, &row).String()
}
