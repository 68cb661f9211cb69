// Package migration pairs the tables and columns of two sides, and judges what their catalogs declare.
// The rows of each pair are judged by the package reconcile.
package migration

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// The checks of a whole migration.
var (
	Tables = &checks.Check{
		ID:    "tables_preserved",
		Title: "each source table has a derived table, and no other table exists",
		Fix:   "move the missing tables, or account for each under `tables` with `to` or `skip`",
		Doc: "Tables pair by name, whatever the letter case and underscores, where that is unambiguous. " +
			"A migration in which no table is compared, or every table is empty, is blocked.",
	}
	Types = &checks.Check{
		ID:       "column_types_preserved",
		Severity: reports.Warn,
		Title:    "each column keeps its class of type",
		Fix:      "correct the derived column's type, or state the change as a mapping with a transform",
		Doc: "The classes are number, text, boolean, time, bytes and JSON. It applies where both sides are " +
			"databases.",
	}
	Constraints = &checks.Check{
		ID:       "constraints_preserved",
		Severity: reports.Warn,
		Title:    "each primary key, unique, not-null and foreign-key constraint is still declared",
		Fix:      "add the constraint to the derived table",
		Doc: "It applies where both sides are databases. Whether or not a foreign key is still declared, the " +
			"derived rows are held to it by `foreign_keys_hold`.",
	}
)

// Checks lists the checks of this package.
func Checks() []*checks.Check {
	return []*checks.Check{Tables, Types, Constraints}
}
