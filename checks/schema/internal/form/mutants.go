package form

import (
	"slices"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Mutant is a value with one change that should break one constraint.
type Mutant struct {
	Constraint string
	// At is where the constraint stands in the contract.
	At    reports.Position
	Field string
	// Value is absent if nothing breaks the constraint.
	Value data.Value
}

// The bounds on a search for mutants: the depth of a value that is made up, and the items of one list.
const (
	deepestExample = 6
	itemsMutated   = 8
)

// strangeName is a field that no schema declares.
const strangeName = "unexpected field"

type mutator struct {
	root    *Node
	walker  Walker
	mutants []Mutant
	seen    map[constraintKey]bool
}

type constraintKey struct {
	constraint, field string
	at                reports.Position
}

// A spot is a place in the value that is being mutated.
type spot struct {
	path data.Path
	// put returns the whole value with this part replaced.
	put func(data.Value) data.Value
	// alternative is set where another part of the schema may accept what this one refuses.
	alternative bool
	// conditional is set where a field may be declared only for another constraint to refer to.
	conditional bool
}

// Mutants returns a mutant of v, which n accepts, for each constraint that applies to v.
func Mutants(n *Node, v data.Value) []Mutant {
	m := &mutator{root: n, seen: map[constraintKey]bool{}}
	m.node(n, v, spot{put: func(v data.Value) data.Value { return v }})
	if len(m.mutants) == 0 {
		return []Mutant{{Constraint: "a schema that asks for nothing", At: n.At}}
	}
	return m.mutants
}

func (m *mutator) accepts(n *Node, v data.Value) bool {
	faults, err := m.walker.Judge(n, v)
	return len(faults) == 0 && err == nil
}

// try records the first candidate that the schema refuses, or else that there is none.
func (m *mutator) try(constraint string, at reports.Position, s spot, candidates []data.Value) {
	general := slices.Clone(s.path)
	for i := range general {
		general[i].Index = min(general[i].Index, 0)
	}
	key := constraintKey{constraint: constraint, field: general.String(), at: at}
	if m.seen[key] {
		return
	}
	mutant := Mutant{Constraint: constraint, At: at, Field: s.path.String()}
	if i := slices.IndexFunc(candidates, func(v data.Value) bool { return !m.accepts(m.root, s.put(v)) }); i >= 0 {
		mutant.Value = s.put(candidates[i])
	} else if s.alternative {
		return
	}
	m.seen[key] = true
	m.mutants = append(m.mutants, mutant)
}

func (m *mutator) node(n *Node, v data.Value, s spot) {
	if n.Kinds != AnyKind && (len(s.path) > 0 || v.Kind() != data.Object) {
		ofOtherKinds := keep(candidates(n, v), func(_ data.Value, kind Kinds) bool { return kind&n.Kinds == 0 })
		m.try(n.Kinds.String(), n.At, s, ofOtherKinds)
	}
	m.constraints(n, v, s)
}

// constraints mutates all that n asks for besides a type.
func (m *mutator) constraints(n *Node, v data.Value, s spot) {
	pool := candidates(n, v)
	kind, _ := KindOf(v)
	s.conditional = s.conditional || n.Unsure != "" || n.When != nil
	for _, test := range n.Tests {
		if test.Kinds&n.Kinds != 0 {
			m.test(n, test, s, pool)
		}
	}
	if kind == ObjectKind && n.Object != nil {
		m.object(n, v, s)
	} else if kind == ListKind && n.List != nil {
		m.list(n.List, v, s)
	}
	for _, part := range n.All {
		m.node(part(), v, s)
	}
	if n.Any != nil {
		m.try(n.Describe(), n.At, s, pool)
		i := slices.IndexFunc(n.alternatives(), func(b *branch) bool { return m.accepts(b.Node, v) })
		if i >= 0 && kind >= ListKind {
			rivals := slices.DeleteFunc(slices.Clone(n.alternatives()), func(b *branch) bool {
				return b.Kinds&kind == 0
			})
			inner := s
			inner.alternative = s.alternative || len(rivals) > 1
			m.constraints(n.alternatives()[i].Node, v, inner)
		}
	}
	for _, condition := range n.When {
		if constraint := condition.Constraint; constraint != nil {
			breaks := func(changed data.Value, _ Kinds) bool {
				_, verdict := condition.Decide(&m.walker, m.walker.concrete(changed))
				return verdict != nil
			}
			m.try(constraint.Expected, constraint.At, s, keep(changedParts(v), breaks))
		}
		if chosen, _ := condition.choose(&m.walker, m.walker.concrete(v)); chosen != nil {
			m.constraints(chosen(), v, s)
		}
	}
	if n.Unsure != "" && kind < ListKind {
		m.try(n.Unsure, n.At, s, pool)
	} else if n.Unsure != "" {
		s.alternative = true // it may be a helper, and no constraint
		m.try(n.Unsure, n.At, s, append(changedParts(v), pool...))
	}
}

// test prefers a value that breaks no other constraint of the node.
func (m *mutator) test(n *Node, test *Test, s spot, pool []data.Value) {
	breaks := func(test *Test, v data.Value) bool {
		kind, number := KindOf(v)
		return test.Kinds&kind != 0 && !test.Holds(&m.walker, v, number)
	}
	breakers := keep(pool, func(v data.Value, _ Kinds) bool { return breaks(test, v) })
	clean := keep(breakers, func(v data.Value, kind Kinds) bool {
		return kind&n.Kinds != 0 &&
			!slices.ContainsFunc(n.Tests, func(other *Test) bool { return other != test && breaks(other, v) })
	})
	m.try(test.Expected, test.At, s, append(clean, breakers...))
}

func (m *mutator) object(n *Node, v data.Value, s spot) {
	var other *Node
	if n.Object.Other != nil {
		other = n.Object.Other(strangeName)
	}
	for _, field := range n.Object.Fields {
		node := field.Node()
		inner := s.field(v, field.Name)
		if field.Missing != nil {
			m.try("a required field", field.Missing.At, inner, []data.Value{{}})
		} else if node.onlyRefers() && node.isPlain() && other == nil && !s.conditional {
			m.try(node.Describe(), node.At, inner, candidates(node, v.Field(field.Name)))
		}
		m.part(node, v.Field(field.Name), inner)
	}
	for i, name := range v.Names() {
		if _, declared := n.Object.places[name]; !declared && n.Object.Other != nil {
			m.part(n.Object.Other(name), v.Items()[i], s.field(v, name))
		}
	}
	m.part(other, data.Value{}, s.field(v, strangeName))
}

// part mutates a field or item, and makes one up if it is absent.
func (m *mutator) part(n *Node, v data.Value, s spot) {
	switch {
	case n == nil:
	case n.Kinds == 0:
		m.try("no other field or item", n.At, s, []data.Value{data.NewText("x")})
	case v.Kind() != data.Absent:
		m.node(n, v, s)
	default:
		// Once for each place in the contract, so that recursion ends.
		if key := (constraintKey{field: s.path[len(s.path)-1].Name, at: n.At}); !m.seen[key] {
			m.seen[key] = true
			m.node(n, m.example(n, deepestExample), s)
		}
	}
}

func (m *mutator) list(list *List, v data.Value, s spot) {
	for i := range max(min(v.Len(), len(list.First)+itemsMutated), len(list.First)+1) {
		if i > len(v.Items()) {
			return
		}
		inner := s
		inner.path = append(slices.Clip(s.path), data.Step{Index: i})
		inner.put = func(item data.Value) data.Value {
			return s.put(
				placed(data.NewList(slices.Replace(slices.Clone(v.Items()), i, min(i+1, len(v.Items())), item)...), v),
			)
		}
		m.part(list.item(i), inner.path[len(s.path):].Get(v), inner)
	}
}

func (s spot) field(object data.Value, name string) spot {
	inner := s
	inner.conditional = false
	inner.path = append(slices.Clip(s.path), data.Step{Name: name, Index: data.Named})
	inner.put = func(v data.Value) data.Value {
		if v.Kind() != data.Absent {
			return s.put(object.With(name, placed(v, object.Field(name))))
		}
		names, items := slices.Clone(object.Names()), slices.Clone(object.Items())
		if at := slices.Index(names, name); at >= 0 {
			names = slices.Delete(names, at, at+1)
			items = slices.Delete(items, at, at+1)
		}
		return s.put(placed(data.NewObject(names, items), object))
	}
	return inner
}

func placed(v, like data.Value) data.Value {
	at := like.Position("")
	return v.At(at.Line, at.Column)
}

func keep(values []data.Value, wanted func(data.Value, Kinds) bool) []data.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v data.Value) bool {
		kind, _ := KindOf(v)
		return !wanted(v, kind)
	})
}
