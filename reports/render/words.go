package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/validator/validator/reports"
)

// This file words the parts of a report that several formats show. It escapes nothing.

const (
	namesShown = 8  // names in a list on one line
	fixesShown = 10 // entries of "what to fix"
)

// A tone is how good or bad a piece of news is. The values are the page's CSS classes.
type tone string

const (
	good    tone = "good"
	bad     tone = "bad"
	caution tone = "caution"
)

func toneOf(verdict reports.Verdict) tone {
	switch verdict {
	case reports.Pass:
		return good
	case reports.Fail:
		return bad
	default:
		return caution
	}
}

func spoken[T ~string](name T) string {
	return strings.ReplaceAll(string(name), "_", " ")
}

// headline is the verdict in capitals. A verdict that this release does not know is blocked.
func headline(verdict reports.Verdict) string {
	if verdict.ExitCode() == reports.Blocked.ExitCode() {
		verdict = reports.Blocked
	}
	return strings.ToUpper(spoken(verdict))
}

// subject says what was judged.
func subject(report *reports.Report) string {
	if report.NeverStarted() {
		return "before anything was judged"
	}
	what := spoken(report.Kind)
	if report.Kind == reports.KindShape {
		what = "project check"
	}
	if report.ContractID != string(report.Kind) {
		what += " " + report.ContractID
	}
	switch files := report.ValidatedArtifacts; {
	case report.Gate != nil && len(report.Gate.Tickets) > 0:
		var ids []string
		for _, ticket := range report.Gate.Tickets {
			ids = append(ids, ticket.ID)
		}
		return what + " for " + list(ids)
	case report.Gate != nil:
		return what
	case report.Kind != reports.KindShape && len(tableLines(report)) > 0:
		return what + " on " + quantity(len(tableLines(report)), "table")
	case len(files) == 1:
		return what + " on " + files[0]
	case slices.ContainsFunc(files, namesPart):
		return what + " on " + quantity(len(files), "data set")
	case len(files) > 1:
		return what + " on " + quantity(len(files), "file")
	default:
		return what
	}
}

// namesPart reports whether a location may be a table, query or sheet, and so is not to be called a file.
func namesPart(location string) bool { return strings.Contains(location, "#") }

func number(n int) string {
	return humanize.Comma(int64(n))
}

func quantity(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return number(n) + " " + noun
}

func andMore(n int) string {
	return "and " + number(n) + " more"
}

// first returns at most limit items, and how many it left out.
func first[T any](items []T, limit int) (kept []T, more int) {
	return items[:min(len(items), limit)], max(len(items)-limit, 0)
}

func list(names []string) string {
	kept, more := first(names, namesShown)
	if more > 0 {
		return strings.Join(kept, ", ") + " " + andMore(more)
	}
	return strings.Join(kept, ", ")
}

// findings returns the report's findings, worst first. A saved report can be edited: if none of them
// accounts for a verdict other than pass, one is added, for the tools that never see the verdict.
func findings(report *reports.Report) []reports.Finding {
	if report.Verdict == reports.Pass || slices.ContainsFunc(report.Findings, blocks) {
		return report.Findings
	}
	return slices.Concat([]reports.Finding{
		{
			RuleID:   "overall_verdict",
			Severity: reports.Error,
			Status:   reports.StatusBlocked,
			Count:    1,
			Message:  "required: the findings account for the verdict",
			Title:    "the findings account for the verdict",
			Fix:      "write the report again",
			Violations: []reports.Violation{
				{Message: "the verdict is " + headline(report.Verdict) + ", and no finding says why"},
			},
		},
	}, report.Findings)
}

// blocks reports whether a finding keeps the report from passing.
func blocks(finding reports.Finding) bool {
	return finding.Verdict() != reports.Pass
}

// title states the rule of a finding, whatever became of it.
func title(finding reports.Finding) string {
	return cmp.Or(finding.RuleTitle(), finding.RuleID)
}

// noteworthy returns the findings that did not pass, or passed with violations, worst first.
func noteworthy(report *reports.Report) []reports.Finding {
	return slices.DeleteFunc(slices.Clone(findings(report)), clean)
}

func clean(finding reports.Finding) bool {
	return finding.Status == reports.StatusNotApplicable || finding.Status == reports.StatusPass && finding.Count == 0
}

// label says in a word or two what a finding does to the verdict.
func label(finding reports.Finding) string {
	switch {
	case finding.Verdict() == reports.HumanReview:
		return "needs review"
	case blocks(finding):
		return string(finding.Verdict())
	case finding.Status == reports.StatusFail && finding.Severity == reports.Warn:
		return "warning"
	case finding.Status == reports.StatusFail:
		return "info"
	case finding.Status == reports.StatusPass && finding.Count > 0:
		return "tolerated"
	default:
		return spoken(finding.Status)
	}
}

