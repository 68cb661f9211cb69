package gate

import (
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// checkTickets covers what the base's tickets require, whether or not they are in play.
func (r *termsReview) checkTickets() {
	kept := map[string]bool{}
	for _, t := range r.tickets.all {
		if t.before == nil {
			r.checkSuperseding(t)
			continue
		}
		kept[t.Path] = true
		r.compareTicket(t)
		r.checkSources(t)
	}
	files := r.filesOf(r.change.Before)
	for _, name := range r.format.List(files) {
		if kept[name] {
			continue
		}
		r.requireKept(name, "a ticket")
		if old, err := r.format.Read(files, name); err == nil && old.NeedsEvidence() {
			r.base.OrderOf(old) // its contracts are terms still
		}
	}
}

// checkSources covers an open ticket's source data. If it did so only for a ticket
// in play, the source could be bent to fit in a change of its own.
func (r *termsReview) checkSources(t *entry) {
	sources := r.base.SourcesOf(t.before.Criteria)
	if t.before.NeedsEvidence() {
		sources = append(sources, r.base.OrderOf(t.before).Sources()...)
	}
	if r.change.Touches(sources...) && r.isOpen(t) {
		r.requireKeptAt(sources, sourceTerm)
	}
}

// checkSuperseding asks for approval of a new ticket that would lift what a ticket of the base still requires.
func (r *termsReview) checkSuperseding(t *entry) {
	for _, old := range r.tickets.all {
		if old.ID == t.SupersedesID && old.before != nil && (old.before.NeedsEvidence() || r.isOpen(old)) {
			r.requireApproval(reports.Violation{
				Position: t.Fields.Supersedes.At,
				Key:      t.ID,
				Related:  at(old.Path),
				Message:  "this new ticket supersedes " + old.ID + ", and so lifts its terms",
			})
		}
	}
}

// compareTicket asks for approval of an edit to what a ticket requires. Ticking a box is none.
func (r *termsReview) compareTicket(t *entry) {
	for i, term := range t.Terms {
		if before := t.before.Terms[i].Value; before != term.Value {
			r.requireApproval(reports.Violation{
				Position: term.At,
				Key:      t.ID,
				Field:    term.Name,
				Expected: orNothing(before),
				Observed: orNothing(term.Value),
				Message:  "the ticket's terms were edited",
			})
		}
	}
	if t.before.CriteriaText.Value == t.CriteriaText.Value {
		return
	}
	v := reports.Violation{
		Position: at(t.Path),
		Key:      t.ID,
		Field:    t.CriteriaText.Name,
		Expected: orNothing(t.before.CriteriaText.Value),
		Observed: orNothing(t.CriteriaText.Value),
		Message:  "the acceptance checks were edited",
	}
	if lost := ticket.Lacking(t.before.Criteria, t.Criteria); len(lost) > 0 {
		v.Expected, v.Observed = lost[0].Text, orNothing("")
		v.Message = "an acceptance check was removed or reworded"
	}
	r.requireApproval(v)
}

// checkClosedTickets covers what keeps a ticket closed: its done result and its record.
func (r *termsReview) checkClosedTickets() {
	for _, t := range r.tickets.inPlay {
		if t.open {
			continue
		}
		if !t.result.IsDone() {
			r.requireKept(t.ResultPath, "the result of a closed ticket")
		}
		if record := evidence.RecordPath(t.ID); t.NeedsEvidence() && r.change.EditOf(record) == change.Deleted {
			r.requireKept(record, "the record of a closed ticket")
		}
	}
}
