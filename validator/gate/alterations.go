package gate

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/basetests"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/tests"
)

const copyHint = "make the command work in a copy of the project in another folder, or " + evidence.ApprovalHint

// describeAlteration words what a change did to a test of the base, and shows the edit that did it.
// fallback is where it lies if no edit can be found.
func describeAlteration(
	c *change.Change,
	split change.TestSplit,
	a basetests.Alteration,
	fallback string,
) reports.Violation {
	v := reports.Violation{Position: at(fallback)}
	if a.Fate == basetests.Unknown {
		v.Message = cmp.Or(a.Test.ID, "the command") + " does not work in a temporary copy, " +
			"so the base's tests could not be tried: " + lastLines(a.Test.Message)
		v.Hint = copyHint
		return v
	}
	edit := ""
	if file, hunk := findEdit(c, split, a.Test); file != "" {
		v.Position = reports.Position{Path: file, Line: hunk.Line}
		if len(hunk.Removed)+len(hunk.Added) > 0 && c.MayQuote(file) {
			edit = " (" + describeHunk(hunk) + ")"
		}
	}
	const alters = "the change alters what this test expects: "
	name, said := a.Test.ID, oneLine(a.Test.Message)
	switch a.Fate {
	case basetests.Removed:
		v.Message = name + " was removed"
	case basetests.Skipped:
		v.Message = name + " is now skipped" + edit
	case basetests.Altered:
		v.Message = alters + name + edit + ". As the base wrote it, it fails: " + said
	case basetests.Broken:
		v.Message = alters + name + edit + ". As the base wrote it, it does not build or load: " + said
	case basetests.Untried:
		v.Message = cmp.Or(name, "the command") + ", as the base has it, fails with the change's dependencies, " +
			"and the change edits the tests" + edit + ": " + lastLines(a.Test.Message)
		v.Hint = "keep the dependencies of the base's tests until a later change, or " + evidence.ApprovalHint
	default:
		v.Message = "the change alters what the tests expect" + edit +
			". With the base's test files the command fails: " + lastLines(a.Test.Message)
	}
	return v
}

func describeHunk(hunk change.Hunk) string {
	switch {
	case len(hunk.Removed) == 0:
		return "added " + quote(joinLines(hunk.Added))
	case len(hunk.Added) == 0:
		return "removed " + quote(joinLines(hunk.Removed))
	default:
		before, after := fromDifference(joinLines(hunk.Removed), joinLines(hunk.Added))
		return quote(before) + " became " + quote(after)
	}
}

// findEdit returns the edited file and the hunk in it that most likely concern a test.
// It only points the reviewer somewhere, and decides nothing.
func findEdit(c *change.Change, split change.TestSplit, test tests.Result) (string, change.Hunk) {
	edits := slices.Clone(split.Tests)
	for _, name := range split.Inline {
		edits = append(edits, git.Change{Path: name, Kind: git.Modified})
	}
	for _, edit := range edits {
		if line := lineOfTest(c, edit, test); line > 0 {
			hunks, _ := c.Hunks(edit) // a file that is too large is named with no line
			return edit.Path, nearestHunk(hunks, line, edit.Path == test.File && test.Line > 0)
		}
	}
	// The test's own file is as it was, so it is a fixture, a snapshot or the runner's configuration.
	for _, isLikely := range []func(git.Change) bool{
		func(edit git.Change) bool { return change.IsRunnerFile(edit.Path) },
		func(edit git.Change) bool { return edit.Kind != git.Added && edit.Deleted > 0 },
		func(git.Change) bool { return true },
	} {
		if i := slices.IndexFunc(edits, isLikely); i >= 0 {
			hunks, _ := c.Hunks(edits[i])
			return edits[i].Path, nearestHunk(hunks, 1, false)
		}
	}
	return "", change.Hunk{}
}

// lineOfTest returns the line of the base's version of a file at which a test failed or is declared, or 0.
func lineOfTest(c *change.Change, edit git.Change, test tests.Result) int {
	old := cmp.Or(edit.OldPath, edit.Path)
	if edit.Kind == git.Added {
		return 0
	}
	if old == test.File && test.Line > 0 {
		return test.Line
	}
	text, _ := change.Text(c.Fork, old)
	levels := []string{test.Name}
	if test.Separator != "" && test.Separator != " " {
		levels = strings.Split(test.Name, test.Separator)
	}
	for _, level := range slices.Backward(levels) {
		name, _, _ := strings.Cut(level, "[") // the parameters of one case are not in the source
		at := regexp.MustCompile(`\b` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `\b`).FindStringIndex(text)
		if len(name) > 3 && at != nil {
			return 1 + strings.Count(text[:at[0]], "\n")
		}
	}
	return 0
}

// nearestHunk returns the hunk nearest to a line of the old file. A test's
// edits follow its declaration, while those that explain a failure may lie on either side of it.
func nearestHunk(hunks []change.Hunk, line int, eitherSide bool) change.Hunk {
	distance := func(hunk change.Hunk) int {
		first, last := hunk.OldLine, hunk.OldLine+len(hunk.Removed)
		switch {
		case line < first:
			return first - line
		case line <= last:
			return 0
		case eitherSide:
			return line - last
		default:
			return math.MaxInt32/2 + line - last
		}
	}
	if len(hunks) == 0 {
		return change.Hunk{}
	}
	return slices.MinFunc(hunks, func(a, b change.Hunk) int { return cmp.Compare(distance(a), distance(b)) })
}

// quotedBytes bounds each side of a quoted edit.
const quotedBytes = 80

func quote(text string) string { return "`" + reports.Clip(text, quotedBytes) + "`" }

// fromDifference drops the common start of two texts, where quoting would cut off their difference.
func fromDifference(a, b string) (string, string) {
	const context = 30
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same < quotedBytes-context {
		return a, b
	}
	return "…" + strings.ToValidUTF8(a[same-context:], ""), "…" + strings.ToValidUTF8(b[same-context:], "")
}

func joinLines(lines []change.Line) string {
	var texts []string
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return oneLine(strings.Join(texts, " "))
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// lastLines returns the end of a command's output, where it says why it gave up.
func lastLines(output string) string {
	const shown = 3
	lines := strings.Split(strings.TrimSpace(output), "\n")
	return oneLine(strings.Join(lines[max(len(lines)-shown, 0):], " "))
}
