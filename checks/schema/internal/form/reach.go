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

// Overlooked returns the kinds of value that n says nothing about, if it has keywords for some kinds only.
func (n *Node) Overlooked() Kinds {
	var spokenOf Kinds
	hasFields, speaksOfAll := false, false
	for _, part := range n.inPlace() {
		hasFields = hasFields || part.Object != nil
		speaksOfAll = speaksOfAll || part.Unsure != ""
		if part.Kinds != AnyKind {
			spokenOf |= part.Kinds
		}
		if part.List != nil {
			spokenOf |= ListKind
		}
		for _, test := range part.Tests {
			hasFields = hasFields || test.Kinds == ObjectKind
			if test.Kinds != AnyKind || test.Choices != nil {
				spokenOf |= test.Kinds
			} else {
				speaksOfAll = true
			}
		}
	}
	switch {
	case hasFields:
		return AnyKind &^ (spokenOf | ObjectKind)
	case speaksOfAll || spokenOf == 0:
		return 0
	default:
		return AnyKind &^ spokenOf
	}
}

// JudgesOtherFields reports whether n may say something of a field that it does not name.
func (n *Node) JudgesOtherFields() bool {
	return slices.ContainsFunc(n.inPlace(), func(part *Node) bool {
		hasOthers := part.Object != nil && part.Object.Other != nil && !part.Object.OthersFree
		return hasOthers || part.Tests != nil || part.Unsure != ""
	})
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
