package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Job is one contract and its artifacts. It has Files, or Members, or else sides and evidence.
type Job struct {
	Contract *contracts.Contract
	Schemas  []*schema.Schema
	// Rules are the contract's, and those that an input adds.
	Rules  []contracts.Rule
	Policy contracts.MappingPolicy
	// Input is the file that the job comes from, or nil.
	Input *contracts.Input

	// Files are judged one by one.
	Files []Artifact
	// Members judge the files of each of the contract's sets; Rules then judge them together.
	Members                            []*Job
	Source, Derived, Lookups, Evidence []Artifact
	// Tables, if set, stands for the contract's lookups, which are then not read.
	Tables map[string]map[string]data.Value

	plan  *Plan
	bound bool // validator.cue binds it
	main  bool // of an input's jobs, this one answers for the input itself
}

// Artifacts lists everything that the job reads.
func (j *Job) Artifacts() []Artifact {
	all := slices.Concat(j.Files, j.Source, j.Derived, j.Lookups, j.Evidence)
	for _, member := range j.Members {
		all = append(all, member.Files...)
	}
	return all
}

// sided reports whether the job's rules have several artifacts in view, and not one file at a time.
func (j *Job) sided() bool { return j.Input != nil || len(j.Source)+len(j.Derived) > 0 }

// A jobRun is one run of a job.
type jobRun struct {
	*Job
	feed Feed
	part *reports.Part
	// once holds what every shard finds alike, and only the first counts.
	once   *reports.Tally
	rules  []*rules.Rule
	tables map[string]map[string]data.Value
	screen checks.Screen
}

// Run judges the job's artifacts as feed gives them. The only error is that of ctx.
func (j *Job) Run(ctx context.Context, feed Feed) (*reports.Part, error) {
	part := reports.NewPart(j.Contract.ID, j.Contract.Version)
	part.WarningsAsErrors = j.Contract.WarningsAsErrors
	r := j.start(feed, part, &reports.Tally{})
	if r.loadLookups(ctx) {
		switch {
		case len(j.Contract.Sets) > 0 && j.Input == nil:
			r.judgeSets(ctx)
		case j.sided():
			r.judgeSides(ctx)
		default:
			r.judgeFiles(ctx, j.Files, true)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	r.finish()
	return part, nil
}

func (j *Job) start(feed Feed, part *reports.Part, once *reports.Tally) *jobRun {
	r := &jobRun{Job: j, feed: feed, part: part, once: once, rules: rules.Bind(j.Rules, j.plan.known, once)}
	r.screen.Private = j.Private()
	return r
}

func (r *jobRun) finish() {
	c := r.Contract
	for _, claim := range c.Document.Field("claims").Items() {
		r.once.Add(rules.Claims.Rule(), reports.Review, reports.Violation{
			Position: claim.Position(c.Path),
			Message:  "no program can decide this claim",
		})
	}
	for _, assertion := range c.Assertions {
		if assertion.On == reports.RoleSource && len(r.Source) == 0 {
			r.once.Add(ContractValid.Rule(), reports.Unjudged, reports.Violation{
				Position: assertion.At,
				Message:  "this assertion is on the source, and the run has none",
				Hint:     "remove `on`",
			})
		}
	}
	if c.AllowEmpty && len(r.Artifacts()) == 0 {
		r.once.Checked(InputValid.Rule(), c.Path)
		r.part.Notef("%s found no files, which it allows.", c.ID)
	}
	if r.plan.leads() {
		r.part.Tally.Absorb(r.once)
	}
	whole := r.plan.request.Shard.Count <= 1
	if len(r.rules) > 0 {
		rules.Follow(r.rules, c.Path, whole || r.plan.leads() && r.sided(), r.part)
	}
	if whole && !r.part.Tally.Has(func(e *reports.Entry) bool { return e.Outcome != reports.NotApplicable }) {
		rule := reports.NothingChecked
		if c.Computes() {
			rule.Fix = "no rule had any items: check the conditions that compute them, or give a set a " +
				"contract, so that its files are judged"
		}
		r.part.Tally.Add(rule, reports.Unjudged, reports.Violation{
			Position: c.At(""),
			Message:  "the contract " + c.ID + " judged nothing",
		})
	}
	// A rule that stops a reconciliation may have been lowered to a warning.
	if c.Reconciles() && r.part.Reconciliation == nil && r.plan.leads() && r.part.Verdict() == reports.Pass {
		r.part.Tally.Add(reports.NothingChecked, reports.Unjudged, reports.Violation{
			Position: c.At(""),
			Message:  "no records were compared",
			Hint:     "fix the warnings that this report lists",
		})
	}
	if r.screen.Private {
		r.part.Notef("A database's values show only on your own terminal, unless the contract has show_values: true.")
	}
	if r.Input == nil {
		return
	}
	if r.part.Reconciliation != nil { // as in Railyard's reports
		policy := reports.WarningPolicy
		policy.Severity = reports.Info
		r.part.Tally.Checked(policy, r.Derived[0].Path)
	} else if r.part.Tally.Has(func(e *reports.Entry) bool { return e.Rule.ID == ArtifactRead.ID }) {
		r.part.ContractID, r.part.ContractVersion = unreadID, railyardVersion
	}
}

// unreadable blocks the run on an artifact.
func (r *jobRun) unreadable(a Artifact, err error) {
	r.part.Unread(a.Path, a.Kind, err)
	r.once.AddError(ArtifactRead.Rule(), reports.Unjudged, a.Path, err)
}

func (r *jobRun) facts(artifact string, scope *checks.Scope) rules.Facts {
	return rules.Facts{Scope: scope, AllowEmpty: r.Contract.AllowEmpty, Screen: r.screen, Artifact: artifact}
}
