package rules

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

var enumValue = &checks.Check{
	ID:      "enum_value",
	Aliases: []string{"status_equals"},
	Title:   "the value is one of those expected",
	Fix:     "use one of the expected values",
	Doc:     "`expected` is one value or a list of them. Letter case counts, and an absent value fails.",
	Args:    []string{"path", "expected"},
	Test: func(rule *contracts.Rule) (checks.Test, error) {
		choices := choicesOf(rule)
		if len(choices) == 0 {
			const message = "the check %s needs at least one expected value"
			return checks.Test{}, reports.Problemf(rule.At, message, rule.Type).
				WithHint(`add expected: "done", or a list`)
		}
		shown := make([]string, len(choices))
		for i, choice := range choices {
			shown[i] = choice.String()
		}
		return checks.Test{Expected: strings.Join(shown, " | "), Holds: func(v data.Value) bool {
			return slices.ContainsFunc(choices, func(choice data.Value) bool { return data.Equal(choice, v) })
		}}, nil
	},
}

// choicesOf returns a rule's expected values, written as a list or alone.
func choicesOf(rule *contracts.Rule) []data.Value {
	switch expected := rule.Args.Field("expected"); expected.Kind() {
	case data.Absent:
		return nil
	case data.List:
		return expected.Items()
	default:
		return []data.Value{expected}
	}
}
