package reconcile

import (
	"slices"

	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
)

// What is said of a key that repeats depends neither on the order of rows nor on which pairs were
// settled early: it is matched if any two of its records have the same bytes, and each record after the first
// in its file is a duplicate.

// heldPayloadBytes bounds the source payloads that are held at once while looking for an equal pair.
const heldPayloadBytes = 32 << 20

// findEqualPairs marks the keys that repeat in the source and have a derived record with the bytes of one of them.
func (m *matcher) findEqualPairs(partition int) error {
	type record struct {
		number  int
		payload string
	}
	held := map[record]bool{}
	for done, more := 0, true; more; clear(held) {
		seen, size := 0, 0
		more = false
		err := m.table.Each(&m.run.source.store, partition, func(number int, entry *join.Entry) {
			state := &m.keys[number]
			seen++
			if seen <= done || !state.severalSources || state.equal || !state.derived.Exists() {
				return
			}
			more = more || size > heldPayloadBytes
			if !more {
				held[record{number, string(entry.Payload())}], size, done = true, size+len(entry.Payload())+64, seen
			}
		})
		if err == nil && len(held) > 0 {
			err = m.table.Each(&m.run.derived.store, partition, func(number int, entry *join.Entry) {
				m.keys[number].equal = m.keys[number].equal || held[record{number, view(entry.Payload())}]
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// eachPlace visits every record of a side in a partition, those of settled pairs too.
func (m *matcher) eachPlace(side *side, partition int, visit func(number int, key []byte, at join.Place)) error {
	err := m.table.Each(&side.store, partition, func(number int, entry *join.Entry) {
		visit(number, entry.Key(), entry.Place())
	})
	if err != nil {
		return err
	}
	return m.table.Each(&m.run.window.Settled, partition, func(number int, entry *join.Entry) {
		if side == &m.run.source {
			visit(number, entry.Key(), entry.Place())
		} else {
			visit(number, entry.Key(), entry.OtherPlace())
		}
	})
}

// duplicates counts the records of a side beyond the first with their key.
func (m *matcher) duplicates(side *side, partition int) error {
	r, message := m.run, "this key is repeated"
	if side == &r.source && slices.ContainsFunc(r.keys, func(f *field) bool { return f.expected != f.raw }) {
		message = "this key is repeated, or collides with another once it is transformed"
	}
	type first struct {
		at            join.Place
		found, passed bool
	}
	firsts := make([]first, len(m.keys))
	err := m.eachPlace(side, partition, func(number int, _ []byte, at join.Place) {
		if f := &firsts[number]; !f.found || at.Before(f.at) {
			f.at, f.found = at, true
		}
	})
	if err != nil {
		return err
	}
	return m.eachPlace(side, partition, func(number int, key []byte, at join.Place) {
		f, state := &firsts[number], &m.keys[number]
		if !f.passed && at == f.at {
			f.passed = true
			return
		}
		m.count(Duplicate)
		if counter := m.wanted(Identity, reports.Failed, side.positionOf(at)); counter != nil {
			shown := r.showKeyOf(key, !state.equal && !state.source.Exists())
			m.add(counter, Duplicate, reports.Violation{
				Position: side.positionOf(at),
				Related:  side.positionOf(f.at),
				Key:      shown,
				Message:  message,
			})
		}
	})
}
