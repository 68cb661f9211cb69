package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// A comparison corrupts the sample of a reconciliation.
type comparison struct {
	*prover
	sample
	fields []reconcile.Field
	// sources holds a source row for each key.
	sources map[uint64]*row
	// mappings holds the mapping of each field in the trials.
	mappings []contracts.Mapping
	baseline baseline
	// totalsFailed says of each control total whether it has been seen to differ.
	totalsFailed []bool
	tried        int
}

// A baseline counts the faults of a sample itself, such as a record whose counterpart was not sampled.
type baseline map[fault]int

type fault struct {
	rule, artifact string
	outcome        reports.Outcome
}

// proveReconciliation reports whether there were records to corrupt.
func (p *prover) proveReconciliation(s sample) bool {
	if !p.hasRecords(s.job.Terms().Contract) {
		return false
	}
	c := &comparison{prover: p, sample: s, fields: p.reconciliation.fields, sources: map[uint64]*row{}}
	c.totalsFailed = make([]bool, len(s.job.Terms().Contract.Totals))
	c.summarize()
	for _, r := range c.source {
		if r.compared != nil {
			c.sources[r.key] = r
		}
	}
	c.baseline = baselineOf(c.observe(c.trial))
	p.part.Tally.Checked(corruptionCaught.Rule(), cmp.Or(s.job.Terms().Contract.Path, s.derived[0].path))
	for i := range c.fields {
		c.corruptField(i)
	}
	c.corruptRecords()
	c.breakTotals()
	c.breakGuards()
	if left := p.run.Reconciliation.Counts.FilteredDerived; left > 0 {
		p.part.Notef("Unprotected, because the derived side's where leaves them out: %d of its records.", left)
	}
	name := cmp.Or(s.job.Terms().Contract.Table, s.job.Terms().Contract.ID)
	p.part.Notef("%s was tried with %d corruptions of %d fields.", name, c.tried, len(c.fields))
	return true
}

func (p *prover) hasRecords(c *contracts.Contract) bool {
	counts := p.run.Reconciliation.Counts
	budget := p.run.Reconciliation.AllowedMismatches
	compared := counts.Matched + counts.Mismatched
	switch {
	case compared == 0 && counts.Accepted > 0:
		p.report(dataCompared, reports.Failed, reports.Violation{
			Position: c.At("accepted"),
			Field:    "accepted",
			Message:  "every record is an accepted difference, so none is shown to be right",
			Hint:     "state the change in a mapping, and accept only the exceptions",
		})
	case compared == 0 && counts.Filtered > 0:
		filter := "where"
		if c.Where == "" {
			filter = "record_selector"
		}
		p.report(dataCompared, reports.Failed, reports.Violation{
			Position: c.At(filter),
			Field:    filter,
			Message:  fmt.Sprintf("it selects none of the %d source records, so nothing is compared", counts.Filtered),
			Hint:     "correct the filter",
		})
	case compared == 0 && c.Table != "":
		p.part.Notef("The table %s is empty, so it has no record to corrupt.", c.Table)
	case compared == 0:
		p.report(dataCompared, reports.OutcomeInconclusive, reports.Violation{Position: c.At("allow_empty"),
			Message: "there is no record to corrupt", Hint: "prove the contract on data that has records"})
	case budget >= compared:
		p.report(dataCompared, reports.Failed, reports.Violation{
			Position: c.At("allowed_mismatches"),
			Field:    "allowed_mismatches",
			Message: fmt.Sprintf(
				"a budget of %d excuses a wrong value in every one of the %d records",
				budget,
				compared,
			),
			Hint: "lower the budget, or remove it",
		})
	default:
		p.part.Tally.Checked(dataCompared.Rule(), c.Path)
	}
	return compared > 0
}

// summarize lets the few sampled records of a group stand for all of it. The plain run has shown that
// each derived summary is its group's, so the source is given that value in a column of its own.
func (c *comparison) summarize() {
	for i, f := range c.fields {
		c.mappings = append(c.mappings, f.Mapping)
		if f.Aggregate == "" {
			continue
		}
		column := fmt.Sprint(invented, i)
		summaries := map[uint64]data.Value{}
		mapping := &c.mappings[i]
		mapping.SourcePath = column
		mapping.Formula = ""
		mapping.Aggregate = contracts.Max
		mapping.Transforms = nil
		mapping.Factor = nil
		for _, r := range c.derived {
			summaries[r.key] = c.valueOf(r, i)
			if f.IsTransformed() {
				summaries[r.key] = r.compared[i]
			}
			if r.compared[i].Kind() == data.Number {
				mapping.Transforms = []string{"number(value)"}
			}
		}
		for n, r := range c.source {
			c.source[n] = r.with(data.FieldPath(column), cmp.Or(summaries[r.key], data.NewNull()))
		}
	}
	c.trial = c.withRows(reports.RoleSource, c.source).withTerms(func(j *engine.JobTerms) {
		j.Contract.Mappings = c.mappings
		j.Contract.Focus = nil
		j.Contract.RecordKey = c.run.Reconciliation.Key
	})
}

func (r *row) with(path data.Path, value data.Value) *row {
	changed := *r
	changed.value = set(r.value, path, value)
	return &changed
}

