package gate

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// judgeTicket judges one ticket in play, under its terms as the change has them.
func (g *gate) judgeTicket(ctx context.Context, t *ticket) error {
	t.part.Tally.Checked(ticketUsable.Rule(), t.Path)
	switch allowed := g.policy.AllowLegacyTickets; {
	case t.Requirement == railyard.Invalid:
		g.add(t.part, ticketUsable, reports.Failed, reports.Violation{
			Position: t.FieldAt("validator_required"),
			Key:      t.ID,
			Message:  "the gate metadata is incomplete or malformed",
			Hint:     "`validator check --contract builtin:ticket " + Quote(t.Path) + "` says how",
		})
		return nil
	case t.Requirement == railyard.Unknown && t.open && allowed != nil && !*allowed:
		g.add(t.part, ticketUsable, reports.Failed, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  "policy forbids a ticket with no gate metadata",
			Hint:     "have its Architect add validator_required and validator_gate_reason",
		})
	case t.Requirement == railyard.Unknown:
		t.part.Notef("%s is a legacy ticket: whether it needs a validator is unknown.", t.ID)
	}
	if err := g.checkResult(ctx, t); err != nil || !NeedsEvidence(&t.Ticket) {
		t.unchecked = t.ContractSource
		return err
	}
	o := g.orderOf(&t.Ticket, g.terms)
	t.unchecked = strings.Join(o.prose, "; ")
	if len(o.steps) == 0 {
		return g.weighRecorded(ctx, t, o)
	}
	return g.replayOrder(ctx, t, o)
}

func (g *gate) checkResult(ctx context.Context, t *ticket) error {
	t.part.Tally.Checked(resultDone.Rule(), t.ResultPath)
	document, err := g.document(g.files, t.ResultPath, reports.RoleArtifact, "json")
	result := railyard.ResultOf(document)
	switch {
	case !t.open && result.Status != railyard.StatusDone: // also if it cannot be read
		g.move(t.ResultPath, "the result of a closed ticket")
		return nil
	case errors.Is(err, fs.ErrNotExist):
		g.add(t.part, resultDone, reports.Unjudged, reports.Violation{
			Position: at(t.ResultPath),
			Key:      t.ID,
			Message:  "the ticket is in play and has no result",
			Hint: "write its result here; if this change is not its work, leave the " +
				"ticket's outputs and write_paths alone",
		})
		return nil
	case err != nil:
		t.part.Tally.AddError(resultDone.Rule(), reports.Unjudged, t.ResultPath, err)
		return nil
	}
	t.result = &result
	if !t.open {
		return nil
	}
	status := reports.Violation{
		Position: result.FieldAt("runner_status"),
		Key:      t.ID,
		Field:    "runner_status",
		Expected: "done",
		Observed: document.Value.Field("runner_status").String(),
	}
	switch {
	case result.TicketID != t.ID:
		g.add(t.part, resultDone, reports.Failed, reports.Violation{
			Position: result.FieldAt("ticket_id"),
			Field:    "ticket_id",
			Expected: t.ID,
			Observed: result.TicketID,
		})
	case result.Status == railyard.StatusPartial:
		status.Hint = "finish the work, or " + approve
		g.add(t.part, resultDone, reports.Review, status)
	case result.Status != railyard.StatusDone:
		g.add(t.part, resultDone, reports.Failed, status)
	}
	// The project's own checks judge a new result in the outbox, but excuse an old one and see none elsewhere.
	if kind, _ := railyard.Classify(t.ResultPath); kind == railyard.KindResult && g.editOf(t.ResultPath) == added {
		return nil
	}
	_, err = g.runFor(
		ctx,
		t,
		reports.Request{Contract: contracts.BuiltinPrefix + "result", Paths: []string{t.ResultPath}},
		false,
	)
	return err
}
