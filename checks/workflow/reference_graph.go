package workflow

import (
	"cmp"
	"maps"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/graph"
	"github.com/validator/validator/reports"
)

// ReferenceGraph reports references that lead nowhere, or back to where they started.
var ReferenceGraph = &checks.Check{
	ID:    "reference_graph",
	Title: "every reference leads somewhere, and none leads back to itself",
	Fix:   "correct the reference, or add what it names",
	Doc: "Each item is a reference `from` one id `to` another. Beside `items`, `ids` lists the ids that exist and " +
		"`noun` says what they are the ids of. Where ids are local to a `group`, each item names its group and " +
		"`ids` maps each group to its list. Ids that all lead to one another are reported once. While a file is " +
		"left out, a reference to no id is blocked. Violations are worded " +
		"by the check, and not by the item." + placeDoc,
	Args: []string{"items", "ids", "noun"},
	Run:  overItems([]string{"from", "to"}, referenceGraph),
}

type reference struct {
	place
	Group string `json:"group"`
	From  string `json:"from"`
	To    string `json:"to"`
}

func referenceGraph(p *pass, references []reference) error {
	groups := map[string][]graph.Link{}
	for _, r := range references {
		groups[r.Group] = append(groups[r.Group], graph.Link{
			From:  r.From,
			To:    r.To,
			Field: r.Field,
			At:    p.position(r.place),
		})
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		written := p.Rule.Args.Field("ids")
		if group != "" {
			written = written.Field(group)
		}
		var ids []string
		for _, id := range written.Items() {
			ids = append(ids, id.Text())
		}
		for _, violation := range graph.Dangling(groups[group], ids, cmp.Or(p.Rule.Args.Field("noun").Text(), "item")) {
			if len(p.Unreadable) == 0 {
				p.Fail(violation)
				continue
			}
			violation.Message = "it may be in a file that was left out"
			violation.Hint = "fix " + p.Unreadable[0] + " first"
			p.Report(reports.OutcomeBlocked, violation)
		}
		for _, violation := range graph.Cycles(groups[group]) {
			p.Fail(violation)
		}
	}
	return nil
}
