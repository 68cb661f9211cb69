package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/validator/validator/reports"
)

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
	return append(
		[]share{{"matched", c.Matched}, {"mismatched", c.Mismatched}, {"missing", c.Missing}, {"orphaned", c.Orphaned}},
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

// remarks lists the budget, control totals and ignored fields of a reconciliation.
func remarks(_ *reports.Report, r reports.Reconciliation) []string {
	var lines []string
	if r.AllowedMismatches > 0 {
		lines = append(
			lines,
			fmt.Sprintf("budget: %s mismatched, %s allowed", number(r.Counts.Mismatched), number(r.AllowedMismatches)),
		)
	}
	for _, total := range r.Totals {
		outcome := "differs"
		if total.Equal {
			outcome = "agrees"
		}
		lines = append(
			lines,
			fmt.Sprintf("total %s %s: source %s, derived %s", total.Name, outcome, total.Source, total.Derived),
		)
	}
	if len(r.Ignored) > 0 {
		lines = append(lines, "ignored fields: "+list(r.Ignored))
	}
	return lines
}
