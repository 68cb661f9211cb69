package prove

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// mutantsPerRule bounds the search for a mutant that breaks one rule.
const mutantsPerRule = 1500

// corruptible lists the engine's own checks that a proof makes fail. The others guard the reading of
// contracts and data, and a rule that names one adds nothing that could be too weak.
var corruptible = []*checks.Check{
	reconcile.Identity, reconcile.Mapping, reconcile.Values, reconcile.Sign, reconcile.Unmapped, reconcile.Unread,
	reconcile.Materialization, reconcile.TruthSource, reconcile.Totals, schema.Check,
}

func (p *prover) proveRules(s sample) {
	var idle []string
	for _, rule := range s.job.Terms().Rules {
		_, applied := p.items[rule.ID]
		if s.job.Terms().Contract.Computes() && !applied {
			idle = append(idle, rule.ID)
			continue
		}
		p.part.Tally.Checked(ruleCanFail.Rule(), rule.At.Path)
		check := s.job.Terms().CheckOf(rule)
		switch {
		case check.Test != nil:
			p.proveTest(s.trial, rule, check)
		case check.Run != nil:
			p.proveRun(s.trial, rule, check)
		default:
			p.proveFollower(rule, check)
		}
	}
	if len(idle) > 0 {
		p.part.Notef("Not proven, because they applied to nothing under %s: %s.",
			s.job.Terms().Contract.ID, strings.Join(idle, ", "))
	}
}

// proveRun judges a rule on whole documents.
func (p *prover) proveRun(t *trial, rule contracts.Rule, check *checks.Check) {
	mutants := func(t *trial) iter.Seq[*trial] { return mutantsOfDocuments(t, rule, check, p.items[rule.ID]) }
	if !p.anyBreaks(t, rule, mutants) {
		const hint = "check that its arguments name what it should judge, or say the same with a schema or an assertion"
		p.reportUnbroken(rule, hint)
	}
}

func (p *prover) reportUnbroken(rule contracts.Rule, hint string) {
	p.report(ruleCanFail, reports.OutcomeInconclusive, reports.Violation{
		Position: rule.At,
		Field:    rule.ID,
		Message:  "no mutant made this rule fail",
		Hint:     hint,
	})
}

// proveFollower judges a rule whose results are those of the reconciliation or the schema.
func (p *prover) proveFollower(rule contracts.Rule, check *checks.Check) {
	followed := append([]*checks.Check{check}, check.Follows...)
	switch {
	case p.failed[rule.ID] || slices.ContainsFunc(followed, func(c *checks.Check) bool { return p.failed[c.ID] }):
	case slices.Contains(followed, reconcile.Sign):
		p.reportUnbroken(rule, "set preserve_sign: true on a mapping of numbers, or remove the rule")
	case slices.ContainsFunc(followed, func(c *checks.Check) bool { return slices.Contains(corruptible, c) }):
		p.reportUnbroken(rule, "give the contract something for the rule to judge, or remove the rule")
	}
}

// anyBreaks reports whether a rule fails on the sample, which is itself a mutant with records left out, or on a
// mutant of it. It runs the rule alone, since two rules may share an id.
func (p *prover) anyBreaks(t *trial, rule contracts.Rule, mutantsOf func(*trial) iter.Seq[*trial]) bool {
	t = t.withTerms(func(j *engine.JobTerms) { j.Rules = []contracts.Rule{rule} })
	t = withJob(t, func(j *engine.FileJob) { j.Schemas = nil })
	t = withJob(t, func(j *engine.SetJob) {
		for _, member := range j.Members {
			member.Rules = nil
			if !j.Contract.Computes() { // computed rules rely on the schemas
				member.Schemas = nil
			}
		}
	})
	if p.breaks(t, rule.ID) {
		return true
	}
	tried := 0
	for mutant := range mutantsOf(t) {
		if p.breaks(mutant, rule.ID) {
			return true
		}
		tried++
		if tried == mutantsPerRule || p.ctx.Err() != nil {
			break
		}
	}
	return false
}

// proveTest judges a rule on single values.
func (p *prover) proveTest(t *trial, rule contracts.Rule, check *checks.Check) {
	test, _ := check.Test(&rule) // an unusable rule would have blocked the plain run
	pool := oddValues()
	if check.ID == "pattern_match" { // any pattern refuses what is no text, and a dot refuses a line break
		pool = oddTexts()
		if strings.ContainsAny(rule.Args.Field("expected").Text(), "\n\\") {
			pool = append(pool, data.NewText("x\r\nx"))
		}
	}
	wrong := slices.IndexFunc(pool, func(v data.Value) bool { return !test.Holds(v) })
	if wrong < 0 {
		p.report(ruleCanFail, reports.Failed, reports.Violation{
			Position: rule.At,
			Field:    rule.ID,
			Expected: test.Expected,
			Observed: pool[0].String(),
			Message:  "the rule accepts this, and every other value tried",
			Hint:     "tighten it (anchor a pattern with ^ and $), or remove it",
		})
		return
	}
	mutants := func(t *trial) iter.Seq[*trial] { return mutantsAt(t, rule.Path(), to(pool[wrong])) }
	if !p.anyBreaks(t, rule, mutants) {
		p.reportUnbroken(rule, "check that its path leads into the artifacts")
	}
}

// onlyWarns reports whether a job has nothing but rules and assertions that cannot change its verdict.
func onlyWarns(job engine.Job) bool {
	c := job.Terms().Contract
	decides := func(severity reports.Severity) bool {
		return severity == reports.Error || severity == reports.Warn && c.WarningsAsErrors
	}
	terms := job.Terms()
	hasOtherChecks := c.Reconciles() || len(c.References)+len(terms.Schemas)+len(engine.MembersOf(job)) > 0
	if hasOtherChecks || len(terms.Rules)+len(c.Assertions) == 0 {
		return false
	}
	for _, rule := range terms.Rules {
		if decides(terms.CheckOf(rule).RuleFor(&rule).Severity) {
			return false
		}
	}
	for _, assertion := range c.Assertions {
		if decides(cmp.Or(assertion.Severity, reports.Error)) {
			return false
		}
	}
	return true
}
