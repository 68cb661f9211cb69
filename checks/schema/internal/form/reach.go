package form

import "slices"

// inPlace returns n and the nodes that it applies to the same value.
func (n *Node) inPlace() []*Node {
	nodes := []*Node{n}
	for i := 0; i < len(nodes); i++ {
		parts := slices.Concat(nodes[i].All, nodes[i].Any)
		for _, condition := range nodes[i].When {
			parts = append(parts, condition.Then, condition.Else)
		}
		for _, part := range parts {
			if part != nil && !slices.Contains(nodes, part()) {
				nodes = append(nodes, part())
			}
		}
	}
	return nodes
}

// Overlooked returns the kinds of value that n says nothing about, if it constrains the fields of objects.
func (n *Node) Overlooked() Kinds {
	overlooked := AnyKind &^ ObjectKind
	hasFields := false
	for _, part := range n.inPlace() {
		hasFields = hasFields || part.Object != nil
		if part.Kinds != AnyKind {
			overlooked &^= part.Kinds
		}
		if part.List != nil {
			overlooked &^= ListKind
		}
		for _, test := range part.Tests {
			hasFields = hasFields || test.Kinds == ObjectKind
			if test.Kinds != AnyKind || test.Choices != nil {
				overlooked &^= test.Kinds
			}
		}
	}
	if !hasFields {
		return 0
	}
	return overlooked
}

// deepestIdle bounds the search for a constraint, which ends it in a schema that recurses.
const deepestIdle = 4

// AcceptsAll reports whether n plainly accepts every value of some kinds.
func (n *Node) AcceptsAll(kinds Kinds) bool { return n.idle(kinds, deepestIdle) }

func (n *Node) idle(kinds Kinds, depth int) bool {
	if depth == 0 || n.Kinds&kinds != kinds || n.Tests != nil || n.Unsure != "" {
		return false
	}
	idle := func(part Lazy) bool { return part == nil || part().idle(kinds, depth-1) }
	busy := func(part Lazy) bool { return !idle(part) }
	busyWithin := func(part Lazy) bool { return part != nil && !part().idle(AnyKind, depth-1) }
	switch {
	case n.Object != nil && (n.Object.required > 0 || n.Object.Other != nil && !n.Object.OthersFree):
		return false
	case n.Object != nil && slices.ContainsFunc(n.Object.Fields, func(f *Field) bool { return busyWithin(f.Node) }):
		return false
	case n.List != nil && (busyWithin(n.List.Rest) || slices.ContainsFunc(n.List.First, busyWithin)):
		return false
	}
	return !slices.ContainsFunc(n.All, busy) && (n.Any == nil || slices.ContainsFunc(n.Any, idle)) &&
		!slices.ContainsFunc(n.When, func(c *Condition) bool { return busy(c.Then) || busy(c.Else) })
}
