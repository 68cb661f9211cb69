package gate

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
)

// checkDiffRules applies what policy asks of every diff.
func checkDiffRules(s *subject, out *ledger, work []git.Change) {
	if !s.policy.HasDiffRules() {
		return
	}
	if !s.change.InGit() {
		out.own.Tally.Add(baseKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: at(contracts.ProjectFile),
			Message:  "policy has rules for the diff, and outside git there is none",
			Hint:     "run the gate in the project's git repository",
		})
		return
	}
	var names []string
	lines := 0
	for _, edit := range work {
		lines += edit.Added + edit.Deleted
	}
	for _, edit := range change.Files(work) {
		names = append(names, change.Names(edit)...)
	}
	checkTicketRequired(s, out.own, names)
	checkSize(out.own, "max_changed_files", s.policy.MaxChangedFiles, len(work))
	checkSize(out.own, "max_changed_lines", s.policy.MaxChangedLines, lines)
	for _, coupling := range s.policy.Touching {
		checkCoupling(s, out.own, coupling, names)
	}
}

func checkSize(part *reports.Part, field string, most, size int) {
	if most == 0 {
		return
	}
	part.Tally.Checked(changeSize.Rule(), contracts.ProjectFile)
	if size > most {
		part.Tally.Add(changeSize.Rule(), reports.Failed, reports.Violation{
			Position: at(
				contracts.ProjectFile,
			),
			Field:    field,
			Expected: fmt.Sprint("at most ", most),
			Observed: fmt.Sprint(size),
		})
	}
}

func checkCoupling(s *subject, part *reports.Part, coupling contracts.Coupling, names []string) {
	part.Tally.Checked(coupled.Rule(), contracts.ProjectFile)
	first := slices.IndexFunc(names, func(name string) bool { return glob.CoversAny(coupling.Paths, name) })
	// Deleting a file, or changing its mode, writes nothing in it.
	writesRequired := slices.ContainsFunc(s.change.Edits, func(edit git.Change) bool {
		return edit.Kind != git.Deleted && edit.Added+edit.Deleted > 0 && glob.CoversAny(coupling.Requires, edit.Path)
	})
	if first >= 0 && !writesRequired {
		part.Tally.Add(coupled.Rule(), reports.Failed, reports.Violation{
			Position: at(names[first]),
			Message:  "a change here needs a change to " + strings.Join(coupling.Requires, " or "),
		})
	}
}

func checkTicketRequired(s *subject, part *reports.Part, names []string) {
	if len(s.policy.TicketRequired) > 0 {
		part.Tally.Checked(ticketRequired.Rule(), contracts.ProjectFile)
	}
	for _, name := range names {
		allows := func(t *entry) bool {
			// A ticket whose result the base has already would otherwise open these paths for ever.
			isUnderWay := t.result == nil || s.change.EditOf(t.ResultPath) != change.Kept
			return t.open && t.before != nil && isUnderWay && t.MayWrite(name)
		}
		if glob.CoversAny(s.policy.TicketRequired, name) && !slices.ContainsFunc(s.tickets.inPlay, allows) {
			part.Tally.Add(ticketRequired.Rule(), reports.Failed, reports.Violation{
				Position: at(name),
				Message:  "policy lets this file change only under an open ticket that the base has",
			})
		}
	}
}

// checkOutsideEdits lists the edits beyond the project root, which nothing else judges. Under a ticket
// that limits what may be written they need approval, unless they are another project's to judge.
func checkOutsideEdits(s *subject, out *ledger) {
	var scoped []*entry
	for _, t := range s.tickets.inPlay {
		if t.open && len(t.WritePaths) > 0 {
			scoped = append(scoped, t)
		}
	}
	isProjectRoot := func(folder fs.FS) bool {
		return change.Exists(folder, contracts.ProjectFile) || len(s.format.List(s.filesOf(folder))) > 0
	}
	for _, edit := range s.change.Outside {
		out.notChecked(at(edit.Path), "%s outside the project root", edit.Kind)
		for _, name := range change.Names(edit) {
			if len(scoped) == 0 || slices.ContainsFunc(scoped, func(t *entry) bool { return namesOutside(t, name) }) {
				continue
			}
			first := scoped[0]
			switch elsewhere, err := s.change.InOtherProject(name, isProjectRoot); {
			case err != nil:
				out.own.Tally.AddError(baseKnown.Rule(), reports.OutcomeBlocked, "", err)
			case !elsewhere:
				out.of(first).Tally.Add(withinScope.Rule(), reports.Review, reports.Violation{
					Position: at(name),
					Key:      first.ID,
					Related:  first.Fields.WritePaths.At,
					Message:  "this file is outside the project root, and in no other project",
					Hint:     "move it to a change of its own, or " + evidence.ApprovalHint,
				})
			}
		}
	}
}

// namesOutside reports whether a ticket lets its work change a file beyond the root. Only a pattern with .. does.
func namesOutside(t *entry, name string) bool {
	return slices.ContainsFunc(t.WritePaths, func(pattern string) bool {
		return strings.HasPrefix(pattern, "../") && glob.Covers(pattern, name)
	})
}
