package rules

import (
	"slices"
	"sync/atomic"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Streamed applies a rule to each record of a table or stream.
type Streamed struct {
	*Rule
	within   data.Path // where a check of single values applies, from the record
	selected atomic.Int64
}

// OverRecords returns the rule with its paths starting at each record.
func (r *Rule) OverRecords() *Streamed {
	if len(r.Path) > 0 && r.Path[0].Index == data.Every {
		return &Streamed{Rule: r, within: r.Path[1:]}
	}
	return &Streamed{Rule: r, within: r.Path}
}

// OverSide returns the rule if its path leads into every record of a side, as
// source[*].a and source.records[*].a do, and otherwise nil.
func (r *Rule) OverSide(side reports.Role) *Streamed {
	if step, rest := intoRecords(r.Path, side); step == data.Every {
		return &Streamed{Rule: r, within: rest}
	}
	return nil
}

// RecordsNeeded returns how many of the first records of a side the rule's paths reach by number.
func (r *Rule) RecordsNeeded(side reports.Role) (count int) {
	for _, arg := range r.Args.Items() {
		if path, err := data.ParsePath(arg.Text()); err == nil {
			step, _ := intoRecords(path, side)
			count = max(count, step+1)
		}
	}
	return count
}

// intoRecords returns the index by which a path enters the records of a side, or data.Named, and the rest of it.
func intoRecords(path data.Path, side reports.Role) (index int, rest data.Path) {
	if len(path) < 2 || path[0].Name != string(side) {
		return data.Named, nil
	}
	path = path[1:]
	if len(path) > 1 && path[0].Name == "records" {
		path = path[1:]
	}
	return path[0].Index, path[1:]
}

// Column returns the field of the record that the rule reads, or "".
func (s *Streamed) Column() string {
	if len(s.within) == 0 {
		return ""
	}
	return s.within[0].Name
}

// Sink returns what one goroutine feeds the records of the file at facts.Artifact to.
func (s *Streamed) Sink(facts Facts, tally *reports.Tally) func(data.Batch) error {
	if s.Path == nil {
		return func(batch data.Batch) error {
			records := batch.Records()
			for i := range records {
				facts.Scope = &checks.Scope{Within: &checks.Document{Path: facts.Artifact, Value: records[i].Value()}}
				s.Apply(facts, tally)
			}
			return nil
		}
	}
	tally.Checked(s.Reported(), facts.Artifact)
	t := &recordTest{Streamed: s, facts: facts, entry: tally.Entry(s.Reported(), facts.Artifact, reports.Failed)}
	return t.batch
}

// End blocks the rule if the records gave it nothing to judge.
func (s *Streamed) End(facts Facts, tally *reports.Tally) {
	if s.Path != nil && s.selected.Load() == 0 && !facts.AllowEmpty {
		s.block(tally, s.selectsNothing(reports.Position{Path: facts.Artifact}))
	}
}

// A recordTest applies a check of single values to the records that one goroutine is fed.
type recordTest struct {
	*Streamed
	facts Facts
	entry *reports.Entry

	// For records of this shape, the path leads to the value at index, and then on by rest.
	shape *data.Shape
	index int
	rest  data.Path

	// These describe the record at hand. They are fields so that visiting a value allocates nothing.
	record *data.Record
	prefix data.Path
	tested int64
}

func (t *recordTest) batch(batch data.Batch) error {
	t.tested = 0
	visit := t.visit
	records := batch.Records()
	for i := range records {
		t.record = &records[i]
		if t.record.Shape == nil || t.Column() == "" {
			t.prefix = nil
			t.within.Walk(t.record.Value(), visit)
			continue
		}
		if t.record.Shape != t.shape {
			t.shape = t.record.Shape
			t.index = t.record.Shape.Index(t.Column())
			t.rest = t.within[1:]
			if whole := t.shape.Index(t.within.String()); t.shape.Columns && whole >= 0 {
				t.index = whole
				t.rest = nil // a column with a dot in its name
			}
		}
		var value data.Value
		t.prefix = t.within[:len(t.within)-len(t.rest)]
		if t.index >= 0 {
			value = t.record.Values[t.index]
		}
		t.rest.Walk(value, visit)
	}
	t.selected.Add(t.tested)
	return nil
}

func (t *recordTest) visit(path data.Path, value data.Value) {
	t.tested++
	if t.test.Holds(value) {
		return
	}
	at := value.Position(t.facts.Artifact)
	if at.Line == 0 {
		at = t.record.Position(t.facts.Artifact)
	}
	if !t.entry.Wants(at) {
		t.entry.Count++
		return
	}
	violation := reports.Violation{
		Position: at,
		Field:    slices.Concat(t.prefix, path).String(),
		Expected: t.test.Expected,
		Observed: value.String(),
		Related:  t.At,
	}
	t.entry.Add(t.facts.Screen.Apply(violation))
}