// observe runs a trial of the whole contract, and notes the rules and totals that fail in it.
func (c *comparison) observe(t *trial) *reports.Part {
	part := c.judge(t)
	c.noteFailures(part)
	if part.Reconciliation != nil {
		for i, total := range part.Reconciliation.Totals {
			c.totalsFailed[i] = c.totalsFailed[i] || !total.Equal
		}
	}
	return part
}

func baselineOf(part *reports.Part) baseline {
	counts := baseline{}
	for _, entry := range part.Tally.Entries() {
		counts[fault{entry.Rule.ID, entry.Artifact, entry.Outcome}] += entry.Count
	}
	return counts
}

// refuses reports whether the part of a mutant does not pass, for a reason that the baseline lacks. It leaves only
// those reasons in the part. Control totals are no such reason: those of a sample say nothing of the whole.
func (b baseline) refuses(part *reports.Part) bool {
	part.Tally.Rewrite(func(e reports.Entry) ([]reports.Entry, bool) {
		return nil, e.Count <= b[fault{e.Rule.ID, e.Artifact, e.Outcome}] || e.Rule.ID == reconcile.Totals.ID
	})
	return part.Tally.Has((*reports.Entry).IsFault) && part.Verdict() != reports.Pass
}

// caught reports whether the whole contract refuses the sample with other derived rows.
func (c *comparison) caught(derived []*row) bool {
	return c.baseline.refuses(c.observe(c.withRows(reports.RoleDerived, derived)))
}

func (c *comparison) replaced(old *row, with ...*row) []*row {
	at := slices.Index(c.derived, old)
	return slices.Concat(c.derived[:at], with, c.derived[at+1:])
}

func (c *comparison) corruptRecords() {
	firstMatched := slices.IndexFunc(c.derived, func(r *row) bool { return c.sources[r.key] != nil })
	target := c.derived[max(firstMatched, 0)]
	stranger := target
	for i, f := range c.fields {
		if f.Key || c.job.Terms().Contract.Keyless {
			stranger = stranger.with(c.pathOf(target, i), changed(c.valueOf(target, i)))
		}
	}
	for _, mutant := range []struct {
		what string
		rows []*row
	}{
		{"a dropped", nil},
		{"a repeated", []*row{target, target}},
		{"an invented", []*row{target, stranger}},
	} {
		c.tried++
		if !c.caught(c.replaced(target, mutant.rows...)) {
			c.report(corruptionCaught, reports.Failed, reports.Violation{
				Position: target.value.Position(target.path),
				Related:  c.job.Terms().Contract.At("rules"),
				Message:  mutant.what + " record passes",
				Hint:     "let " + reconcile.Identity.ID + " be an error",
			})
		}
	}
}

func (c *comparison) breakTotals() {
	if !slices.Contains(c.totalsFailed, false) {
		return
	}
	var inflated []*row
	for _, r := range c.derived {
		for i := range c.fields {
			r = r.with(c.pathOf(r, i), changed(changed(c.valueOf(r, i))))
		}
		inflated = append(inflated, r)
	}
	c.observe(c.withRows(reports.RoleDerived, slices.Concat(c.derived, inflated)))
	c.observe(c.withRows(reports.RoleDerived, inflated))
	for i, total := range c.job.Terms().Contract.Totals {
		if !c.totalsFailed[i] {
			c.report(ruleCanFail, reports.Failed, reports.Violation{
				Position: total.At,
				Field:    c.run.Reconciliation.Totals[i].Name,
				Message:  "this control total still holds with twice the records and values a hundred times as large",
				Hint:     "lower its tolerance, or sum up a derived field",
			})
		}
	}
}

// breakGuards shows the failures that no corruption of a derived value leads to, for the rules that follow them.
func (c *comparison) breakGuards() {
	if len(c.job.Terms().Rules) == 0 {
		return
	}
	for role, rows := range map[reports.Role][]*row{reports.RoleSource: c.source, reports.RoleDerived: c.derived} {
		stray := rows[0].with(data.FieldPath(invented), data.NewText(invented))
		c.noteFailures(c.judge(c.withRows(role, append([]*row{stray}, rows[1:]...))))
	}
	empty := c.withRows(reports.RoleDerived, nil).withTerms(func(j *engine.JobTerms) { j.Contract.AllowEmpty = false })
	c.noteFailures(c.judge(empty))
	c.noteFailures(c.judge(withJob(c.trial, func(j *engine.DataJob) { j.Source = j.Derived })))
}

// proveReferences needs no mutant: a value that the other data set lacks always fails, unless no record has a value
// or the rule has been lowered.
func (p *prover) proveReferences(c *contracts.Contract) {
	for i, checked := range p.run.References {
		p.part.Tally.Checked(dataCompared.Rule(), c.Path)
		p.triedSomething = true // a reference has no setting that could make it accept a dangling record
		if checked.Checked == 0 {
			p.report(dataCompared, reports.OutcomeInconclusive, reports.Violation{
				Position: c.References[i].At,
				Field:    strings.Join(checked.Fields, ", "),
				Message:  "no record refers to anything, so this reference checks nothing",
				Hint:     "correct its fields, or prove the contract on data that has references",
			})
		}
	}
	for _, rule := range c.Rules {
		if rule.ID == reconcile.References.ID && cmp.Or(rule.Severity, reports.Error) != reports.Error {
			p.report(corruptionCaught, reports.Failed, reports.Violation{
				Position: rule.At,
				Message:  "a dangling reference passes",
				Hint:     "let " + rule.ID + " be an error",
			})
		}
	}
}
