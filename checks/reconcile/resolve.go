package reconcile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// This file holds the names in a contract against the fields that the data turned out to have.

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
	// A mapping's own path that leads nowhere is a lost field, which resolveMappings reports.
	mapped := map[*expr.Field]bool{}
	for _, f := range r.fields {
		mapped[f.stored.Reads[0]] = true
		if f.raw != nil {
			mapped[f.raw.Reads[0]] = true
		}
	}
	unknown := map[*expr.Field]bool{}
	for _, computed := range r.computed {
		side := r.side(computed.role)
		isFilter := slices.Contains([]*expr.Expr{r.where, r.derivedWhere, r.selector}, computed.Expr)
		for _, field := range computed.Reads {
			if unknown[field] || mapped[field] && !isFilter || side.has(field) {
				continue
			}
			unknown[field] = true
			tally.Add(Inputs.Rule(), reports.OutcomeBlocked, reports.Violation{
				Position: computed.at,
				Field:    field.Text,
				Message:  "no " + string(side.role) + " record has this field",
				Hint:     r.hintFor(side, field.Text),
			})
		}
	}
	return len(unknown) == 0
}

// resolveMappings marks the fields that one side lacks altogether, and reports each once.
// It reports whether records can be matched.
func (r *Run) resolveMappings(tally *reports.Tally) (matchable bool) {
	matchable = true
	var lostInSource, lostInDerived []loss
	candidates, compared := 0, 0
	for _, f := range r.fields {
		inSource, inDerived := r.inSource(f), r.inDerived(f)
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
		f.lost = true
		r.anyLost = true
		matchable = matchable && !f.key && !r.contract.Keyless
		if !inSource {
			lostInSource = append(lostInSource, lossOf(f, f.raw))
		}
		if !inDerived {
			lostInDerived = append(lostInDerived, lossOf(f, f.stored))
		}
	}
	r.reportLosses(tally, &r.source, lostInSource)
	r.reportLosses(tally, &r.derived, lostInDerived)
	if candidates > 0 && compared == 0 && !r.anyLost {
		tally.Add(Compared.Rule(), reports.OutcomeInconclusive, reports.Violation{
			Position: r.contract.At("field_mappings"),
			Message:  "no optional mapping has its field on both sides, so no value was compared",
		})
	}
	return matchable
}

func (r *Run) inSource(f *field) bool  { return f.raw == nil || r.source.has(f.raw.Reads[0]) }
func (r *Run) inDerived(f *field) bool { return r.derived.has(f.stored.Reads[0]) }

// A loss is a mapping, and the name in it that one side lacks.
type loss struct {
	*field
	name string
}

func lossOf(f *field, path *expr.Expr) loss {
	read := path.Reads[0]
	if len(read.Path) == 1 {
		return loss{f, read.Path[0].Name}
	}
	return loss{f, read.Text}
}

func (r *Run) reportLosses(tally *reports.Tally, side *side, losses []loss) {
	// A report shows the first few by name. Each hint looks at every name, so only those get one.
	slices.SortStableFunc(losses, func(a, b loss) int { return strings.Compare(a.name, b.name) })
	for i, lost := range losses {
		v := reports.Violation{
			Position: reports.Position{Path: side.files[0]},
			Related:  lost.At,
			Table:    r.contract.Table,
			Field:    lost.name,
			Message:  "no " + string(side.role) + " record has this field",
		}
		if i < reports.Shown || lost.key {
			v.Hint = r.hintFor(side, lost.name)
		}
		switch {
		case lost.Optional:
			v.Message += ", and it is the key, so no value was compared"
			tally.Add(Compared.Rule(), reports.OutcomeInconclusive, v)
			continue
		case r.contract.Table != "" && lost.Inferred && !lost.key && side == &r.derived:
			v.Hint = r.hintForTable("dropped", lost.name)
		case r.contract.Path == "" && lost.key:
			v.Hint += " (a key with two names is --key SOURCE_NAME=DERIVED_NAME)"
		case r.contract.Path == "":
			v.Hint = "if it was renamed, add --map " + shell.Quoted(lost.name+"=DERIVED_NAME") +
				"; if it was left out on purpose, add --ignore " + shell.Quoted(lost.name)
		}
		tally.Add(Mapping.Rule(), reports.Failed, v)
	}
}

// hintForTable says how the contract of a migration accounts for a column that only one side has.
func (r *Run) hintForTable(setting, column string) string {
	return fmt.Sprintf("if that is right, write tables: %s: %s: [%q] in a contract; if it was renamed, map it there",
		contracts.Label(r.contract.Table), setting, column)
}
