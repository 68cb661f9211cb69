package gate

import (
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// workEdits returns the edits that are the work itself, and not about it.
func workEdits(s *subject, proofs []proof) []git.Change {
	// A file counts as a result or a report only on these conditions, or any file could be called one.
	aside := map[string]bool{}
	for _, t := range s.tickets.inPlay {
		aside[t.recordPath] = true
		if t.before != nil && t.before.ResultPath == t.ResultPath || s.format.IsResultName(t.ResultPath) {
			aside[t.ResultPath] = true
		}
	}
	for _, p := range proofs {
		if path.Ext(p.reportPath) == ".json" && s.change.EditOf(p.reportPath) == change.Added {
			aside[p.reportPath] = true
		}
	}
	isWork := func(name string) bool { return !aside[name] && !isWorkflowFile(name) }
	return slices.DeleteFunc(slices.Clone(s.change.Edits), func(edit git.Change) bool {
		return !slices.ContainsFunc(change.Names(edit), isWork)
	})
}

// checkResultsAgainstDiff holds what the results of open tickets say to the real change, from medium risk up.
func checkResultsAgainstDiff(s *subject, out *ledger, work []git.Change, underReview map[string]bool) {
	var strict []*entry
	listedBy := map[string][]*entry{}
	for _, t := range s.tickets.inPlay {
		if !t.open || t.result == nil || t.Requirement == ticket.Invalid {
			continue
		}
		for _, name := range t.result.FilesChanged {
			listedBy[name] = append(listedBy[name], t)
		}
		checkOverlap(s, out.of(t), t)
		if t.Risk.AtLeast(contracts.Medium) {
			strict = append(strict, t)
			ticket.CheckBoxes(out.of(t), t.Ticket, t.result)
			checkCitations(s, out.of(t), t)
		}
	}
	if len(strict) == 0 || !s.change.InGit() {
		return
	}
	for _, t := range strict {
		checkListedFiles(s, out.of(t), t)
	}
	for _, edit := range work {
		if underReview[edit.Path] {
			continue
		}
		if len(listedBy[edit.Path]) == 0 {
			reportUnlisted(s, out, strict[0], edit)
		}
		checkScope(out, edit, ownersOf(listedBy[edit.Path], strict))
	}
}

// ownersOf returns the tickets whose scope a file must lie in. Those that list it come before the others,
// but a ticket that the change itself brings cannot widen the scope of one that the base has.
func ownersOf(listing, strict []*entry) []*entry {
	inBase := func(tickets []*entry) []*entry {
		return slices.DeleteFunc(slices.Clone(tickets), func(t *entry) bool { return t.before == nil })
	}
	for _, owners := range [][]*entry{inBase(listing), inBase(strict), listing} {
		if len(owners) > 0 {
			return owners
		}
	}
	return strict
}

func reportUnlisted(s *subject, out *ledger, t *entry, edit git.Change) {
	v := reports.Violation{
		Position: at(edit.Path),
		Key:      t.ID,
		Related:  t.result.Fields.FilesChanged.At,
		Message:  "this file was " + string(edit.Kind) + ", and no result lists it",
	}
	if s.change.EditOf(t.ResultPath) == change.Kept {
		v.Hint = "the base has this ticket's result but not its record, so it is still open: " +
			"close it first, in a change of its own, with " + evidence.RemakeCommand(t.ID)
	}
	out.of(t).Tally.Add(filesClaimed.Rule(), reports.Failed, v)
}

// checkListedFiles fails a result that lists a file which the change does not touch.
func checkListedFiles(s *subject, part *reports.Part, t *entry) {
	if s.change.EditOf(t.ResultPath) == change.Kept {
		return // it spoke of an earlier change
	}
	part.Tally.Checked(filesClaimed.Rule(), t.ResultPath)
	var listedEarlier []string
	if before := s.baseResult(t); before != nil {
		listedEarlier = before.FilesChanged
	}
	field := t.result.Fields.FilesChanged
	for _, name := range t.result.FilesChanged {
		if s.isChanged(name) || isWorkflowFile(name) || slices.Contains(listedEarlier, name) {
			continue
		}
		part.Tally.Add(filesClaimed.Rule(), reports.Failed, reports.Violation{
			Position: field.At,
			Key:      t.ID,
			Field:    field.Name,
			Message:  "the result lists " + name + ", which the change does not touch",
		})
	}
}

// isChanged reports whether the change touches a file, which may be one that git ignores or lie outside the root.
func (s *subject) isChanged(name string) bool {
	isOutside := slices.ContainsFunc(s.change.Outside, func(edit git.Change) bool { return edit.Path == name })
	return s.change.Has(name) || s.change.EditOf(name) == change.Added || isOutside
}

// checkScope requires that one of the tickets which own an edit may write its files.
func checkScope(out *ledger, edit git.Change, owners []*entry) {
	first := owners[0]
	if len(first.WritePaths) > 0 {
		out.of(first).Tally.Checked(withinScope.Rule(), first.Path)
	}
	for _, name := range change.Names(edit) {
		mayWrite := func(t *entry) bool { return t.MayWrite(name) }
		if slices.ContainsFunc(owners, mayWrite) || isWorkflowFile(name) {
			continue
		}
		out.of(first).Tally.Add(withinScope.Rule(), reports.Failed, reports.Violation{
			Position: at(name),
			Key:      first.ID,
			Related:  first.Fields.WritePaths.At,
			Message:  "this file is outside " + strings.Join(first.WritePaths, "; "),
		})
	}
}

// checkCitations requires each file that a result cites as evidence.
func checkCitations(s *subject, part *reports.Part, t *entry) {
	field := t.result.Fields.Evidence
	for _, entry := range t.result.Evidence {
		if s.judge.Files.Has(entry) {
			continue // a name with spaces
		}
		for _, name := range ticket.CitedFiles(entry) {
			part.Tally.Checked(citationsExist.Rule(), t.ResultPath)
			willBeWritten := s.request.Run &&
				(name == t.recordPath || evidence.IsOwnFile(name) && evidence.IsFile(name))
			if change.Exists(s.change.After, name) || s.change.Has(name) || willBeWritten {
				continue
			}
			part.Tally.Add(citationsExist.Rule(), reports.Failed, reports.Violation{
				Position: field.At,
				Key:      t.ID,
				Field:    field.Name,
				Message:  "the result cites " + name + ", which is not in the project",
			})
		}
	}
}

// checkOverlap warns of another open ticket that may write the same files.
func checkOverlap(s *subject, part *reports.Part, t *entry) {
	for _, other := range s.tickets.all {
		reportsItself := other.open && other.result != nil && other.ID < t.ID
		if other == t || reportsItself {
			continue
		}
		if own, theirs := glob.Overlap(t.WritePaths, other.WritePaths); own != "" && s.isOpen(other) {
			part.Tally.Add(scopesApart.Rule(), reports.Failed, reports.Violation{
				Position: t.Fields.WritePaths.At,
				Key:      t.ID,
				Related:  other.Fields.WritePaths.At,
				Message:  own + " overlaps " + theirs + " of the open ticket " + other.ID,
			})
		}
	}
}
