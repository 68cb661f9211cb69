package railyard

import (
	"cmp"
	"context"
	"maps"
	"slices"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// EpicReady judges whether an epic may close. Bad input gives a blocked report; the only error is that of ctx.
func EpicReady(ctx context.Context, id string, options Options) (*reports.Report, error) {
	p := open(ctx, options)
	defer p.close()
	if !p.knowsAcceptance() {
		return p.report(nil, nil), context.Cause(ctx)
	}
	e := p.epicOf[id]
	if e == nil {
		p.own.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Key:     id,
			Message: "there is no such epic",
			Hint: cmp.Or(suggest.Hint(id, slices.Collect(maps.Keys(p.epicOf))),
				"epics lie in docs/domain/epics and docs/system/epics"),
		})
		return p.report(nil, nil), context.Cause(ctx)
	}
	p.judgeEpic(e)
	p.findStrays(e)
	return p.ready(ctx, withReplacements(e.tickets), []*epic{e})
}

// ReleaseReady judges whether all of the project's work is done. It is otherwise as EpicReady.
func ReleaseReady(ctx context.Context, options Options) (*reports.Report, error) {
	p := open(ctx, options)
	defer p.close()
	if !p.knowsAcceptance() {
		return p.report(nil, nil), context.Cause(ctx)
	}
	if len(p.tickets) == 0 {
		p.own.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Message: "the project has no tickets",
			Hint:    "check --project-root: tickets lie in docs/domain/inbox and docs/system/inbox",
		})
	}
	for _, e := range p.epics {
		switch {
		case !e.Closed():
			p.judgeEpic(e)
			e.part.Notef("%s is still %s: closing it is the Planner's decision.", e.ID, e.Status)
		case e.Status == epicDone: // its Planner has weighed its done definition
			e.checkBlockers()
			p.checkLinks(e)
			p.checkDependencies(e)
		}
	}
	p.own.Notef("The commands that policy requires were not run: that is the gate's job.")
	return p.ready(ctx, p.tickets, p.epics)
}

// ready judges the tickets and epics in scope, and assembles the report.
func (p *project) ready(ctx context.Context, tickets []*workItem, epics []*epic) (*reports.Report, error) {
	epicFiles := map[string]*reports.Part{}
	for _, e := range epics {
		e.audit()
		if e.Path != "" && e.fileErr == nil {
			epicFiles[e.Path] = e.part
		}
	}
	if err := p.judgeTickets(ctx, tickets); err != nil {
		return nil, err
	}
	if err := p.checkShapes(ctx, "epic", epicFiles); err != nil {
		return nil, err
	}
	for _, t := range tickets {
		p.checkAccepted(t)
	}
	p.auditFolders()
	if p.db != nil {
		p.auditOrphans()
	}
	p.own.Notef("%s", p.basis())
	return p.report(tickets, epics), context.Cause(ctx)
}

func (p *project) judgeEpic(e *epic) {
	e.part.Tally.Checked(scopeKnown.Rule(), e.where.Path)
	if len(e.tickets) == 0 {
		e.part.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: e.where,
			Key:      e.ID,
			Message:  "the epic has no tickets, so nothing shows that its work was done",
		})
	}
	p.checkLinks(e)
	p.checkDependencies(e)
	e.checkBlockers()
	for i, item := range e.DoneDefinition {
		e.part.Notef("Awaiting the Planner, not checked: %s done definition %d: %s", e.ID, i+1, item.Text)
	}
	prose := e.Value.Field("sections").Field("Done Definition").Field("text").Text()
	if len(e.DoneDefinition) == 0 && prose != "" {
		e.part.Notef("Awaiting the Planner, not checked: %s done definition: %s", e.ID, prose)
	}
}

func (p *project) checkLinks(e *epic) {
	for _, id := range e.linked {
		if p.ticketOf[id] == nil {
			fail(e.part, ticketAccepted, reports.Violation{
				Position: e.where,
				Key:      e.ID,
				Field:    "linked_ticket_id",
				Message:  "there is no ticket " + id,
				Hint:     "correct the id, or add the ticket",
			})
		}
	}
}

// findStrays blocks on the tickets that may belong to an epic without saying so.
func (p *project) findStrays(e *epic) {
	for _, t := range p.tickets {
		inScope := slices.Contains(e.tickets, t)
		epicInFile := t.Value.Field("front_matter").Field("epic_id").Text()
		switch {
		case t.fileErr != nil && !inScope:
			e.part.Unreadable(scopeKnown.Rule(), t.Path, "ticket", t.fileErr)
		case t.settled() || !t.hasFile() || p.epicOf[t.EpicID] != nil:
			// It needs no more work, or its epic is known.
		case epicInFile == "" && t.row == nil && !inScope:
			e.part.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
				Position: at(t.Path),
				Key:      t.ID,
				Message:  "this open ticket does not say which epic it is of",
				Hint:     "give it an epic_id: its own id, if it has no epic",
			})
		case t.EpicID != "" && suggest.Closest(t.EpicID, []string{e.ID}) != "":
			e.part.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
				Position: t.FieldAt("epic_id"),
				Key:      t.ID,
				Message:  "there is no epic " + t.EpicID + ", so this open ticket may be of " + e.ID,
				Hint:     "correct its epic_id, or add that epic",
			})
		}
	}
}

func (p *project) checkAccepted(t *workItem) {
	v := reports.Violation{
		Position: p.rowAt(t.Path),
		Key:      t.ID,
		Hint:     "`validator status " + shell.Quote(t.ID) + "` gives the next step",
	}
	t.part.Tally.Checked(ticketAccepted.Rule(), v.Path)
	switch {
	case t.replacement != nil:
		t.part.Notef("%s is superseded by %s.", t.ID, t.replacement.ID)
		return
	case t.accepted || t.fileErr != nil:
		return
	case t.stage == Superseded:
		v.Message = "it is superseded, and no accepted ticket names it in supersedes_ticket_id"
		v.Hint = "finish its replacement"
	case t.stage == Finalised:
		v.Message = "it is finalised, and no review accepted it"
	case p.db != nil:
		v.Message = "it is " + string(t.stage)
	case t.says(model.StatusDone):
		v.Message = p.baseName() + " does not hold its done result"
		v.Hint = "take its work through `validator gate` and merge it, or name another branch with --base"
	default:
		v.Message = "it has no done result"
	}
	fail(t.part, ticketAccepted, v)
}
