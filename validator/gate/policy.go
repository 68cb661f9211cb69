package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
)

// checkPolicy applies what policy asks of every diff.
func (g *gate) checkPolicy() {
	if !g.hasPolicy() {
		return
	}
	if g.repository == nil {
		g.add(g.own, baseKnown, reports.Unjudged, reports.Violation{
			Position: at(contracts.ProjectFile),
			Message:  "policy has rules for the diff, and outside git there is none",
			Hint:     "run the gate in the project's git repository",
		})
		return
	}
	var names []string
	lines, changes := 0, g.workChanges()
	for _, change := range changes {
		names, lines = append(names, namesOf(change)...), lines+change.Added+change.Deleted
	}
	g.checkTicketRequired(names)
	for _, bound := range []struct {
		field      string
		most, size int
	}{{"max_changed_files", g.policy.MaxChangedFiles, len(changes)}, {"max_changed_lines", g.policy.MaxChangedLines, lines}} {
		if bound.most == 0 {
			continue
		}
		g.own.Tally.Checked(changeSize.Rule(), contracts.ProjectFile)
		if bound.size > bound.most {
			g.add(g.own, changeSize, reports.Failed, reports.Violation{
				Position: at(contracts.ProjectFile),
				Field:    bound.field,
				Expected: fmt.Sprint("at most ", bound.most),
				Observed: fmt.Sprint(bound.size),
			})
		}
	}
	for _, coupling := range g.policy.Touching {
		g.own.Tally.Checked(coupled.Rule(), contracts.ProjectFile)
		first := slices.IndexFunc(names, func(name string) bool { return Covered(coupling.Paths, name) })
		if first >= 0 && !g.writes(coupling.Requires) {
			g.add(g.own, coupled, reports.Failed, reports.Violation{
				Position: at(names[first]),
				Message:  "a change here needs a change to " + strings.Join(coupling.Requires, " or "),
			})
		}
	}
}

func (g *gate) checkTicketRequired(names []string) {
	if len(g.policy.TicketRequired) > 0 {
		g.own.Tally.Checked(ticketRequired.Rule(), contracts.ProjectFile)
	}
	for _, name := range names {
		if !Covered(g.policy.TicketRequired, name) {
			continue
		}
		// A ticket whose result the base already has would otherwise be a key to these paths for ever.
		ticketed := slices.ContainsFunc(g.inPlay, func(t *ticket) bool {
			return t.open && t.before != nil && (t.result == nil || g.editOf(t.ResultPath) != kept) &&
				(len(t.WritePaths) == 0 || Covered(t.WritePaths, name))
		})
		if !ticketed {
			g.add(g.own, ticketRequired, reports.Failed, reports.Violation{
				Position: at(name),
				Message:  "policy lets this file change only under an open ticket that the base has",
			})
		}
	}
}

// writes reports whether the change writes something in one of these files. Deleting one, or changing its mode,
// does not.
func (g *gate) writes(patterns []string) bool {
	return slices.ContainsFunc(g.changes, func(c git.Change) bool {
		return c.Kind != git.Deleted && c.Added+c.Deleted > 0 && Covered(patterns, c.Path)
	})
}
