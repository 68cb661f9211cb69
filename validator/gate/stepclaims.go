package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A claim is a criterion that the change says is met.
type claim struct {
	ticket.Criterion
	// ticket is nil for a box of a checklist.
	ticket *entry
	// unclaimed is set for a criterion of a ticket in play whose result does not say that it is met. It is only listed.
	unclaimed bool
	// inBase is set if the base has the criterion. Any other was chosen by the change itself.
	inBase bool
	// contracts holds the run of each contract that it is bound to, by name.
	contracts map[string]*evidence.Run
}

// findClaims returns the criteria of the open tickets in play, and the boxes that the change ticks in checklists.
// It runs the contracts that they name, since those must see the files before any command does.
func findClaims(ctx context.Context, s *subject, out *ledger) ([]claim, error) {
	var claims []claim
	for _, t := range s.tickets.inPlay {
		if t.open {
			claims = append(claims, claimsOf(t)...)
		}
	}
	claims = append(claims, tickedBoxes(s, out)...)
	for i := range claims {
		if err := claims[i].runContracts(ctx, s, out); err != nil {
			return nil, err
		}
	}
	return claims, nil
}

// claimsOf returns a ticket's criteria as the base has them, and any that the change adds.
func claimsOf(t *entry) []claim {
	criteria := t.Criteria
	if t.before != nil {
		criteria = slices.Concat(t.Criteria, ticket.Lacking(t.before.Criteria, t.Criteria))
	}
	var claims []claim
	for _, c := range criteria {
		isClaimed := t.result.IsDone() || t.result != nil && t.result.Status == ticket.Partial && c.Ticked
		inBase := t.before != nil && c.IsAmong(t.before.Criteria)
		claims = append(claims, claim{Criterion: c, ticket: t, unclaimed: !isClaimed, inBase: inBase})
	}
	return claims
}

func (c *claim) runContracts(ctx context.Context, s *subject, out *ledger) error {
	c.contracts = map[string]*evidence.Run{}
	for _, binding := range c.Bindings {
		if binding.Kind != ticket.ContractBinding || binding.Name == "" || c.unclaimed {
			continue
		}
		proved := c.ticket != nil && c.ticket.Risk == contracts.High
		run, err := s.judge.Runs.Run(ctx, s.now.RequestFor(binding.Name), proved)
		if err != nil {
			return err
		}
		c.contracts[binding.Name] = run
		out.addRun(c.ticket, run)
	}
	return nil
}

// checklistsOf returns the files that a policy calls checklists.
func checklistsOf(files *tree.Tree, policy contracts.Policy) []string {
	var names []string
	for _, pattern := range policy.Checklists {
		// The project's own checks report a folder that cannot be listed.
		found, _ := files.Glob(tree.Ref{Path: pattern})
		names = append(names, found...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// tickedBoxes returns the boxes that the change ticks in checklists. It asks for
// approval where the change also takes an open box away from the same file.
func tickedBoxes(s *subject, out *ledger) []claim {
	patterns := slices.Concat(s.base.Policy().Checklists, s.policy.Checklists)
	isChecklist := func(name string) bool { return glob.CoversAny(patterns, name) && change.IsProse(name) }
	var ticked []claim
	for _, edit := range change.Files(s.change.Edits) {
		if !slices.ContainsFunc(change.Names(edit), isChecklist) {
			continue
		}
		after, err := ticket.ReadChecklist(s.judge.Files, edit.Path)
		if err != nil && edit.Kind != git.Deleted {
			out.own.Tally.AddError(criteriaHold.Rule(), reports.OutcomeBlocked, edit.Path, err)
			continue
		}
		// A file that the base lacks has no boxes there.
		before, _ := ticket.ReadChecklist(s.filesOf(s.change.Fork), cmp.Or(edit.OldPath, edit.Path))
		compared := ticket.CompareChecklists(before, after)
		for _, box := range compared.Ticked {
			ticked = append(ticked, claim{Criterion: box, inBase: box.IsAmong(before)})
		}
		for _, lost := range compared.Lost {
			const message = "an open criterion was removed or reworded"
			where := reports.Position{Path: edit.Path, Line: lost.At.Line}
			out.lookAt(where, "%s: %s", message, lost.Text)
			if len(compared.Ticked) > 0 {
				out.own.Tally.Add(evidence.TermsRule(), reports.Review, reports.Violation{
					Position: where, Message: message + ", in a change that ticks another: " + lost.Text,
				})
			}
		}
	}
	return ticked
}
