package form

import (
	"slices"

	"github.com/validator/validator/checks/data"
)

// A Sieve finds, a column at a time, the rows of a batch that have no fault. It says nothing of the others:
// they are left to the Walker, which alone finds faults. It belongs to one goroutine.
type Sieve struct {
	left  []bool // by row
	room  data.Texts
	words []data.Word
	rows  []int32 // those of the current column that need only a type and tests
}

// Sift marks the rows that are left to the walker. They must be objects with the names that the walker was given.
// It returns nil if the schema's fields bear on each other, so that all rows are left.
func (s *Sieve) Sift(w *Walker, root *Node, batch *data.Batch) (left []bool) {
	if root.Kinds&ObjectKind == 0 || root.Object == nil || root.Tests != nil || !root.isSimple() {
		return nil
	}
	members := w.planFor(root.Object, w.row.Names)
	required := 0
	for _, m := range members {
		required += m.required
	}
	if members == nil || required != root.Object.required {
		return nil
	}
	s.left = slices.Grow(s.left[:0], batch.Len())[:batch.Len()]
	clear(s.left)
	for index, m := range members {
		s.siftColumn(w, m, batch, index)
		if w.err != nil {
			return nil
		}
	}
	return s.left
}

// isSimple reports whether a scalar meets n if it has one of its kinds and passes its tests.
func (n *Node) isSimple() bool { return n.isPlain() && n.Unsure == "" && !n.NotNull }

func (s *Sieve) siftColumn(w *Walker, m member, batch *data.Batch, index int) {
	if m.node == nil && m.required == 0 {
		return
	}
	texts := batch.Texts(index, &s.room)
	quick := s.siftQuickly(w, m.node, texts)
	if len(quick) == len(s.left) {
		return
	}
	for row := range s.left {
		if len(quick) > 0 && int(quick[0]) == row {
			quick = quick[1:]
		} else if !s.left[row] && w.err == nil {
			s.left[row] = !w.clears(m, batch.Value(index, row))
		}
	}
}

// siftQuickly judges the values of a column that need only a type and tests, and lists their rows.
func (s *Sieve) siftQuickly(w *Walker, n *Node, texts data.Texts) []int32 {
	s.rows = s.rows[:0]
	w.reset()
	switch {
	case n == nil || !n.isSimple():
	case n.Kinds&NumberKind == 0 && n.Kinds&TextKind != 0:
		s.siftTexts(w, n, texts)
	case n.Kinds&TextKind == 0 && n.Kinds&IntKind != 0:
		s.siftNumbers(w, n, texts)
	}
	if w.needsWholeRow() { // a test that is made of nodes can say so, though not of which value
		return nil
	}
	return s.rows
}

func (s *Sieve) siftTexts(w *Walker, n *Node, texts data.Texts) {
	cellsAreText := n.Kinds == TextKind
	rows := s.rows
	for row, kind := range texts.Kinds {
		if kind == data.Text || kind == data.Time || kind == data.Cell && cellsAreText && texts.Text[row] != "" {
			rows = append(rows, int32(row))
		}
	}
	s.rows = rows
	for _, test := range n.Tests {
		if test.Kinds&TextKind == 0 {
			continue
		}
		for _, row := range rows {
			if !test.Holds(w, data.NewText(texts.Text[row]), data.Decimal{}) {
				s.left[row] = true
			}
		}
	}
}

func (s *Sieve) siftNumbers(w *Walker, n *Node, texts data.Texts) {
	s.words = slices.Grow(s.words[:0], len(texts.Kinds))[:len(texts.Kinds)]
	data.ParseWords(texts, s.words)
	cellsAreNumbers := n.Kinds&^NumberKind == 0
	takesAnyNumber := n.Kinds&NumberKind == NumberKind
	words, rows := s.words, s.rows
	for row, kind := range texts.Kinds {
		if !words[row].Known || kind != data.Number && (kind != data.Cell || !cellsAreNumbers) {
			continue
		}
		if takesAnyNumber || kindOfNumber(texts.Text[row], words[row].Decimal())&n.Kinds != 0 {
			rows = append(rows, int32(row))
		}
	}
	s.rows = rows
	for _, test := range n.Tests {
		if test.Kinds&NumberKind == 0 {
			continue
		}
		// A test that is for some numbers only may leave a row that it does not apply to. The walker passes that.
		for _, row := range rows {
			if !test.Holds(w, data.Scalar(data.Number, texts.Text[row]), words[row].Decimal()) {
				s.left[row] = true
			}
		}
	}
}

// clears reports whether a field of a row has no fault, whatever the rest of the row holds.
func (w *Walker) clears(m member, item data.Value) bool {
	if item.Kind() == data.Absent || m.takesAsAbsent(item) {
		return m.required == 0
	}
	if m.node == nil {
		return true
	}
	w.reset()
	w.walk(m.node, item)
	return len(w.faults) == 0 && !w.needsWholeRow()
}

// needsWholeRow reports whether a walk has met something that is judged with the rest of its row.
func (w *Walker) needsWholeRow() bool { return w.unsure || w.bent }
