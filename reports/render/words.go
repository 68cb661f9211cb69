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
	what := spoken(report.Kind)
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
	case len(files) == 1:
		return what + " on " + files[0]
	case len(files) > 1:
		return what + " on " + quantity(len(files), "file")
	default:
		return what
	}
}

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

// noteworthy returns the findings that did not pass, or passed with violations, worst first.
func noteworthy(report *reports.Report) []reports.Finding {
	return slices.DeleteFunc(slices.Clone(report.Findings), clean)
}

func clean(finding reports.Finding) bool {
	return finding.Status == reports.StatusNotApplicable || finding.Status == reports.StatusPass && finding.Count == 0
}

// label says in a word or two what a finding does to the verdict.
func label(finding reports.Finding) string {
	switch {
	case finding.Verdict() == reports.HumanReview:
		return "needs review"
	case finding.Verdict() != reports.Pass:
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
	if finding.Verdict() == reports.Pass && !clean(finding) {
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
	return cmp.Or(finding.Fix, hint, "correct what is listed under this rule")
}

// fixes lists the next step for each rule that keeps the report from passing. Unlike
// the report's own list it repeats no violation, because those are shown above it.
func fixes(report *reports.Report) []string {
	var steps []string
	for _, finding := range report.Findings {
		if finding.Verdict() != reports.Pass {
			steps = append(steps, finding.RuleID+": "+step(finding))
		}
	}
	if len(steps) == 0 && report.Verdict != reports.Pass {
		return []string{report.RecommendedNextAction}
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
	if report.Notes == nil || *report.Notes == "" {
		return nil
	}
	return strings.Split(*report.Notes, "\n")
}

// terms says what the gate judged against, and who approved.
func terms(gate *reports.Gate) string {
	const shortCommit = 12
	text := "terms from the working tree"
	if gate.Base != "" {
		text = fmt.Sprintf("terms from base %.*s", shortCommit, gate.Base)
	}
	if gate.Decision != "" {
		text += ", decision: " + spoken(gate.Decision)
	}
	if gate.ApprovedBy != "" {
		text += ", approved by " + gate.ApprovedBy
	}
	return text
}

// sides names the data sets of a reconciliation and how their records were paired.
func sides(r reports.Reconciliation) string {
	pairing := "without a key"
	if len(r.Key) > 0 {
		pairing = "by " + list(r.Key)
	}
	return list(r.Source) + " → " + list(r.Derived) + ", " + pairing
}

// A share is the records of a reconciliation that met one fate.
type share struct {
	Name  string
	Count int
}

// shares accounts for every record. The two rare fates are left out when no record met them.
func shares(c reports.Counts) []share {
	rare := []share{{"duplicates", c.Duplicates}, {"filtered", c.Filtered}}
	return append([]share{{"matched", c.Matched}, {"mismatched", c.Mismatched}, {"missing", c.Missing}, {"orphaned", c.Orphaned}},
		slices.DeleteFunc(rare, func(s share) bool { return s.Count == 0 })...)
}

// mismatchedFields returns the fields that differ somewhere, most often first.
func mismatchedFields(r reports.Reconciliation) []reports.FieldCount {
	fields := slices.DeleteFunc(slices.Clone(r.Fields), func(f reports.FieldCount) bool { return f.Mismatches == 0 })
	slices.SortStableFunc(fields, func(a, b reports.FieldCount) int { return cmp.Compare(b.Mismatches, a.Mismatches) })
	return fields
}

func fieldRemarks(r reports.Reconciliation) []string {
	var fields []string
	for _, field := range mismatchedFields(r) {
		fields = append(fields, field.Field+" "+number(field.Mismatches))
	}
	if len(fields) == 0 {
		return nil
	}
	return []string{"mismatches by field: " + list(fields)}
}

// remarks lists the budget, control totals, ignored fields and skipped rows of a reconciliation.
func remarks(report *reports.Report, r reports.Reconciliation) []string {
	var lines, skipped []string
	if r.AllowedMismatches > 0 {
		lines = append(lines, fmt.Sprintf("budget: %s mismatched, %s allowed", number(r.Counts.Mismatched), number(r.AllowedMismatches)))
	}
	for _, total := range r.Totals {
		outcome := "differs"
		if total.Equal {
			outcome = "agrees"
		}
		lines = append(lines, fmt.Sprintf("total %s %s: source %s, derived %s", total.Name, outcome, total.Source, total.Derived))
	}
	if len(r.Ignored) > 0 {
		lines = append(lines, "ignored fields: "+list(r.Ignored))
	}
	for _, path := range slices.Concat(r.Source, r.Derived) {
		if rows := report.ArtifactSummary[path].SkippedRows; rows > 0 {
			skipped = append(skipped, number(rows)+" in "+path)
		}
	}
	if len(skipped) > 0 {
		lines = append(lines, "skipped title or empty rows: "+list(skipped))
	}
	return lines
}
