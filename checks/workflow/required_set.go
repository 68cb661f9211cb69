package workflow

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks"
)

// RequiredSet reports each required name that is not among those found.
var RequiredSet = &checks.Check{
	ID:    "required_set",
	Title: "everything that is required is there",
	Fix:   "add what is missing",
	Doc: "Each item has two lists of texts, `required` and `found`. Each one that is required and not found is a " +
		"violation, with it as the key. Case counts unless the item has `ignore_case: true`." + placeDoc,
	Args: []string{"items"},
	Run:  overItems([]string{"required", "found"}, requiredSet),
}

type requirement struct {
	place
	Required   []string `json:"required"`
	Found      []string `json:"found"`
	IgnoreCase bool     `json:"ignore_case"`
}

func requiredSet(p *pass, requirements []requirement) error {
	for _, r := range requirements {
		for _, name := range r.Required {
			isName := func(found string) bool { return found == name || r.IgnoreCase && strings.EqualFold(found, name) }
			if !slices.ContainsFunc(r.Found, isName) {
				r.Key = name
				p.Fail(p.violation(r.place, "this is required, and missing"))
			}
		}
	}
	return nil
}
