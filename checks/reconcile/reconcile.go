// Package reconcile judges derived data against its source, record by record and field by field.
//
// Compile turns a contract into a Plan, and Plan.Start gives a Run. Scanners encode each record as a key and a
// payload (slots.go, rows.go), and package join brings together those with one key. Matchers then pair them
// (match.go, multiset.go). Only two payloads that are not the same bytes are decoded, compared (compare.go) and
// explained (explain.go).
package reconcile

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/join"
	"github.com/validator/validator/reports"
)

// Setup is what a reconciliation needs besides its contract and its records.
type Setup struct {
	Policy contracts.MappingPolicy
	// SourceNames and DerivedNames are needed if the contract maps fields of the same name.
	SourceNames, DerivedNames Names
	// Accepted holds the rows of the contract's file of known differences.
	Accepted []Accepted
	// Typed is set if neither side has cells, which cannot tell empty text from null.
	Typed bool
	// SourceMarks and DerivedMarks say where a number such as 1.200 is a question.
	SourceMarks, DerivedMarks *expr.DecimalMarks
	// Private keeps all values out of stored reports.
	Private bool
	Shard   reports.Shard
	// Memory is about how many bytes the process may take before records go to temporary files.
	Memory int
	// List, if set, is told of every difference, from many goroutines. The texts are valid during the call.
	List func(Difference, reports.Violation)
}

// A Run is one reconciliation. Feed it the two sides at the same time: each File of
// a side, and then its End. Then Finish and Close it.
type Run struct {
	Setup
	*Plan
	// Contract is the contract with every mapping written out.
	Contract *contracts.Contract

	source, derived side
	window          join.Window
	// encoded lists the fields in the order of a payload: the keys, then the others.
	encoded, others []*field
	selected        data.Value // what record_selector asks for
	accepted        *acceptedSet
	redacted        []string
	anyLost         bool
	newWatcher      func(reports.Role, string) func(*Sighting)
	// identical counts the pairs of records that the caller has left out.
	identical int
}

// Start completes the plan with the names of the data. An error means that the contract is unusable.
func (p *Plan) Start(setup Setup) (*Run, error) {
	c := p.contract
	if c.MapSameNames {
		p.mapSameNames(setup.SourceNames, setup.DerivedNames)
	}
	if err := p.finish(); err != nil {
		return nil, err
	}
	accepted, err := newAcceptedSet(setup.Accepted, c)
	if err != nil {
		return nil, err
	}
	r := &Run{
		Setup:    setup,
		Plan:     p,
		Contract: c,
		selected: c.Document.Field("record_selector").Field("expected"),
		accepted: accepted,
		redacted: p.redactedNames(),
	}
	r.orderFields()

	read := []*expr.Expr{p.where, p.selector}
	written := []*expr.Expr{}
	for _, f := range p.fields {
		read = append(read, f.expected)
		written = append(written, f.stored)
	}
	r.source = side{role: reports.RoleSource, program: p.sourceCompiler.Program, covered: coverOf(read, c.Dropped)}
	r.derived = side{role: reports.RoleDerived, program: p.derivedCompiler.Program, covered: coverOf(written, c.Ignore)}
	r.source.marks = setup.SourceMarks
	r.derived.marks = setup.DerivedMarks
	for _, f := range r.encoded {
		r.source.doubts.add(setup.SourceMarks, f.expected)
		r.derived.doubts.add(setup.DerivedMarks, f.observed)
	}
	return r, nil
}

// cost ranks a field by the work of encoding it.
func (f *field) cost() int {
	switch {
	case f.expected == f.raw:
		return 0
	case f.expected.Kind != expr.Numeric:
		return 1
	default:
		return 2
	}
}

func (r *Run) orderFields() {
	for _, f := range r.fields {
		if !f.key && !f.unchecked {
			r.others = append(r.others, f)
		}
	}
	// This order decides which of two records with one key is reported, so it must not change.
	slices.SortStableFunc(r.others, func(a, b *field) int { return cmp.Compare(a.cost(), b.cost()) })
	r.encoded = slices.Concat(r.keys, r.others)
	seen := map[string]bool{}
	for _, f := range r.encoded {
		f.repeated = seen[f.DerivedPath]
		seen[f.DerivedPath] = true
	}
}

// Close frees the records and any temporary files.
func (r *Run) Close() {
	r.source.store.Close()
	r.derived.store.Close()
	r.window.Settled.Close()
}

func (r *Run) side(role reports.Role) *side {
	if role == reports.RoleSource {
		return &r.source
	}
	return &r.derived
}

// writerBudget shares most of the memory among the writers of two sides. The rest is for reading and matching.
func writerBudget(memory int) int { return memory / 10 * 6 / (2 * runtime.GOMAXPROCS(0)) }

