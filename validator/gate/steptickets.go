package gate

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A proof is the evidence of one ticket in play that needs some.
type proof struct {
	ticket *entry
	// run is today's run of the contracts that the ticket names, or nil.
	run *evidence.Run
	// byCriteria is set if it names none, and its criteria are its evidence.
	byCriteria bool
	// reportPath is the stored report that its record points at, or "".
	reportPath string
}

// judgeTickets judges the result and the evidence of each ticket in play, under its terms as the change has them.
func judgeTickets(ctx context.Context, s *subject, out *ledger) ([]proof, error) {
	var proofs []proof
	for _, t := range s.tickets.inPlay {
		if !checkUsable(s, out.of(t), t) {
			continue
		}
		if err := checkResult(ctx, s, out, t); err != nil {
			return nil, err
		}
		if !t.NeedsEvidence() {
			out.account(t).unchecked = t.ContractSource
			continue
		}
		p, err := weighEvidence(ctx, s, out, t)
		if err != nil {
			return nil, err
		}
		proofs = append(proofs, p)
	}
	return proofs, nil
}

// checkUsable reports whether a ticket says enough to be judged.
func checkUsable(s *subject, part *reports.Part, t *entry) bool {
	part.Tally.Checked(ticketUsable.Rule(), t.Path)
	forbidsLegacy := s.policy.AllowLegacyTickets != nil && !*s.policy.AllowLegacyTickets
	switch {
	case t.Requirement == ticket.Invalid:
		contract, _ := s.format.Contracts()
		part.Tally.Add(ticketUsable.Rule(), reports.Failed, reports.Violation{
			Position: t.Fields.Requirement.At,
			Key:      t.ID,
			Message:  "the gate metadata is incomplete or malformed",
			Hint:     "`validator check --contract " + contract + " " + shell.Quote(t.Path) + "` says how",
		})
		return false
	case t.Requirement == ticket.Unknown && t.open && forbidsLegacy:
		part.Tally.Add(ticketUsable.Rule(), reports.Failed, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  "policy forbids a ticket with no gate metadata",
			Hint:     "have its Architect add " + t.Fields.Requirement.Name + " and the reason for it",
		})
	case t.Requirement == ticket.Unknown:
		part.Notef("%s is a legacy ticket: whether it needs a validator is unknown.", t.ID)
	}
	return true
}

// checkResult requires a valid result that says done of an open ticket. That of a closed one is a term.
func checkResult(ctx context.Context, s *subject, out *ledger, t *entry) error {
	part := out.of(t)
	part.Tally.Checked(resultDone.Rule(), t.ResultPath)
	switch {
	case !t.open:
		return nil
	case errors.Is(t.resultErr, fs.ErrNotExist):
		part.Tally.Add(resultDone.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: at(t.ResultPath),
			Key:      t.ID,
			Message:  "the ticket is in play and has no result",
			Hint: "write its result here (`validator init --result " + shell.Quote(t.ID) + "` drafts it); " +
				"if this change is not its work, leave the ticket's outputs and write_paths alone",
		})
		return nil
	case t.resultErr != nil:
		part.Tally.AddError(resultDone.Rule(), reports.OutcomeBlocked, t.ResultPath, t.resultErr)
		return nil //nolint:nilerr // An unreadable result is a finding, and the gate goes on.
	}
	checkStatus(part, t)
	for _, claim := range t.result.Claims {
		out.notChecked(claim.At, "claimed by the result of %s: %s", t.ID, claim.Text)
	}
	// The project's own checks judge a new result in its usual place. They excuse an old one, and see none elsewhere.
	if s.format.IDOf(t.ResultPath) != "" && s.format.IsResultName(t.ResultPath) &&
		s.change.EditOf(t.ResultPath) == change.Added {
		return nil
	}
	_, contract := s.format.Contracts()
	run, err := s.judge.Runs.Run(ctx, reports.Request{Contract: contract, Paths: []string{t.ResultPath}}, false)
	if err == nil {
		out.addRun(t, run)
	}
	return err
}

