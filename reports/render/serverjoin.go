package render

import (
	"cmp"
	"maps"
	"slices"

	"github.com/validator/validator/reports"
)

// serverJoinNotes says which of the sides that are in one database were compared there, and why the others were not.
func serverJoinNotes(report *reports.Report) []string {
	var joined []string
	streamed := map[string][]string{} // by the reason
	identical := 0
	for _, each := range report.Reconciliations {
		join := each.ServerJoin
		if join == nil {
			continue
		}
		name := cmp.Or(each.Table, list(each.Derived))
		if join.Ran {
			joined = append(joined, name)
			identical += join.Identical
		} else {
			streamed[join.WhyNot] = append(streamed[join.WhyNot], name)
		}
	}
	var lines []string
	if len(joined) > 0 {
		lines = append(lines, "Joined in the server, which found "+quantity(identical, "row")+" identical: "+
			list(joined)+". Its checksum is not cryptographic, so only a replay bears this report out.")
	}
	for _, why := range slices.Sorted(maps.Keys(streamed)) {
		lines = append(lines, "Streamed, not joined in the server, because "+why+": "+list(streamed[why])+".")
	}
	return lines
}
