package reconcile

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// This file lets a caller leave out the records that it knows to be identical, as a database that holds both sides can.

// A Copy is a column of the source and the derived column that should hold the same, by their places.
type Copy struct {
	Source, Derived int
	IsKey           bool
}

// Copies lists the compared columns of two tables. A source record and a derived record that hold the same values
// in all of them, and share their key with no other, need not be fed to the run: see LeaveOutIdentical.
// If the run must see every record, Copies says why.
func (r *Run) Copies(source, derived *data.Shape) (_ []Copy, whyNot string) {
	switch {
	case r.where != nil || r.derivedWhere != nil || r.selector != nil:
		return nil, "the contract has a filter"
	case len(r.totals) > 0:
		return nil, "the contract has totals"
	case r.source.looksWithin(source) || r.derived.looksWithin(derived):
		return nil, "the contract names a part of a column"
	}
	sourceEnv, derivedEnv := r.source.envFor(source), r.derived.envFor(derived)
	var copies []Copy
	for _, f := range r.fields {
		if !f.isCopied(r.contract.Keyless) {
			return nil, whyTransformed
		}
		from, to := f.expected.Column(sourceEnv), f.observed.Column(derivedEnv)
		switch {
		case from < 0 && !f.expected.IsNotIn(sourceEnv), to < 0 && !f.observed.IsNotIn(derivedEnv):
			return nil, whyTransformed
		case from >= 0 && to >= 0:
			copies = append(copies, Copy{Source: from, Derived: to, IsKey: f.key})
		case f.key || f.Optional || r.contract.Keyless:
			return nil, "a side lacks a column"
		}
		// Any other column that a side lacks makes every pair a mismatch, whatever its values.
	}
	hasKey := slices.ContainsFunc(copies, func(c Copy) bool { return c.IsKey })
	if len(copies) == 0 || !hasKey && !r.contract.Keyless {
		return nil, "no key is compared"
	}
	return copies, ""
}

const whyTransformed = "a field is transformed"

// isCopied reports whether the same value on both sides is a match, given that neither expression changes it.
func (f *field) isCopied(keyless bool) bool {
	readsValue := f.parsed != nil || f.numeric || f.PreserveSign || keyless && f.hasSpelling
	return !f.unchecked && f.Aggregate == "" && !readsValue
}

// envFor returns an environment in which expressions know their columns in a table.
func (s *side) envFor(table *data.Shape) *expr.Env {
	env := s.program.NewEnv()
	env.Load(&data.Record{Shape: table, Values: make([]data.Value, len(table.Names))})
	return env
}

// looksWithin reports whether the contract covers only part of a column. What is left over depends on the values.
func (s *side) looksWithin(table *data.Shape) bool {
	header := newStrays(s.covered)
	header.findOpenFields(table)
	return slices.ContainsFunc(header.open, func(field openField) bool { return field.cover != nil })
}

// SinkOfDifferences is File and Sink for the one table of a side, where identical records are left out.
// One goroutine may feed the sinks of both sides.
func (r *Run) SinkOfDifferences(role reports.Role, path string, table *data.Shape) func(data.Batch) error {
	s := r.side(role)
	s.writers = append(s.writers, s.store.NewWriter(writerBudget(r.Memory))) // it never waits for the other side
	file := r.File(role, path, table)
	sink := file.Sink()
	file.scanners[0].strays.findOpenFields(table) // no record may come to show the columns
	return sink
}

// LeaveOutIdentical counts pairs of records that were not fed to the run. Call it before Finish.
func (r *Run) LeaveOutIdentical(pairs int) { r.identical = pairs }

// findingsOfIdentical counts the pairs that were left out as a matcher would have.
func (r *Run) findingsOfIdentical() *findings {
	found := &findings{run: r, byField: make([]fieldCounts, len(r.encoded))}
	found.counts.SourceRecords = r.identical
	found.counts.DerivedRecords = r.identical
	found.countEqual(r.identical)
	return found
}
