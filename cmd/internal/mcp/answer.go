package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/validator/validator/reports"
)

// These bound an answer, so that none can flood an agent's context.
const (
	textBytes  = 500
	listed     = 10
	violations = 3 // of each finding, and blockers of each ticket
)

func clip(text string) string { return reports.Clip(text, textBytes) }

// few returns the first texts, clipped, and says how many more there are.
func few(texts []string, most int) []string {
	shown := []string{}
	for _, text := range texts[:min(len(texts), most)] {
		shown = append(shown, clip(text))
	}
	if len(texts) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(texts)-most))
	}
	return shown
}

// A judgement is the gist of a report.
type judgement struct {
	Verdict reports.Verdict `json:"verdict" jsonschema:"pass, fail, blocked, inconclusive or human_review_required"`
	Counts  *reports.Counts `json:"counts,omitzero"`
	// Findings leaves out the rules that passed, and all but the worst of the others.
	Findings     []finding `json:"findings"`
	MoreFindings int       `json:"more_findings,omitzero"`
	Tickets      []string  `json:"tickets,omitempty" jsonschema:"the tickets in play, each with its verdict"`
	Notes        []string  `json:"notes,omitempty"`
	Next         []string  `json:"next,omitempty" jsonschema:"the commands to run now that the gate has passed"`
	NextStep     string    `json:"next_step,omitempty" jsonschema:"of the gate: what to do now"`
	WhatToFix    []string  `json:"what_to_fix"`
}

type finding struct {
	RuleID     string           `json:"rule_id"`
	Severity   reports.Severity `json:"severity"`
	Status     reports.Status   `json:"status"`
	Count      int              `json:"count"`
	Violations []string         `json:"violations" jsonschema:"the first few, each with its file and line"`
}

// judgementOf reads only what a stored report holds, and so no value of a database.
func judgementOf(report *reports.Report, err error) (*judgement, error) {
	if err != nil {
		return nil, err
	}
	j := &judgement{Verdict: report.Verdict, Counts: report.Counts, Findings: []finding{}}
	j.WhatToFix = whatToFix(report.Findings)
	for _, f := range report.Findings {
		if f.Status == reports.StatusPass || f.Status == reports.StatusNotApplicable {
			continue
		}
		if len(j.Findings) == listed {
			j.MoreFindings++
			continue
		}
		shown := finding{
			RuleID:     clip(f.RuleID),
			Severity:   f.Severity,
			Status:     f.Status,
			Count:      f.Count,
			Violations: []string{},
		}
		for _, v := range f.Violations[:min(len(f.Violations), violations)] {
			shown.Violations = append(shown.Violations, clip(v.String()))
		}
		j.Findings = append(j.Findings, shown)
	}
	if report.Notes != nil {
		j.Notes = few(strings.Split(*report.Notes, "\n"), listed)
	}
	if report.Gate != nil {
		for _, t := range report.Gate.Tickets {
			j.Tickets = append(j.Tickets, fmt.Sprintf("%s: %s (assurance %s)", t.ID, t.Verdict, t.Assurance))
		}
		j.Tickets = few(j.Tickets, listed)
		j.Next = few(report.Gate.Next, listed)
	}
	return j, nil
}

// whatToFix gives a line for each of the first findings that keep a report from passing.
func whatToFix(findings []reports.Finding) []string {
	lines := []string{}
	for _, f := range findings {
		if f.Verdict() != reports.Pass && len(lines) < listed {
			lines = append(lines, firstFix(f))
		}
	}
	return lines
}

// firstFix names the first fault of a finding, and its fix.
func firstFix(f reports.Finding) string {
	if len(f.Violations) == 0 {
		return fixLine(f.RuleID, f.Message, f.Fix)
	}
	first := f.Violations[0]
	return fixLine(f.RuleID, first.String(), cmp.Or(first.Hint, f.Fix))
}

// fixLine clips a fault and its fix apart, so that a long fault cannot push the fix out.
func fixLine(label, fault, fix string) string {
	return strings.TrimSuffix("["+reports.Clip(label, 100)+"] "+reports.Clip(fault, textBytes/2)+"; "+clip(fix), "; ")
}
