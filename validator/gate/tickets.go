package gate

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

const ticketFiles = "docs/{domain,system}/inbox/*.md"

// A ticket is a ticket as the change has it.
type ticket struct {
	railyard.Ticket
	before *railyard.Ticket // as the base has it, or nil

	open       bool
	part       *reports.Part
	ran        []*reports.Part
	result     *railyard.Result
	assurance  reports.Assurance
	recordPath string
	reportPath string // set once there is evidence
	unchecked  string
}

// NeedsEvidence reports whether a ticket is accepted only on an independent report. High risk adds that to what
// the ticket asks.
func NeedsEvidence(t *railyard.Ticket) bool {
	return t.Requirement == railyard.Required || t.Risk == contracts.High
}

// RecordPath returns the usual place of a ticket's record.
func RecordPath(id string) string { return evidenceFolder + id + recordSuffix }

func (g *gate) document(files *tree.Tree, name string, role reports.Role, format string) (checks.Document, error) {
	content, err := files.ReadFile(tree.Ref{Path: name, Role: role})
	if err != nil {
		return checks.Document{}, err
	}
	value, err := source.ParseOne(name, content, source.As(format), g.Engine.Limits)
	return checks.Document{Path: name, Value: value}, err
}

func (g *gate) readTicket(files fs.FS, name string) (*railyard.Ticket, error) {
	document, err := g.document(tree.New(files, g.Engine.Limits), name, reports.RoleArtifact, railyard.Format)
	if err != nil {
		return nil, err
	}
	return new(railyard.TicketOf(document)), nil
}

// readTickets reads from the base only those tickets that the change has edited.
func (g *gate) readTickets() {
	// The project's own checks report a folder that cannot be listed.
	names, _ := g.files.Glob(tree.Ref{Path: ticketFiles})
	for _, name := range names {
		now, err := g.readTicket(g.view, name)
		if err != nil {
			g.unusable[name] = err
			continue
		}
		t := &ticket{Ticket: *now, before: now, part: reports.NewPart("", ""), assurance: reports.NoAssurance}
		// The file's name is the id that nothing in the change can bend.
		_, t.ID = railyard.Classify(name)
		t.recordPath = RecordPath(t.ID)
		if g.Record != "" && slices.Contains(g.Tickets, t.ID) {
			t.recordPath = g.files.Name(g.Record)
		}
		if g.editOf(name) != kept {
			t.before, _ = g.readTicket(g.base, name) // checkTerms reports one that the base has and cannot read
		}
		g.tickets = append(g.tickets, t)
	}
}

// isOpen reports whether the base lacks a ticket's done result or, if it needs one, its record.
func (g *gate) isOpen(t *ticket) bool {
	if g.repository == nil || t.before == nil {
		return true
	}
	result := g.baseResult(t)
	return result == nil || result.Status != railyard.StatusDone ||
		NeedsEvidence(t.before) && !exists(g.base, RecordPath(t.ID))
}

func (g *gate) baseResult(t *ticket) *railyard.Result {
	if t.before == nil || g.repository == nil {
		return nil
	}
	document, err := g.document(tree.New(g.base, g.Engine.Limits), t.before.ResultPath, reports.RoleArtifact, "json")
	if err != nil {
		return nil
	}
	return new(railyard.ResultOf(document))
}

func (g *gate) findTicketsInPlay() {
	claiming := slices.DeleteFunc(slices.Clone(g.tickets), func(t *ticket) bool { return !g.claims(t) })
	superseded := map[string]bool{} // by a ticket that was approved as doing so
	for _, t := range g.tickets {
		if t.before != nil && t.before.SupersedesID != t.ID {
			superseded[t.before.SupersedesID] = true
		}
	}
	for _, t := range g.tickets {
		if slices.Contains(claiming, t) || !superseded[t.ID] && (g.touchesOutput(t) || g.touchesScope(t, claiming)) {
			t.open, g.inPlay = g.isOpen(t), append(g.inPlay, t)
		}
	}
	g.checkNamed()
}

