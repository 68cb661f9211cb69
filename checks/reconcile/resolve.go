package reconcile

import (
	"slices"

	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// has reports whether any record of the side has a field. With no records, a header decides, if there is one.
func (s *side) has(field *expr.Field) bool {
	if s.records() > 0 {
		return expr.Seen(field, envsOf(s.scanners))
	}
	for _, table := range s.tables {
		if at, _ := field.Index(table); at < 0 {
			return false
		}
	}
	return true
}

func (s *side) records() (count int) {
	for _, scanner := range s.scanners {
		count += scanner.records
	}
	return count
}

// hintFor suggests a field that the side has in place of one that it lacks.
func (r *Run) hintFor(s *side, name string) string {
	if !r.showsNames(s) {
		return "check that the file has its header, and the field's spelling"
	}
	var names []string
	for _, table := range s.tables {
		names = append(names, table.Names...)
	}
	for _, stray := range r.strayFields(s) {
		names = append(names, stray.Field)
	}
	for _, field := range s.program.Fields() {
		if s.has(field) {
			names = append(names, field.Text)
		}
	}
	return suggest.Hint(name, names)
}

// resolveInputs blocks on each field that an expression reads and no record has. It reports whether all are there.
func (r *Run) resolveInputs(tally *reports.Tally) bool {
	var mapped, unknown []*expr.Field
	for _, f := range r.fields {
		mapped = append(mapped, f.observed.Reads...)
		if f.raw != nil {
			mapped = append(mapped, f.raw.Reads...)
		}
	}
	for _, computed := range r.computed {
		side := r.side(computed.role)
		for _, field := range computed.Reads {
			if !side.has(field) && !slices.Contains(unknown, field) &&
				(!slices.Contains(mapped, field) || computed.Expr == r.where || computed.Expr == r.selector) {
				unknown = append(unknown, field)
				tally.Add(Inputs.Rule(), reports.Unjudged, reports.Violation{Position: computed.at, Field: field.Text,
					Message: "no " + string(side.role) + " record has this field", Hint: r.hintFor(side, field.Text)})
			}
		}
	}
	return len(unknown) == 0
}

// resolveMappings marks the fields that one side lacks altogether, and reports each once.
// It reports whether records can be matched.
func (r *Run) resolveMappings(tally *reports.Tally) (matchable bool) {
	matchable = true
	candidates, compared := 0, 0
	for _, f := range r.fields {
		inSource, inDerived := f.raw == nil || r.source.has(f.raw.Reads[0]), r.derived.has(f.observed.Reads[0])
		if !f.key || f.Optional {
			candidates++
			if inSource && inDerived {
				compared++
			}
		}
		if f.Optional && f.raw != nil && inSource && !inDerived {
			tally.Add(Unread.Rule(), reports.Failed, reports.Violation{
				Position: reports.Position{Path: r.derived.files[0]},
				Related:  f.At,
				Field:    f.DerivedPath,
				Message:  "the source has values for this optional field, and no derived record has it",
				Hint:     "write the field, or list its source under dropped in place of the mapping",
			})
		}
		if inSource && inDerived || f.Optional && !f.key {
			continue
		}
		f.lost, r.anyLost, matchable = true, true, matchable && !f.key && !r.contract.Keyless
		if !inSource {
			r.reportLost(tally, f, &r.source, f.raw.Reads[0])
		}
		if !inDerived {
			r.reportLost(tally, f, &r.derived, f.observed.Reads[0])
		}
	}
	if candidates > 0 && compared == 0 && !r.anyLost {
		tally.Add(Compared.Rule(), reports.Unsettled, reports.Violation{Position: r.contract.At("field_mappings"),
			Message: "no optional mapping has its field on both sides, so no value was compared"})
	}
	return matchable
}

func (r *Run) reportLost(tally *reports.Tally, f *field, side *side, field *expr.Field) {
	name := field.Text
	if len(field.Path) == 1 {
		name = field.Path[0].Name
	}
	v := reports.Violation{Position: reports.Position{Path: side.files[0]}, Related: f.At, Field: name,
		Message: "no " + string(side.role) + " record has this field", Hint: r.hintFor(side, name)}
	switch {
	case f.Optional:
		v.Message += ", and it is the key, so no value was compared"
		tally.Add(Compared.Rule(), reports.Unsettled, v)
		return
	case r.contract.Path == "" && f.key:
		v.Hint += " (a key with two names is --key SOURCE_NAME=DERIVED_NAME)"
	case r.contract.Path == "":
		v.Hint = "if it was renamed, add --map '" + name + "=DERIVED_NAME'; if it was left out on " +
			"purpose, add --ignore '" + name + "'"
	}
	tally.Add(Mapping.Rule(), reports.Failed, v)
}
