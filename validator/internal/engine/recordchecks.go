package engine

import (
	"slices"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// recordChecks is all that judges each record of a data set on its own. Every kind of job checks records with it.
type recordChecks struct {
	run        *jobRun
	schemas    []*schema.Schema
	rules      []*rules.Streamed
	assertions *rules.Assertions
	marks      *expr.DecimalMarks
}

// columns returns the names that the checks read.
func (c recordChecks) columns() []string {
	columns := c.assertions.Columns()
	for _, s := range c.schemas {
		columns = append(columns, s.Fields()...)
	}
	for _, rule := range c.rules {
		columns = append(columns, rule.Column())
	}
	return slices.DeleteFunc(columns, func(name string) bool { return name == "" })
}

func (c recordChecks) isEmpty() bool { return len(c.schemas)+len(c.rules)+c.assertions.Len() == 0 }

// consumers returns a consumer for each check, to scan the data set at path with.
func (c recordChecks) consumers(path string) []consumer {
	c.assertions.SetMarks(path, c.marks)
	all := []consumer{sampler(c.marks)}
	for _, s := range c.schemas {
		all = append(all, func(tally *reports.Tally) source.Sink {
			judge := c.run.schemaJudge(s, path, tally)
			judge.SetDecimal(c.run.Contract.Derived.Decimal, c.marks)
			return judge.Batch
		})
	}
	for _, rule := range c.rules {
		all = append(all, func(tally *reports.Tally) source.Sink { return rule.Sink(c.run.facts(path, nil), tally) })
	}
	return append(all, func(tally *reports.Tally) source.Sink { return c.assertions.Sink(path, c.run.screen, tally) })
}

// finish adds to tally what the scan of a data set found. With needsRecords, an empty data set is blocked,
// unless the contract allows that, since the checks would pass on nothing.
func (c recordChecks) finish(path string, result *scanned, needsRecords bool, tally *reports.Tally) {
	if result.records == 0 && needsRecords && !c.run.Contract.AllowEmpty {
		tally.Add(reconcile.Materialization.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: reports.Position{Path: path},
			Message:  "the file has no records",
		})
		return
	}
	tally.Absorb(&result.tally)
	for _, rule := range c.rules {
		rule.End(c.run.facts(path, nil), tally)
	}
}

func (r *jobRun) schemaJudge(s *schema.Schema, path string, tally *reports.Tally) *schema.Judge {
	tally.Checked(schema.Check.Rule(), path)
	return s.Judge(path, tally.Entry(schema.Check.Rule(), path, reports.Failed), r.screen)
}
