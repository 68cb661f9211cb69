package gate

import (
	"context"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
)

// checkProject runs what policy binds and each workflow's contracts, but for what a ticket's run has judged already.
// The faults of files that the base had too do not block.
func checkProject(ctx context.Context, s *subject, out *ledger, underReview map[string]bool) error {
	plan := *s.now.Project
	hasTerms := len(plan.Jobs)+len(s.policy.Commands)+len(underReview) > 0 || s.policy.HasDiffRules()
	if plan.Complete() && !hasTerms {
		out.own.Tally.Add(baseKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Message: "the project has no tickets and nothing configured",
			Hint: "bind a contract or require a command in " + contracts.ProjectFile +
				" (`validator init` writes one)",
		})
	}
	plan.Jobs = slices.DeleteFunc(slices.Clone(plan.Jobs), s.judge.Runs.Includes)
	parts, err := plan.Parts(ctx)
	if err == nil && s.change.InGit() {
		err = plan.ExcuseOldFaults(ctx, parts, func() *engine.Plan { return s.base.Project })
	}
	out.runs = append(out.runs, parts...)
	out.bindings = append(out.bindings, plan.Bindings()...)
	return err
}
