package engine

import (
	"context"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A jobRun is one run of a job of any kind.
type jobRun struct {
	*JobTerms
	feed   Feed
	part   *reports.Part
	rules  []*rules.Rule
	tables expr.Tables
	// accepted holds the contract's known differences.
	accepted []reconcile.Accepted
	screen   checks.Screen
	// share is the slice of the files that this run judges.
	share reports.Shard
}

// runJob takes the steps that all kinds of job share. judge takes the rest, once the lookups are loaded.
func runJob(ctx context.Context, job Job, feed Feed, judge func(*jobRun)) (*reports.Part, error) {
	c := job.Terms().Contract
	part := reports.NewPart(c.ID, c.Version)
	part.WarningsAsErrors = c.WarningsAsErrors
	r := startRun(job, feed, part)
	if r.loadLookups(ctx) {
		judge(r)
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.reportUncheckable(job)
	// One shard of many files may hold no file that a followed check applies to. It cannot tell that the check
	// never ran.
	_, seesAll := job.(*DataJob)
	rules.Follow(r.rules, c.Path, seesAll || r.env.shard.IsWhole(), part)
	r.requireJudgement()
	if r.screen.Private {
		part.Notef("A database's values show only on your own terminal, unless the contract has show_values: true.")
	}
	return part, nil
}

func startRun(job Job, feed Feed, part *reports.Part) *jobRun {
	terms := job.Terms()
	return &jobRun{
		JobTerms: terms,
		feed:     feed,
		part:     part,
		rules:    rules.Bind(terms.Rules, terms.env.checks, &part.Tally),
		screen:   checks.Screen{Private: IsPrivate(job)},
		share:    terms.env.shard,
	}
}

// reportUncheckable reports what the contract asks for and this run could not decide.
func (r *jobRun) reportUncheckable(job Job) {
	c := r.Contract
	for _, claim := range c.Document.Field("claims").Items() {
		r.add(rules.Claims, reports.Review, reports.Violation{
			Position: claim.Position(c.Path),
			Message:  "no program can decide this claim",
		})
	}
	for _, s := range r.Schemas {
		r.part.Notes = append(r.part.Notes, s.Unchecked()...)
	}
	dataJob, isDataJob := job.(*DataJob)
	if len(c.References) > 0 && !isDataJob {
		r.add(ContractValid, reports.OutcomeBlocked, reports.Violation{
			Position: c.At("references"),
			Message:  "references have no effect on files that are judged one by one",
			Hint:     "name the data set as derived: path:, or in the reference's from",
		})
	}
	hasSource := isDataJob && len(dataJob.Source) > 0
	for _, assertion := range c.Assertions {
		if assertion.On == reports.RoleSource && !hasSource {
			r.add(ContractValid, reports.OutcomeBlocked, reports.Violation{
				Position: assertion.At,
				Message:  "this assertion is on the source, and the run has none",
				Hint:     "remove `on`",
			})
		}
	}
	if c.AllowEmpty && len(job.Artifacts()) == 0 {
		r.part.Tally.Checked(InputValid.Rule(), c.Path)
		r.part.Notef("%s found no files, which it allows.", c.ID)
	}
}

// requireJudgement blocks a job that would pass although it has judged nothing.
func (r *jobRun) requireJudgement() {
	c := r.Contract
	applied := r.part.Tally.Has(func(e *reports.Entry) bool { return e.Outcome != reports.NotApplicable })
	if !applied && r.env.shard.IsWhole() {
		rule := reports.NothingChecked
		if c.Computes() {
			rule.Fix = "no rule had any items: check the conditions that compute them, " +
				"or give a set a contract, so that its files are judged"
		}
		r.part.Tally.Add(rule, reports.OutcomeBlocked, reports.Violation{
			Position: c.At(""),
			Message:  "the contract " + c.ID + " judged nothing",
		})
	}
	// A rule that stops a reconciliation may have been lowered to a warning.
	if c.Reconciles() && r.part.Reconciliation == nil && r.part.Verdict() == reports.Pass {
		r.part.Tally.Add(reports.NothingChecked, reports.OutcomeBlocked, reports.Violation{
			Position: c.At(""),
			Message:  "no records were compared",
			Hint:     "fix the warnings that this report lists",
		})
	}
}

func (r *jobRun) add(check *checks.Check, outcome reports.Outcome, violation reports.Violation) {
	r.part.Tally.Add(check.Rule(), outcome, violation)
}

// blockOn blocks the run on an artifact that cannot be read.
func (r *jobRun) blockOn(a Artifact, err error) {
	r.part.Unreadable(ArtifactRead.Rule(), a.Path, a.Kind, err)
}

// facts returns what a rule may ask for while it judges an artifact.
func (r *jobRun) facts(artifact string, scope *checks.Scope) rules.Facts {
	return rules.Facts{Scope: scope, AllowEmpty: r.Contract.AllowEmpty, Screen: r.screen, Artifact: artifact}
}
