package draft

import (
	"fmt"
	"strings"

	"cuelang.org/go/cue/format"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// Migration drafts the contract of a whole migration. Whatever would excuse a difference is written as a
// comment, so that the draft fails on each lost table or column until a person has settled it.
func Migration(sourcePath, derivedPath string, survey *migration.Survey) ([]byte, error) {
	var text strings.Builder
	text.WriteString("// Drafted from the names of tables and columns. Each TODO fails until you settle it.\n")
	text.WriteString("contract_id: \"migration\"\nversion: \"1\"\n\n")
	fmt.Fprintf(&text, "source: path: %s\nderived: path: %s\n\ntables: {\n", quote(sourcePath), quote(derivedPath))
	for i, pair := range survey.Pairs {
		writeEntry(&text, pair.Name, columnComments(survey.Columns[i]))
	}
	for _, table := range survey.LeftOut {
		switch table.Why {
		case reports.TableLost:
			writeEntry(&text, table.Table, []string{
				"TODO: no derived table has this name. Name the one that it became, or skip it.",
				"to: " + quote(survey.LikelyTarget(table.Table, "")),
				`skip: "why"`,
			})
		case reports.TableAdded:
			text.WriteString("// TODO: no source table has this name. Give it as the `to` of one, or skip it.\n")
			fmt.Fprintf(&text, "// %s: skip: \"why\"\n", contracts.Label(table.Table))
		default:
		}
	}
	text.WriteString("}\n")
	return format.Source([]byte(text.String()))
}

func writeEntry(text *strings.Builder, name string, comments []string) {
	text.WriteString(contracts.Label(name) + ": {")
	if len(comments) > 0 {
		text.WriteString("\n// " + strings.Join(comments, "\n// ") + "\n")
	}
	text.WriteString("}\n")
}

// columnComments returns what a person must settle about a table's columns. Names are quoted, so each stays on
// its line.
func columnComments(columns migration.Columns) []string {
	var comments []string
	if len(columns.Key()) == 0 {
		comments = append(comments, "No key is declared, so rows are compared as a multiset.", `record_key: ["id"]`)
	}
	lost, added := columns.Unpaired()
	var renames []string
	for _, name := range lost {
		if target := catalog.Nearest(name, added); target != "" {
			renames = append(renames, strings.TrimSuffix(mapping(name, target), ",\n"))
		}
	}
	if len(renames) > 0 {
		comments = append(comments,
			"TODO: these columns may have been renamed.",
			"field_mappings: ["+strings.Join(renames, ", ")+"]")
	}
	if len(lost) > 0 {
		comments = append(comments,
			"TODO: the derived table lacks these columns. Map each, or drop it on purpose.",
			"dropped: "+quotePaths(lost))
	}
	if len(added) > 0 {
		comments = append(comments,
			"TODO: the source lacks these columns. Map each, give it a formula, or ignore it.",
			"ignore: "+quotePaths(added))
	}
	return comments
}

func quotePaths(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quotePath(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
