package evidence

import (
	"context"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/ticket"
)

// RestsOnCriteria reports whether a ticket's evidence is its criteria: it needs some, and names no contract to run.
// A report that another validator wrote for it is its evidence instead, and so is the one
// that it asks for if none of its criteria is bound.
func (j *Judge) RestsOnCriteria(ctx context.Context, t *ticket.Ticket, recordPath string) bool {
	if !t.NeedsEvidence() || j.Catalog.OrderOf(t).Runs() {
		return false
	}
	if !j.Files.Has(recordPath) {
		return t.Requirement != ticket.Required || ticket.AnyBound(t.Criteria)
	}
	unbound := tree.New(j.Catalog.Options().Files, j.Files.Limits())
	evidence, _ := examiner{unbound, j.Catalog.Options(), &reports.Part{}}.load(ctx, tree.Ref{Path: recordPath})
	return evidence != nil && evidence.report.Value.Field("validation_kind").Text() == string(reports.KindCriteria)
}

// WeighCriteria judges the evidence of a ticket that rests on its criteria, without running a command. Its report is
// then only recorded. With passedGate, the gate has run those commands and accepted the work.
func (j *Judge) WeighCriteria(ctx context.Context, c Case, passedGate bool) Outcome {
	w := j.newWeighing(c, Order{})
	w.remakable = true
	if passedGate && c.Ticket.Requirement != ticket.Required && !j.Files.Has(c.RecordPath) {
		return w.Outcome
	}
	evidence := w.examine(ctx)
	if evidence == nil || evidence.own == nil {
		return w.Outcome
	}
	w.Assurance = reports.Recorded
	if !passedGate {
		WeighRecorded(w.Part, j.Catalog.Policy(), c.Ticket.Risk, reports.Violation{
			Position: at(evidence.report.Path),
			Key:      c.Ticket.ID,
			Message:  "only a report says that its criteria were verified",
			Hint:     "run " + RemakeCommand(c.Ticket.ID) + ", or " + ApprovalHint,
		})
	}
	for _, criterion := range c.Ticket.Criteria {
		entry := criterion.Entry(c.Ticket.ID, reports.Unchecked, "the ticket's report does not list it")
		for _, reported := range evidence.own.Criteria {
			if reported.Text == criterion.Text {
				entry.Status, entry.Detail = reported.Status, "as recorded at review: "+reported.Detail
			}
		}
		w.Criteria = append(w.Criteria, entry)
	}
	return w.Outcome
}
