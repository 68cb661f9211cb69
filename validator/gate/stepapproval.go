package gate

import (
	"context"
	"strings"

	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// seekApproval lets an approver settle the gate's own questions. It never touches a failure, or what a contract found.
func seekApproval(ctx context.Context, s *subject, out *ledger) {
	if !evidence.NeedsApproval(out.gateParts()...) {
		return
	}
	name, err := findApprover(ctx, s)
	switch {
	case err != nil:
		out.own.Notef("There is no approval: %v.", err)
	case name != "":
		out.trail.ApprovedBy = name
		evidence.Approve(name, out.gateParts()...)
	}
}

// findApprover returns who has approved the change, or "". The base's policy says who may.
func findApprover(ctx context.Context, s *subject) (string, error) {
	policy := s.base.Policy()
	name, approvers := strings.TrimSpace(s.request.ApprovedBy), policy.Approvers
	if name == "" && s.options.Approver != nil {
		var err error
		if name, err = s.options.Approver(ctx, policy); err != nil {
			return "", err
		}
		approvers = nil // it has applied them, and some may be teams
	}
	if name == "" {
		return "", nil
	}
	var runners []string
	for _, t := range s.tickets.inPlay {
		if t.open {
			runners = append(runners, ticket.RunnerNames(s.format, t.ID, t.result)...)
		}
	}
	return name, evidence.RefuseApprover(name, approvers, runners)
}
