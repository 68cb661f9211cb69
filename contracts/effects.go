package contracts

import (
	"cmp"
	"errors"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// This file refuses settings that would have no effect, since they would read as checked.

const comparingHint = "add field_mappings, or record_key to compare the fields that have the same name, " +
	"or tables: {} to compare all tables"

func (c *Contract) checkEffects() error {
	for _, check := range []func() error{
		c.checkKeyless,
		c.checkFiles,
		c.checkComparing,
		c.checkSides,
		c.checkBesideSets,
		c.checkReferences,
		c.checkMappingAliases,
		c.checkDetection,
	} {
		if err := check(); err != nil {
			return err
		}
	}
	if c.Has("json_schema_refs") && !c.Has("json_schema") {
		return reports.Problemf(c.At("json_schema_refs"), "json_schema_refs has no effect without json_schema").
			WithHint("name the JSON Schema in json_schema")
	}
	return nil
}

func (c *Contract) checkDetection() error {
	if c.Has("detect_text") && !c.Has("detect") {
		return reports.Problemf(c.At("detect_text"), "detect_text has no effect without detect").
			WithHint("list the files that must match it in detect, or remove it")
	}
	return nil
}

// checkMappingPolicy refuses missing_mapping_policy where nothing is mapped. It is only for contracts in CUE:
// Railyard writes that field in any contract, in an input or in a JSON or YAML file beside it.
func (c *Contract) checkMappingPolicy() error {
	const field = "missing_mapping_policy"
	if c.Reconciles() || !c.Has(field) {
		return nil
	}
	return reports.Problemf(c.At(field), "%s has no effect in a contract that compares no fields", field).
		WithHint("remove it, or " + comparingHint)
}

// firstSet returns the first of some top-level fields that the contract sets, or "".
func (c *Contract) firstSet(fields ...string) string {
	if at := slices.IndexFunc(fields, c.Has); at >= 0 {
		return fields[at]
	}
	return ""
}

func (c *Contract) checkKeyless() error {
	switch {
	case !c.Keyless:
		return nil
	case c.RecordKey != nil:
		return reports.Problemf(c.At("keyless"), "a contract cannot have both record_key and keyless").
			WithHint("remove one of them")
	case c.AllowedMismatches > 0:
		return reports.Problemf(c.At("allowed_mismatches"), "allowed_mismatches has no effect on rows with no key").
			WithHint("name a record_key, or list the known rows in a file of accepted differences")
	}
	return nil
}

// checkFiles refuses a list of files in a contract that finds what it judges in another way.
func (c *Contract) checkFiles() error {
	if c.Has("files") && c.Reconciles() {
		return reports.Problemf(c.At("files"), "files has no effect in a contract that compares two data sets").
			WithHint("name them as source: path: and derived: path:")
	}
	if len(c.Files) > 0 && len(c.Source.Paths)+len(c.Derived.Paths)+len(c.Sets) > 0 {
		return reports.Problemf(c.At("files"), "nothing would judge these files beside source, derived or sets").
			WithHint("list them under derived: path:, or give them a contract of their own")
	}
	return nil
}

// checkComparing refuses the settings of a reconciliation in any other contract, and the reverse.
func (c *Contract) checkComparing() error {
	if c.Reconciles() {
		field := c.firstSet(c.Given()...)
		if field == "" {
			return nil
		}
		hint := "write it as source: " + field + ": or derived: " + field + ":"
		return reports.Problemf(c.At(field), "%s has no effect in a contract that compares two data sets", field).
			WithHint(hint)
	}
	field := c.firstSet(
		"where", "totals", "record_key", "record_selector", "ignore", "dropped", "allowed_mismatches",
		"tolerance", "accepted", "compare", "transforms", "stream",
	)
	if field == "" && c.Keyless {
		field = "keyless"
	}
	if field == "" {
		return nil
	}
	return reports.Problemf(c.At(field), "%s has no effect in a contract that compares no fields", field).
		WithHint(comparingHint)
}

func (c *Contract) checkSides() error {
	if c.Source.Where != "" && c.Has("where") {
		return reports.Problemf(c.At("where"), "where and source: where: are one setting").
			WithHint("join the two with &&")
	}
	if c.Reconciles() {
		return nil
	}
	for _, side := range []string{"source", "derived"} {
		if where := c.Document.Field(side).Field("where"); where.Kind() != data.Absent {
			const message = "where has no effect in a contract that compares no fields"
			return reports.Problemf(where.Position(c.Path), message).WithHint(comparingHint)
		}
	}
	// Outside a reconciliation only expressions read text as numbers, times and null.
	for _, side := range []reports.Role{reports.RoleSource, reports.RoleDerived} {
		asserted := slices.ContainsFunc(c.Assertions, func(a Assertion) bool {
			return (a.On == reports.RoleSource) == (side == reports.RoleSource)
		})
		if asserted || side == reports.RoleDerived && len(c.References) > 0 {
			continue
		}
		for _, name := range []string{"decimal", "date_format", "zone", "null_values"} {
			setting := c.Document.Field(string(side)).Field(name)
			// A schema asks whether 1.200 is 1.2, and can read no other decimal mark.
			answersSchema := side == reports.RoleDerived && name == "decimal" && setting.Text() == "." && c.HasSchema()
			if setting.Kind() != data.Absent && !answersSchema {
				return reports.Problemf(setting.Position(c.Path), "%s: %s: has no effect here", side, name).
					WithHint("it is for mappings, and for assertions on that side; a schema sees text as it is")
			}
		}
	}
	return nil
}

func (c *Contract) checkBesideSets() error {
	field := c.firstSet(
		"schema", "json_schema", "assertions", "field_mappings", "record_key", "keyless",
		"references", "lookups",
	)
	field = cmp.Or(field, c.firstSet(c.Given()...))
	if c.Schema.Exists() {
		field = "schema"
	}
	if len(c.Sets) == 0 || field == "" {
		return nil
	}
	return reports.Problemf(c.At("sets"), "%s has no effect beside sets", field).
		WithHint("move it to a contract of its own, and name that as the set's contract")
}

func (c *Contract) checkReferences() error {
	var problems []error
	for _, r := range c.References {
		sameDataSet := r.To == "" || r.To == r.From
		switch {
		case len(r.Fields) != len(r.Key):
			problems = append(problems, reports.Problemf(r.At, "fields and key must list equally many fields").
				WithHint("list them in the same order"))
		case sameDataSet && slices.Equal(r.Fields, r.Key):
			problems = append(problems, reports.Problemf(r.At, "every record would refer to itself").
				WithHint("name the other data set in to"))
		}
	}
	return errors.Join(problems...)
}

// checkMappingAliases refuses a mapping that gives one setting two values, under our name and under Railyard's.
func (c *Contract) checkMappingAliases() error {
	aliases := [][2]string{
		{"source_path", "source_location"},
		{"derived_path", "derived_field"},
		{"transform", "expected_transform"},
	}
	mappings := append(slices.Clone(c.Document.Field("field_mappings").Items()), c.Document.Field("derived_field"))
	for _, written := range mappings {
		for _, names := range aliases {
			ours, theirs := written.Field(names[0]), written.Field(names[1])
			if !ours.IsEmpty() && !theirs.IsEmpty() && !slices.Equal(textsOf(ours), textsOf(theirs)) {
				return reports.Problemf(theirs.Position(c.Path), "%s and %s are one setting", names[0], names[1]).
					WithHint("keep one of them")
			}
		}
	}
	return nil
}
