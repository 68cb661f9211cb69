package form

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
)

// A reading is one type that a cell can take. They are tried in this order.
type reading uint8

const (
	asAbsent reading = iota
	asNull
	asNumber
	asBool
	asText
	asFloat // 5 as 5.0
	readings
)

// of returns the cell under a reading, if it is spelt plainly as that.
func (r reading) of(cell data.Value) (v data.Value, ok bool) {
	text := cell.Text()
	switch r {
	case asAbsent:
		return data.Value{}, text == ""
	case asNull:
		v = data.NewNull()
		ok = text == ""
	case asNumber:
		_, ok = numberIn(text)
		v = data.Scalar(data.Number, text)
	case asBool:
		var truth bool
		truth, ok = cell.Bool()
		v = data.Scalar(data.Bool, strconv.FormatBool(truth))
	case asText:
		v = data.NewText(text)
		ok = true
	default:
		if number, plain := data.ParsePlain(text); plain && kindOfNumber(text, number) == IntKind {
			v = data.Scalar(data.Number, text+".0")
			ok = true
		}
	}
	at := cell.Position("")
	return v.At(at.Line, at.Column), ok
}

// printedFloat matches a float as Python, R, Go and Java print a very small or large one. A spreadsheet's 1.23E+11
// is not among them: that is how it loses the digits of a long code. Nor is 12e3, which may be a code.
var printedFloat = regexp.MustCompile(`^-?[1-9](\.\d+)?([eE]-|e\+)\d{1,3}$`)

// numberIn reads a cell as a number, if it is spelt as programs write one.
func numberIn(cell string) (data.Decimal, bool) {
	number, isPlain := data.ParsePlain(cell)
	if isPlain || !endsInExponent(cell) || !printedFloat.MatchString(cell) {
		return number, isPlain
	}
	return data.ParseNumber(cell)
}

// endsInExponent is a quick test that spares nearly all text the regular expression.
func endsInExponent(cell string) bool {
	const longest = len("e-308")
	for i := max(len(cell)-longest, 0); i < len(cell)-1; i++ {
		if (cell[i] == 'e' || cell[i] == 'E') && (cell[i+1] == '-' || cell[i+1] == '+') {
			return true
		}
	}
	return false
}

// next returns the first reading of a cell from r on; it is readings if there is none.
func (r reading) next(cell data.Value) (reading, data.Value) {
	for ; r < readings; r++ {
		if v, ok := r.of(cell); ok {
			return r, v
		}
	}
	return readings, data.Value{}
}

// cell accepts a cell under any reading. Otherwise it keeps the faults of the first that has the right type.
func (w *Walker) cell(n *Node, cell data.Value) {
	start := len(w.faults)
	text := cell.Text()
	switch {
	case n.Kinds == TextKind && n.hasOneType():
		w.typed(n, data.NewText(text), TextKind, data.Decimal{})
	case n.Kinds&^NumberKind == 0 && n.Kinds&IntKind != 0 && n.isPlain():
		if number, isNumber := numberIn(text); isNumber {
			w.typed(n, data.Scalar(data.Number, text), kindOfNumber(text, number), number)
		} else {
			w.fail(nil, n, cell)
		}
	default:
		for r, v := asNull.next(cell); r < readings; r, v = (r + 1).next(cell) {
			kept := len(w.faults)
			outer := w.origin
			if !w.literal {
				w.origin = cell
			}
			w.walk(n, v)
			w.origin = outer
			switch {
			case len(w.faults) == kept:
				w.faults = w.faults[:start]
				return
			case kept > start && !w.faults[start].typeFits() && w.faults[kept].typeFits():
				w.faults = slices.Delete(w.faults, start, kept)
			case kept > start:
				w.faults = w.faults[:kept]
			}
		}
	}
	for i := start; i < len(w.faults); i++ {
		w.faults[i].value = cell
		w.faults[i].at = cell
	}
}

func hasCells(v data.Value) bool {
	return slices.ContainsFunc(v.Items(), func(item data.Value) bool { return item.Kind() == data.Cell })
}

// A settledRow is a row with one reading for each cell.
type settledRow struct {
	parts  data.Parts
	cells  []data.Value // as they were read
	states []cellState
	inUse  bool
}

type cellState struct {
	now, best reading
	// typeFits is set once a reading has had the right type; spent, once all have failed.
	typeFits, spent bool
	movedIn         int // the last round in which it moved on
}

// settle judges a row with one reading for each cell. Every cell starts at its
// first, and moves on for as long as a fault lies at that cell itself.
func (w *Walker) settle(n *Node, v data.Value) {
	row := &w.settled
	if row.inUse {
		row = &settledRow{}
	}
	cells := v.Items()
	row.inUse = true
	row.parts.Names = v.Names()
	row.cells = cells
	row.parts.Items = append(row.parts.Items[:0], cells...)
	row.states = row.states[:0]
	for i, cell := range cells {
		first := readings
		if cell.Kind() == data.Cell {
			first, row.parts.Items[i] = asAbsent.next(cell)
		}
		row.states = append(row.states, cellState{now: first, best: first, spent: first == readings})
	}
	at := v.Position("")
	start := len(w.faults)
	outer := w.unsure
	for round, moved := 1, true; moved; round++ {
		w.faults = w.faults[:start]
		w.unsure = outer
		moved = false
		w.walk(n, data.Composite(data.Object, &row.parts).At(at.Line, at.Column))
		for i := start; i < len(w.faults); i++ {
			fault := &w.faults[i]
			if fault.path == 0 {
				continue
			}
			column := slices.Index(v.Names(), w.steps[fault.path-1].Name)
			if column < 0 || cells[column].Kind() != data.Cell {
				continue
			}
			state := &row.states[column]
			if fault.isMissing() && state.now != asAbsent {
				// No reading supplies the field, so that is the fault to give.
				state.best = asAbsent
				state.typeFits = true
			}
			if !state.spent && state.movedIn < round {
				state.movedIn = round
				moved = true
				row.parts.Items[column] = state.moveOn(cells[column], fault)
			}
			fault.value = cells[column]
			if fault.value.Position("").Line > 0 {
				fault.at = fault.value
			}
		}
	}
	row.inUse = false
}

// moveOn returns the next reading or, after the last, the one whose fault says the most.
func (s *cellState) moveOn(cell data.Value, fault *Fault) (v data.Value) {
	if !s.typeFits && s.now != asAbsent && fault.typeFits() {
		s.best = s.now
		s.typeFits = true
	}
	s.now, v = (s.now + 1).next(cell)
	if s.now == readings {
		s.spent = true
		v, _ = s.best.of(cell)
	}
	return v
}

// concrete returns a copy of v for an Evaluator. A cell that is still unread takes its first reading.
func (w *Walker) concrete(v data.Value) data.Value {
	if v.Kind() == data.Cell {
		_, v = asNull.next(v)
	}
	if kind, _ := KindOf(v); kind == 0 {
		w.stop(v, longNumber)
		return data.NewNull()
	} else if kind < ListKind {
		return v.Clone()
	}
	parts := &data.Parts{}
	for i, item := range w.Items(v) {
		if item.Kind() == data.Absent {
			continue
		}
		parts.Items = append(parts.Items, w.concrete(item))
		if v.Kind() == data.Object {
			// CUE keeps names for good, and a reader reuses its buffers.
			parts.Names = append(parts.Names, strings.Clone(v.Names()[i]))
		}
	}
	return data.Composite(v.Kind(), parts)
}
