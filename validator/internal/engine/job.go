package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A Job is one contract and the artifacts that it judges: a *FileJob, *SetJob, *DataJob or *MigrationJob.
type Job interface {
	// Terms returns what the job asks of its artifacts.
	Terms() *JobTerms
	// Artifacts lists everything that the job reads.
	Artifacts() []Artifact
	// Run judges the artifacts as feed gives them. The only error is that of ctx.
	Run(ctx context.Context, feed Feed) (*reports.Part, error)
	// Copy returns a job to run on other data. Its fields, and those of its contract and
	// its input, may be set. It tells nobody of differences or progress.
	Copy() Job
}

// JobTerms is the part that every kind of job has.
type JobTerms struct {
	Contract *contracts.Contract
	Schemas  []*schema.Schema
	// Rules are the contract's, and those that an input adds.
	Rules []contracts.Rule
	// Lookups are the files that the contract's lookups are read from.
	Lookups []Artifact
	// Tables, if set, stands for the contract's lookups, which are then not read.
	Tables expr.Tables

	env   *environment
	bound bool // validator.cue binds the job
}

// Terms implements Job.
func (t *JobTerms) Terms() *JobTerms { return t }

// CheckOf returns the check that a rule names, or nil.
func (t *JobTerms) CheckOf(rule contracts.Rule) *checks.Check {
	check, _ := rules.Find(rule.Type, t.env.checks)
	return check
}

// WrapHistory puts something else in place of the git history, if there is one. Call it on a job's Copy.
func (t *JobTerms) WrapHistory(wrap func(checks.History) checks.History) {
	if t.env.History != nil {
		t.env.History = wrap(t.env.History)
	}
}

func (t *JobTerms) copy() JobTerms {
	terms := *t
	terms.Contract = new(*t.Contract)
	terms.env = new(*t.env)
	terms.env.Differences = nil
	terms.env.Progress = nil
	terms.env.TableProgress = nil
	return terms
}

// IsPrivate reports whether a job's values must stay out of stored reports.
func IsPrivate(job Job) bool {
	isDatabase := func(a Artifact) bool { return source.ParseLocation(a.Path).IsDatabase() }
	return !job.Terms().Contract.ShowValues && slices.ContainsFunc(job.Artifacts(), isDatabase)
}

// InputOf returns the input file that a job comes from, or nil.
func InputOf(job Job) *contracts.Input {
	if dataJob, ok := job.(*DataJob); ok {
		return dataJob.Input
	}
	return nil
}

// MembersOf returns the jobs that judge the files of each of a job's sets, if it has sets.
func MembersOf(job Job) []*FileJob {
	if setJob, ok := job.(*SetJob); ok {
		return setJob.Members
	}
	return nil
}
