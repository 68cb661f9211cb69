package engine

import (
	"context"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/reports"
)

// judgeSets judges each file by its set's contract, and then all of them together by the job's rules.
func (r *jobRun) judgeSets(ctx context.Context) {
	facts := r.facts(".", &checks.Scope{})
	facts.Sets, facts.History = map[string][]checks.Document{}, r.plan.options.History
	for _, member := range r.Members {
		run := member.start(r.feed, r.part, r.once)
		c := member.Contract
		if c.WarningsAsErrors || c.Has("claims") || slices.ContainsFunc(run.rules, (*rules.Rule).Follows) {
			r.once.Add(ContractValid.Rule(), reports.Unjudged, reports.Violation{
				Position: c.At(""),
				Message: "warnings_as_errors, claims and rules that name another check have " +
					"no effect in the contract of a set",
				Hint: "move them to " + r.Contract.Path,
			})
		}
		if !run.loadLookups(ctx) {
			continue
		}
		for i, result := range run.judgeFiles(ctx, member.Files, true) {
			file := member.Files[i]
			if result.err != nil {
				facts.Unreadable = append(facts.Unreadable, file.Path)
			}
			for _, document := range result.documents {
				facts.Sets[file.set] = append(facts.Sets[file.set], checks.Document{Path: file.Path, Value: document})
			}
		}
	}
	if len(r.Members) == 0 {
		return // the rules would pass on nothing
	}
	for name := range r.Contract.Sets {
		facts.Scope.AddEach(name, facts.Sets[name])
	}
	applied := r.rules
	if r.Contract.Computes() {
		applied = r.computedRules(&facts)
	}
	for _, rule := range applied {
		rule.Apply(facts, r.once)
	}
}
