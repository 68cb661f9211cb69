package workflow

import "github.com/validator/validator/checks"

// UniqueValues reports each value that an earlier item has too.
var UniqueValues = &checks.Check{
	ID:    "unique_values",
	Title: "no value is used twice",
	Fix:   "give each a value of its own",
	Doc: "Each item has a text `value`, and may have a `group` within which it must be unique. " +
		"Every use after the first is a violation." + placeDoc,
	Args: []string{"items"},
	Run:  overItems([]string{"value"}, uniqueValues),
}

type use struct {
	place
	Group string `json:"group"`
	Value string `json:"value"`
}

func uniqueValues(p *pass, uses []use) error {
	type key struct{ group, value string }
	first := map[key]place{}
	for _, u := range uses {
		earlier, repeated := first[key{u.Group, u.Value}]
		if !repeated {
			first[key{u.Group, u.Value}] = u.place
			continue
		}
		violation := p.violation(u.place, "")
		violation.Related = p.position(earlier)
		violation.Expected = "a value that is not already used in " + violation.Related.Path
		violation.Observed = u.Value
		p.Fail(violation)
	}
	return nil
}
