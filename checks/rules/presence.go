package rules

import (
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
)

var requiredField = &checks.Check{
	ID:    "required_field",
	Title: "the field has a value",
	Fix:   "add the field",
	Doc: "As in Railyard, a field is missing if it is absent, null or empty text. An empty list or object is " +
		"present.",
	Args: []string{"path"},
	Test: func(*contracts.Rule) (checks.Test, error) {
		return checks.Test{Expected: "a value", Holds: func(v data.Value) bool { return !v.IsEmpty() }}, nil
	},
}

var nonEmpty = &checks.Check{
	ID:    "non_empty",
	Title: "the value is not empty",
	Fix:   "fill in the value",
	Doc:   "Absent, null, blank text, an empty list and an empty object all fail. `0` and `false` pass.",
	Args:  []string{"path"},
	Test: func(*contracts.Rule) (checks.Test, error) {
		return checks.Test{Expected: "something", Holds: hasContent}, nil
	},
}

func hasContent(v data.Value) bool { return v.Len() > 0 || strings.TrimSpace(v.Text()) != "" }
