package form

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Walker judges values, and once warm allocates nothing. It belongs to one goroutine.
type Walker struct {
	faults []Fault
	steps  []link
	// unsure is set once the walk has met a constraint with no native form. The nearest node above that has an
	// Evaluator then calls it, and clears this.
	unsure bool
	// unsureAt is where the last such node's constraint stands.
	unsureAt reports.Position
	// detours counts the branches that were tried on a list or object, and failed.
	detours int
	err     error

	// row is the record under judgement, as an object; plans resolves its names.
	row     data.Parts
	plans   []plan
	settled settledRow
	// origin is the cell that the value under judgement is a reading of, if it is one.
	origin data.Value
	// probing is set while a condition or a negation is tried, in which a cell may take any of its types.
	probing bool
	// bent is set once a cell has been held to constraints as two types. That is stricter, but within a negation
	// stricter means laxer. So a row that passes is walked again with literal set, each cell as one type only.
	bent, literal bool
}

type plan struct {
	object  *Object
	members []member
}

// Judge returns the faults of a value, which are valid until the next call.
// An error means that it could not be judged.
func (w *Walker) Judge(n *Node, v data.Value) ([]Fault, error) {
	w.reset()
	w.walk(n, v)
	if w.bent && len(w.faults) == 0 && w.err == nil {
		w.literal = true
		w.unsure = false
		w.walk(n, v)
		w.literal = false
	}
	return w.faults, w.err
}

func (w *Walker) reset() {
	w.faults = w.faults[:0]
	w.steps = w.steps[:0]
	w.unsure = false
	w.detours = 0
	w.err = nil
	w.bent = false
}

// SetColumns names the values of the rows that follow.
func (w *Walker) SetColumns(names []string) {
	w.row.Names = names
	w.plans = w.plans[:0]
}

// Row returns a record as an object, valid until the next call.
func (w *Walker) Row(record *data.Record) data.Value {
	w.row.Items = record.Values
	return data.Composite(data.Object, &w.row).At(record.Line, record.Column)
}

// Accepts reports whether a value meets a node, for a Test or Condition that is made of nodes.
func (w *Walker) Accepts(n *Node, v data.Value) bool {
	start := len(w.faults)
	w.walk(n, v)
	accepted := len(w.faults) == start
	w.faults = w.faults[:start]
	return accepted
}

func (w *Walker) walk(n *Node, v data.Value) {
	if v.Kind() == data.Cell {
		w.cell(n, v)
		return
	}
	kind, number := KindOf(v)
	if kind == 0 {
		w.stop(v, longNumber)
		return
	}
	w.typed(n, v, kind, number)
}

// The reasons why a walk stops.
const (
	longNumber     = "this number has too many digits or too large an exponent to be judged"
	streamedList   = "the schema reaches into a list of records that is not held in memory"
	tooManyDetours = "the schema has too many alternatives to try on this value: give each a field with a fixed value"
)

func (w *Walker) stop(v data.Value, why string) {
	if w.err == nil {
		w.err = reports.Problemf(v.Position(""), "%s", why)
	}
}

func (w *Walker) typed(n *Node, v data.Value, kind Kinds, number data.Decimal) {
	if kind&n.Kinds == 0 {
		w.fail(nil, n, v)
		return
	}
	// Where several constraints see one cell, they must agree on how to read it.
	if kind == ObjectKind && (!n.isPlain() || n.Tests != nil || n.Unsure != "") && hasCells(v) {
		w.settle(n, v)
		return
	}
	start := len(w.faults)
	for _, test := range n.Tests {
		applies := test.Kinds&kind != 0
		if applies && !test.Holds(w, v, number) || !applies && w.escapes(n.Kinds, test) {
			w.fail(&test.Flaw, nil, v)
			if kind < ListKind {
				return
			}
			break
		}
	}
	if kind >= ListKind || !n.isPlain() || n.Unsure != "" || n.NotNull {
		w.compound(n, v, kind, number, start)
	}
}

func (w *Walker) fail(flaw *Flaw, n *Node, v data.Value) {
	w.faults = append(w.faults, Fault{flaw: flaw, node: n, value: v, at: v})
}

// compound judges what is more than a type and tests. The faults of those begin at start.
func (w *Walker) compound(n *Node, v data.Value, kind Kinds, number data.Decimal, start int) {
	if w.origin.Kind() == data.Cell && w.misreads(n, v, kind) {
		return
	}
	outer := w.unsure
	w.unsure = n.Unsure != ""
	if w.unsure {
		w.unsureAt = n.UnsureAt
	}
	w.parts(n, v, kind, number, start)
	if w.unsure && n.Evaluator != nil {
		w.unsure = false
		if kind == ObjectKind && hasCells(v) {
			w.faults = w.faults[:start]
			w.settle(n, v)
		} else {
			w.evaluate(n, v, start)
		}
	}
	w.unsure = w.unsure || outer
}

