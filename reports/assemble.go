package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// fixesShown bounds the list of what to fix.
const fixesShown = 10

// Rules that assembling a report can itself break.
var (
	// NothingChecked blocks a run that judged no artifact.
	NothingChecked = Rule{
		ID:       "nothing_checked",
		Severity: Error,
		Title:    "at least one rule judged at least one artifact",
		Fix:      "name files and a contract, or bind them in validator.cue (`validator init` writes one)",
	}
	// ShardIncomplete keeps a single shard from passing.
	ShardIncomplete = Rule{
		ID:       "shard_incomplete",
		Severity: Error,
		Title:    "the report covers all of the work",
		Fix:      "run every shard with --output, then `validator merge` their reports",
	}
)

// A Draft is everything that a report is made of.
type Draft struct {
	Kind     Kind
	Request  *Request
	Parts    []*Part
	Bindings []Binding
	Gate     *Gate
	Criteria []Criterion
}

// Assemble judges a draft. It is the only way to a verdict.
func Assemble(draft Draft) *Report {
	report := &Report{
		ValidatorRole:    "validator",
		ReportFormat:     Format,
		ValidatorVersion: Version(),
		Kind:             draft.Kind,
		Independent:      draft.Kind == KindContract || draft.Kind == KindCriteria,
		Request:          draft.Request,
		Gate:             draft.Gate,
		Criteria:         draft.Criteria,
		Bindings:         SortBindings(draft.Bindings),
		ArtifactSummary:  map[string]Summary{},
	}
	sharded := draft.Request != nil && draft.Request.Shard.Count > 0
	var entries []Entry
	for _, part := range draft.Parts {
		if sharded {
			report.ShardParts = append(report.ShardParts, part.forMerging())
		}
		entries = append(entries, part.settled()...)
	}
	report.describe(draft.Parts)

	var own Tally
	if sharded {
		report.Independent = false
		own.Add(ShardIncomplete, OutcomeInconclusive, Violation{
			Message: fmt.Sprintf("this is shard %d of %d", draft.Request.Shard.Index, draft.Request.Shard.Count),
		})
	} else if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Outcome != NotApplicable }) {
		own.Add(NothingChecked, OutcomeBlocked, Violation{Message: "no rule was applied to any artifact"})
	}
	entries = append(entries, own.Entries()...)

	report.Findings = byRule(entries)
	report.Verdict = Judge(report.Findings)
	report.Results = byArtifact(entries, report.ArtifactSummary)
	report.advise()
	return report
}

// NeverStarted reports whether the report is of a run that an error stopped before it had a request or read a file.
func (r *Report) NeverStarted() bool {
	return r.Kind == KindShape && r.Request == nil && len(r.Bindings) == 0 && len(r.ArtifactSummary) == 0
}

// describe fills in what the parts read and noted.
func (r *Report) describe(parts []*Part) {
	var ids, versions, notes []string
	for _, part := range parts {
		if part.ContractID != "" && !slices.Contains(ids, part.ContractID) {
			ids = append(ids, part.ContractID)
			versions = append(versions, part.ContractVersion)
		}
		maps.Copy(r.ArtifactSummary, part.Artifacts)
		for _, note := range part.Notes {
			notes = append(notes, strings.ReplaceAll(note, "\n", " ")) // a line break would start another note
		}
		r.TablesLeftOut = append(r.TablesLeftOut, part.TablesLeftOut...)
		r.CommandsRun = append(r.CommandsRun, part.Commands...)
		r.References = append(r.References, part.References...)
		if part.Reconciliation != nil {
			r.Reconciliations = append(r.Reconciliations, *part.Reconciliation)
			r.Counts = cmp.Or(r.Counts, &Counts{})
			r.Counts.Add(part.Reconciliation.Counts)
		}
	}
	r.ContractID = string(r.Kind)
	r.ContractVersion = "1"
	if len(ids) == 1 && (r.Kind == KindContract || r.Kind == KindProof) {
		r.ContractID = ids[0]
		r.ContractVersion = cmp.Or(versions[0], "unknown")
	}
	for _, path := range slices.Sorted(maps.Keys(r.ArtifactSummary)) {
		if r.ArtifactSummary[path].Status == "read" {
			r.ValidatedArtifacts = append(r.ValidatedArtifacts, path)
		}
	}
	if r.Kind == KindShape && !r.NeverStarted() {
		notes = append(notes, "A shape report is no independent evidence and satisfies no gate.")
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	if len(notes) > 0 {
		r.Notes = new(strings.Join(notes, "\n"))
	}
}

// byRule makes one finding of each rule's entries, worst first.
func byRule(entries []Entry) []Finding {
	groups := map[string][]*Entry{} // an entry is large, and a run may have one for each of many files
	for i := range entries {
		entry := &entries[i]
		groups[entry.Rule.ID] = append(groups[entry.Rule.ID], entry)
	}
	findings := make([]Finding, 0, len(groups))
	for _, group := range groups {
		findings = append(findings, findingOf(group))
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), strings.Compare(a.RuleID, b.RuleID))
	})
	return findings
}