// Finish matches the records and adds the results to part.
func (r *Run) Finish(ctx context.Context, part *reports.Part) error {
	tally := &part.Tally
	tally.Merge(r.faults.Entries()...)
	if !r.requireMappings(tally) || !r.resolveInputs(tally) || !r.requireRecords(tally) {
		return nil
	}
	r.judgeCoverage(tally)
	matchable := r.resolveMappings(tally)
	if !matchable || slices.ContainsFunc(r.keys, func(f *field) bool { return f.unchecked }) {
		return nil
	}
	r.judgePointKeys(tally)
	all, err := r.match(ctx)
	if err := cmp.Or(err, r.source.doubts.err, r.derived.doubts.err); err != nil {
		return err
	}
	for _, scanner := range slices.Concat(r.source.scanners, r.derived.scanners) {
		all = append(all, &scanner.findings)
	}
	for _, found := range all {
		tally.AbsorbShare(&found.tally, r.Shard)
	}
	part.Reconciliation = r.summarize(all)
	part.Reconciliation.Totals = r.judgeTotals(tally)
	r.markChecked(part)
	return nil
}

func (r *Run) requireMappings(tally *reports.Tally) bool {
	// With no records there are no names to map, and that is another rule's to report.
	if len(r.fields) > 0 || r.contract.MapSameNames && r.source.records() == 0 {
		return true
	}
	tally.Add(Mapping.Rule(), reports.Failed, reports.Violation{
		Position: r.contract.At("field_mappings"),
		Message:  "the contract has no complete mapping",
	})
	return false
}

func (r *Run) requireRecords(tally *reports.Tally) bool {
	bothHaveRecords := true
	for _, side := range []*side{&r.source, &r.derived} {
		tally.Checked(Materialization.Rule(), side.files[0])
		if r.contract.AllowEmpty || r.identical > 0 ||
			slices.ContainsFunc(side.scanners, func(s *scanner) bool { return s.selected > 0 }) {
			continue
		}
		v := reports.Violation{
			Position: reports.Position{Path: side.files[0]},
			Message:  "the " + string(side.role) + " data has no records",
		}
		if side.records() > 0 {
			v.Message = "the contract's filter selects no " + string(side.role) + " record"
		} else if len(side.tables) == 0 {
			v.Hint = "check the step that writes it; " +
				"in JSON or YAML, the records are the root list, or the list under records or data; " +
				"name any other field with the setting records, as in --records items"
		}
		tally.Add(Materialization.Rule(), reports.OutcomeBlocked, v)
		bothHaveRecords = false
	}
	return bothHaveRecords
}

// summarize adds up what all goroutines found.
func (r *Run) summarize(all []*findings) *reports.Reconciliation {
	c := r.contract
	summary := &reports.Reconciliation{
		ContractID:        c.ID,
		Table:             c.Table,
		Source:            r.source.files,
		Derived:           r.derived.files,
		Ignored:           r.ignored(),
		AllowedMismatches: c.AllowedMismatches,
		Causes:            r.causesOf(all),
		Allowances:        r.allowancesOf(all),
		Accepted:          r.listAccepted(),
	}
	if c.Tolerance != nil && !c.Keyless {
		summary.Tolerance = c.Tolerance.String()
	}
	mismatches := map[*field]int{}
	for _, found := range all {
		summary.Counts.Add(found.counts)
		for number, counts := range found.byField {
			mismatches[r.encoded[number]] += counts.mismatches
		}
	}
	for _, f := range r.fields {
		if !f.unchecked {
			summary.Fields = append(summary.Fields, reports.FieldCount{Field: f.DerivedPath, Mismatches: mismatches[f]})
		}
	}
	for _, f := range r.keys {
		summary.Key = append(summary.Key, f.DerivedPath)
	}
	return summary
}

// markChecked lets the rules pass that were applied and have no violation.
func (r *Run) markChecked(part *reports.Part) {
	c := r.contract
	applied := []*checks.Check{Identity, Mapping, Values, Sign, DeclaredTransform, Inputs, Reading, Compared}
	for _, path := range r.derived.files {
		for _, check := range applied {
			part.Tally.Checked(check.Rule(), path)
		}
		part.Tally.Entry(Unmapped.Rule(), path, reports.NotApplicable)
	}
	if len(r.accepted.rows) > 0 {
		part.Tally.Checked(reports.AcceptedOccur, r.accepted.rows[0].At.Path)
	}
	if c.Keyless && c.Tolerance != nil {
		part.Notef("%s has no key, so it was compared without the tolerance.", c.Table)
	}
}
