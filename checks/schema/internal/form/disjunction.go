package form

import (
	"cmp"
	"slices"

	"github.com/validator/validator/checks/data"
)

// maxDetours stops alternatives that nest in each other from taking exponential time.
const maxDetours = 5_000_000

// A branch is one alternative of a node. What tells it from the others is gathered from all that it refers to.
type branch struct {
	*Node
	// kinds are those of the values that it may accept.
	kinds Kinds
	// tags are its fields with one fixed value.
	tags []tag
	// inner are its own alternatives, if it has any.
	inner []*branch
}

type tag struct {
	name string
	node *Node
	// none is the flaw of a value that no branch has under this name.
	none *Flaw
}

// alternatives returns the branches of n, with nested disjunctions laid flat.
func (n *Node) alternatives() []*branch {
	n.once.Do(func() {
		for _, lazy := range n.Any {
			node := lazy().target()
			if node.onlyRefers() && len(node.All) == 0 && node.Any != nil {
				for _, inner := range node.alternatives() {
					n.branches = append(n.branches, &branch{Node: inner.Node})
				}
			} else if node.Kinds != 0 {
				n.branches = append(n.branches, &branch{Node: node})
			}
		}
		flaws := map[string]*Flaw{}
		for _, b := range n.branches {
			b.survey(flaws)
		}
	})
	return n.branches
}

func (n *Node) onlyRefers() bool {
	return n.Kinds == AnyKind && n.Tests == nil && n.Object == nil && n.List == nil && n.When == nil && n.Unsure == ""
}

// target sees through a node that is only a reference to another.
func (n *Node) target() *Node {
	if n.onlyRefers() && n.Any == nil && len(n.All) == 1 {
		return n.All[0]().target()
	}
	return n
}

// survey finds the kinds, tags and inner branches of b. flaws is shared by all the branches of one disjunction.
func (b *branch) survey(flaws map[string]*Flaw) {
	b.kinds = AnyKind
	for parts := []*Node{b.Node}; len(parts) > 0; parts = parts[1:] {
		part := parts[0]
		b.kinds &= part.Kinds
		for _, more := range part.All {
			parts = append(parts, more())
		}
		if part.Object != nil {
			b.addTags(part.Object, flaws)
		}
		if part.Any == nil || b.inner != nil {
			continue
		}
		var innerKinds Kinds
		for _, alternative := range part.alternatives() {
			inner := &branch{Node: alternative.Node}
			inner.survey(flaws)
			b.inner = append(b.inner, inner)
			innerKinds |= inner.kinds
		}
		b.kinds &= innerKinds
	}
}

func (b *branch) addTags(object *Object, flaws map[string]*Flaw) {
	for _, field := range object.Fields {
		node := field.Node().target()
		at := slices.IndexFunc(node.Tests, func(test *Test) bool { return len(test.Choices) == 1 })
		if at < 0 || !node.isPlain() || node.Unsure != "" {
			continue
		}
		if flaws[field.Name] == nil {
			flaws[field.Name] = &Flaw{At: node.At}
		}
		flaw := flaws[field.Name]
		choice := node.Tests[at].Choices[0]
		if !slices.ContainsFunc(flaw.Choices, func(v data.Value) bool { return same(v, choice) }) {
			*flaw = OneOf(flaw.At, append(flaw.Choices, choice)).Flaw
		}
		b.tags = append(b.tags, tag{name: field.Name, node: node, none: flaw})
	}
}

// wrongTags returns how many tags v contradicts, of a branch and the nearest of its inner ones, and the first.
func (w *Walker) wrongTags(b *branch, v data.Value) (count int, first *tag) {
	if v.Kind() != data.Object {
		return 0, nil
	}
	for i, tag := range b.tags {
		if found := v.Field(tag.name); found.Kind() != data.Absent && !w.Accepts(tag.node, found) {
			count++
			first = cmp.Or(first, &b.tags[i])
		}
	}
	fewest := 0
	var nearest *tag
	for _, inner := range b.inner {
		if inner.kinds&ObjectKind == 0 {
			continue
		}
		wrong, its := w.wrongTags(inner, v)
		if wrong == 0 {
			return count, first
		}
		if nearest == nil || wrong < fewest {
			fewest = wrong
			nearest = its
		}
	}
	return count + fewest, cmp.Or(first, nearest)
}