func checkStatus(part *reports.Part, t *entry) {
	fields := t.result.Fields
	status := reports.Violation{
		Position: fields.Status.At,
		Key:      t.ID,
		Field:    fields.Status.Name,
		Expected: string(ticket.Done),
		Observed: t.result.StatusAsWritten,
	}
	switch {
	case t.result.TicketID != t.ID:
		part.Tally.Add(resultDone.Rule(), reports.Failed, reports.Violation{
			Position: fields.TicketID.At, Field: fields.TicketID.Name, Expected: t.ID, Observed: t.result.TicketID,
		})
	case t.result.Status == ticket.Partial:
		status.Hint = "finish the work, or " + evidence.ApprovalHint
		part.Tally.Add(resultDone.Rule(), reports.Review, status)
	case t.result.Status != ticket.Done:
		part.Tally.Add(resultDone.Rule(), reports.Failed, status)
	}
}

// weighEvidence runs what a ticket names, and examines its stored evidence where that is not about to be replaced.
func weighEvidence(ctx context.Context, s *subject, out *ledger, t *entry) (proof, error) {
	account, order := out.account(t), s.now.OrderOf(t.Ticket)
	account.unchecked = strings.Join(order.Prose, "; ")
	if s.judge.RestsOnCriteria(ctx, t.Ticket, t.recordPath) {
		return proof{ticket: t, byCriteria: true}, nil
	}
	c := s.caseOf(t)
	c.Examine = s.needsCurrentEvidence(t)
	if s.request.Run && order.Runs() {
		// The evidence is made anew. Only where that cannot replace what the change commits must a forgery be caught.
		c.Examine = c.Examine && s.options.KeepsEvidence && s.touchesEvidence(t) && s.judge.Files.Has(t.recordPath)
		c.AllowOutOfDate = true
	}
	outcome, err := s.judge.Weigh(ctx, c, order)
	if err != nil {
		return proof{}, err
	}
	account.part.Absorb(outcome.Part)
	account.assurance = outcome.Assurance
	account.reportPath = outcome.ReportPath
	if outcome.Run != nil {
		out.addRun(t, outcome.Run)
		explainRun(s, account, outcome.Run.Report)
	}
	return proof{ticket: t, run: outcome.Run, reportPath: outcome.ReportPath}, nil
}

func (s *subject) caseOf(t *entry) evidence.Case {
	return evidence.Case{
		Ticket:     t.Ticket,
		RecordPath: t.recordPath,
		Runners:    ticket.RunnerNames(s.format, t.ID, t.result),
		Open:       t.open,
		Prove:      t.open && t.Risk == contracts.High,
	}
}

// needsCurrentEvidence reports whether a ticket's evidence must be of today's files. A closed
// ticket's is history, unless the change rewrites it. Deleting its record is an edit of the terms.
func (s *subject) needsCurrentEvidence(t *entry) bool {
	return t.open || s.touchesEvidence(t) && s.change.EditOf(evidence.RecordPath(t.ID)) != change.Deleted
}

// explainRun notes what may surprise the author about the run of a ticket's contracts.
func explainRun(s *subject, a *account, report *reports.Report) {
	if !a.ticket.open && report.Verdict != reports.Pass {
		a.part.Notef("%s is closed, and its contract still holds of its output. To change that on purpose, "+
			"edit the contract or land a ticket that supersedes it; both need approval.", a.ticket.ID)
	}
	for _, binding := range report.Bindings {
		file := s.judge.Files.Reveal(tree.Ref{Path: binding.Path})
		isIgnored := s.change.EditOf(file) == change.Added && !s.change.Has(file)
		if binding.Role == reports.RoleDerived && isIgnored {
			a.part.Notef("Git ignores %s, so a fresh checkout must build it before the gate runs.", binding.Path)
		}
	}
}
