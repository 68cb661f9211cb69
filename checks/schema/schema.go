// Package schema judges documents and records by CUE or by a JSON Schema.
package schema

import (
	"cmp"
	"errors"
	"slices"

	"cuelang.org/go/cue"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/cueform"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/checks/schema/internal/jsonform"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// Check reports data that breaks a contract's schema or json_schema.
var Check = &checks.Check{
	ID:    "schema",
	Title: "the data meets the schema",
	Doc: "`schema` (CUE) and `json_schema` judge each record of a table or stream, and otherwise the whole document. " +
		"A CUE schema is open unless it is a definition or closed, and never fills in " +
		"data: a field without `?` must be there, " +
		"even if it has a default. A cell takes the type that the schema asks for if it is spelt plainly; " +
		"it is held to the constraints on each type that it may take. An empty cell is absent, null " +
		"or empty text, whichever the schema accepts, " +
		"but does not meet `!=null`, nor `required` unless the property names null or empty text. " +
		"A schema that constrains nothing is a contract error.",
	Fix: "change the data at each place listed, so that it meets the constraint",
}

// A Schema is compiled constraints. It is safe for concurrent use.
type Schema struct {
	root   *form.Node
	fields []string
	// standard is set for a JSON Schema, whose keywords pass over values of other types.
	standard *jsonform.Compiled
	// overlooked are the kinds of document that cannot be judged.
	overlooked form.Kinds
	// needsColumn is set if a table with none of fields cannot be judged.
	needsColumn bool
}

// FromCUE compiles a CUE value. It is fastest, and words faults best, for a top-level field of a file or package.
// A value whose disjunctions package crossing must see to has to come from a contracts.Loader.
// The Schema goes on using the value's context: build nothing in that while a Judge is at work.
func FromCUE(value cue.Value, guard *contracts.Guard) (*Schema, error) {
	root, fields, err := cueform.Compile(value, guard)
	if err != nil {
		return nil, err
	}
	return &Schema{root: root, fields: fields}, nil
}

// FromJSONSchema compiles a JSON Schema, which may lie within a contract. load reads a file that a $ref names,
// by its path resolved against root.Path's folder; its error is fs.ErrNotExist if there is none.
// mapped gives the local file or folder that stands for a remote address, and may be nil.
func FromJSONSchema(
	root checks.Document,
	load func(path string) (data.Value, error),
	mapped map[string]string,
) (*Schema, error) {
	compiled, err := jsonform.Compile(root, jsonform.References{Load: load, Mapped: mapped})
	if err != nil {
		return nil, err
	}
	return &Schema{root: compiled.Root, fields: compiled.Fields, standard: &compiled}, nil
}

// ForContract returns s as the whole schema of a contract, which must not pass data by saying nothing about it.
// It is an error if s constrains nothing or misspells a keyword, and a Judge refuses a document of a type that
// s passes over, and a table with no column that s speaks of.
func (s *Schema) ForContract() (*Schema, error) {
	whole := *s
	whole.needsColumn = len(s.fields) > 0
	judged := form.ObjectKind
	if s.standard != nil {
		if s.standard.Misspelt != nil {
			return nil, s.standard.Misspelt
		}
		whole.overlooked = s.standard.Overlooked
		judged = form.AnyKind
	}
	if s.root.AcceptsAll(judged) {
		return nil, reports.Problemf(s.root.At, "this schema constrains nothing, so any data would pass").
			WithHint("require a field or give one a type, or remove the schema")
	}
	return &whole, nil
}

// Unchecked says what the schema asks for and is not checked, such as a format that no draft defines.
func (s *Schema) Unchecked() []string {
	if s.standard == nil {
		return nil
	}
	return slices.Clone(s.standard.Unchecked)
}

// Fields returns the top-level field names, which find the header of a table.
func (s *Schema) Fields() []string { return slices.Clone(s.fields) }

// A Mutant is a value with one change that should break a constraint.
type Mutant struct {
	Constraint string
	// At is where the constraint stands in the contract.
	At    reports.Position
	Field string
	// Value is absent if nothing can break the constraint.
	Value data.Value
}

// Mutants returns, in a fixed order, a mutant for each constraint that applies
// to v, which must meet the schema. Optional fields that v lacks are added to be broken.
func (s *Schema) Mutants(v data.Value) []Mutant {
	var mutants []Mutant
	for _, mutant := range form.Mutants(s.root, v) {
		mutants = append(mutants, Mutant(mutant))
	}
	return mutants
}

// Conform returns each way in which a document breaks a definition, as joined reports.Problems in file order.
func Conform(definition cue.Value, document data.Value, path string, guard *contracts.Guard) error {
	schema, err := FromCUE(definition, guard)
	if err != nil {
		return err
	}
	return schema.Conform(document, path)
}

// Conform returns each way in which a document breaks the schema, as joined reports.Problems in file order.
func (s *Schema) Conform(document data.Value, path string) error {
	var walker form.Walker
	faults, err := walker.Judge(s.root, document)
	if err != nil {
		return reports.InFile(path, err)
	}
	slices.SortStableFunc(faults, func(a, b form.Fault) int { return a.Position(path).Compare(b.Position(path)) })
	problems := make([]error, len(faults))
	for i := range faults {
		violation, guess := walker.Describe(&faults[i], path)
		problems[i] = reports.Problemf(violation.Position, "%s", violation.Detail()).
			WithHint(cmp.Or(guess, violation.Hint))
	}
	return errors.Join(problems...)
}