// claims reports whether a ticket is named, or the change touches its result or evidence. Outside git, having a
// result is a claim.
func (g *gate) claims(t *ticket) bool {
	if g.repository == nil && len(g.Tickets) == 0 {
		return exists(g.view, t.ResultPath) || exists(g.view, t.recordPath)
	}
	return slices.Contains(g.Tickets, t.ID) || g.touches(t.ResultPath, t.recordPath, reportPath(t.ID)) ||
		t.before != nil && g.touches(t.before.ResultPath)
}

// touchesOutput reports whether the change touches what a ticket's contract judges, or might.
func (g *gate) touchesOutput(t *ticket) bool {
	switch {
	case len(g.changes) == 0:
		return false
	case t.before == nil: // its Architect may land its source with it
		return NeedsEvidence(&t.Ticket) && g.touches(g.orderOf(&t.Ticket, g.terms).all.Derived...)
	default:
		return NeedsEvidence(t.before) && g.touches(g.orderOf(t.before, g.baseTerms).outputs()...)
	}
}

// touchesScope reports whether the change touches the write_paths of an open ticket. A
// file does not count if an open ticket that claims work, of no lower risk, may write it too.
func (g *gate) touchesScope(t *ticket, claiming []*ticket) bool {
	if t.before == nil {
		return false
	}
	for _, pattern := range t.before.WritePaths {
		for _, name := range g.touched(pattern) {
			shared := slices.ContainsFunc(claiming, func(other *ticket) bool {
				return other.before != nil && other.before.Risk.AtLeast(t.before.Risk) &&
					Covered(other.before.WritePaths, name) &&
					g.isOpen(other)
			})
			if !shared && !IsWorkflowFile(name) {
				return g.isOpen(t)
			}
		}
	}
	return false
}

// checkNamed blocks on a ticket that is named or claimed, and cannot be judged.
func (g *gate) checkNamed() {
	var ids []string
	for _, t := range g.tickets {
		ids = append(ids, t.ID)
	}
	for name, err := range g.unusable {
		_, id := railyard.Classify(name)
		// Nothing says what such a ticket's output is, so any claim near it must stop here.
		ids = append(ids, id)
		if slices.Contains(g.Tickets, id) || g.touches(RecordPath(id), "docs/*/outbox/"+id+".result.json") {
			g.own.Tally.AddError(ticketUsable.Rule(), reports.Unjudged, name, err)
		}
	}
	for _, id := range g.Tickets {
		if !slices.Contains(ids, id) {
			g.add(g.own, ticketUsable, reports.Unjudged, reports.Violation{Key: id, Message: "there is no such ticket",
				Hint: cmp.Or(suggest.Hint(id, ids), "tickets lie in docs/domain/inbox and docs/system/inbox")})
		}
	}
}

// decline handles a decision that accepts nothing, and so needs only its ticket.
func (g *gate) decline() {
	g.readTickets()
	g.checkNamed()
	for _, t := range g.tickets {
		if slices.Contains(g.Tickets, t.ID) {
			t.open, g.inPlay = true, append(g.inPlay, t)
			t.part.Tally.Checked(ticketUsable.Rule(), t.Path)
		}
	}
	g.own.Notef("The decision is %s. It needs no report, and accepts no work.", g.Decision)
}

func (t *ticket) entry() reports.GateTicket {
	entry := reports.GateTicket{
		ID: t.ID, Path: t.Path, Open: t.open, Requirement: string(t.Requirement), Risk: string(t.Risk),
		Assurance: t.assurance, Verdict: t.part.Verdict(), Unchecked: t.unchecked,
	}
	for _, part := range t.ran {
		if part.Tally.Has((*reports.Entry).IsFault) {
			entry.Verdict = reports.Worst(entry.Verdict, part.Verdict())
		}
	}
	if t.Requirement == railyard.Invalid {
		entry.Requirement = string(railyard.Unknown)
	}
	if t.reportPath != "" {
		entry.Record, entry.Report = t.recordPath, t.reportPath
	}
	return entry
}
