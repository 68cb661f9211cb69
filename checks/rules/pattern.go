package rules

import (
	"regexp"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

var patternMatch = &checks.Check{
	ID:    "pattern_match",
	Title: "the text matches the pattern",
	Fix:   "change the text to fit the pattern",
	Doc: "`expected` is a regular expression in RE2 syntax. It may match anywhere: anchor it with " +
		"`^` and `$`. A value that is not text fails.",
	Args: []string{"path", "expected"},
	Test: func(rule *contracts.Rule) (checks.Test, error) {
		expected := rule.Args.Field("expected")
		if expected.Kind() != data.Text || expected.IsEmpty() {
			return checks.Test{}, reports.Problemf(rule.At, "the check pattern_match needs a pattern").
				WithHint(`add expected: "^ORD-[0-9]+$"`)
		}
		pattern, err := regexp.Compile(expected.Text())
		if err != nil {
			return checks.Test{}, reports.Problemf(expected.Position(rule.At.Path), "%v", err).
				WithHint("patterns are in RE2 syntax")
		}
		return checks.Test{
			Expected: "text that matches " + expected.Text(),
			Holds:    func(v data.Value) bool { return v.IsText() && pattern.MatchString(v.Text()) },
		}, nil
	},
}
