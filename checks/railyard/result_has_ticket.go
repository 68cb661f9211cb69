package railyard

import (
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/graph"
	"github.com/validator/validator/reports"
)

// ResultHasTicket reports a result that no ticket would read.
var ResultHasTicket = &checks.Check{
	ID:    "result_has_ticket",
	Title: "each result belongs to a ticket",
	Doc: "Each file in the set `results` names a ticket in the set `tickets`, and lies where that ticket looks for " +
		"it: at its `outbox_result_path`, or else in the outbox of its lane. A result of a ticket that cannot be " +
		"read is not reported.",
	Fix: "correct the result's ticket_id or its place, or restore its ticket",
	Run: wholeProject(strayResults),
}

func strayResults(p project) []reports.Violation {
	type place struct{ id, path string }
	byID := map[string]*Ticket{}
	expected := map[place]bool{}
	for i := range p.tickets {
		ticket := &p.tickets[i]
		byID[ticket.ID] = ticket
		expected[place{ticket.ID, fromRoot(ticket.ResultPath)}] = true
	}
	var violations []reports.Violation
	var links []graph.Link
	for _, result := range p.results {
		at := result.FieldAt("ticket_id")
		links = append(links, graph.Link{To: result.TicketID, Field: "ticket_id", At: at})
		if ticket := byID[result.TicketID]; ticket != nil && !expected[place{ticket.ID, result.Path}] {
			violations = append(violations, reports.Violation{
				Position: at,
				Expected: ticket.ResultPath,
				Observed: result.Path,
				Message:  "its ticket looks for the result elsewhere",
				Hint:     "move the result, or set outbox_result_path in the ticket",
				Related:  ticket.FieldAt("outbox_result_path"),
			})
		}
	}
	return append(violations, graph.Dangling(links, p.ticketIDs(), "ticket")...)
}

// fromRoot cuts an absolute path down to its place in the layout, since a check does not know where the project lies.
func fromRoot(file string) string {
	absolute := strings.HasPrefix(file, "/") || strings.Index(file, ":/") == 1
	if at := strings.LastIndex(file, "/docs/"); absolute && at >= 0 {
		return file[at+1:]
	}
	return file
}
