package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/ticket"
)

// NeedsApproval reports whether any of some parts holds a question that only a person can settle.
func NeedsApproval(parts ...*reports.Part) bool {
	return slices.ContainsFunc(parts, func(part *reports.Part) bool { return part.Tally.Has(awaitsApproval) })
}

func awaitsApproval(e *reports.Entry) bool { return e.Outcome == reports.Review }

// RefuseApprover says why a name may not approve, or returns nil. With no approvers named, anyone but a Runner may.
func RefuseApprover(name string, approvers, runners []string) error {
	switch {
	case len(approvers) > 0 && !ticket.IsAmong(name, approvers):
		return fmt.Errorf("%s is not among the approvers that the base names (%s)", name, strings.Join(approvers, ", "))
	case ticket.IsAmong(name, runners):
		return fmt.Errorf("%s is the Runner of a ticket in play", name)
	default:
		return nil
	}
}

// Approve settles the questions in some parts. They stay listed, and no failure is touched.
func Approve(name string, parts ...*reports.Part) {
	for _, part := range parts {
		part.Tally.Rewrite(func(e reports.Entry) ([]reports.Entry, bool) {
			if !awaitsApproval(&e) {
				return nil, false
			}
			e.Outcome = reports.Passed
			e.Rule.Title = "approved by " + name
			for i := range e.Violations {
				e.Violations[i].Hint = ""
			}
			return []reports.Entry{e}, true
		})
	}
}
