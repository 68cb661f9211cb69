package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/validator/validator/reports"
)

// A fact is something that a report states and that does not depend on any build's wording.
type fact struct {
	name, value string
	// optional marks one that a report of an earlier build may lack, such as the clean pass of a newer rule.
	optional bool
}

const absent = "(nothing)"

// compareFacts returns the first fact on which a report of another build and today's disagree.
// Anyone can edit the version in a report, so all but its wording is compared.
func compareFacts(old, today *reports.Report) (reports.Violation, bool) {
	differs := func(name, todays, stored string) (reports.Violation, bool) {
		return reports.Violation{
			Field:    name,
			Expected: todays,
			Observed: stored,
			Message:  "running it again gives another result, so the report was edited or is no longer right",
		}, true
	}
	todayFacts := factsOf(today)
	todays := map[string]string{}
	for _, f := range todayFacts {
		todays[f.name] = f.value
	}
	stated := map[string]bool{}
	for _, f := range factsOf(old) {
		stated[f.name] = true
		if todays[f.name] != f.value {
			return differs(f.name, cmp.Or(todays[f.name], absent), f.value)
		}
	}
	for _, f := range todayFacts {
		if !stated[f.name] && !f.optional {
			return differs(f.name, f.value, absent)
		}
	}
	return differsWithin(old, differs)
}

// differsWithin finds a rule that only one of a report's two lists of findings has. No build writes that.
func differsWithin(
	report *reports.Report, differs func(name, todays, stored string) (reports.Violation, bool),
) (reports.Violation, bool) {
	inResults := map[string]bool{}
	for _, result := range report.Results {
		for _, finding := range result.Findings {
			inResults[finding.RuleID] = true
		}
	}
	for _, finding := range report.Findings {
		if !inResults[finding.RuleID] {
			return differs("results: "+finding.RuleID, "a finding", absent)
		}
		delete(inResults, finding.RuleID)
	}
	if len(inResults) > 0 {
		return differs("findings: "+slices.Min(slices.Collect(maps.Keys(inResults))), "a finding", absent)
	}
	return reports.Violation{}, false
}

func factsOf(report *reports.Report) []fact {
	facts := []fact{
		{name: "validation_kind", value: string(report.Kind)},
		{name: "contract_id", value: report.ContractID + " " + report.ContractVersion},
		{name: "commands_run", value: fmt.Sprint(report.CommandsRun)},
		{name: "validated_artifacts", value: fmt.Sprint(report.ValidatedArtifacts)},
	}
	if report.Counts != nil {
		facts = append(facts, fact{name: "counts", value: describeCounts(*report.Counts)})
	}
	for i, r := range report.Reconciliations {
		name := fmt.Sprintf("reconciliations[%d]", i)
		facts = append(facts,
			fact{name: name, value: fmt.Sprint(r.Source, " to ", r.Derived, " by ", r.Key, " ignoring ", r.Ignored)},
			fact{name: name + ".counts", value: describeCounts(r.Counts)},
			fact{name: name + ".allowed_mismatches", value: strconv.Itoa(r.AllowedMismatches)},
		)
		facts = append(facts, comparisonFacts(name, r)...)
	}
	for _, path := range slices.Sorted(maps.Keys(report.ArtifactSummary)) {
		if records := report.ArtifactSummary[path].Records; records != nil {
			facts = append(facts, fact{name: "records of " + path, value: strconv.Itoa(*records)})
		}
		// Only a setting leaves out a footer, and every build that has the setting counts those rows.
		if rows := report.ArtifactSummary[path].FooterRows; rows > 0 {
			facts = append(facts, fact{name: "footer_rows of " + path, value: strconv.Itoa(rows)})
		}
	}
	facts = append(facts, findingFacts("", report.Findings)...)
	for _, result := range report.Results {
		facts = append(facts, findingFacts(result.ArtifactPath+": ", result.Findings)...)
	}
	return facts
}

// comparisonFacts says what a reconciliation compared, and what it let pass.
func comparisonFacts(name string, r reports.Reconciliation) []fact {
	facts := []fact{
		{name: name + ".tolerance", value: cmp.Or(r.Tolerance, absent)},
		{name: name + ".accepted", value: strconv.Itoa(len(r.Accepted))},
	}
	for i, field := range r.Fields {
		value := fmt.Sprintf("%s with %d mismatches", field.Field, field.Mismatches)
		facts = append(facts, fact{name: fmt.Sprintf("%s.fields[%d]", name, i), value: value})
	}
	for i, total := range r.Totals {
		value := fmt.Sprintf("%s: %s and %s", total.Name, total.Source, total.Derived)
		facts = append(facts, fact{name: fmt.Sprintf("%s.totals[%d]", name, i), value: value})
	}
	for i, allowance := range r.Allowances {
		facts = append(facts, fact{
			name:     fmt.Sprintf("%s.allowances[%d]", name, i),
			value:    fmt.Sprintf("%s with %d differences absorbed", allowance.Field, allowance.Absorbed),
			optional: true, // the first release did not list them
		})
	}
	return facts
}

func describeCounts(c reports.Counts) string {
	return fmt.Sprintf("%d source, %d derived, %d matched, %d mismatched, %d missing, %d orphaned, %d filtered, "+
		"%d duplicates, %d derived filtered, %d accepted",
		c.SourceRecords, c.DerivedRecords, c.Matched, c.Mismatched, c.Missing, c.Orphaned, c.Filtered,
		c.Duplicates, c.FilteredDerived, c.Accepted)
}

func findingFacts(prefix string, findings []reports.Finding) []fact {
	var facts []fact
	for _, f := range findings {
		clean := f.Count == 0 && (f.Status == reports.StatusPass || f.Status == reports.StatusNotApplicable)
		value := fmt.Sprintf("%s (%s) with %d violations", f.Status, f.Severity, f.Count)
		facts = append(facts, fact{name: prefix + f.RuleID, value: value, optional: clean})
	}
	return facts
}
