package evidence

import (
	"context"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// weighRecord judges the evidence of a ticket that names nothing to run.
func (w *weighing) weighRecord(ctx context.Context) error {
	if !w.Examine {
		w.weighOldRecord()
		return nil
	}
	evidence := w.examine(ctx)
	if evidence == nil {
		return nil
	}
	validated, sound := w.claimedReadings(evidence), true
	if evidence.replayable() {
		r := w.replayOf(evidence)
		today, err := r.run(ctx)
		if err != nil {
			return err
		}
		validated, sound = evidence.own.Bindings, r.agrees(today)
	}
	if !w.coversExpected(validated) || !sound {
		return nil
	}
	w.Assurance = reports.Recorded
	v := reports.Violation{Position: at(evidence.report.Path), Key: w.Ticket.ID}
	if evidence.report.Value.Field("confidence").Text() == "low" {
		v.Message = "the report passes with low confidence"
		v.Hint = ApprovalHint
		w.add(assuredCheck, reports.Review, v)
		return nil
	}
	v.Message = "the ticket names no contract file to run, so its evidence is only recorded"
	WeighRecorded(w.Part, w.Catalog.Policy(), w.Ticket.Risk, v)
	return nil
}

// weighOldRecord lets the record of a closed ticket stand, as long as the change leaves the ticket's output alone.
func (w *weighing) weighOldRecord() {
	w.Assurance = reports.Recorded
	if w.Change.Touches(w.order.expected...) {
		w.add(assuredCheck, reports.Review, reports.Violation{
			Position: at(w.Ticket.Path),
			Key:      w.Ticket.ID,
			Message:  "the output of a closed ticket changed, and the ticket names no contract to check it by",
			Hint:     "add a new report and record to this change, or " + ApprovalHint,
		})
	}
}

// claimedReadings returns those of the artifacts that a report says it validated which are there.
func (w *weighing) claimedReadings(evidence *stored) []reports.Binding {
	var readings []reports.Binding
	for _, artifact := range evidence.report.Value.Field("validated_artifacts").Items() {
		name := source.Name(w.Files, artifact.Text())
		if file := fileOf(name); file == "" || w.Files.Has(file) {
			readings = append(readings, reports.Binding{Path: name})
		}
	}
	return readings
}

// WeighRecorded asks for approval of evidence that anyone could have written, unless policy accepts it at this risk.
func WeighRecorded(part *reports.Part, policy contracts.Policy, risk contracts.Risk, v reports.Violation) {
	part.Tally.Checked(assuredCheck.Rule(), v.Path)
	if policy.Assurance[risk] != reports.Recorded {
		part.Tally.Add(assuredCheck.Rule(), reports.Review, v)
	}
}
