package railyard

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// IDsUnique reports an id that two tickets, epics or results share.
var IDsUnique = &checks.Check{
	ID:    "ids_unique",
	Title: "no id is used twice",
	Doc: "No two files in the set `tickets` share an id, whatever their lanes, and the same holds for `epics` and " +
		"for `results`. With `path`, the ids that it leads to are compared instead. " + missingID,
	Fix:  "give one of the two a new id, or remove it",
	Args: []string{"path", "optional"},
	Run: func(p *checks.Pass) error {
		if p.Rule.Path() == "" {
			return wholeProject(repeatedIDs)(p)
		}
		var ids []named
		collect := eachID(func(_ *checks.Pass, id checks.Found) {
			ids = append(ids, named{id.Value.Text(), id.At(id.Value)})
		})
		err := collect(p)
		for _, violation := range repeats(ids) {
			p.Fail(violation)
		}
		return err
	},
}

// named is an id and where it is declared.
type named struct {
	id string
	at reports.Position
}

func repeatedIDs(p project) []reports.Violation {
	var tickets, epics, results []named
	for _, ticket := range p.tickets {
		tickets = append(tickets, named{ticket.ID, ticket.FieldAt("ticket_id")})
	}
	for _, epic := range p.epics {
		epics = append(epics, named{epic.ID, epic.At(front(epic.Document, "epic_id"))})
	}
	for _, result := range p.results {
		results = append(results, named{result.TicketID, result.FieldAt("ticket_id")})
	}
	return slices.Concat(repeats(tickets), repeats(epics), repeats(results))
}

// repeats returns a violation for each use of an id but the first.
func repeats(ids []named) []reports.Violation {
	var violations []reports.Violation
	first := map[string]reports.Position{}
	for _, each := range ids {
		if earlier, repeated := first[each.id]; repeated {
			violations = append(violations, reports.Violation{
				Position: each.at,
				Key:      each.id,
				Message:  "this id is already in use",
				Related:  earlier,
			})
		} else {
			first[each.id] = each.at
		}
	}
	return violations
}
