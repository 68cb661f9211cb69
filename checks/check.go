// Package checks defines a check and the facts that it may ask for. A check
// touches no disk, clock or environment: it is fed.
package checks

import (
	"cmp"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Check is one thing that can be required, with its documentation. It has at
// most one of Test, Run and Follows. With none, the engine or the gate applies
// it unasked, and no rule can name it.
type Check struct {
	ID string
	// Aliases are other names that a rule may call the check by.
	Aliases []string
	// Severity is the default for rules; empty means an error.
	Severity reports.Severity
	// Title says what holds when the check passes, and Fix what to do when it does not.
	Title, Fix string
	// Doc gives the details: arguments, and what empty, missing and null mean.
	Doc string
	// Args lists the keys that a rule's check object may have besides type.
	Args []string

	// Test makes a test of each value that a rule's path leads to. An error means that the rule is unusable.
	Test func(rule *contracts.Rule) (Test, error)
	// Run judges whole documents. It returns an error only when it could not decide.
	Run func(*Pass) error
	// Follows lists checks of a reconciliation or schema whose results are this check's too.
	Follows []*Check
}

// A Test judges one value, which is absent where a path breaks off.
type Test struct {
	// Expected describes the values that hold.
	Expected string
	// Holds may be called from many goroutines.
	Holds func(data.Value) bool
}

// Rule returns the check under its own id and severity.
func (c *Check) Rule() reports.Rule {
	return reports.Rule{ID: c.ID, Severity: cmp.Or(c.Severity, reports.Error), Title: c.Title, Fix: c.Fix}
}

// RuleFor returns the check as a contract's rule names it.
func (c *Check) RuleFor(rule *contracts.Rule) reports.Rule {
	return reports.Rule{
		ID:       rule.ID,
		Severity: cmp.Or(rule.Severity, c.Severity, reports.Error),
		Title:    cmp.Or(rule.Description, c.Title),
		Fix:      cmp.Or(rule.Fix, c.Fix),
	}
}

// Describe returns the documentation of a rule that a package below this one applies.
func Describe(rule reports.Rule, doc string) *Check {
	return &Check{ID: rule.ID, Severity: rule.Severity, Title: rule.Title, Fix: rule.Fix, Doc: doc}
}
