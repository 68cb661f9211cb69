package checks

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Scope is what the path of a rule can start at.
type Scope struct {
	// Within, if set, is the one document that every path leads into.
	Within *Document
	starts []start
	used   []string
}

// Used reports whether any path has led into a file.
func (s *Scope) Used(path string) bool { return slices.Contains(s.used, path) }

type start struct {
	name string
	Document
	each []Document // the files that Document lists, if it stands for a set
}

// enteredBy lets a path reach records with or without the name of their list, however they were saved.
func (s start) enteredBy(rest data.Path) data.Value {
	switch records := s.Value.Field("records"); {
	case s.name == "ticket_state_table" && s.Value.Field("tickets").Kind() == data.List && (len(rest) == 0 || rest[0].Index != data.Named):
		return s.Value.Field("tickets") // as Railyard's planner inputs read that file
	case len(rest) == 0:
	case rest[0].Index != data.Named && records.Kind() == data.List:
		return records
	case rest[0].Name == "records" && s.Value.Kind() == data.List:
		return data.NewObject([]string{"records"}, []data.Value{s.Value})
	}
	return s.Value
}

// Add lets paths start at a name.
func (s *Scope) Add(name string, document Document) {
	s.starts = append(s.starts, start{name: name, Document: document})
}

// AddEach lets paths start at a list of documents.
func (s *Scope) AddEach(name string, documents []Document) {
	values := make([]data.Value, len(documents))
	for i, document := range documents {
		values[i] = document.Value
	}
	s.starts = append(s.starts, start{name, Document{Value: data.NewList(values...)}, documents})
}

// AddFields lets paths start at each field of an object.
func (s *Scope) AddFields(document Document) {
	for i, name := range document.Value.Names() {
		s.Add(name, Document{document.Path, document.Value.Items()[i]})
	}
}

// A Found is one value that a path leads to. It is absent where the path breaks off.
type Found struct {
	Document
	// Field is the path to it, without wildcards.
	Field string
}

// Violation returns a violation that observed the value.
func (f Found) Violation(expected string) reports.Violation {
	return reports.Violation{
		Position: f.Value.Position(f.Path),
		Field:    f.Field,
		Expected: expected,
		Observed: f.Value.String(),
	}
}

// Select returns the values that a path leads to. A start that several files
// share is ambiguous unless the path leads to the same values in each.
func (s *Scope) Select(text string) ([]Found, error) {
	path, err := data.ParsePath(text)
	if err != nil {
		return nil, err
	}
	if s.Within != nil {
		return walk(path, *s.Within)
	}
	var names []string
	var chosen *start
	var found []Found
	for i, start := range s.starts {
		names = append(names, start.name)
		if start.name != path[0].Name {
			continue
		}
		selected, err := start.walk(path)
		s.used = append(s.used, start.Path)
		switch {
		case err != nil:
			return nil, err
		case chosen == nil:
			chosen, found = &s.starts[i], selected
		case !slices.EqualFunc(found, selected, func(a, b Found) bool { return data.Equal(a.Value, b.Value) }):
			return nil, reports.Problemf(
				reports.Position{},
				"the path %q is ambiguous: %s is at %s and at %s, with different values",
				text,
				start.name,
				chosen.At(chosen.Value),
				start.At(start.Value),
			).
				WithHint(
					"start the path further out, as in evidence_pack." + text + " or the evidence file's stem, or " +
						"remove one of the two",
				)
		}
	}
	if chosen == nil {
		hint := suggest.Hint(path[0].Name, names)
		if slices.Contains(names, "derived") && suggest.Closest(path[0].Name, names) == "" {
			hint = "for a field of every derived record, write derived[*]." + text
		}
		return nil, reports.Problemf(
			reports.Position{},
			"the path %q starts at %q, which no artifact, evidence or contract has",
			text,
			path[0].Name,
		).WithHint(
			hint,
		)
	}
	return found, nil
}

func (s start) walk(path data.Path) ([]Found, error) {
	if len(s.each) == 0 || len(path) == 1 || path[1].Index != data.Every {
		return walk(path, Document{s.Path, data.NewObject([]string{s.name}, []data.Value{s.enteredBy(path[1:])})})
	}
	var found []Found
	for _, document := range s.each {
		more, err := walk(path[2:], document)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	return found, nil
}

func walk(path data.Path, document Document) ([]Found, error) {
	for i, step := range path {
		list := path[:i].Get(document.Value)
		if step.Index != data.Named && list.Len() > len(list.Items()) &&
			(step.Index == data.Every || step.Index >= len(list.Items())) {
			return nil, reports.Problemf(
				reports.Position{},
				"the path %q leads into records that are streamed, which this check cannot follow",
				path,
			).
				WithHint(
					"use an assertion, a total or a check of single values",
				)
		}
	}
	var found []Found
	path.Walk(document.Value, func(at data.Path, value data.Value) {
		found = append(found, Found{Document{document.Path, value}, at.String()})
	})
	return found, nil
}
