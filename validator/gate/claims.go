package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// checkClaims holds the open tickets of medium and high risk to the real diff.
func (g *gate) checkClaims() {
	var open, strict []*ticket
	for _, t := range g.inPlay {
		if !t.open || t.result == nil {
			continue
		}
		open = append(open, t)
		if t.Risk.AtLeast(contracts.Medium) {
			strict = append(strict, t)
		}
		g.checkOverlap(t)
	}
	for _, t := range strict {
		g.checkBoxes(t)
		g.checkCitations(t)
	}
	if len(strict) == 0 || g.repository == nil {
		return
	}
	listed := map[string][]*ticket{}
	for _, t := range open {
		for _, name := range claimedFiles(t.result) {
			listed[name] = append(listed[name], t)
		}
	}
	for _, t := range strict {
		if g.editOf(t.ResultPath) != kept { // one that the base has already spoke of an earlier change
			g.checkInvented(t)
		}
	}
	for _, change := range g.workChanges() {
		if g.moved[change.Path] {
			continue // it is under review as a term
		}
		if len(listed[change.Path]) == 0 {
			g.reportUnlisted(strict[0], change)
		}
		// A ticket that the change itself brings cannot widen the scope of one that the base has.
		for _, owners := range [][]*ticket{inBase(listed[change.Path]), inBase(strict), listed[change.Path], strict} {
			if len(owners) > 0 {
				g.checkScope(change, owners)
				break
			}
		}
	}
}

func inBase(tickets []*ticket) []*ticket {
	return slices.DeleteFunc(slices.Clone(tickets), func(t *ticket) bool { return t.before == nil })
}

func (g *gate) reportUnlisted(t *ticket, change git.Change) {
	v := reports.Violation{
		Position: at(change.Path),
		Key:      t.ID,
		Related:  t.result.FieldAt("files_changed"),
		Message:  "this file was " + string(change.Kind) + ", and no result lists it",
	}
	if g.editOf(t.ResultPath) == kept {
		v.Hint = "the base has this ticket's result but not its record, so it is still open: close " +
			"it first, in a change of its own, with " + remake(
			t.ID,
		)
	}
	g.add(t.part, filesClaimed, reports.Failed, v)
}

// workChanges returns the changes that are the work itself.
func (g *gate) workChanges() []git.Change {
	aside := map[string]bool{}
	for _, t := range g.inPlay {
		// Else any file could be taken out of the diff by calling it a result or a report.
		for name, set := range map[string]bool{
			t.ResultPath: t.before != nil && t.before.ResultPath == t.ResultPath || strings.HasSuffix(t.ResultPath, ".result.json"),
			t.recordPath: true, t.reportPath: g.editOf(t.reportPath) == added && path.Ext(t.reportPath) == ".json",
		} {
			aside[name] = aside[name] || set
		}
	}
	return slices.DeleteFunc(slices.Clone(g.changes), func(change git.Change) bool {
		return !slices.ContainsFunc(namesOf(change), func(name string) bool {
			return !IsWorkflowFile(name) && !aside[name]
		})
	})
}

