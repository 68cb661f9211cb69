package planner

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// ReleaseCoverage reports a user-visible change that the release notes leave out.
var ReleaseCoverage = &checks.Check{
	ID:       "user_visible_files_have_release_coverage",
	Severity: reports.Warn,
	Title:    "the release notes cover every user-visible file",
	Doc: "Each entry `{path, user_visible: true}` of `changed_files_summary` (or at `path`) has an entry `{path, " +
		"covered: true}` in `release_note_coverage`, and none that says otherwise. An entry whose `user_visible` " +
		"is not a boolean is inconclusive, and so is an empty summary, unless the contract has `allow_empty`. " +
		"Without either list, the rule is blocked.",
	Fix:  "describe the change in the release notes, and record the file as covered",
	Args: []string{"path"},
	Run:  releaseCoverage,
}

func releaseCoverage(p *checks.Pass) error {
	path := pathOr(p, "changed_files_summary")
	changed, err := entries(p, path)
	if err != nil {
		return err
	}
	notes, err := entries(p, "release_note_coverage")
	if err != nil {
		return err
	}
	if len(changed) == 0 && !p.AllowEmpty {
		p.Report(reports.OutcomeInconclusive, reports.Violation{
			Position: p.Rule.At,
			Field:    path,
			Message:  "no changed file is listed",
			Hint:     "list the changed files, or set allow_empty: true in the contract",
		})
	}
	coverage := map[string][]checks.Found{}
	for _, note := range notes {
		coverage[fileOf(note)] = append(coverage[fileOf(note)], field(note, "covered"))
	}
	judged := map[string]bool{}
	for _, entry := range changed {
		file := fileOf(entry)
		switch {
		case !isTrue(p, field(entry, "user_visible")) || judged[file]:
		case file == "":
			p.Report(reports.OutcomeInconclusive, field(entry, "path").Violation("the path of a file"))
		case coverage[file] == nil:
			p.Fail(reports.Violation{
				Position: entry.At(entry.Value),
				Key:      file,
				Field:    entry.Field,
				Message:  "release_note_coverage has no entry for this file",
			})
		default:
			judged[file] = true
			for _, covered := range coverage[file] {
				requireTrue(p, covered, file)
			}
		}
	}
	return nil
}
