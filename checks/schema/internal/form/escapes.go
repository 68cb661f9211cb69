package form

import (
	"slices"

	"github.com/validator/validator/checks/data"
)

// A cell can take several types. What follows keeps it from taking one only to slip past a constraint on another.

func isEmptyCell(v data.Value) bool { return v.Kind() == data.Cell && v.Text() == "" }

// cellsOf returns the items of the settled row as they were read, or nil for any other object.
func (w *Walker) cellsOf(v data.Value) []data.Value {
	if items := v.Items(); w.settled.inUse && !w.literal && len(items) > 0 && &items[0] == &w.settled.parts.Items[0] {
		return w.settled.cells
	}
	return nil
}

// lacks reports whether an item is an empty cell or, outside a condition, a reading of one.
func (w *Walker) lacks(item data.Value, cells []data.Value, at int) bool {
	if cells == nil || w.probing || !isEmptyCell(cells[at]) {
		return isEmptyCell(item)
	}
	w.bent = true
	return true
}

// reading judges v, which was settled on for origin. A condition is free to take the cell as it likes.
func (w *Walker) reading(n *Node, v, origin data.Value) {
	if origin.Kind() != data.Cell || !w.probing && n.hasOneType() {
		w.walk(n, v)
		return
	}
	outer := w.origin
	start := len(w.faults)
	w.origin = origin
	w.walk(n, v)
	if w.probing && len(w.faults) > start && !n.target().isAnyText() {
		w.faults = w.faults[:start]
		w.cell(n, origin)
		w.bent = w.bent || len(w.faults) == start
	}
	w.origin = outer
}

// Matches is Accepts for a condition or a negation: a cell matches if it does under any reading.
func (w *Walker) Matches(n *Node, v data.Value) bool {
	start := len(w.faults)
	outer := w.probing
	w.probing = true
	w.reading(n, v, w.origin)
	matched := len(w.faults) == start
	w.faults = w.faults[:start]
	w.probing = outer
	return matched
}

// hasOneType reports whether n lets a cell be only text or only a number, and so leaves it no way out.
func (n *Node) hasOneType() bool {
	return (n.Kinds == TextKind || n.Kinds&^NumberKind == 0) && n.isPlain() && !n.NotNull
}

// isAnyText reports whether n asks for text and no more, which every cell can be.
func (n *Node) isAnyText() bool {
	return n.Kinds == TextKind && n.Tests == nil && n.isPlain() && n.Unsure == ""
}

// readAs returns the first reading of a cell that is of some kinds. An empty cell has none.
func readAs(cell data.Value, kinds Kinds) (data.Value, Kinds, data.Decimal) {
	for r := asNumber; r < readings && cell.Kind() == data.Cell && cell.Text() != ""; r++ {
		if v, ok := r.of(cell); ok {
			if kind, number := KindOf(v); kind&kinds != 0 {
				return v, kind, number
			}
		}
	}
	return data.Value{}, 0, data.Decimal{}
}

// escapes reports whether the cell under judgement breaks a test as another of the kinds that it may have.
func (w *Walker) escapes(allowed Kinds, test *Test) bool {
	v, kind, number := readAs(w.origin, allowed&test.Kinds)
	broken := kind != 0 && !test.Holds(w, v, number)
	w.bent = w.bent || broken
	return broken
}

// FieldAs returns a field of an object. A cell that can be of the wanted kinds is read so, however it was settled.
func (w *Walker) FieldAs(object data.Value, path data.Path, wanted Kinds) data.Value {
	if cells := w.cellsOf(object); cells != nil && len(path) == 1 {
		if at := slices.Index(object.Names(), path[0].Name); at >= 0 {
			if v, kind, _ := readAs(cells[at], wanted); kind != 0 {
				w.bent = true
				return v
			}
		}
	}
	return path.Get(object)
}

// misreads adds a fault if n does not let the cell under judgement be read as v.
func (w *Walker) misreads(n *Node, v data.Value, kind Kinds) bool {
	if n.NotNull && isEmptyCell(w.origin) {
		w.fail(&Flaw{At: n.At, Message: "the cell is empty, which counts as null"}, nil, v)
		return true
	} else if !n.FirstReading {
		return false
	}
	_, first, _ := readAs(w.origin, n.Kinds)
	if first == 0 || first == kind {
		return false
	}
	w.fail(&Flaw{At: n.At, Expected: n.Unsure}, nil, v)
	return true
}

// outOfBounds reports whether the cell under judgement is a number that a branch of n bounds, and none accepts.
func (w *Walker) outOfBounds(n *Node) bool {
	if !slices.ContainsFunc(n.alternatives(), (*branch).isAnyText) {
		return false
	}
	v, kind, _ := readAs(w.origin, NumberKind)
	bounded := false
	for _, b := range n.alternatives() {
		if b.Kinds&kind == 0 {
			continue
		} else if w.Accepts(b.Node, v) {
			return false
		}
		bounded = bounded || slices.ContainsFunc(b.Tests, func(test *Test) bool { return test.Kinds == NumberKind })
	}
	w.bent = w.bent || bounded
	return bounded
}
