package rules

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

var typeCheck = &checks.Check{
	ID:    "type_check",
	Title: "the value has the expected type",
	Fix:   "write the value in that type",
	Doc: "`expected` is `string`, `number`, `integer`, `boolean`, `array`, `object` or `null`, or a list of " +
		"them. A table's cell has each type that it is spelt plainly as.",
	Args: []string{"path", "expected"},
	Test: testType,
}

var types = map[string]func(data.Value) bool{
	"string": data.Value.IsText,
	"number": func(v data.Value) bool {
		_, ok := v.Number()
		return ok && v.Kind() != data.Text
	},
	"integer": func(v data.Value) bool {
		number, ok := v.Number()
		return ok && v.Kind() != data.Text && number.IsInteger()
	},
	"boolean": func(v data.Value) bool {
		_, ok := v.Bool()
		return ok
	},
	"array":  func(v data.Value) bool { return v.Kind() == data.List },
	"object": func(v data.Value) bool { return v.Kind() == data.Object },
	"null":   func(v data.Value) bool { return data.Equal(v, data.NewNull()) },
}

func testType(rule *contracts.Rule) (checks.Test, error) {
	var names []string
	var tests []func(data.Value) bool
	for _, choice := range choicesOf(rule) {
		if types[choice.Text()] == nil {
			return checks.Test{}, reports.Problemf(choice.Position(rule.At.Path), "unknown type %s", choice).
				WithHint(suggest.Hint(choice.Text(), slices.Collect(maps.Keys(types))))
		}
		names = append(names, choice.Text())
		tests = append(tests, types[choice.Text()])
	}
	if len(tests) == 0 {
		return checks.Test{}, reports.Problemf(rule.At, "the check type_check needs a type").
			WithHint(`add expected: "string"`)
	}
	return checks.Test{Expected: strings.Join(names, " | "), Holds: func(v data.Value) bool {
		return slices.ContainsFunc(tests, func(test func(data.Value) bool) bool { return test(v) })
	}}, nil
}
