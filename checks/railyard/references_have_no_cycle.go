package railyard

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/graph"
	"github.com/validator/validator/reports"
)

// ReferencesHaveNoCycle reports references that lead back to where they started.
var ReferencesHaveNoCycle = &checks.Check{
	ID:    "references_have_no_cycle",
	Title: "no ticket or epic leads back to itself",
	Doc: "No ticket is its own ancestor by `parent_ticket_id` or its own replacement by `supersedes_ticket_id`, " +
		"and no epic waits for itself under `Blocked By Epics`, directly or through others, in either lane. Files " +
		"that all lead to one another are reported once, with one of their cycles.",
	Fix: "remove one reference of the cycle",
	Run: wholeProject(func(p project) []reports.Violation {
		all := p.references()
		return slices.Concat(graph.Cycles(all.parents), graph.Cycles(all.superseded), graph.Cycles(all.dependencies))
	}),
}
