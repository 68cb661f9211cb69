package reports

import "strings"

// Parts takes a report apart again, so that it can be assembled with others.
func (r *Report) Parts() []*Part {
	part := NewPart(r.ContractID, r.ContractVersion)
	part.Artifacts, part.Commands = r.ArtifactSummary, r.CommandsRun
	part.TablesLeftOut = r.TablesLeftOut
	part.References = r.References
	if r.Notes != nil {
		part.Notes = strings.Split(*r.Notes, "\n")
	}
	for _, result := range r.Results {
		for _, finding := range result.Findings {
			rule := Rule{
				ID:       finding.RuleID,
				Severity: finding.Severity,
				Title:    finding.RuleTitle(),
				Fix:      finding.Fix,
			}
			outcome := Outcome(finding.Status)
			if finding.NeedsReview {
				outcome = Review
			}
			part.Tally.Merge(Entry{
				Rule:       rule,
				Artifact:   result.ArtifactPath,
				Outcome:    outcome,
				Count:      finding.Count,
				Violations: finding.Violations,
			})
		}
	}
	parts := []*Part{part}
	for i := range r.Reconciliations {
		parts = append(parts, &Part{PartFacts: PartFacts{Reconciliation: &r.Reconciliations[i]}})
	}
	return parts
}