// findingOf takes the worst outcome among the entries of one rule, and counts
// the violations of all. It shows those of the worst outcome first.
func findingOf(entries []*Entry) Finding {
	worst := entries[0].finding()
	for _, entry := range entries[1:] {
		next := entry.finding()
		sameWeight := next.weight() == worst.weight()
		if next.weight() > worst.weight() || sameWeight && next.Count > 0 && worst.Count <= 0 {
			worst = next
		}
	}
	var ofWorst, others Entry
	for _, entry := range entries {
		into := &others
		if finding := entry.finding(); finding.weight() == worst.weight() {
			into = &ofWorst
		}
		into.Count += entry.Count
		for _, v := range entry.Violations {
			into.keep(v)
		}
	}
	violations := slices.Concat(ofWorst.Violations, others.Violations)
	worst.Count = ofWorst.Count + others.Count
	worst.Violations = violations[:min(len(violations), Shown)]
	if len(worst.Violations) > 0 {
		worst.Evidence = new(worst.Violations[0].String())
	}
	return worst
}

func (e Entry) finding() Finding {
	finding := Finding{
		RuleID:   e.Rule.ID,
		Severity: e.Rule.Severity,
		Status:   Status(e.Outcome),
		Message:  e.Rule.Title,
		Count:    e.Count,
	}
	if e.Outcome == Review {
		finding.Status = StatusInconclusive
		finding.NeedsReview = true
	}
	if e.IsFault() {
		finding.Message = requiredLabel + e.Rule.Title
		finding.Title = e.Rule.Title
		finding.Fix = e.Rule.Fix
	}
	return finding
}

// byArtifact makes one result of each artifact's entries. Entries with no artifact belong to the project, ".".
func byArtifact(entries []Entry, summaries map[string]Summary) []Result {
	groups := map[string][]Entry{}
	for _, entry := range entries {
		path := cmp.Or(entry.Artifact, ".")
		groups[path] = append(groups[path], entry)
	}
	results := make([]Result, 0, len(groups))
	for _, path := range slices.Sorted(maps.Keys(groups)) {
		findings := byRule(groups[path])
		verdict := Pass
		for i := range findings {
			verdict = Worst(verdict, findings[i].Verdict())
		}
		results = append(results, Result{
			ArtifactPath: path,
			ArtifactKind: cmp.Or(summaries[path].Kind, "file"),
			Verdict:      verdict,
			Findings:     findings,
		})
	}
	return results
}

// advise fills in the confidence and what to do next.
func (r *Report) advise() {
	r.Confidence = "high"
	if r.Verdict == Inconclusive || r.Verdict == HumanReview {
		r.Confidence = "medium"
	}
	r.RecommendedNextAction = "Proceed to review."
	if r.Gate.Declines() {
		r.RecommendedNextAction = "Record the decision. No work was accepted."
	}
	for i := range r.Findings {
		finding := &r.Findings[i]
		if finding.Verdict() == Pass {
			continue
		}
		what, fix := finding.Message, finding.Fix
		if len(finding.Violations) > 0 {
			what = finding.Violations[0].String()
			fix = cmp.Or(finding.Violations[0].Hint, fix)
		}
		if finding.Status != StatusFail {
			r.MissingEvidence = append(r.MissingEvidence, MissingEvidence{
				Expected: finding.RuleTitle(),
				Impact:   what,
			})
		}
		if finding.Count > 1 {
			what += fmt.Sprintf(" (and %d more)", finding.Count-1)
		}
		if len(r.WhatToFix) == 0 {
			r.RecommendedNextAction = cmp.Or(fix, "fix "+what)
		}
		if len(r.WhatToFix) < fixesShown {
			line := fmt.Sprintf("[%s] %s; %s", finding.RuleID, what, fix)
			r.WhatToFix = append(r.WhatToFix, strings.TrimSuffix(line, "; "))
		}
	}
}

// SortBindings returns bindings in the order of a report, without repeats.
func SortBindings(bindings []Binding) []Binding {
	sorted := slices.Clone(bindings)
	slices.SortFunc(sorted, func(a, b Binding) int {
		return cmp.Or(
			strings.Compare(a.Path, b.Path),
			cmp.Compare(a.Role, b.Role),
			strings.Compare(a.Fingerprint(), b.Fingerprint()),
		)
	})
	return slices.Compact(sorted)
}
