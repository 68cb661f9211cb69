package rules

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

var equalCounts = &checks.Check{
	ID:    "equal_counts",
	Title: "the two counts are equal",
	Fix:   "find the records that one side lacks",
	Doc: "`path` and `expected` are both paths, or `expected` is a number. A number counts as itself, a list or a " +
		"data set as its length, and a path with `[*]` as the values that it leads to. Anything else fails.",
	Args: []string{"path", "expected"},
	Run:  runEqualCounts,
}

func runEqualCounts(pass *checks.Pass) error {
	expected := pass.Rule.Args.Field("expected")
	if pass.Rule.Path() == "" || expected.Kind() != data.Number && expected.Kind() != data.Text {
		const message = "the check equal_counts needs a path, and a path or a number as expected"
		return reports.Problemf(pass.Rule.At, message).
			WithHint(`write path: "source", expected: "derived"`)
	}
	observed, err := countAt(pass, pass.Rule.Path())
	wanted := checks.Found{Document: checks.Document{Path: pass.Rule.At.Path, Value: expected}}
	if err == nil && expected.Kind() == data.Text {
		wanted, err = countAt(pass, expected.Text())
	}
	if err != nil {
		return err
	}
	for _, count := range []checks.Found{observed, wanted} {
		if _, ok := count.Value.Number(); !ok {
			pass.Fail(count.Violation("a number or a list"))
			return nil
		}
	}
	wantedCount, _ := wanted.Value.Number()
	observedCount, _ := observed.Value.Number()
	if wantedCount.Cmp(observedCount) != 0 {
		violation := observed.Violation(wantedCount.String())
		violation.Related = wanted.At(wanted.Value)
		if wanted.Field != "" {
			violation.Message = "as " + wanted.Field + " has it"
		}
		pass.Fail(violation)
	}
	return nil
}

// countAt returns what a path leads to, as a number if it can be counted.
func countAt(pass *checks.Pass, text string) (checks.Found, error) {
	found, err := pass.Scope.Select(text)
	if err != nil {
		return checks.Found{}, err
	}
	if path, _ := data.ParsePath(text); path.HasWildcard() { // Select has parsed it
		for _, each := range found {
			if each.Value.Kind() == data.Absent {
				return each, nil
			}
		}
		return checks.Found{Document: checks.Document{Value: data.NewInt(int64(len(found)))}, Field: text}, nil
	}
	count := found[0]
	list := found[0].Value
	if records := list.Field("records"); records.Kind() == data.List {
		list = records
	}
	if list.Kind() == data.List {
		at := list.Position("")
		count.Value = data.NewInt(int64(list.Len())).At(at.Line, at.Column)
	}
	return count, nil
}