// disjunction accepts a value that any branch accepts. Otherwise it reports on the
// branch that was meant: one of the right type and tags, with the fewest faults.
func (w *Walker) disjunction(n *Node, v data.Value, kind Kinds, number data.Decimal) {
	start := len(w.faults)
	outer := w.unsure
	tried := 0
	bestUnsure := false
	perhaps := false
	outOfBounds := kind == TextKind && w.origin.Kind() == data.Cell && w.outOfBounds(n)
	for _, b := range n.alternatives() {
		if b.kinds&kind == 0 || w.err != nil || outOfBounds && b.isAnyText() {
			continue
		} else if wrong, _ := w.wrongTags(b, v); wrong > 0 {
			continue
		}
		kept := len(w.faults)
		w.unsure = false
		w.typed(b.Node, v, kind, number)
		tried++
		switch {
		case len(w.faults) == kept && !w.unsure:
			w.faults = w.faults[:start]
			w.unsure = outer
			return
		case len(w.faults) == kept:
			perhaps = true
		case kept == start || w.weigh(w.faults[kept:]) < w.weigh(w.faults[start:kept]):
			w.faults = slices.Delete(w.faults, start, kept)
			bestUnsure = w.unsure
		default:
			w.faults = w.faults[:kept]
		}
		if kind >= ListKind && tried > 1 {
			w.detours++
			if w.detours > maxDetours {
				w.stop(v, tooManyDetours)
			}
		}
	}
	w.unsure = outer || perhaps || bestUnsure
	switch {
	case perhaps:
		w.faults = w.faults[:start]
	case tried == 0 && kind == ObjectKind:
		w.untagged(n, v)
	case tried == 0 || tried > 1 && kind < ListKind:
		w.faults = w.faults[:start]
		w.fail(nil, n, v)
	}
}

// weigh says how far a value is from a branch. A wrong value under a known name is nearer than a wrong name,
// however many faults lie within it.
func (w *Walker) weigh(faults []Fault) (weight int) {
	const deepFault, wrongValue, wrongName, wrongType = 1, 100, 300, 10_000
	var last data.Step
	for i, fault := range faults {
		var step data.Step
		if fault.path != 0 {
			step = w.steps[fault.path-1].Step
		}
		switch {
		case fault.depth == 0 && fault.flaw == nil:
			weight += wrongType
		case fault.depth == 1 && (fault.value.Kind() == data.Absent || fault.isUnwanted()):
			weight += wrongName
		case fault.depth > 1 && i > 0 && step == last:
			weight += deepFault
		default:
			weight += wrongValue
		}
		last = step
	}
	return weight
}

// untagged reports on an object whose tags fit no branch.
func (w *Walker) untagged(n *Node, v data.Value) {
	var nearest *branch
	var wrong *tag
	fewest, ties := 0, 0
	for _, b := range n.alternatives() {
		switch count, first := w.wrongTags(b, v); {
		case b.kinds&ObjectKind == 0 || count == 0:
		case nearest == nil || count < fewest:
			nearest = b
			wrong = first
			fewest = count
			ties = 0
		case count == fewest && first.name == wrong.name:
			ties++
		}
	}
	switch {
	case nearest == nil:
		w.fail(nil, n, v)
	case ties == 0:
		w.walk(nearest.Node, v)
	default:
		w.fail(wrong.none, nil, v.Field(wrong.name))
		w.within(len(w.faults)-1, data.Step{Name: wrong.name, Index: data.Named}, v, nil)
	}
}