func (w *Walker) parts(n *Node, v data.Value, kind Kinds, number data.Decimal, start int) {
	if kind == ObjectKind && n.Object != nil {
		w.object(n.Object, v)
	} else if kind == ListKind && n.List != nil {
		w.list(n.List, v)
	}
	for _, part := range n.All {
		w.typed(part(), v, kind, number)
	}
	if n.Any != nil {
		w.disjunction(n, v, kind, number)
	}
	for _, condition := range n.When {
		chosen, undecided := condition.choose(w, v)
		if chosen != nil {
			w.typed(chosen(), v, kind, number)
		}
		if undecided != nil {
			w.addVerdict(*undecided, v, w.faults[start:])
		}
	}
}

func (w *Walker) object(object *Object, v data.Value) {
	names := v.Names()
	items := v.Items()
	members := w.planFor(object, names)
	present := 0
	cells := w.cellsOf(v)
	for i, item := range items {
		if item.Kind() == data.Absent || w.err != nil {
			continue
		}
		var m member
		if members != nil {
			m = members[i]
		} else {
			m = object.member(names[i], i)
		}
		if cells == nil {
			if m.takesAsAbsent(item) {
				continue
			}
		} else if m.filled && w.lacks(item, cells, i) {
			continue
		}
		present += m.required
		if m.node == nil {
			continue
		}
		start := len(w.faults)
		switch {
		case cells == nil && item.Kind() == data.Cell:
			w.cell(m.node, item)
		case cells == nil:
			w.walk(m.node, item)
		default:
			w.reading(m.node, item, cells[i])
		}
		if len(w.faults) > start {
			w.within(start, data.Step{Name: names[i], Index: data.Named}, v, object)
		}
	}
	if present == object.required {
		return
	}
	for _, field := range object.Fields {
		if field.Missing == nil {
			continue
		}
		at := slices.Index(names, field.Name)
		if at < 0 || items[at].Kind() == data.Absent || field.Filled && w.lacks(items[at], cells, at) {
			w.fail(field.Missing, field.Node(), data.Value{})
			w.within(len(w.faults)-1, data.Step{Name: field.Name, Index: data.Named}, v, object)
		}
	}
}

// maxPlans bounds the search for a plan, where conditions give a row many objects to meet.
const maxPlans = 32

// planFor resolves the names of a row once. It returns nil for any other object.
func (w *Walker) planFor(object *Object, names []string) []member {
	if len(names) == 0 || len(names) != len(w.row.Names) || &names[0] != &w.row.Names[0] {
		return nil
	}
	for _, plan := range w.plans {
		if plan.object == object {
			return plan.members
		}
	}
	if len(w.plans) == maxPlans {
		return nil
	}
	members := make([]member, len(names))
	for i, name := range names {
		members[i] = object.member(name, i)
	}
	w.plans = append(w.plans, plan{object, members})
	return members
}

// Items returns the items of a list, and stops the walk if some were streamed and not kept.
func (w *Walker) Items(v data.Value) []data.Value {
	if v.Len() > len(v.Items()) {
		w.stop(v, streamedList)
	}
	return v.Items()
}

func (w *Walker) list(list *List, v data.Value) {
	for i, item := range w.Items(v) {
		node := list.item(i)
		if node == nil {
			return
		}
		start := len(w.faults)
		w.walk(node, item)
		if len(w.faults) > start {
			w.within(start, data.Step{Index: i}, v, nil)
		}
	}
}

// evaluate adds what n's Evaluator finds, less what the native faults since start say better.
func (w *Walker) evaluate(n *Node, v data.Value, start int) {
	native := w.faults[start:]
	if w.err != nil || slices.ContainsFunc(native, func(f Fault) bool { return f.path == 0 }) {
		return
	}
	verdicts, err := n.Evaluator(w.concrete(v), w.unsureAt)
	if err != nil {
		w.err = err
	}
	for _, verdict := range verdicts {
		if len(verdict.Path) == 0 && verdict.Expected == Unspelt {
			verdict.Expected = cmp.Or(n.Unsure, Unspelt)
		}
		if !verdict.Undecided || len(native) == 0 {
			w.addVerdict(verdict, v, native)
		}
	}
}

// addVerdict adds a fault within v, unless a known one lies on the same path.
func (w *Walker) addVerdict(verdict Verdict, v data.Value, known []Fault) {
	if slices.ContainsFunc(known, func(f Fault) bool { return w.overlaps(f.path, verdict.Path) }) {
		return
	}
	found := verdict.Path.Get(v)
	w.fail(new(verdict.Flaw), nil, found)
	for i, step := range slices.Backward(verdict.Path) {
		w.within(len(w.faults)-1, step, verdict.Path[:i].Get(v), nil)
	}
}
