package gate

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// seekApproval lets an approver settle the gate's own questions. It never touches a failure, or what a contract found.
func (g *gate) seekApproval(ctx context.Context) {
	parts := []*reports.Part{g.own}
	for _, t := range g.inPlay {
		parts = append(parts, t.part)
	}
	waiting := func(e *reports.Entry) bool { return e.Outcome == reports.Review }
	if !slices.ContainsFunc(parts, func(part *reports.Part) bool { return part.Tally.Has(waiting) }) {
		return
	}
	name, err := g.approver(ctx)
	if err != nil {
		g.own.Notef("There is no approval: %v.", err)
	}
	if err != nil || name == "" {
		return
	}
	g.trail.ApprovedBy = name
	for _, part := range parts {
		part.Tally.Rewrite(func(e reports.Entry) ([]reports.Entry, bool) {
			if !waiting(&e) {
				return nil, false
			}
			e.Outcome, e.Rule.Title = reports.Passed, "approved by "+name
			for i := range e.Violations {
				e.Violations[i].Hint = ""
			}
			return []reports.Entry{e}, true
		})
	}
}

func (g *gate) approver(ctx context.Context) (string, error) {
	name, allowed := strings.TrimSpace(g.ApprovedBy), g.basePolicy.Approvers
	if name == "" && g.Approver != nil {
		var err error
		name, err = g.Approver(ctx, g.basePolicy)
		if err != nil {
			return "", err
		}
		allowed = nil // it has applied them
	}
	switch {
	case name == "":
		return "", nil
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, func(approver string) bool { return sameName(approver, name) }):
		return "", errors.New(
			name + " is not among the approvers that the base names (" + strings.Join(allowed, ", ") + ")",
		)
	case slices.ContainsFunc(g.inPlay, func(t *ticket) bool { return t.open && g.isRunner(t, name) }):
		return "", errors.New(name + " is the Runner of a ticket in play")
	}
	return name, nil
}
