package action

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/validator/validator/cmd/internal/action/runner"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
)

// GitHub shows ten annotations of a level for a step, and 4,096 characters of each.
const (
	maxAnnotations  = 10
	annotationBytes = 1000 // of each of the three lines
)

// annotations returns the most useful ones: errors before warnings, and among those the first violation
// of every rule, worst first, before the second of any. place returns a file's path in the repository, or "".
func annotations(report *reports.Report, place func(path string) string) []runner.Annotation {
	type ranked struct {
		runner.Annotation
		turn int // 0 for the first violation of a rule, 1 for the second
	}
	var all []ranked
	for _, finding := range report.Findings {
		level := runner.Error
		if finding.Verdict() == reports.Pass {
			level = runner.Warning
			if finding.Status != reports.StatusFail || finding.Severity != reports.Warn {
				continue
			}
		}
		violations := finding.Violations[:min(len(finding.Violations), maxAnnotations)]
		if len(violations) == 0 {
			violations = []reports.Violation{{Message: finding.Message}}
		}
		for turn, v := range violations {
			all = append(all, ranked{annotate(level, finding, v, place(v.Path)), turn})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.Level, b.Level), a.turn-b.turn) })
	var first []runner.Annotation
	for _, each := range all[:min(len(all), maxAnnotations)] {
		first = append(first, each.Annotation)
	}
	return first
}

func annotate(level runner.Level, finding reports.Finding, v reports.Violation, file string) runner.Annotation {
	line := func(text string) string { return reports.Clip(render.Plain(text), annotationBytes) }
	a := runner.Annotation{
		Level:   level,
		Title:   line(finding.RuleID),
		Message: line(cmp.Or(v.String(), finding.Message)),
	}
	if file != "" && file == render.Plain(file) {
		a.File = file
		a.Line = v.Line
		a.Column = v.Column
		a.Message = line(cmp.Or(v.Detail(), finding.Message))
	}
	if finding.Count > 1 {
		a.Title += fmt.Sprintf(" (one of %d)", finding.Count)
	}
	if v.Related.Path != "" {
		a.Message += "\n" + line("see "+v.Related.String())
	}
	if hint := cmp.Or(v.Hint, finding.Fix); hint != "" {
		a.Message += "\n" + line("hint: "+hint)
	}
	return a
}
