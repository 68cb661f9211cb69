package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/reports"
)

// A SetJob judges several kinds of file: each by the contract of its set, and then all together by the job's rules.
type SetJob struct {
	JobTerms
	// Members holds one job for each set that has files.
	Members []*FileJob
}

// Artifacts implements Job.
func (j *SetJob) Artifacts() []Artifact {
	all := slices.Clone(j.Lookups)
	for _, member := range j.Members {
		all = append(all, member.Artifacts()...)
	}
	return all
}

// Copy implements Job. The members are copied too.
func (j *SetJob) Copy() Job {
	job := &SetJob{JobTerms: j.copy()}
	for _, member := range j.Members {
		job.Members = append(job.Members, &FileJob{JobTerms: member.copy(), Files: member.Files})
	}
	return job
}

// AddFile reads one more file into one of the job's sets, with no contract of its own.
func (j *SetJob) AddFile(set, path string) {
	j.Members = append(j.Members, &FileJob{
		JobTerms: JobTerms{Contract: emptyContract().Contract, env: j.env},
		Files:    []Artifact{{Path: path, Role: reports.RoleArtifact, Kind: set, group: set}},
	})
}

// Run implements Job.
func (j *SetJob) Run(ctx context.Context, feed Feed) (*reports.Part, error) {
	return runJob(ctx, j, feed, func(r *jobRun) {
		if len(j.Members) == 0 {
			return // the rules would pass on nothing
		}
		facts := r.facts(".", &checks.Scope{})
		facts.Sets = map[string][]checks.Document{}
		facts.History = r.env.History
		for _, member := range j.Members {
			r.judgeMember(ctx, member, &facts)
		}
		for name := range r.Contract.Sets {
			facts.Scope.AddEach(name, facts.Sets[name])
		}
		applied := r.rules
		if r.Contract.Computes() {
			applied = r.computedRules(&facts)
		}
		for _, rule := range applied {
			rule.Apply(facts, &r.part.Tally)
		}
	})
}

// judgeMember judges the files of one set, and adds them to facts.
func (r *jobRun) judgeMember(ctx context.Context, member *FileJob, facts *rules.Facts) {
	run := startRun(member, r.feed, r.part)
	run.share = reports.Shard{} // the rules over all files depend on what is found in each
	c := member.Contract
	if c.WarningsAsErrors || c.Has("claims") || slices.ContainsFunc(run.rules, (*rules.Rule).Follows) {
		r.add(ContractValid, reports.OutcomeBlocked, reports.Violation{
			Position: c.At(""),
			Message: "warnings_as_errors, claims and rules that name another check have " +
				"no effect in the contract of a set",
			Hint: "move them to " + r.Contract.Path,
		})
	}
	if !run.loadLookups(ctx) {
		return
	}
	for i, result := range run.judgeFiles(ctx, member.Files, run.rules) {
		file := member.Files[i]
		if result.err != nil {
			facts.Unreadable = append(facts.Unreadable, file.Path)
		}
		for _, document := range result.documents {
			facts.Sets[file.group] = append(facts.Sets[file.group], checks.Document{Path: file.Path, Value: document})
		}
	}
}