func findingTone(finding reports.Finding) tone {
	if !blocks(finding) && !clean(finding) {
		return caution
	}
	return toneOf(finding.Verdict())
}

// passes sums up the clean findings on one line, or returns "" if there are none.
func passes(report *reports.Report) string {
	var passed []string
	skipped := 0
	for _, finding := range report.Findings {
		if finding.Status == reports.StatusNotApplicable {
			skipped++
		} else if clean(finding) {
			passed = append(passed, finding.RuleID)
		}
	}
	var parts []string
	if len(passed) > 0 {
		parts = append(parts, quantity(len(passed), "rule")+" passed: "+list(passed))
	}
	if skipped > 0 {
		parts = append(parts, quantity(skipped, "rule")+" did not apply")
	}
	return strings.Join(parts, "; ")
}

// step says what to do about a finding.
func step(finding reports.Finding) string {
	hint := ""
	if len(finding.Violations) > 0 {
		hint = finding.Violations[0].Hint
	}
	// A hint that fits every violation knows more than the rule does, unless it is only a question.
	if !strings.HasPrefix(hint, "did you mean") &&
		!slices.ContainsFunc(finding.Violations, func(v reports.Violation) bool { return v.Hint != hint }) {
		return cmp.Or(hint, finding.Fix, "correct what is listed under this rule")
	}
	return cmp.Or(finding.Fix, hint, "correct what is listed under this rule")
}

// fixes lists the next step for each rule that keeps the report from passing. Unlike
// the report's own list it repeats no violation, because those are shown above it.
func fixes(report *reports.Report) []string {
	var steps []string
	for _, finding := range findings(report) {
		if blocks(finding) {
			steps = append(steps, finding.RuleID+": "+step(finding))
		}
	}
	steps, more := first(steps, fixesShown)
	if more > 0 {
		steps = append(steps, andMore(more))
	}
	return steps
}

// nextCommands returns what to run now that the gate has passed.
func nextCommands(report *reports.Report) []string {
	if report.Gate == nil || report.Verdict != reports.Pass {
		return nil
	}
	return report.Gate.Next
}

func notes(report *reports.Report) []string {
	lines := append(readingNotes(report), serverJoinNotes(report)...)
	if report.Notes == nil || *report.Notes == "" {
		return lines
	}
	return append(lines, strings.Split(*report.Notes, "\n")...)
}

// terms says what the gate judged against, and who approved.
func terms(gate *reports.Gate) string {
	const shortCommit = 12
	text := "terms from the working tree"
	if gate.Base != "" {
		text = fmt.Sprintf("terms from base %.*s", shortCommit, gate.Base)
	}
	if gate.BaseName != "" && !strings.HasPrefix(gate.Base, gate.BaseName) {
		text += " (" + gate.BaseName + ")"
	}
	if gate.Decision != "" {
		text += ", asked to " + spoken(gate.Decision)
	}
	if gate.ApprovedBy != "" {
		text += ", approved by " + gate.ApprovedBy
	}
	return text
}

func state(ticket reports.GateTicket) string {
	if ticket.Open {
		return "open"
	}
	return "closed"
}

// A row is a violation as it is listed under its rule.
type row struct {
	reports.Violation
	// NewHint is the hint, unless an earlier row or "what to fix" gives it.
	NewHint string
}

// rows returns at most limit violations of a finding, and how many more it counted.
func rows(finding reports.Finding, limit int) (shown []row, more int) {
	said := map[string]bool{step(finding): blocks(finding)}
	violations, _ := first(finding.Violations, limit)
	for _, v := range violations {
		next := row{Violation: v}
		if !said[v.Hint] {
			said[v.Hint] = true
			next.NewHint = v.Hint
		}
		shown = append(shown, next)
	}
	return shown, max(finding.Count-len(shown), 0)
}

// columns says which columns a table of rows needs.
type columns struct{ Where, Key, Field, Values, Why bool }

func columnsOf(rows []row) columns {
	var used columns
	for _, row := range rows {
		used.Where = used.Where || row.Position != reports.Position{} || row.Related != reports.Position{}
		used.Key = used.Key || row.Key != ""
		used.Field = used.Field || row.Field != ""
		used.Values = used.Values || row.Expected != "" || row.Observed != ""
		used.Why = used.Why || row.Message != "" || row.NewHint != ""
	}
	return used
}
