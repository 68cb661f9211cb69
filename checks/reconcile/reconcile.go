// Package reconcile judges derived data against its source, record by record and field by field.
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

// Setup is what a reconciliation needs besides records.
type Setup struct {
	Contract *contracts.Contract
	Policy   contracts.MappingPolicy
	// Tables holds the contract's lookups: by name, the values by the text of their keys.
	Tables map[string]map[string]data.Value
	// Typed is set if neither side has cells, which cannot tell empty text from null.
	Typed bool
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
	*plan
	source, derived side
	window          join.Window
	// encoded lists the fields in the order of a payload: the keys, then the others.
	encoded, others []*field
	selected        data.Value // what record_selector asks for
	redacted        []string
	anyLost         bool
	newWatcher      func(reports.Role, string) func(*Sighting)
}

// New compiles a contract's mappings. An error means that the contract is unusable.
func New(setup Setup) (*Run, error) {
	c := setup.Contract
	p, err := compile(c, setup.Tables)
	if err != nil {
		return nil, err
	}
	r := &Run{Setup: setup, plan: p, selected: c.Document.Field("record_selector").Field("expected")}
	read, written := slices.Clone(c.Dropped), slices.Clone(c.Ignore)
	noteRead := func(x *expr.Expr) {
		for i := 0; x != nil && i < len(x.Reads); i++ {
			read = append(read, x.Reads[i].Text, x.Reads[i].Path.String())
		}
	}
	noteRead(p.where)
	noteRead(p.selector)
	for _, f := range p.fields {
		noteRead(f.expected)
		written = append(written, f.observed.Reads[0].Text, f.observed.Reads[0].Path.String())
		if !f.key && !f.unchecked {
			r.others = append(r.others, f)
		}
		if f.redacted {
			r.redacted = append(r.redacted, expr.Names(f.observed.Reads)...)
		}
		if f.Redact {
			r.redacted = append(r.redacted, expr.Names(f.expected.Reads)...)
		}
	}
	// Fields that are only copied come first, so that one tight loop takes them all.
	slices.SortStableFunc(r.others, func(a, b *field) int { return cmp.Compare(a.cost(), b.cost()) })
	r.encoded = slices.Concat(p.keys, r.others)
	r.source = side{role: reports.RoleSource, program: p.source.Program, covered: coverOf(read)}
	r.derived = side{role: reports.RoleDerived, program: p.derived.Program, covered: coverOf(written)}
	return r, nil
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

// leads reports whether this shard counts what belongs to no key.
func (r *Run) leads() bool { return r.Shard.Index <= 1 }

// writerBudget shares most of the memory among the writers of both sides. The rest is for reading and matching.
func (r *Run) writerBudget() int { return r.Memory / 10 * 6 / (2 * runtime.GOMAXPROCS(0)) }

// Finish matches the records and adds the results to part.
func (r *Run) Finish(ctx context.Context, part *reports.Part) error {
	var once reports.Tally // what is the same in every shard
	once.Merge(r.faults.Entries()...)
	if r.materialized(&once) {
		if err := r.reconcile(ctx, part, &once); err != nil {
			return err
		}
	}
	part.Tally.Absorb(&once)
	return nil
}

// materialized reports whether there are records and mappings to go on with.
func (r *Run) materialized(tally *reports.Tally) bool {
	if len(r.fields) == 0 && (!r.contract.MapSameNames || r.source.records() > 0) {
		tally.Add(Mapping.Rule(), reports.Failed, reports.Violation{
			Position: r.contract.At("field_mappings"),
			Message:  "the contract has no complete mapping",
		})
		return false
	}
	if !r.resolveInputs(tally) {
		return false
	}
	whole := true
	for _, side := range []*side{&r.source, &r.derived} {
		selected := 0
		for _, scanner := range side.scanners {
			selected += scanner.selected
		}
		v := reports.Violation{
			Position: reports.Position{Path: side.files[0]},
			Message:  "the " + string(side.role) + " data has no records",
		}
		if side.records() > 0 {
			v.Message = "the contract's filter selects no source record"
		} else if len(side.tables) == 0 {
			v.Hint = "check the step that writes it; in JSON or YAML, the records are the root " +
				"list, or the list under records or data"
		}
		tally.Checked(Materialization.Rule(), side.files[0])
		if selected == 0 && !r.contract.AllowEmpty {
			tally.Add(Materialization.Rule(), reports.Unjudged, v)
			whole = false
		}
	}
	return whole
}

func (r *Run) reconcile(ctx context.Context, part *reports.Part, once *reports.Tally) error {
	r.judgeCoverage(once)
	if !r.resolveMappings(once) || slices.ContainsFunc(r.keys, func(f *field) bool { return f.unchecked }) {
		return nil
	}
	all, err := r.match(ctx)
	if err != nil {
		return err
	}
	for _, scanner := range slices.Concat(r.source.scanners, r.derived.scanners) {
		all = append(all, &scanner.findings)
	}
	summary := &reports.Reconciliation{
		ContractID: r.contract.ID, Source: r.source.files, Derived: r.derived.files,
		Ignored: r.contract.Ignore, AllowedMismatches: r.contract.AllowedMismatches, Totals: r.judgeTotals(once),
	}
	mismatches := map[*field]int{}
	for _, found := range all {
		summary.Counts.Add(found.counts)
		part.Tally.AbsorbShare(&found.tally, r.Shard)
		for number, count := range found.byField {
			mismatches[r.encoded[number]] += count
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
	part.Reconciliation = summary
	for _, path := range r.derived.files {
		for _, check := range []*checks.Check{Identity, Mapping, Values, Sign, DeclaredTransform, Inputs, Reading, Compared} {
			once.Checked(check.Rule(), path)
		}
		once.Entry(Unmapped.Rule(), path, reports.NotApplicable)
	}
	return nil
}
