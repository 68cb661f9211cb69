package gate

import (
	"cmp"
	"slices"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// An entry is a ticket as the change has it, with what the gate knows of it besides.
type entry struct {
	*ticket.Ticket
	// before is the ticket as the base has it, or nil.
	before     *ticket.Ticket
	recordPath string

	// The other fields are set only for a ticket in play.
	open bool
	// result is nil if resultErr says why.
	result    *ticket.Result
	resultErr error
}

// A roster holds a project's tickets.
type roster struct {
	all []*entry
	// inPlay holds those that the change is judged by.
	inPlay []*entry
	// unreadable holds the tickets that cannot be read, by path.
	unreadable map[string]error
}

// findTickets reads the project's tickets, and decides which of them are in play.
func findTickets(s *subject) *roster {
	r := readTickets(s)
	claiming := slices.DeleteFunc(slices.Clone(r.all), func(t *entry) bool { return !s.claims(t) })
	superseded := map[string]bool{} // by a ticket of the base, which was approved as doing so
	for _, t := range r.all {
		if t.before != nil && t.before.SupersedesID != t.ID {
			superseded[t.before.SupersedesID] = true
		}
	}
	for _, t := range r.all {
		isDrawnIn := !superseded[t.ID] && (s.touchesOutput(t) || s.touchesScope(t, claiming))
		if slices.Contains(claiming, t) || isDrawnIn {
			t.open = s.isOpen(t)
			t.result, t.resultErr = s.format.ReadResult(s.judge.Files, t.ResultPath)
			r.inPlay = append(r.inPlay, t)
		}
	}
	return r
}

// readTickets reads from the base only those tickets that the change has edited.
func readTickets(s *subject) *roster {
	r := &roster{unreadable: map[string]error{}}
	files := s.filesOf(s.change.After)
	for _, name := range s.format.List(files) {
		now, err := s.format.Read(files, name)
		if err != nil {
			r.unreadable[name] = err
			continue
		}
		t := &entry{Ticket: now, before: now, recordPath: evidence.RecordPath(now.ID)}
		if s.request.Record != "" && s.names(t) {
			t.recordPath = files.Name(s.request.Record)
		}
		if s.change.EditOf(name) != change.Kept {
			// checkTerms reports one that the base has and cannot read.
			t.before, _ = s.format.Read(s.filesOf(s.change.Before), name)
		}
		r.all = append(r.all, t)
	}
	return r
}

// isOpen reports whether the base lacks a ticket's done result or, if it needs one, its record.
func (s *subject) isOpen(t *entry) bool {
	if !s.change.InGit() || t.before == nil || !s.baseResult(t).IsDone() {
		return true
	}
	// A ticket that asks for no report and names nothing to run has only its criteria, and those are judged anew.
	needsRecord := t.before.Requirement == ticket.Required ||
		t.before.NeedsEvidence() && s.base.OrderOf(t.before).Runs()
	return needsRecord && !change.Exists(s.change.Before, evidence.RecordPath(t.ID))
}

// baseResult returns a ticket's result as the base has it, or nil.
func (s *subject) baseResult(t *entry) *ticket.Result {
	if t.before == nil || !s.change.InGit() {
		return nil
	}
	result, _ := s.format.ReadResult(s.filesOf(s.change.Before), t.before.ResultPath) // one that cannot be read is none
	return result
}

// claims reports whether a ticket is named, or the change touches its result or its evidence.
// Outside git, having a result is a claim.
func (s *subject) claims(t *entry) bool {
	if !s.change.InGit() && len(s.request.Tickets) == 0 {
		return change.Exists(s.change.After, t.ResultPath) || change.Exists(s.change.After, t.recordPath)
	}
	return s.names(t) || s.change.Touches(t.ResultPath) || s.touchesEvidence(t) ||
		t.before != nil && s.change.Touches(t.before.ResultPath)
}

func (s *subject) touchesEvidence(t *entry) bool {
	return s.change.Touches(t.recordPath, evidence.ReportPath(t.ID))
}

// touchesOutput reports whether the change touches what a ticket's contract judges, or might.
func (s *subject) touchesOutput(t *entry) bool {
	switch {
	case len(s.change.Edits) == 0:
		return false
	case t.before == nil: // its author may land its source with it, so only derived data counts
		return t.NeedsEvidence() && s.change.Touches(s.now.OrderOf(t.Ticket).Derived()...)
	default:
		return t.before.NeedsEvidence() && s.change.Touches(s.base.OrderOf(t.before).Outputs()...)
	}
}

// touchesScope reports whether the change touches the write paths of an open ticket. A
// file does not count if an open ticket that claims work, of no lower risk, may write it too.
func (s *subject) touchesScope(t *entry, claiming []*entry) bool {
	if t.before == nil {
		return false
	}
	for _, pattern := range t.before.WritePaths {
		for _, name := range s.change.Touched(pattern) {
			isShared := slices.ContainsFunc(claiming, func(other *entry) bool {
				return other.before != nil && other.before.Risk.AtLeast(t.before.Risk) &&
					glob.CoversAny(other.before.WritePaths, name) && s.isOpen(other)
			})
			if !isShared && !isWorkflowFile(name) {
				return s.isOpen(t)
			}
		}
	}
	return false
}

// checkNamedTickets blocks on a ticket that is named or claimed, and cannot be judged.
func checkNamedTickets(s *subject, out *ledger) {
	var ids []string
	for _, t := range s.tickets.all {
		ids = append(ids, t.ID)
	}
	for name, err := range s.tickets.unreadable {
		id := s.format.IDOf(name)
		ids = append(ids, id)
		// Nothing says what such a ticket's output is, so any claim near it must stop here.
		isClaimed := slices.ContainsFunc(s.change.Edits, func(edit git.Change) bool {
			return edit.Path == evidence.RecordPath(id) || edit.Path != name && s.format.IDOf(edit.Path) == id
		})
		if isClaimed || slices.Contains(s.request.Tickets, id) {
			out.own.Tally.AddError(ticketUsable.Rule(), reports.OutcomeBlocked, name, err)
		}
	}
	for _, id := range s.request.Tickets {
		if !slices.Contains(ids, id) {
			out.own.Tally.Add(ticketUsable.Rule(), reports.OutcomeBlocked, reports.Violation{
				Key:     id,
				Message: "there is no such ticket",
				Hint:    cmp.Or(suggest.Hint(id, ids), s.format.Whereabouts()),
			})
		}
	}
}
