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
	// since is the first edition that states it.
	since edition
	// optional marks one that earlier editions leave out of the same run, such as the clean pass of a newer rule.
	// Any other fact of a later edition comes from a setting that earlier builds refuse.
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
	oldEdition := firstEdition
	for _, f := range factsOf(old) {
		stated[f.name] = true
		oldEdition = max(oldEdition, f.since)
		if todays[f.name] != f.value {
			return differs(f.name, cmp.Or(todays[f.name], absent), f.value)
		}
	}
	for _, f := range todayFacts {
		mayLack := f.optional && f.since > oldEdition
		if !stated[f.name] && !mayLack {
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
	facts = append(facts, tableFacts(report)...)
	for _, path := range slices.Sorted(maps.Keys(report.ArtifactSummary)) {
		facts = append(facts, readingFacts(path, report.ArtifactSummary[path])...)
	}
	facts = append(facts, findingFacts("", report.Findings)...)
	for _, result := range report.Results {
		facts = append(facts, findingFacts(result.ArtifactPath+": ", result.Findings)...)
	}
	return facts
}

// comparisonFacts says what a reconciliation compared, and what it let pass.
func comparisonFacts(name string, r reports.Reconciliation) []fact {
	var facts []fact
	if r.Table != "" {
		facts = append(facts, fact{name: name + ".table", value: r.Table, since: secondEdition})
	}
	if r.Tolerance != "" {
		facts = append(facts, fact{name: name + ".tolerance", value: r.Tolerance, since: secondEdition})
	}
	if len(r.Accepted) > 0 {
		facts = append(facts, fact{
			name:  name + ".accepted",
			value: strconv.Itoa(len(r.Accepted)),
			since: secondEdition,
		})
	}
	for i, field := range r.Fields {
		value := fmt.Sprintf("%s with %d mismatches", field.Field, field.Mismatches)
		facts = append(facts, fact{name: fmt.Sprintf("%s.fields[%d]", name, i), value: value})
	}
	for i, total := range r.Totals {
		totalName := fmt.Sprintf("%s.totals[%d]", name, i)
		value := fmt.Sprintf("%s: %s and %s", total.Name, total.Source, total.Derived)
		facts = append(facts, fact{name: totalName, value: value})
		if total.Tolerance != "" {
			facts = append(facts, addedFact(totalName+".tolerance", total.Tolerance))
		}
	}
	for i, a := range r.Allowances {
		value := fmt.Sprintf("%s within %s after %v, with %d differences absorbed of up to %s",
			a.Field, cmp.Or(a.Tolerance, "0"), a.Transforms, a.Absorbed, cmp.Or(a.Largest, "0"))
		facts = append(facts, addedFact(fmt.Sprintf("%s.allowances[%d]", name, i), value))
	}
	explained := 0
	for _, cause := range r.Causes {
		explained += cause.Count
	}
	if explained > 0 {
		facts = append(facts, addedFact(name+".causes", fmt.Sprintf("%d differences", explained)))
	}
	return facts
}

// addedFact returns a fact that the first edition left out.
func addedFact(name, value string) fact {
	return fact{name: name, value: value, since: secondEdition, optional: true}
}

// tableFacts says which tables were left out, and which foreign keys were checked.
func tableFacts(report *reports.Report) []fact {
	var facts []fact
	for i, table := range report.TablesLeftOut {
		value := fmt.Sprintf("%s of %s: %s", table.Table, table.Path, table.Why)
		facts = append(facts, fact{name: fmt.Sprintf("tables_left_out[%d]", i), value: value, since: secondEdition})
	}
	for i, r := range report.References {
		value := fmt.Sprintf(
			"%v of %v to %v of %v: %d checked, %d null",
			r.Fields,
			r.From,
			r.Key,
			r.To,
			r.Checked,
			r.Null,
		)
		facts = append(facts, fact{name: fmt.Sprintf("references[%d]", i), value: value, since: secondEdition})
	}
	return facts
}

// readingFacts says how much of a file was read, and what in it was passed over.
func readingFacts(path string, summary reports.Summary) []fact {
	var facts []fact
	if summary.Records != nil {
		facts = append(facts, fact{name: "records of " + path, value: strconv.Itoa(*summary.Records)})
	}
	if rows := summary.FooterRows; rows > 0 {
		facts = append(facts, fact{name: "footer_rows of " + path, value: strconv.Itoa(rows), since: secondEdition})
	}
	if rows := summary.TitleRows; rows > 0 {
		facts = append(facts, addedFact("title_rows of "+path, strconv.Itoa(rows)))
	}
	if len(summary.Files) > 0 {
		facts = append(facts, addedFact("skipped_files of "+path, fmt.Sprint(summary.Files)))
	}
	if len(summary.Beside) > 0 {
		facts = append(facts, addedFact("skipped_fields of "+path, fmt.Sprint(summary.Beside)))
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
		facts = append(facts, fact{name: prefix + f.RuleID, value: value, since: addedRules[f.RuleID], optional: clean})
	}
	return facts
}
