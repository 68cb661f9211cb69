package engine

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A Watcher is a Feed that is also told what a job makes of its artifacts.
type Watcher interface {
	Feed
	// LookedUp gives the lookups of the job, or of one of its members.
	LookedUp(job *Job, tables map[string]map[string]data.Value)
	// Computed gives the rules that apply, with the arguments that the contract has computed.
	Computed([]contracts.Rule)
	// Reconciling is called before the records of the sides are compared.
	Reconciling(*reconcile.Run)
}

// Request returns what the plan was made for, with its paths as reports spell them.
func (p *Plan) Request() reports.Request { return p.request }

// Copy returns a job to run on other data. Its fields, and those of its contract and
// its input, may be set. It tells nobody of differences.
func (j *Job) Copy() *Job {
	job, plan := *j, *j.plan
	plan.options.Differences = nil
	job.plan, job.Contract = &plan, new(*j.Contract)
	if j.Input != nil {
		job.Input = new(*j.Input)
	}
	return &job
}

// WrapHistory puts something else in place of the git history, if there is one. Call it on a Copy.
func (j *Job) WrapHistory(wrap func(checks.History) checks.History) {
	if history := &j.plan.options.History; *history != nil {
		*history = wrap(*history)
	}
}

// Private reports whether the job's values must stay out of stored reports.
func (j *Job) Private() bool {
	return !j.Contract.ShowValues &&
		slices.ContainsFunc(j.Artifacts(), func(a Artifact) bool { return source.ParseLocation(a.Path).IsDatabase() })
}

// CheckOf returns the check that a rule names, or nil.
func (j *Job) CheckOf(rule contracts.Rule) *checks.Check {
	check, _ := rules.Find(rule.Type, j.plan.known)
	return check
}

// MemberOf returns a member that only reads one more file into one of the job's sets.
func (j *Job) MemberOf(set, path string) *Job {
	return j.memberWith("", []Artifact{{Path: path, Role: reports.RoleArtifact, Kind: set, set: set}})
}
