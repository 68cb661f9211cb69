package gate

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/coverage"
)

// coverageFiles describes the files that are at the command's `coverage: from` now, by name.
func (r commandRun) coverageFiles() map[string]fs.FileInfo {
	found := map[string]fs.FileInfo{}
	if r.command.Coverage == nil {
		return found
	}
	files := r.filesOf(r.change.After)
	names, _ := files.Glob(tree.Ref{Path: r.command.Coverage.From}) // checkCoverage reports that there are none
	for _, name := range names {
		if info, err := files.Stat(tree.Ref{Path: name}); err == nil {
			found[name] = info
		}
	}
	return found
}

// readCoverage reads the reports that this run wrote. old describes those that were there before it.
func (r commandRun) readCoverage(old map[string]fs.FileInfo) (*coverage.Report, error) {
	var all *coverage.Report
	now := r.coverageFiles()
	for _, name := range slices.Sorted(maps.Keys(now)) {
		before := old[name]
		if before != nil && os.SameFile(before, now[name]) && before.ModTime().Equal(now[name].ModTime()) {
			continue
		}
		content, err := fs.ReadFile(r.change.After, name)
		if err != nil {
			return nil, err
		}
		report, err := coverage.Read(r.options.Dir, name, bytes.NewReader(content))
		switch {
		case err != nil:
			return nil, reports.InFile(name, err)
		case all == nil:
			all = report
		default:
			all.Merge(report)
		}
	}
	if all == nil {
		return nil, reports.Problemf(at(r.command.Coverage.From), "the command %s wrote no coverage here", r.name).
			WithHint("have it write a Go profile, LCOV or Cobertura there; a file from an earlier run does not count")
	}
	return all, nil
}

// checkCoverage requires that the tests run enough of the lines that the change adds.
func (r commandRun) checkCoverage(old map[string]fs.FileInfo) {
	if r.command.Coverage == nil {
		return
	}
	tally := &r.out.own.Tally
	report, err := r.readCoverage(old)
	if err == nil && !r.change.InGit() {
		err = reports.Problemf(
			reports.Position{},
			"outside git no line is added",
		).WithHint(
			"run the gate in the project's git repository",
		)
	}
	if err != nil {
		tally.AddError(addedLinesCovered.Rule(), reports.OutcomeBlocked, contracts.ProjectFile, err)
		return
	}
	tally.Checked(addedLinesCovered.Rule(), r.receiptPath)
	r.questionExclusions()
	var total reports.Coverage
	var gaps []reports.Violation
	for _, edit := range change.Files(r.work) {
		if edit.Kind == git.Deleted || change.IsTestFile(r.command, edit.Path) {
			continue
		}
		covered, missed := r.addedLinesRun(report, edit)
		total.Added += covered + len(missed)
		total.Covered += covered
		if len(missed) > 0 {
			gaps = append(gaps, reports.Violation{
				Position: reports.Position{Path: edit.Path, Line: missed[0]},
				Message:  "no test runs the added lines " + lineRanges(missed),
			})
		}
	}
	r.outcome.Coverage = &total
	least := r.command.Coverage.Min
	for _, gap := range gaps {
		if float64(total.Covered)*100 >= least*float64(total.Added) {
			r.out.notChecked(gap.Position, "%s", gap.Message)
			continue
		}
		gap.Message += fmt.Sprintf(
			" (%d of all %d added lines ran, and policy asks for %v%%)",
			total.Covered,
			total.Added,
			least,
		)
		tally.Add(addedLinesCovered.Rule(), reports.Review, gap)
	}
}

var (
	// coverageSetting matches a line of a runner's configuration that can take code out of a coverage report.
	coverageSetting = lazyregexp.New(`(?i)cover|\bomit\b|exclude`)
	// coveragePragma matches a comment that does so.
	coveragePragma = lazyregexp.New(
		`pragma: ?no (cover|branch)|\b(istanbul|c8|v8|node:coverage) (ignore|disable)|LCOV_EXCL`,
	)
)

// questionExclusions asks for approval of the edits that can keep lines out of the report, and so from being counted.
func (r commandRun) questionExclusions() {
	for _, edit := range change.Files(r.work) {
		isSettings := change.IsRunnerFile(edit.Path)
		if !isSettings && (!change.IsCode(edit.Path) || change.IsTestFile(r.command, edit.Path)) {
			continue
		}
		pattern := coveragePragma
		if isSettings && r.outcome.trials.Split.EditsRunner {
			pattern = coverageSetting
		}
		hunks, _ := r.change.Hunks(edit) // addedLinesRun reports a file that is too large
		for _, line := range change.AddedLines(hunks) {
			if pattern().MatchString(line.Text) || path.Base(edit.Path) == ".coveragerc" {
				r.out.own.Tally.Add(addedLinesCovered.Rule(), reports.Review, reports.Violation{
					Position: reports.Position{Path: edit.Path, Line: line.Number},
					Message:  "this may keep lines out of the coverage report",
				})
				break
			}
		}
	}
}

// addedLinesRun counts the executable lines that an edit adds and a test ran, and lists those that none ran.
func (r commandRun) addedLinesRun(report *coverage.Report, edit git.Change) (covered int, missed []int) {
	ran, known := report.Lines(edit.Path)
	// Most tools leave out a file that no test loads. It counts if it is in a language that the report is of.
	sameLanguage := func(name string) bool { return path.Ext(name) == path.Ext(edit.Path) }
	if !known && (!slices.ContainsFunc(report.Files(), sameLanguage) || !canRun(r.change, edit.Path)) {
		return 0, nil
	}
	hunks, compared := r.change.Hunks(edit)
	if !compared {
		r.out.notChecked(at(edit.Path), "the coverage of the added lines, since the file is too large to compare")
	}
	for _, hunk := range hunks {
		for _, line := range hunk.Added {
			didRun, isExecutable := ran[line.Number]
			switch {
			case !holdsCode().MatchString(line.Text):
			case didRun:
				covered++
			case isExecutable || !known:
				missed = append(missed, line.Number)
			}
		}
	}
	return covered, missed
}

var (
	// holdsCode matches a line that is neither blank, a comment nor punctuation alone. Go counts those within a block.
	holdsCode = lazyregexp.New(`^[^/#*]*[\pL\d]|^\*\w`)
	// function matches the start of a function in the languages whose coverage is read.
	function = lazyregexp.New(`\b(func|def|function|fn)\b|=>|\)\s*\{`)
)

// canRun reports whether a file holds anything that a test could run, as against types and constants alone.
func canRun(c *change.Change, name string) bool {
	text, readable := change.Text(c.After, name)
	isScript := path.Ext(name) == ".py" && path.Base(name) != "setup.py" // all of it is statements
	return isScript || !strings.HasSuffix(name, ".d.ts") && (!readable || function().MatchString(text))
}

// lineRanges writes rising line numbers as in "3-5, 9".
func lineRanges(lines []int) string {
	var ranges []string
	for start := 0; start < len(lines); {
		end := start
		for end+1 < len(lines) && lines[end+1] == lines[end]+1 {
			end++
		}
		text := strconv.Itoa(lines[start])
		if end > start {
			text += "-" + strconv.Itoa(lines[end])
		}
		ranges = append(ranges, text)
		start = end + 1
	}
	return strings.Join(ranges, ", ")
}
