package form

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/pattern"
	"github.com/validator/validator/reports"
)

// A Test is one constraint on values of some kinds. Values of other kinds pass it.
type Test struct {
	Flaw
	Kinds Kinds
	// Holds is given the value's number, if it is one.
	Holds func(*Walker, data.Value, data.Decimal) bool
	// Near returns values on both sides of the test, made from one that may be absent. It may be nil.
	Near func(data.Value) []data.Value
}

// Show spells a value of a schema.
func Show(v data.Value) string { return string(v.AppendJSON(nil)) }

// shownChoices bounds the choices that a message spells out, and those that are searched one by one.
const shownChoices = 16

// OneOf accepts the values listed. Numbers are equal by value.
func OneOf(at reports.Position, choices []data.Value) *Test {
	var shown, texts []string
	var others []data.Value
	for i, choice := range choices {
		if i < shownChoices {
			shown = append(shown, Show(choice))
		}
		if choice.IsText() {
			texts = append(texts, choice.Text())
		} else {
			others = append(others, choice)
		}
	}
	expected := strings.Join(shown, ", ")
	if len(choices) > 1 {
		expected = "one of " + expected
	}
	if len(choices) > shownChoices {
		expected += " and " + strconv.Itoa(len(choices)-shownChoices) + " more"
	}
	slices.Sort(texts)
	return &Test{
		Flaw:  Flaw{At: at, Expected: expected, Choices: choices},
		Kinds: AnyKind,
		Holds: func(_ *Walker, v data.Value, _ data.Decimal) bool {
			if !v.IsText() {
				return slices.ContainsFunc(others, func(choice data.Value) bool { return same(choice, v) })
			} else if len(texts) <= shownChoices {
				return slices.Contains(texts, v.Text())
			}
			_, found := slices.BinarySearch(texts, v.Text())
			return found
		},
		Near: func(data.Value) []data.Value { return choices },
	}
}

// NotEqual refuses one scalar.
func NotEqual(at reports.Position, refused data.Value) *Test {
	expected := "not " + Show(refused)
	if refused.IsText() && refused.Text() == "" {
		expected = "text that is not empty"
	}
	kinds, _ := KindOf(refused)
	if kinds&NumberKind != 0 {
		kinds = NumberKind
	}
	return &Test{
		Flaw:  Flaw{At: at, Expected: expected},
		Kinds: kinds,
		Holds: func(_ *Walker, v data.Value, _ data.Decimal) bool { return !same(refused, v) },
		Near:  func(data.Value) []data.Value { return []data.Value{refused} },
	}
}

// same is equality in a schema, where no text equals a number.
func same(a, b data.Value) bool {
	switch {
	case a.IsText() || b.IsText():
		return a.IsText() && b.IsText() && a.Text() == b.Text()
	case a.Kind() != b.Kind():
		return false
	case a.Kind() >= data.List:
		return canonical(a) == canonical(b)
	}
	return data.Equal(a, b)
}

// canonical spells values alike if they are the same.
func canonical(v data.Value) string {
	if kind, number := KindOf(v); kind&NumberKind != 0 {
		return number.String()
	} else if kind < ListKind {
		return Show(v)
	}
	var parts []string
	for i, item := range v.Items() {
		if v.Kind() == data.List {
			parts = append(parts, canonical(item))
		} else if item.Kind() != data.Absent {
			parts = append(parts, strconv.Quote(v.Names()[i])+":"+canonical(item))
		}
	}
	if v.Kind() == data.List {
		return "[" + strings.Join(parts, ",") + "]"
	}
	slices.Sort(parts)
	return "{" + strings.Join(parts, ",") + "}"
}

// A Relation is how a value must stand to a limit.
type Relation struct {
	words    string
	from, to int // the range of comparisons that hold
}

// The relations.
var (
	AtLeast  = Relation{words: "at least", from: 0, to: 1}
	MoreThan = Relation{words: "more than", from: 1, to: 1}
	AtMost   = Relation{words: "at most", from: -1, to: 0}
	LessThan = Relation{words: "less than", from: -1, to: -1}
	Exactly  = Relation{words: "exactly", from: 0, to: 0}
)

// Holds reports whether the result of a comparison is in the relation.
func (r Relation) Holds(order int) bool { return r.from <= order && order <= r.to }

// Bound limits a number.
func Bound(at reports.Position, relation Relation, limit data.Decimal) *Test {
	return &Test{
		Flaw:  Flaw{At: at, Expected: relation.words + " " + limit.String()},
		Kinds: NumberKind,
		Holds: func(_ *Walker, _ data.Value, number data.Decimal) bool { return relation.Holds(number.Cmp(limit)) },
		Near:  func(data.Value) []data.Value { return around(limit) },
	}
}

