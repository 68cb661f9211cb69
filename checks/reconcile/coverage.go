package reconcile

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
)

// A cover is the paths within a record that a contract accounts for, as a tree.
type cover struct {
	whole    bool
	children map[data.Step]*cover
	patterns []patternCover
	folded   map[string]*cover // the top level, by the names that a table's columns answer to
}

// A patternCover covers the fields whose names match a pattern.
type patternCover struct {
	pattern *regexp.Regexp
	*cover
}

// coverOf covers the fields that some expressions read, and those that a contract lists as unchecked.
func coverOf(reading []*expr.Expr, listed []string) *cover {
	root := &cover{folded: map[string]*cover{}}
	for _, x := range reading {
		if x == nil {
			continue
		}
		for _, field := range x.Reads {
			root.add(field.Text, false)
			root.add(field.Path.String(), false)
		}
	}
	for _, text := range listed {
		root.add(text, isPattern(text))
	}
	return root
}

// isPattern reports whether an entry of ignore or dropped has a * in a name. One in ["quotes"] is a name as it is.
func isPattern(text string) bool {
	return strings.Contains(strings.ReplaceAll(text, "[*]", ""), "*") && !strings.Contains(text, `["`)
}

// patternOf compiles a name in which * stands for any text. It matches names as FoldName spells them.
func patternOf(name string) *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(data.FoldName(name)), `\*`, ".*") + "$")
}

func pathOrName(text string) data.Path {
	if path, err := data.ParsePath(text); err == nil {
		return path
	}
	return data.FieldPath(text)
}

func (c *cover) add(text string, hasPatterns bool) {
	path := pathOrName(text)
	node := c
	for _, step := range path {
		node = node.grow(step, hasPatterns && strings.Contains(step.Name, "*"))
	}
	node.whole = true
	first := data.FoldName(path[0].Name)
	if top := c.children[path[0]]; top != nil && (c.folded[first] == nil || len(path) == 1) {
		c.folded[first] = top
	}
	c.folded[data.FoldName(text)] = node // a column may have a dot in its name
}

// grow returns the child for a step, which it adds if there is none.
func (c *cover) grow(step data.Step, isPattern bool) *cover {
	if isPattern {
		child := &cover{}
		c.patterns = append(c.patterns, patternCover{patternOf(step.Name), child})
		return child
	}
	if c.children == nil {
		c.children = map[data.Step]*cover{}
	}
	if c.children[step] == nil {
		c.children[step] = &cover{}
	}
	return c.children[step]
}

// named returns the cover of a field, or nil if nothing in it is covered. literal is the one under its very name.
func (c *cover) named(name string, literal *cover) *cover {
	found := literal
	for _, p := range c.patterns {
		if found != nil && found.whole {
			break
		}
		if (found == nil || p.whole) && p.pattern.MatchString(data.FoldName(name)) {
			found = p.cover
		}
	}
	return found
}

// strays gathers the fields that a cover leaves out, each with the first place that has it.
type strays struct {
	cover *cover
	shape *data.Shape
	open  []openField // the fields of shape that must be looked at
	found map[string]reports.Position
	// byPattern holds the top-level fields that only a pattern covers.
	byPattern map[string]bool
}

type openField struct {
	index int
	cover *cover // nil if nothing in the field is covered
}

func newStrays(covered *cover) strays {
	return strays{cover: covered, found: map[string]reports.Position{}, byPattern: map[string]bool{}}
}

// awaits reports whether there may be anything to note in a record of a shape.
func (s *strays) awaits(shape *data.Shape) bool { return shape != s.shape || len(s.open) > 0 }

func (s *strays) note(record *data.Record, file string) {
	if record.Shape != s.shape {
		s.findOpenFields(record.Shape)
	}
	if len(s.open) == 0 {
		return
	}
	at := reports.Position{Path: file, Line: record.Line}
	s.open = slices.DeleteFunc(s.open, func(field openField) bool {
		value := record.Values[field.index]
		if value.Kind() == data.Absent {
			return false
		}
		var room [8]data.Step
		room[0] = data.Step{Name: s.shape.Names[field.index], Index: data.Named}
		s.within(field.cover, value, room[:1], at)
		return field.cover == nil // its first place is now known
	})
}

