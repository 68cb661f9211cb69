package railyard

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/graph"
	"github.com/validator/validator/reports"
)

// ReferencesResolve reports a reference to a ticket or epic that is not there.
var ReferencesResolve = &checks.Check{
	ID:    "references_resolve",
	Title: "every ticket and epic that is referred to exists",
	Doc: "A ticket's `epic_id`, `parent_ticket_id` and `supersedes_ticket_id`, and an epic's `linked_ticket_id` " +
		"and bullets under `Blocked By Epics`, each name a file of the set `tickets` or `epics`, in either lane. " +
		"Backticks are stripped. A blank, `None`, `null` or `n/a` is no reference, nor is an `epic_id` equal to " +
		"the ticket's own id. A file that is there but cannot be read counts as existing.",
	Fix: "correct the id, add the file that it names, or remove the reference",
	Run: wholeProject(func(p project) []reports.Violation {
		all := p.references()
		return slices.Concat(
			graph.Dangling(slices.Concat(all.epics, all.dependencies), p.epicIDs(), "epic"),
			graph.Dangling(slices.Concat(all.parents, all.superseded, all.linked), p.ticketIDs(), "ticket"),
		)
	}),
}

// references holds the links of a project, by what they mean.
type references struct {
	epics, parents, superseded []graph.Link // from tickets
	linked, dependencies       []graph.Link // from epics
}

func (p project) references() references {
	var all references
	add := func(links *[]graph.Link, document checks.Document, from, key, to string) {
		if to != "" {
			*links = append(*links, graph.Link{From: from, To: to, Field: key, At: document.At(front(document, key))})
		}
	}
	for _, ticket := range p.tickets {
		add(&all.epics, ticket.Document, ticket.ID, "epic_id", ticket.EpicID)
		add(&all.parents, ticket.Document, ticket.ID, "parent_ticket_id", ticket.ParentID)
		add(&all.superseded, ticket.Document, ticket.ID, "supersedes_ticket_id", ticket.SupersedesID)
	}
	for _, epic := range p.epics {
		add(&all.linked, epic.Document, epic.ID, "linked_ticket_id", epic.LinkedTicketID)
		for _, item := range epic.BlockedByEpics {
			if item.Prose {
				continue // it need not be an id; readiness weighs it
			}
			all.dependencies = append(all.dependencies, graph.Link{
				From:  epic.ID,
				To:    item.Text,
				Field: "Blocked By Epics",
				At:    item.At,
			})
		}
	}
	return all
}
