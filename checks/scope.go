package checks

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Scope holds the names that the path of a rule can start with, and the document behind each.
type Scope struct {
	// Within, if set, is the one document that every path leads into.
	Within *Document
	starts []start
	// used lists the files that paths have led into.
	used []string
}

// Used reports whether any path has led into a file.
func (s *Scope) Used(path string) bool { return slices.Contains(s.used, path) }

// A start is a name that a path can begin with.
type start struct {
	name string
	Document
	each []Document // the files that Document lists, if it stands for a set
}

// enteredBy returns the value that the rest of a path leads into. Records may be saved as a bare list or under
// the key "records", and a path reaches them with or without that key.
func (s start) enteredBy(rest data.Path) data.Value {
	startsWithIndex := len(rest) > 0 && rest[0].Index != data.Named
	tickets := s.Value.Field("tickets")
	records := s.Value.Field("records")
	switch {
	case s.name == "ticket_state_table" && tickets.Kind() == data.List && (len(rest) == 0 || startsWithIndex):
		return tickets // as Railyard's planner inputs read that file
	case startsWithIndex && records.Kind() == data.List:
		return records
	case len(rest) > 0 && rest[0].Name == "records" && s.Value.Kind() == data.List:
		return data.NewObject([]string{"records"}, []data.Value{s.Value})
	default:
		return s.Value
	}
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
	s.starts = append(s.starts, start{name: name, Document: Document{Value: data.NewList(values...)}, each: documents})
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
			chosen = &s.starts[i]
			found = selected
		case !slices.EqualFunc(found, selected, func(a, b Found) bool { return data.Equal(a.Value, b.Value) }):
			return nil, ambiguousPath(text, *chosen, start)
		}
	}
	if chosen == nil {
		return nil, unknownStart(text, path[0].Name, names)
	}
	return found, nil
}

func ambiguousPath(path string, first, second start) error {
	const format = "the path %q is ambiguous: %s is at %s and at %s, with different values"
	hint := "start the path further out, as in evidence_pack." + path +
		" or the evidence file's stem, or remove one of the two"
	here := first.At(first.Value)
	there := second.At(second.Value)
	return reports.Problemf(reports.Position{}, format, path, first.name, here, there).WithHint(hint)
}

func unknownStart(path, name string, known []string) error {
	const format = "the path %q starts at %q, which no artifact, evidence or contract has"
	hint := suggest.Hint(name, known)
	if slices.Contains(known, "derived") && suggest.Closest(name, known) == "" {
		hint = "for a field of every derived record, write derived[*]." + path
	}
	return reports.Problemf(reports.Position{}, format, path, name).WithHint(hint)
}

func (s start) walk(path data.Path) ([]Found, error) {
	if len(s.each) == 0 || len(path) == 1 || path[1].Index != data.Every {
		// The path begins with the name, so the value is put in an object that has that one field.
		named := data.NewObject([]string{s.name}, []data.Value{s.enteredBy(path[1:])})
		return walk(path, Document{Path: s.Path, Value: named})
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
		// Of a streamed list, only the first items are held.
		isStreamed := list.Len() > len(list.Items())
		if isStreamed && (step.Index == data.Every || step.Index >= len(list.Items())) {
			const format = "the path %q leads into records that are streamed, which this check cannot follow"
			return nil, reports.Problemf(reports.Position{}, format, path).
				WithHint("use an assertion, a total or a check of single values")
		}
	}
	var found []Found
	path.Walk(document.Value, func(at data.Path, value data.Value) {
		found = append(found, Found{Document: Document{Path: document.Path, Value: value}, Field: at.String()})
	})
	return found, nil
}
