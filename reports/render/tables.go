package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// A tableLine sums up one table of a run that has several.
type tableLine struct {
	Name string
	// State is a verdict in lower case, or why the table was not compared.
	State  string
	Tone   tone
	Detail string
}

// tableLines returns a line for each table, those that need attention first.
func tableLines(report *reports.Report) []tableLine {
	verdicts := map[string]reports.Verdict{}
	for _, result := range report.Results {
		verdicts[result.ArtifactPath] = result.Verdict
	}
	var lines []tableLine
	for _, r := range report.Reconciliations {
		if r.Table == "" {
			continue
		}
		verdict := reports.Pass
		for _, path := range slices.Concat(r.Source, r.Derived) {
			verdict = reports.Worst(verdict, cmp.Or(verdicts[path], reports.Pass))
		}
		lines = append(lines, tableLine{
			Name:   r.Table,
			State:  spoken(verdict),
			Tone:   toneOf(verdict),
			Detail: fatesOf(r.Counts),
		})
	}
	for _, table := range report.TablesLeftOut {
		lines = append(lines, lineOfLeftOut(table))
	}
	rank := map[tone]int{bad: 0, caution: 1, good: 2}
	slices.SortStableFunc(lines, func(a, b tableLine) int {
		return cmp.Or(rank[a.Tone]-rank[b.Tone], strings.Compare(a.Name, b.Name))
	})
	return lines
}

// tableNotes gives each table's line as a note, for the formats that have no place of their own for it.
func tableNotes(report *reports.Report) []string {
	var notes []string
	for _, line := range tableLines(report) {
		notes = append(notes, "table "+line.Name+": "+line.State+", "+line.Detail)
	}
	return notes
}

// fatesOf lists the fates that some record met.
func fatesOf(counts reports.Counts) string {
	var fates []string
	for _, share := range shares(counts) {
		if share.Count > 0 {
			fates = append(fates, number(share.Count)+" "+share.Name)
		}
	}
	return cmp.Or(strings.Join(fates, ", "), "no records")
}

func lineOfLeftOut(table reports.TableLeftOut) tableLine {
	line := tableLine{Name: table.Table, State: string(table.Why), Tone: caution, Detail: "not compared"}
	switch table.Why {
	case reports.TableLost:
		line.Tone = bad
		line.Detail = "only the source has it"
	case reports.TableAdded:
		line.Tone = bad
		line.Detail = "only the derived side has it"
	case reports.TableStopped:
		line.Detail += ": a finding says why"
	}
	line.Detail += labelled(": ", table.Reason)
	return line
}

// detailed returns the reconciliations that have more to say than their table's line does.
func detailed(report *reports.Report) []reports.Reconciliation {
	return slices.DeleteFunc(slices.Clone(report.Reconciliations), func(r reports.Reconciliation) bool {
		return r.Table != "" && len(r.Causes)+len(remarks(r))+r.Counts.Mismatched == 0
	})
}

// overallRemarks says what holds for several tables at once, and which foreign keys were checked.
func overallRemarks(report *reports.Report) []string {
	var lines, references []string
	for _, r := range report.Reconciliations {
		line := toleranceRemark(r)
		if r.Table != "" && r.Tolerance != "" && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, r := range report.References {
		text := cmp.Or(r.Table, list(r.From)) + " (" + list(r.Fields) + "): " + number(r.Checked)
		if r.Null > 0 {
			text += " and " + number(r.Null) + " null"
		}
		references = append(references, text)
	}
	if len(references) > 0 {
		lines = append(lines, quantity(len(references), "foreign key")+" checked: "+list(references))
	}
	return lines
}
