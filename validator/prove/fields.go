package prove

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

func (c *comparison) pathOf(r *row, field int) data.Path {
	piece := c.trial.pieces[place{part: records, role: reports.RoleDerived, path: r.path}]
	return c.fields[field].PathIn(piece.shapeOf(r.value))
}

// valueOf returns a field of a derived row: as a number, if the mapping reads it as one.
func (c *comparison) valueOf(r *row, field int) data.Value {
	if r.compared[field].Kind() == data.Number && !c.fields[field].IsTransformed() {
		return r.compared[field]
	}
	return c.pathOf(r, field).Get(r.value)
}

// target returns the row in which a field is best corrupted, or nil. Among numbers it is the
// median, so that neither the odd tiny value nor the odd huge one decides on a tolerance.
func (c *comparison) target(field int) *row {
	f := c.fields[field]
	best := absent + 1
	var rows []*row
	for _, r := range c.derived {
		source := c.sources[r.key]
		if source == nil {
			continue
		}
		g := gradeOf(c.valueOf(r, field))
		if f.Aggregate == "" && !f.Key && !f.Matches(source.compared[field], r.compared[field]) {
			g = absent // it is within the budget, and wrong already
		}
		if g < best {
			best = g
			rows = nil
		}
		if g == best {
			rows = append(rows, r)
		}
	}
	if len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b *row) int {
		x, _ := c.valueOf(a, field).Number()
		y, _ := c.valueOf(b, field).Number()
		return x.Abs().Cmp(y.Abs())
	})
	return rows[len(rows)/2]
}

// A corruption is a wrong value for a field.
type corruption struct {
	what  string
	value data.Value
}

func (c *comparison) corruptions(target *row, field int) []corruption {
	f := c.fields[field]
	value := c.valueOf(target, field)
	other := changed(value)
	// The value of another record is the hardest to tell from a right one.
	differing := slices.IndexFunc(c.derived, func(r *row) bool {
		return !r.compared[field].IsEmpty() && !data.Equal(r.compared[field], target.compared[field])
	})
	if differing >= 0 && !f.IsTolerant() && !value.IsEmpty() {
		other = c.valueOf(c.derived[differing], field)
	}
	all := []corruption{{"a changed value", other}}
	if n, ok := value.Number(); ok && n.Sign() != 0 {
		all = append(all, corruption{"a flipped sign", respelt(n.Neg(), value)})
		all = append(all, corruption{"a doubled value", respelt(n.Add(n), value)})
	}
	if !value.IsEmpty() {
		all = append(all, corruption{"an emptied value", emptied(c.pathOf(target, field).Get(target.value))})
	}
	return all
}

func (c *comparison) corruptField(field int) {
	f := c.fields[field]
	if !f.InSource || !f.InDerived {
		message := "no derived record has the field of this optional mapping, so it compares nothing"
		if !f.InSource {
			message = "no source record has " + f.SourcePath + ", so this optional mapping compares nothing"
		}
		c.report(dataCompared, reports.Failed, reports.Violation{
			Position: f.At,
			Field:    f.DerivedPath,
			Message:  message,
			Hint:     "correct the path, or remove the mapping",
		})
		return
	}
	target := c.target(field)
	if target == nil {
		c.report(corruptionCaught, reports.OutcomeInconclusive, reports.Violation{
			Position: f.At,
			Field:    f.DerivedPath,
			Message:  "no sampled record has a counterpart",
		})
		return
	}
	caughtAlone := c.narrowed(target, field)
	for _, wrong := range c.corruptions(target, field) {
		mutant := target.with(c.pathOf(target, field), wrong.value)
		c.tried++
		if caughtAlone(mutant) || c.caught(c.replaced(target, mutant)) || c.failsAlready(target, field) {
			continue
		}
		v := reports.Violation{Position: f.At, Related: target.value.Position(target.path), Field: f.DerivedPath,
			Message: wrong.what + " passes", Expected: reports.Redacted, Observed: reports.Redacted}
		if !f.Redacted && !engine.IsPrivate(c.job) {
			v.Expected = c.valueOf(target, field).String()
			v.Observed = wrong.value.String()
		}
		v.Hint = cmp.Or(c.loweredHint(), looseningHint(f))
		c.report(corruptionCaught, reports.Failed, v)
	}
}

// looseningHint names the setting that lets a wrong value of a field pass, if there is one.
func looseningHint(f reconcile.Field) string {
	switch {
	case f.Tolerance != nil:
		return "lower the mapping's tolerance"
	case f.IsTolerant():
		return "lower the tolerance, or give this field its own, as in compare: " + f.DerivedPath + ": tolerance: 0"
	case f.IsTransformed():
		return "check what derived_transform and compare do to the value"
	default:
		return ""
	}
}

// narrowed returns a test of whether a mutant of one record is caught by the key and one field's mapping alone.
// The whole contract then catches it too, and on a wide table this is much quicker.
func (c *comparison) narrowed(target *row, field int) func(mutant *row) bool {
	keys := len(c.run.Reconciliation.Key)
	t := c.withRows(reports.RoleSource, []*row{c.sources[target.key]}).withTerms(func(j *engine.JobTerms) {
		j.Schemas = nil
		j.Contract.Assertions = nil
		j.Contract.Totals = nil
		j.Rules = slices.DeleteFunc(slices.Clone(j.Rules), func(rule contracts.Rule) bool {
			return j.CheckOf(rule).Test != nil || j.CheckOf(rule).Run != nil
		})
		j.Contract.Mappings = c.mappings[:keys:keys]
		if field >= keys {
			j.Contract.Mappings = append(j.Contract.Mappings, c.mappings[field])
		}
	})
	judge := func(r *row) *reports.Part { return c.judge(t.withRows(reports.RoleDerived, []*row{r})) }
	before := baselineOf(judge(target))
	return func(mutant *row) bool {
		part := judge(mutant)
		refused := before.refuses(part)
		c.noteFailures(part)
		return refused
	}
}

// failsAlready reports whether the target is one of the budget's mismatches, in a sample that has no better one.
// A corruption then adds no fault, and the mismatch itself shows whether a wrong value is caught.
func (c *comparison) failsAlready(target *row, field int) bool {
	f := c.fields[field]
	return f.Aggregate == "" && !f.Key && !f.Matches(c.sources[target.key].compared[field], target.compared[field]) &&
		c.baseline[fault{rule: reconcile.Values.ID, artifact: target.path, outcome: reports.Failed}] > 0 &&
		c.loweredHint() == ""
}

// loweredHint names a rule of the contract that keeps a wrong value from failing the run, if there is one.
func (c *comparison) loweredHint() string {
	for _, rule := range c.job.Terms().Rules {
		if (rule.ID == reconcile.Values.ID || rule.ID == reconcile.Identity.ID) &&
			cmp.Or(rule.Severity, reports.Error) != reports.Error {
			return "let " + rule.ID + " be an error"
		}
	}
	return ""
}
