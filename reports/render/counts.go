package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// sides names the data sets of a reconciliation and how their records were paired.
func sides(r reports.Reconciliation) string {
	pairing := "without a key"
	if len(r.Key) > 0 {
		pairing = "by " + list(r.Key)
	}
	table := ""
	if r.Table != "" {
		table = r.Table + ": "
	}
	return table + list(r.Source) + " → " + list(r.Derived) + ", " + pairing
}

// A share is the records of a reconciliation that met one fate.
type share struct {
	Name  string
	Count int
}

// shares accounts for every record. The rare fates are left out when no record met them.
func shares(c reports.Counts) []share {
	usual := []share{
		{"matched", c.Matched},
		{"mismatched", c.Mismatched},
		{"missing", c.Missing},
		{"orphaned", c.Orphaned},
	}
	rare := []share{
		{"duplicates", c.Duplicates},
		{"accepted", c.Accepted},
		{"filtered", c.Filtered + c.FilteredDerived},
	}
	return append(usual, slices.DeleteFunc(rare, func(s share) bool { return s.Count == 0 })...)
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

// The bounds on lists among the remarks. The JSON report has all.
const (
	allowancesShown = 50
	acceptedShown   = 10
)

// remarks lists all that a reconciliation let pass or left out, and its control totals.
func remarks(r reports.Reconciliation) []string {
	var lines []string
	if r.AllowedMismatches > 0 {
		budget := fmt.Sprintf("budget: %s mismatched, %s allowed",
			number(r.Counts.Mismatched), number(r.AllowedMismatches))
		lines = append(lines, budget)
	}
	if r.Tolerance != "" && r.Table == "" {
		lines = append(lines, toleranceRemark(r))
	}
	allowances, more := first(r.Allowances, allowancesShown)
	for _, allowance := range allowances {
		lines = append(lines, allowanceRemark(allowance))
	}
	if more > 0 {
		lines = append(lines, andMore(more)+" fields that are compared loosely")
	}
	lines = append(lines, acceptedRemarks(r.Accepted)...)
	for _, total := range r.Totals {
		lines = append(lines, totalRemark(total))
	}
	if r.Counts.FilteredDerived > 0 {
		lines = append(lines,
			"not checked: "+quantity(r.Counts.FilteredDerived, "derived record")+" that where leaves out")
	}
	if len(r.Ignored) > 0 {
		lines = append(lines, "ignored fields: "+list(r.Ignored))
	}
	return lines
}

func toleranceRemark(r reports.Reconciliation) string {
	return "tolerance " + r.Tolerance + " for every number that has none of its own"
}

func allowanceRemark(a reports.Allowance) string {
	var parts []string
	if a.Tolerance != "" {
		absorbed := "tolerance " + a.Tolerance + " absorbed " + quantity(a.Absorbed, "difference")
		parts = append(parts, absorbed+labelled(", the largest ", shortNumber(a.Largest)))
	}
	if len(a.Transforms) > 0 {
		parts = append(parts, "compared after "+list(a.Transforms))
	}
	return a.Field + ": " + strings.Join(parts, "; ")
}

// acceptedRemarks lists the accepted differences that occur. The others are a warning.
func acceptedRemarks(all []reports.AcceptedDifference) []string {
	var lines []string
	for _, accepted := range all {
		if accepted.Occurs {
			lines = append(lines, "accepted at "+accepted.Violation().String())
		}
	}
	lines, more := first(lines, acceptedShown)
	if more > 0 {
		lines = append(lines, andMore(more)+" accepted")
	}
	return lines
}

func totalRemark(total reports.Total) string {
	outcome := "differs"
	if total.Equal {
		outcome = "agrees"
	}
	line := fmt.Sprintf("total %s %s: source %s, derived %s", total.Name, outcome, total.Source, total.Derived)
	if total.Tolerance != "" {
		line += " (tolerance " + total.Tolerance + labelled(", difference ", total.Difference) + ")"
	}
	return line
}
