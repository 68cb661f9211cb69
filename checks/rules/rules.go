// Package rules applies a contract's rules and assertions, and holds the checks of single values.
package rules

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Checks lists the checks of this package.
func Checks() []*checks.Check {
	return append([]*checks.Check{
		requiredField,
		nonEmpty,
		enumValue,
		patternMatch,
		typeCheck,
		equalCounts,
		evidenceAvailability,
		GateAggregate,
		GateCompleteness,
		GateIndependence,
		Assertion,
	}, judgements...)
}

// A Rule is a contract's rule, bound to its check.
type Rule struct {
	*contracts.Rule
	Check *checks.Check
	// Path is where a check of single values applies, and nil for any other check.
	Path data.Path
	test checks.Test
}

// Bind finds the check of each rule. A rule that cannot be applied is blocked in tally, and left out.
func Bind(written []contracts.Rule, known []*checks.Check, tally *reports.Tally) []*Rule {
	var bound []*Rule
	for i := range written {
		rule := &Rule{Rule: &written[i]}
		if err := rule.bind(known); err != nil {
			rule.Check = &checks.Check{
				Title: "the rule can be applied",
				Fix:   "correct the rule; `validator explain` lists the checks",
			}
			rule.block(tally, err)
		} else {
			bound = append(bound, rule)
		}
	}
	return bound
}

// Find returns the check with a name or alias, or else a hint.
func Find(name string, known []*checks.Check) (check *checks.Check, hint string) {
	var names []string
	for _, check := range known {
		if check.ID == name || slices.Contains(check.Aliases, name) {
			return check, ""
		}
		names = append(append(names, check.ID), check.Aliases...)
	}
	return nil, suggest.Hint(name, names)
}

func (r *Rule) bind(known []*checks.Check) (err error) {
	var hint string
	r.Check, hint = Find(r.Type, known)
	if r.Check == nil {
		return reports.Problemf(r.At, "unknown check %q", r.Type).WithHint(hint)
	}
	for i, name := range r.Args.Names() {
		value := r.Args.Items()[i]
		if name != "type" && value.Kind() != data.Null && !slices.Contains(r.Check.Args, name) {
			return reports.Problemf(value.Position(r.At.Path), "the check %s takes no %q", r.Type, name).
				WithHint(cmp.Or(suggest.Hint(name, r.Check.Args), "remove it"))
		}
	}
	if r.Check.Test == nil {
		return nil
	}
	if r.Rule.Path() == "" {
		return reports.Problemf(r.At, "the check %s needs a path", r.Type).
			WithHint(`add path: "a.b" or "items[*].status"`)
	}
	r.Path, err = data.ParsePath(r.Rule.Path())
	if err == nil {
		r.test, err = r.Check.Test(r.Rule)
	}
	return err
}

// Reported returns the rule as findings name it.
func (r *Rule) Reported() reports.Rule { return r.Check.RuleFor(r.Rule) }

// block places at the rule each error that has no place of its own.
func (r *Rule) block(tally *reports.Tally, err error) {
	for _, v := range reports.Violations("", err) {
		if v.Path == "" {
			v.Position = r.At
		}
		tally.Add(r.Reported(), reports.OutcomeBlocked, v)
	}
}

// Facts is what a rule is applied to.
type Facts struct {
	Scope      *checks.Scope
	Sets       map[string][]checks.Document
	Unreadable []string
	History    checks.History
	AllowEmpty bool
	Screen     checks.Screen
	// Artifact is the file that a pass is recorded against.
	Artifact string
}

// Apply judges documents. It does nothing for a rule that follows other checks.
func (r *Rule) Apply(facts Facts, tally *reports.Tally) {
	rule := r.Reported()
	pass := &checks.Pass{
		Rule:       r.Rule,
		Scope:      facts.Scope,
		Sets:       facts.Sets,
		Unreadable: facts.Unreadable,
		History:    facts.History,
		AllowEmpty: facts.AllowEmpty,
		Report: func(outcome reports.Outcome, v reports.Violation) {
			if v.Path == "" {
				v.Position = r.At
			}
			tally.Add(rule, outcome, facts.Screen.Apply(v))
		},
	}
	run := r.Check.Run
	if r.Path != nil {
		run = r.testEach
	} else if run == nil {
		return
	}
	tally.Checked(rule, facts.Artifact)
	if err := run(pass); err != nil {
		r.block(tally, err)
	}
}

func (r *Rule) testEach(pass *checks.Pass) error {
	values, err := pass.Scope.Select(r.Rule.Path())
	for _, found := range values {
		if !r.test.Holds(found.Value) {
			violation := found.Violation(r.test.Expected)
			violation.Related = r.At
			pass.Fail(violation)
		}
	}
	if err == nil && len(values) == 0 && !pass.AllowEmpty {
		at := r.At
		if pass.Scope.Within != nil {
			at = pass.Scope.Within.At(pass.Scope.Within.Value)
		}
		return r.selectsNothing(at)
	}
	return err
}

func (r *Rule) selectsNothing(at reports.Position) error {
	return reports.Problemf(at, "the path %s selects no value, so nothing was checked", r.Path).
		WithHint("if an empty list is right, set allow_empty: true in the contract")
}