// around returns a number and its neighbours, as integers and floats.
func around(number data.Decimal) []data.Value {
	one, half := data.NewDecimal(1, 0), data.NewDecimal(5, -1)
	return []data.Value{
		number.Value(),
		number.Add(one).Value(),
		number.Sub(one).Value(),
		number.Add(half).Value(),
		number.Sub(half).Value(),
	}
}

// MultipleOf accepts the exact multiples of a positive number.
func MultipleOf(at reports.Position, unit data.Decimal) *Test {
	digits, exponent, short := unit.Word()
	return &Test{
		Flaw:  Flaw{At: at, Expected: "a multiple of " + unit.String()},
		Kinds: NumberKind,
		Holds: func(_ *Walker, _ data.Value, number data.Decimal) bool {
			if its, itsExponent, ok := number.Word(); ok && short && (digits == 1 || itsExponent <= exponent) {
				return its == 0 || itsExponent >= exponent && its%digits == 0
			}
			return new(big.Rat).Quo(number.Rat(), unit.Rat()).IsInt()
		},
		Near: func(data.Value) []data.Value {
			return append(around(unit), unit.Add(data.NewDecimal(1, exponent-1)).Value())
		},
	}
}

// Size limits the characters of text, the items of a list or the fields of an object.
func Size(at reports.Position, kind Kinds, relation Relation, limit int) *Test {
	size := data.Value.Len
	expected := "a list of " + relation.words + " " + count(limit, "item")
	switch kind {
	case TextKind:
		size = func(v data.Value) int { return utf8.RuneCountInString(v.Text()) }
		expected = "text of " + relation.words + " " + count(limit, "character")
	case ObjectKind:
		size = fieldCount
		expected = "an object with " + relation.words + " " + count(limit, "field")
	}
	return &Test{
		Flaw:  Flaw{At: at, Expected: expected},
		Kinds: kind,
		Holds: func(_ *Walker, v data.Value, _ data.Decimal) bool {
			return relation.Holds(cmp.Compare(size(v), limit))
		},
		Near: func(v data.Value) []data.Value {
			return []data.Value{resize(v, kind, limit), resize(v, kind, limit+1), resize(v, kind, limit-1)}
		},
	}
}

// fieldCount leaves out what a row lacks.
func fieldCount(v data.Value) (fields int) {
	for _, item := range v.Items() {
		if item.Kind() != data.Absent {
			fields++
		}
	}
	return fields
}

// Unique accepts a list in which no item is repeated.
func Unique(at reports.Position) *Test {
	return &Test{
		Flaw:  Flaw{At: at, Expected: "a list with no item repeated"},
		Kinds: ListKind,
		Holds: func(w *Walker, v data.Value, _ data.Decimal) bool {
			seen := make(map[string]bool, len(v.Items()))
			for _, item := range w.Items(v) {
				seen[canonical(item)] = true
			}
			return len(seen) == len(v.Items())
		},
		Near: func(v data.Value) []data.Value { return []data.Value{resize(v, ListKind, max(v.Len()+1, 2))} },
	}
}

// Matching accepts text that a pattern matches or, if want is false, does not.
func Matching(at reports.Position, p *pattern.Pattern, want bool) *Test {
	expected := "text matching " + p.String()
	switch {
	case !want:
		expected = "text not matching " + p.String()
	case p.String() == `\S`:
		expected = "text that is not blank"
	}
	return &Test{
		Flaw:  Flaw{At: at, Expected: expected},
		Kinds: TextKind,
		Holds: func(w *Walker, v data.Value, _ data.Decimal) bool {
			if w != nil && w.err != nil {
				return true // the walk has stopped, and must not wait for one slow match after another
			}
			matches, err := p.Match(v.Text())
			if err != nil {
				w.err = SlowPattern(at)
			}
			return matches == want
		},
		Near: func(data.Value) (near []data.Value) {
			for _, text := range p.Probes() {
				near = append(near, data.NewText(text))
			}
			return near
		},
	}
}

// SlowPattern is the error for a pattern that was given up on.
func SlowPattern(at reports.Position) error {
	return reports.Problemf(at, "this pattern takes too long on a text of the data").
		WithHint("write it without nested repeats, or without lookaround and back references, which need backtracking")
}

// Stopping returns a node that no value can be judged by.
func Stopping(at reports.Position, why error) *Node {
	stop := func(w *Walker, _ data.Value, _ data.Decimal) bool {
		w.err = cmp.Or(w.err, why)
		return true
	}
	return &Node{At: at, Kinds: AnyKind, Tests: []*Test{{Kinds: AnyKind, Holds: stop}}}
}

// Text accepts the text that a function does, of which example is one.
func Text(at reports.Position, expected, example string, holds func(string) bool) *Test {
	return &Test{
		Flaw:  Flaw{At: at, Expected: expected},
		Kinds: TextKind,
		Holds: func(_ *Walker, v data.Value, _ data.Decimal) bool { return holds(v.Text()) },
		Near:  func(data.Value) []data.Value { return []data.Value{data.NewText(example)} },
	}
}
