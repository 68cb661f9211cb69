// Package graph judges references between things that have ids: each must
// lead somewhere, and none may lead back to where it started.
package graph

import (
	"fmt"
	"maps"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// suggested bounds how many unknown ids get a suggestion: each is compared with every known one.
const suggested = 50

// A Link is a reference from one id to another.
type Link struct {
	From, To string
	// Field and At say where the reference is written.
	Field string
	At    reports.Position
}

// Dangling returns a violation for each link that leads to none of ids, which
// may repeat. noun says what they are the ids of, as in "ticket".
func Dangling(links []Link, ids []string, noun string) []reports.Violation {
	known := make(map[string]bool, len(ids))
	for _, id := range ids {
		known[id] = true
	}
	choices := slices.Sorted(maps.Keys(known))
	hints := map[string]string{}
	var violations []reports.Violation
	for _, link := range links {
		if known[link.To] {
			continue
		}
		if _, asked := hints[link.To]; !asked && len(hints) < suggested {
			hints[link.To] = hint(link, choices)
		}
		violations = append(violations, reports.Violation{
			Position: link.At,
			Field:    link.Field,
			Expected: "the id of an existing " + noun,
			Observed: link.To,
			Hint:     hints[link.To],
		})
	}
	return violations
}

func hint(link Link, choices []string) string {
	const longestID = 200 // what is longer is prose, and costly to compare
	if len(link.To) > longestID {
		return ""
	}
	others := slices.DeleteFunc(slices.Clone(choices), func(id string) bool { return id == link.From })
	if closest := suggest.Closest(link.To, others); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return ""
}