func (s *strays) findOpenFields(shape *data.Shape) {
	s.shape = shape
	s.open = s.open[:0]
	for i, name := range shape.Names {
		literal := s.cover.children[data.Step{Name: name, Index: data.Named}]
		if shape.Columns {
			literal = s.cover.folded[data.FoldName(name)]
		}
		node := s.cover.named(name, literal)
		if node == nil || !node.whole {
			s.open = append(s.open, openField{i, node})
		} else if node != literal && !s.byPattern[name] {
			s.byPattern[strings.Clone(name)] = true
		}
	}
}

func (s *strays) within(node *cover, value data.Value, path data.Path, at reports.Position) {
	if node != nil && (node.whole || value.IsEmpty()) {
		return
	}
	if node == nil || value.Kind() < data.List {
		name := path.String()
		if _, known := s.found[name]; !known {
			s.found[strings.Clone(name)] = at
		}
		return
	}
	for i, item := range value.Items() {
		if value.Kind() == data.Object {
			step := data.Step{Name: value.Names()[i], Index: data.Named}
			s.within(node.named(step.Name, node.children[step]), item, append(path, step), at)
			continue
		}
		step := data.Step{Index: i}
		if node.children[step] == nil {
			step.Index = data.Every
		}
		s.within(node.children[step], item, append(path, step), at)
	}
}

// strayFields returns the fields of a side that its cover leaves out, by name.
func (r *Run) strayFields(s *side) []reports.Violation {
	first := map[string]reports.Position{}
	for _, scanner := range s.scanners {
		for name, at := range scanner.strays.found {
			if earlier, known := first[name]; !known || at.Compare(earlier) < 0 {
				first[name] = at
			}
		}
	}
	if s.records() == 0 { // a header still says what the fields are
		for _, table := range s.tables {
			header := newStrays(s.covered)
			header.findOpenFields(table)
			for _, field := range header.open {
				if field.cover == nil {
					first[data.FieldPath(table.Names[field.index]).String()] = reports.Position{Path: s.files[0]}
				}
			}
		}
	}
	hidden := !r.showsNames(s)
	var violations []reports.Violation
	for _, name := range slices.Sorted(maps.Keys(first)) {
		v := r.Screen().Apply(reports.Violation{Position: first[name], Table: r.contract.Table, Field: name})
		v.Field = hiddenIf(hidden, v.Field)
		violations = append(violations, v)
	}
	return violations
}

// ignored lists what the contract ignores, and then each field that a pattern among those has matched.
func (r *Run) ignored() []string {
	matched := map[string]bool{}
	for _, side := range []*side{&r.source, &r.derived} {
		// Where fields are mapped by name, ignore applies to the source too.
		if side == &r.source && !r.contract.MapSameNames || !r.showsNames(side) {
			continue
		}
		for _, scanner := range side.scanners {
			maps.Copy(matched, scanner.strays.byPattern)
		}
	}
	return slices.Concat(r.contract.Ignore, slices.Sorted(maps.Keys(matched)))
}

func (r *Run) judgeCoverage(tally *reports.Tally) {
	for _, v := range r.strayFields(&r.derived) {
		v.Message = "no mapping accounts for this derived field"
		if r.contract.MapSameNames {
			v.Message = "the source has no field of this name"
		}
		if r.contract.Table != "" {
			v.Hint = r.hintForTable("ignore", v.Field)
		} else if r.contract.Path == "" {
			v.Hint = "if it was renamed, add --map " + shell.Quoted("SOURCE_NAME="+v.Field) +
				"; if it needs no check, add --ignore " + shell.Quoted(v.Field)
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
