package reports

import (
	"slices"
	"strings"
)

// An Allowance is a tolerance, or another way to compare one field loosely, and what it let pass.
type Allowance struct {
	Field string `json:"field"`
	// Tolerance is spelt for people, as in "0.005" or "0.01 or 0.001 relative".
	Tolerance string `json:"tolerance,omitempty"`
	// Absorbed counts the values that differed within the tolerance, and Largest is the widest of those gaps.
	Absorbed int    `json:"absorbed,omitzero"`
	Largest  string `json:"largest_difference,omitempty"`
	// Transforms lists what was done to the derived values before they were compared.
	Transforms []string `json:"derived_transforms,omitempty"`
}

// MergeAllowances adds up the allowances that are alike but for what they absorbed, and sorts them by field.
func MergeAllowances(allowances []Allowance) []Allowance {
	compare := func(a, b Allowance) int {
		return slices.Compare(append([]string{a.Field, a.Tolerance}, a.Transforms...),
			append([]string{b.Field, b.Tolerance}, b.Transforms...))
	}
	var merged []Allowance
	for _, next := range slices.SortedFunc(slices.Values(allowances), compare) {
		if len(merged) == 0 || compare(merged[len(merged)-1], next) != 0 {
			merged = append(merged, next)
			continue
		}
		last := &merged[len(merged)-1]
		last.Absorbed += next.Absorbed
		if compareSizes(next.Largest, last.Largest) > 0 {
			last.Largest = next.Largest
		}
	}
	return merged
}

// An AcceptedDifference is one row of a contract's file of known differences.
type AcceptedDifference struct {
	// Position is the row's own.
	Position
	Key      string `json:"key,omitempty"`
	Field    string `json:"field,omitempty"`
	Expected string `json:"expected,omitempty"`
	Observed string `json:"observed,omitempty"`
	Reason   string `json:"reason"`
	// Occurs is set if the run met the difference.
	Occurs bool `json:"occurs"`
}

// AcceptedOccur warns of an accepted difference that the data no longer has.
var AcceptedOccur = Rule{
	ID:       "accepted_differences_occur",
	Severity: Warn,
	Title:    "every accepted difference still occurs",
	Fix:      "remove the row from the file of accepted differences",
}

// Violation describes the difference, with its reason as the message.
func (a AcceptedDifference) Violation() Violation {
	return Violation{
		Position: a.Position,
		Key:      a.Key,
		Field:    a.Field,
		Expected: a.Expected,
		Observed: a.Observed,
		Message:  strings.TrimSpace(a.Reason),
	}
}

// staleEntries returns the warnings about accepted differences that did not occur. Only the whole of a run can
// tell, so they are made when a report is assembled, for a part whose entries show that it read such a file.
func (r *Reconciliation) staleEntries(entries []Entry) []Entry {
	applies := slices.ContainsFunc(entries, func(e Entry) bool { return e.Rule.ID == AcceptedOccur.ID })
	if r == nil || !applies {
		return nil
	}
	var stale Tally
	for _, accepted := range r.Accepted {
		if !accepted.Occurs {
			violation := accepted.Violation()
			violation.Table = r.Table
			violation.Message = "no longer occurs; it was accepted as: " + violation.Message
			stale.Add(AcceptedOccur, Failed, violation)
		}
	}
	return stale.Entries()
}
