package reconcile

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A cover is the paths within a record that a contract accounts for, as a tree.
type cover struct {
	whole    bool
	children map[data.Step]*cover
	folded   map[string]*cover // the top level, by the names that a table's columns answer to
}

func coverOf(texts []string) *cover {
	root := &cover{folded: map[string]*cover{}}
	for _, text := range texts {
		path, err := data.ParsePath(text)
		if err != nil {
			path = data.FieldPath(text)
		}
		node := root
		for _, step := range path {
			if node.children[step] == nil {
				if node.children == nil {
					node.children = map[data.Step]*cover{}
				}
				node.children[step] = &cover{}
			}
			node = node.children[step]
		}
		node.whole = true
		if first := data.FoldName(path[0].Name); root.folded[first] == nil || len(path) == 1 {
			root.folded[first] = root.children[path[0]]
		}
		root.folded[data.FoldName(text)] = node
	}
	return root
}

// strays gathers the fields that a cover leaves out, each with the first place that has it.
type strays struct {
	cover *cover
	shape *data.Shape
	open  []openField // the fields of shape that must be looked at
	found map[string]reports.Position
}

type openField struct {
	index int
	cover *cover // nil if nothing in the field is covered
}

func (s *strays) note(record *data.Record, file string) {
	if record.Shape != s.shape {
		s.shape, s.open = record.Shape, s.open[:0]
		for i, name := range s.shape.Names {
			node := s.cover.children[data.Step{Name: name, Index: data.Named}]
			if s.shape.Columns {
				node = s.cover.folded[data.FoldName(name)]
			}
			if node == nil || !node.whole {
				s.open = append(s.open, openField{i, node})
			}
		}
	}
	for i := 0; i < len(s.open); i++ {
		field := s.open[i]
		value := record.Values[field.index]
		if value.Kind() == data.Absent {
			continue
		}
		var room [8]data.Step
		s.within(
			field.cover,
			value,
			append(room[:0], data.Step{Name: s.shape.Names[field.index], Index: data.Named}),
			record,
			file,
		)
		if field.cover == nil {
			s.open, i = slices.Delete(s.open, i, i+1), i-1 // its first place is known
		}
	}
}

func (s *strays) within(node *cover, value data.Value, path data.Path, record *data.Record, file string) {
	if node != nil && (node.whole || value.IsEmpty()) {
		return
	}
	if node == nil || value.Kind() < data.List {
		name := path.String()
		if _, known := s.found[name]; !known {
			if s.found == nil {
				s.found = map[string]reports.Position{}
			}
			s.found[strings.Clone(name)] = reports.Position{Path: file, Line: record.Line}
		}
		return
	}
	for i, item := range value.Items() {
		step := data.Step{Index: i}
		if value.Kind() == data.Object {
			step = data.Step{Name: value.Names()[i], Index: data.Named}
		} else if node.children[step] == nil {
			step.Index = data.Every
		}
		s.within(node.children[step], item, append(path, step), record, file)
	}
}

// strayFields returns the fields of a side that its cover leaves out, by name.
func (s *side) strayFields() []reports.Violation {
	first := map[string]reports.Position{}
	for _, scanner := range s.scanners {
		for name, at := range scanner.strays.found {
			if earlier, known := first[name]; !known || at.Compare(earlier) < 0 {
				first[name] = at
			}
		}
	}
	var violations []reports.Violation
	for _, name := range slices.Sorted(maps.Keys(first)) {
		violations = append(violations, reports.Violation{Position: first[name], Field: name})
	}
	return violations
}

// showsNames reports whether the names of a side's fields may be shown. In a table that lacks
// its header they are a row of data, so they are not where a field is redacted and one is lost.
func (r *Run) showsNames(s *side) bool {
	return len(r.redacted) == 0 ||
		!slices.ContainsFunc(s.program.Fields(), func(f *expr.Field) bool { return !s.has(f) })
}

func (r *Run) strayFields(s *side) []reports.Violation {
	strays, shown := s.strayFields(), r.showsNames(s)
	for i := range strays {
		strays[i] = r.Screen().Apply(strays[i])
		if !shown {
			strays[i].Field = reports.Redacted
		}
	}
	return strays
}

func (r *Run) judgeCoverage(tally *reports.Tally) {
	for _, v := range r.strayFields(&r.derived) {
		v.Message = "no mapping accounts for this derived field"
		if r.contract.MapSameNames {
			v.Message = "the source has no field of this name"
		}
		if r.contract.Path == "" {
			v.Hint = "if it was renamed, add --map 'SOURCE_NAME=" + v.Field + "'; if it needs no check, add --ignore '" + v.Field + "'"
		}
		tally.Add(Mapping.Rule(), r.policyOutcome(), v)
		tally.Add(Unmapped.Rule(), r.policyOutcome(), v)
	}
	if r.contract.Scope == "extract_only" {
		return
	}
	tally.Checked(Unread.Rule(), r.source.files[0])
	for _, v := range r.strayFields(&r.source) {
		v.Message = "no mapping reads this source field"
		if r.contract.MapSameNames {
			tally.Add(Mapping.Rule(), reports.Failed, v) // a later file has a column that the first lacks
		}
		tally.Add(Unread.Rule(), reports.Failed, v)
	}
}
