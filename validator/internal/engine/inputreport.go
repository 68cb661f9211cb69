package engine

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// evidenceKind is the kind of an input's artifact that may be there only to be bound.
const evidenceKind = "evidence"

// reportUnjudgedArtifacts says which of an input's other artifacts nothing looked at.
func (r *dataRun) reportUnjudgedArtifacts() {
	for _, a := range r.job.Evidence {
		judged := slices.ContainsFunc(r.job.jobsOfInput, func(j *DataJob) bool {
			return !j.Contract.Reconciles() && slices.ContainsFunc(j.subjects(), a.isSame)
		})
		switch {
		case judged || r.scope.Used(a.Path):
		case a.Kind == evidenceKind:
			r.part.Notef("%s was read and bound, and no rule judged it.", a.Path)
		default:
			r.add(allApplied, reports.OutcomeInconclusive, reports.Violation{
				Position: reports.Position{Path: a.Path},
				Message:  "nothing judges an artifact of the kind " + a.Kind,
				Hint:     "give it the kind source, derived or evidence, in lower case, or a rule that reads it",
			})
		}
	}
}

// reportProse lists what an input asks for in words. No rule checks that.
func (r *dataRun) reportProse(input *contracts.Input) {
	pack := input.Document.Field("evidence_pack")
	for i, value := range pack.Items() {
		if value.IsText() {
			text := reports.Clip(value.Text(), 200)
			r.part.Notef("The evidence pack's %s is prose, not a rule: %s", pack.Names()[i], text)
		}
	}
	criteria := input.Document.Field("acceptance_criteria")
	prose := criteria.Items()
	if criteria.Text() != "" {
		prose = []data.Value{criteria}
	}
	for i, criterion := range prose {
		field := "acceptance_criteria"
		if criteria.Kind() == data.Object {
			field += "." + criteria.Names()[i]
		}
		if field == "acceptance_criteria.rules" {
			continue
		}
		r.add(allApplied, reports.OutcomeInconclusive, reports.Violation{
			Position: criterion.Position(input.Path),
			Field:    field,
			Message:  "no rule checks this criterion",
			Hint:     "state it under acceptance_criteria.rules, or keep prose in the evidence pack",
		})
	}
}

// finishInputReport adds what readers of Railyard's reports expect of the run of an input.
func (j *DataJob) finishInputReport(part *reports.Part) {
	unread := part.Tally.Has(func(e *reports.Entry) bool { return e.Rule.ID == ArtifactRead.ID })
	switch {
	case part.Reconciliation != nil:
		policy := reports.WarningPolicy
		policy.Severity = reports.Info
		part.Tally.Checked(policy, j.Derived[0].Path)
	case unread:
		part.ContractID = unreadID
		part.ContractVersion = railyardVersion
	}
}