func claimedFiles(result *railyard.Result) (names []string) {
	for _, name := range result.FilesChanged {
		names = append(names, path.Clean(strings.ReplaceAll(strings.Trim(name, "`"), `\`, "/")))
	}
	return names
}

func (g *gate) checkInvented(t *ticket) {
	t.part.Tally.Checked(filesClaimed.Rule(), t.ResultPath)
	var earlier []string
	if before := g.baseResult(t); before != nil {
		earlier = claimedFiles(before)
	}
	for _, name := range claimedFiles(t.result) {
		ignoredByGit := g.editOf(name) == added
		if !g.changed[name] && !IsWorkflowFile(name) && !slices.Contains(earlier, name) && !ignoredByGit {
			g.add(
				t.part,
				filesClaimed,
				reports.Failed,
				reports.Violation{Position: t.result.FieldAt("files_changed"), Key: t.ID, Field: "files_changed",
					Message: "the result lists " + name + ", which the change does not touch"},
			)
		}
	}
}

// checkScope requires that one of the tickets which own a change may write its files.
func (g *gate) checkScope(change git.Change, owners []*ticket) {
	for _, name := range namesOf(change) {
		allowed := slices.ContainsFunc(owners, func(t *ticket) bool {
			return len(t.WritePaths) == 0 || Covered(t.WritePaths, name)
		})
		t := owners[0]
		if len(t.WritePaths) > 0 {
			t.part.Tally.Checked(withinScope.Rule(), t.Path)
		}
		if !allowed && !IsWorkflowFile(name) {
			g.add(
				t.part,
				withinScope,
				reports.Failed,
				reports.Violation{Position: at(name), Key: t.ID, Related: t.FieldAt("write_paths"),
					Message: "this file is outside " + strings.Join(t.WritePaths, "; ")},
			)
		}
	}
}

func (g *gate) checkBoxes(t *ticket) {
	for _, check := range t.Acceptance {
		if !check.Box || t.result.Status != railyard.StatusDone {
			continue
		}
		t.part.Tally.Checked(boxesTicked.Rule(), t.Path)
		if !check.Checked {
			g.add(t.part, boxesTicked, reports.Failed, reports.Violation{
				Position: check.At,
				Key:      t.ID,
				Message:  "the result says done, and this is not ticked: " + check.Text,
			})
		}
	}
}

// citation matches a file name with an extension, and the line or anchor that may follow it.
var citation = regexp.MustCompile(`^([^\s:#*?$=]*[^\s:#*?$=/.]\.[a-z][a-z0-9]{0,7})(?:[:#].*)?$`)

// citedFiles returns the files that an entry of a result's evidence cites.
func citedFiles(entry string) (names []string) {
	words := strings.Fields(entry)
	for _, word := range words {
		word = strings.TrimRight(strings.TrimLeft(word, "`\"'([<"), "`\"')]>,;.")
		first, _, nested := strings.Cut(word, "/")
		isAddress := nested && strings.Contains(strings.TrimLeft(first, "."), ".")
		if match := citation.FindStringSubmatch(word); match != nil && (len(words) == 1 || nested) && !isAddress {
			names = append(names, path.Clean(match[1]))
		}
	}
	return names
}

func (g *gate) checkCitations(t *ticket) {
	for _, entry := range t.result.Evidence {
		if g.files.Has(entry) {
			continue // a name with spaces
		}
		for _, name := range citedFiles(entry) {
			t.part.Tally.Checked(citationsExist.Rule(), t.ResultPath)
			written := g.Run &&
				(name == t.recordPath || name == t.reportPath || strings.HasSuffix(name, ".receipt.json"))
			if _, err := g.files.Stat(tree.Ref{Path: name}); err != nil && !g.changed[name] && !written {
				g.add(
					t.part,
					citationsExist,
					reports.Failed,
					reports.Violation{Position: t.result.FieldAt("evidence"), Key: t.ID, Field: "evidence",
						Message: "the result cites " + name + ", which is not in the project"},
				)
			}
		}
	}
}

func (g *gate) checkOverlap(t *ticket) {
	for _, other := range g.tickets {
		if other == t || other.open && other.result != nil && other.ID < t.ID {
			continue // two tickets in play are reported once
		}
		if a, b := overlap(t.WritePaths, other.WritePaths); a != "" && g.isOpen(other) {
			g.add(
				t.part,
				scopesApart,
				reports.Failed,
				reports.Violation{Position: t.FieldAt("write_paths"), Key: t.ID, Related: other.FieldAt("write_paths"),
					Message: a + " overlaps " + b + " of the open ticket " + other.ID},
			)
		}
	}
}

// overlap returns two patterns that may take in the same file, or "".
func overlap(these, those []string) (string, string) {
	fixed := func(pattern string) (prefix, suffix string) {
		return pattern[:strings.IndexAny(pattern, "*?[{")], pattern[strings.LastIndexAny(pattern, "*?]}")+1:]
	}
	for _, a := range these {
		for _, b := range those {
			if covers(a, path.Clean(b)) || covers(b, path.Clean(a)) {
				return a, b
			}
			if glob.IsPattern(a) && glob.IsPattern(b) {
				prefixA, suffixA := fixed(a)
				prefixB, suffixB := fixed(b)
				if (strings.HasPrefix(prefixA, prefixB) || strings.HasPrefix(prefixB, prefixA)) &&
					(strings.HasSuffix(suffixA, suffixB) || strings.HasSuffix(suffixB, suffixA)) {
					return a, b
				}
			}
		}
	}
	return "", ""
}
