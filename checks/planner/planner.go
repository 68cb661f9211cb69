// Package planner checks the evidence that a Planner hands in for a release.
package planner

import (
	"cmp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// Checks lists the checks of this package.
func Checks() []*checks.Check {
	return []*checks.Check{CommandsPassed, ReleaseCoverage, FollowupsTracked}
}

// entries returns the items of the lists at a path. Where there is no list it returns an error, so the rule is blocked.
func entries(p *checks.Pass, path string) ([]checks.Found, error) {
	lists, err := p.Scope.Select(path)
	if err != nil {
		return nil, err
	}
	if len(lists) == 0 {
		return nil, reports.Problemf(p.Rule.At, "the path %q leads to no list", path).
			WithHint("add the evidence, or correct the rule's path")
	}
	for _, list := range lists {
		if list.Value.Kind() != data.List {
			at := list.At(list.Value)
			return nil, reports.Problemf(at, "%s must be a list, and is %s", list.Field, list.Value.Kind()).
				WithHint("give the evidence as a list of objects")
		}
	}
	return p.Scope.Select(path + "[*]")
}

// pathOr returns the rule's path or, where it has none, the protocol's slot.
func pathOr(p *checks.Pass, slot string) string {
	return strings.TrimSuffix(cmp.Or(p.Rule.Path(), slot), "[*]")
}

// field returns a field of an entry, placed at the entry if it is absent.
func field(entry checks.Found, name string) checks.Found {
	found := checks.Found{Document: checks.Document{Path: entry.Path}, Field: entry.Field + "." + name}
	data.FieldPath(name).Walk(entry.Value, func(_ data.Path, value data.Value) { found.Value = value })
	return found
}

// isTrue reads a boolean. Anything else is reported, and leaves the rule unsettled.
func isTrue(p *checks.Pass, flag checks.Found) bool {
	if flag.Value.Kind() != data.Bool {
		p.Report(reports.OutcomeInconclusive, flag.Violation("true or false"))
		return false
	}
	return flag.Value.Text() == "true"
}

// requireTrue fails the rule on a boolean that is false. key names what the boolean is about.
func requireTrue(p *checks.Pass, flag checks.Found, key string) {
	if !isTrue(p, flag) && flag.Value.Kind() == data.Bool {
		violation := flag.Violation("true")
		violation.Key = key
		p.Fail(violation)
	}
}

// fileOf returns the file that an entry is about, under either of the protocol's names for it.
func fileOf(entry checks.Found) string {
	return cmp.Or(entry.Value.Field("path").Text(), entry.Value.Field("file").Text())
}
