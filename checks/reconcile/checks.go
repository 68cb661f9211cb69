package reconcile

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// The checks that every reconciliation applies. Where Railyard has an id for a fault, it is the same.
var (
	Identity = &checks.Check{
		ID:    "record_identity_preservation",
		Title: "each source record has exactly one derived record, and no other record exists",
		Fix: "write the missing records and remove the surplus ones; if some are left " +
			"out on purpose, say which with `where`",
		Doc: "Records are matched by `record_key`, in any order. A missing record, an orphan, a key " +
			"that repeats or collides after a transform, " +
			"a key that is null or empty, and a record that is not an object all fail. " +
			"With `keyless: true` the rows are compared as a multiset.",
	}
	Mapping = &checks.Check{
		ID:    "field_mapping_required",
		Title: "every mapped field exists on both sides, and every derived field is mapped",
		Fix:   "correct the mapping or write the field; list a derived field that needs no check under `ignore`",
		Doc: "A required mapping fails if it is incomplete, or if a record of either side lacks its " +
			"field. An empty cell stands for an absent field. " +
			"A derived field with no mapping gets the `missing_mapping_policy`: `inconclusive` by default, " +
			"`human_review_required` at high risk, `fail` with no contract.",
	}
	Values = &checks.Check{
		ID:    reports.RuleValues,
		Title: "each derived value is what its mapping makes of the source",
		Fix:   "fix the step that writes these values, and run it again",
		Doc: "Text is compared byte for byte and numbers as exact decimals, within the mapping's `tolerance`. " +
			"A transform or formula that has no result fails. " +
			"`allowed_mismatches` excuses that many records, and the report shows them.",
	}
	Sign = &checks.Check{
		ID:    "signed_numeric_preservation",
		Title: "each number under preserve_sign keeps its sign",
		Fix:   "fix the step that loses or flips the sign",
		Doc:   "Zero is a third sign. No tolerance or budget excuses a wrong sign.",
	}
	DeclaredTransform = &checks.Check{
		ID: "declared_transform_only", Severity: reports.Warn,
		Title: "every transform is known",
		Fix:   "use a built-in transform or an expression, or define it under `transforms`",
		Doc:   "The values of a mapping with an unknown transform cannot be checked, so the run is inconclusive.",
	}
	Unmapped = &checks.Check{
		ID:       "unmapped_field_availability",
		Severity: reports.Warn,
		Title:    "no derived value lacks a mapping to account for it",
		Fix:      "map the field, or list it under `ignore`",
		Doc: "Applies the `missing_mapping_policy` to derived fields with no mapping, nested ones too, and to " +
			"a derived value whose optional source value is absent.",
	}
	Unread = &checks.Check{
		ID:       "source_field_coverage",
		Severity: reports.Warn,
		Title:    "every source field is read, or is dropped on purpose",
		Fix:      "map the field, or list it under `dropped`",
		Doc: "A field is read if a mapping, a formula or `where` names it. " +
			"It does not apply under `validation_scope: \"extract_only\"`.",
	}
	Materialization = &checks.Check{
		ID:    "record_materialization",
		Title: "both sides have records",
		Fix: "check the step that writes the file and the contract's `where`; if no " +
			"records is right, set `allow_empty: true`",
		Doc: "The records of a JSON or YAML document are its root array, else its `records` array, else the array " +
			"or the one object under `data`, `actual_output` or, " +
			"in a source, `expected_output`.",
	}
	Compared = &checks.Check{
		ID:    "values_compared",
		Title: "the mappings compare something",
		Fix:   "correct the source paths of the optional mappings",
		Doc: "If every mapping but the key is optional and no source record has any of " +
			"their fields, the run is inconclusive.",
	}
	Totals = &checks.Check{
		ID:    "control_totals",
		Title: "each control total is the same on both sides",
		Fix:   "find the records that differ (--mismatches FILE.csv lists them all)",
		Doc: "A total is a sum, count, min or max over the selected source records and over all derived ones. " +
			"Null is left out, as in SQL. `expected` adds a figure that both must reach.",
	}
	References = &checks.Check{
		ID:    "foreign_keys_hold",
		Title: "every reference leads to a record",
		Fix:   "write the records that are referred to, or correct the references",
		Doc: "Each entry of `references` is a foreign key. Its values match as keys do. A record with null or an " +
			"empty cell in one of the fields refers to nothing, as in SQL. A field that no record has blocks the run.",
	}
	TruthSource = &checks.Check{
		ID:    "candidate_output_not_truth_source",
		Title: "expected values come from the contract and the source, never from the output",
		Fix:   "name the real source: the output cannot vouch for itself",
		Doc:   "Fails if a derived file is also a source or a lookup, by any spelling or link.",
	}
	Inputs = &checks.Check{
		ID:    "formula_input_availability",
		Title: "every field that an expression reads exists",
		Fix:   "correct the name in the contract",
		Doc:   "A formula, filter, total or assertion that names a field which no record has blocks the run.",
	}
	Reading = &checks.Check{
		ID:    "unambiguous_values",
		Title: "every number and date has one reading",
		Fix:   "declare `decimal`, `date_format` or `zone`",
		Doc: "`1,234` in a table, `1.234` in one that has decimal commas, `03/04/2026`, a time with no " +
			"offset and a column that mixes two conventions " +
			"block the run until the contract says how to read them.",
	}
)

// Checks lists the checks of this package, and Railyard's other names for them.
func Checks() []*checks.Check {
	return append([]*checks.Check{
		Identity,
		Mapping,
		Values,
		Sign,
		DeclaredTransform,
		Unmapped,
		Unread,
		Materialization,
		Compared,
		Totals,
		References,
		checks.Describe(reports.AcceptedOccur, "Each row of the file that `accepted` names excuses exactly one "+
			"difference. One that the data no longer has could excuse its return, and so is a warning."),
		TruthSource,
		Inputs,
		Reading,
	}, primitives...)
}
