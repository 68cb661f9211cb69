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
// It takes as many rounds as the bound on held payloads needs.
func (m *matcher) findEqualPairs(partition int) error {
	type keyedPayload struct {
		number  int
		payload string
	}
	const mapEntryBytes = 64
	done := 0 // how many source records earlier rounds have dealt with
	for {
		held := map[keyedPayload]bool{}
		seen, size := 0, 0
		isFull := false
		err := m.table.Each(&m.run.source.store, partition, func(number int, entry *join.Entry) {
			state := &m.keys[number]
			seen++
			if seen <= done || !state.severalSources || state.equal || !state.derived.Exists() {
				return
			}
			isFull = isFull || size > heldPayloadBytes
			if !isFull {
				held[keyedPayload{number, string(entry.Payload())}] = true
				size += len(entry.Payload()) + mapEntryBytes
				done = seen
			}
		})
		if err == nil && len(held) > 0 {
			err = m.table.Each(&m.run.derived.store, partition, func(number int, entry *join.Entry) {
				m.keys[number].equal = m.keys[number].equal || held[keyedPayload{number, view(entry.Payload())}]
			})
		}
		if err != nil || !isFull {
			return err
		}
	}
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
	r := m.run
	message := "this key is repeated"
	isTransformed := func(f *field) bool {
		if side == &r.source {
			return f.expected != f.raw
		}
		return f.observed != f.stored
	}
	if slices.ContainsFunc(r.keys, isTransformed) {
		message = "this key is repeated, or collides with another once it is transformed"
	}
	type first struct {
		at            join.Place
		found, passed bool
	}
	firsts := make([]first, len(m.keys))
	err := m.eachPlace(side, partition, func(number int, _ []byte, at join.Place) {
		if f := &firsts[number]; !f.found || at.Compare(f.at) < 0 {
			*f = first{at: at, found: true}
		}
	})
	if err != nil {
		return err
	}
	return m.eachPlace(side, partition, func(number int, key []byte, at join.Place) {
		f := &firsts[number]
		state := &m.keys[number]
		if !f.passed && at == f.at {
			f.passed = true
			return
		}
		complaint := m.unpaired(Duplicate, side.position(at))
		complaint.cause = m.blameRecord(causeRepeated)
		if m.wants(complaint) {
			isOrphan := !state.equal && !state.source.Exists()
			m.describe(complaint, reports.Violation{
				Related: side.position(f.at),
				Key:     r.showKeyOf(key, isOrphan),
				Message: message,
			})
		}
	})
}
