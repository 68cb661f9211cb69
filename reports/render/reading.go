package render

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// readingNotes says what the readers passed over, and what cannot be read again. Every format shows them.
func readingNotes(report *reports.Report) []string {
	var piped, rows, files, fields, hints []string
	for _, binding := range report.Bindings {
		if binding.Piped {
			piped = append(piped, binding.Path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(report.ArtifactSummary)) {
		summary := report.ArtifactSummary[path]
		if summary.Rows > 0 {
			rows = append(rows, skippedRows(summary.Skipped)+" in "+path)
		}
		for _, file := range summary.Files {
			files = append(files, path+"#"+file)
		}
		if len(summary.Beside) > 0 {
			fields = append(fields, list(summary.Beside)+" in "+path)
		}
		if summary.Hint != "" && report.Verdict != reports.Pass {
			hints = append(hints, path+": "+summary.Hint+".")
		}
	}
	var lines []string
	if len(piped) > 0 {
		lines = append(lines, "This report cannot be replayed: it read a pipe ("+list(slices.Compact(piped))+").")
	}
	if len(rows) > 0 {
		lines = append(lines, "Rows skipped: "+list(rows)+".")
	}
	if len(files) > 0 {
		lines = append(lines, "Files skipped: "+list(files)+".")
	}
	if len(fields) > 0 {
		lines = append(lines, "Fields beside the records, not compared: "+list(fields)+".")
	}
	const mostHints = 2 // one for each side
	hints, _ = first(hints, mostHints)
	return append(lines, hints...)
}

// skippedRows reads as "3 (1 title, 1 footer)". The rows that it does not name were empty.
func skippedRows(skipped reports.Skipped) string {
	var kinds []string
	if skipped.TitleRows > 0 {
		kinds = append(kinds, number(skipped.TitleRows)+" title")
	}
	if skipped.FooterRows > 0 {
		kinds = append(kinds, number(skipped.FooterRows)+" footer")
	}
	if len(kinds) == 0 {
		return number(skipped.Rows)
	}
	return number(skipped.Rows) + " (" + strings.Join(kinds, ", ") + ")"
}
