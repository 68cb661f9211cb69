package form

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A Flaw words one way to break a schema. It holds nothing of the data.
type Flaw struct {
	At                      reports.Position
	Expected, Message, Hint string
	// Choices are the values that may stand here, if they can be listed.
	Choices []data.Value
	// Undecided marks a constraint that could not be evaluated, which any other fault may have caused.
	Undecided bool
}

// The messages of the two faults of a name.
const (
	MissingField  = "a required field is missing"
	UnwantedField = "this field is not allowed"
)

// Unspelt is what an Evaluator expects where it cannot quote the constraint.
const Unspelt = "a value that meets the schema"

// A Fault is a place where a value breaks a schema. It costs little until it is described.
type Fault struct {
	// flaw is nil where the value is not what node describes.
	flaw *Flaw
	node *Node

	value data.Value
	// at is the value or, if that has no position, the nearest one around it that has.
	at data.Value
	// parent holds the value, under the constraints of object.
	parent data.Value
	object *Object
	// path counts from 1 into the Walker's steps, and is 0 for no step.
	path, depth int
}

// A link is one step of a path. Paths are built from the inside out, so a value without faults builds none.
type link struct {
	data.Step
	next int
}

// within puts the faults since start one step down from parent.
func (w *Walker) within(start int, step data.Step, parent data.Value, object *Object) {
	for i := start; i < len(w.faults); i++ {
		fault := &w.faults[i]
		if fault.path == 0 {
			fault.parent = parent
			fault.object = object
		}
		w.steps = append(w.steps, link{step, fault.path})
		fault.path = len(w.steps)
		fault.depth = fault.depth + 1
		if fault.at.Position("").Line == 0 {
			fault.at = parent
		}
	}
}

// overlaps reports whether one of two paths starts with the other.
func (w *Walker) overlaps(path int, other data.Path) bool {
	for ; path != 0 && len(other) > 0; path, other = w.steps[path-1].next, other[1:] {
		if w.steps[path-1].Step != other[0] {
			return false
		}
	}
	return true
}

// Position returns where the fault lies in the file at path.
func (f *Fault) Position(path string) reports.Position { return f.at.Position(path) }

func (f *Fault) isMissing() bool { return f.flaw != nil && f.node != nil }

func (f *Fault) isUnwanted() bool { return f.flaw == nil && f.node.Kinds == 0 }

// Describe words a fault of the last value judged. guess is a hint that gives the value away.
func (w *Walker) Describe(f *Fault, file string) (violation reports.Violation, guess string) {
	var path data.Path
	for at := f.path; at != 0; at = w.steps[at-1].next {
		path = append(path, w.steps[at-1].Step)
	}
	flaw := f.describe(path)
	violation = reports.Violation{
		Position: f.Position(file),
		Field:    path.String(),
		Related:  flaw.At,
		Expected: flaw.Expected,
		Message:  flaw.Message,
		Hint:     flaw.Hint,
	}
	if flaw.Expected != "" {
		violation.Observed = observe(f.value)
	}
	var choices []string
	for _, choice := range flaw.Choices {
		if choice.IsText() {
			choices = append(choices, choice.Text())
		}
	}
	if f.value.IsText() && len(f.value.Text()) < longestGuess {
		if closest := suggest.Closest(f.value.Text(), choices); closest != "" {
			guess = fmt.Sprintf("did you mean %q?", closest)
		}
	}
	if f.flaw == nil && f.value.Kind() == data.Text && isZeroPadded(f.value.Text()) && f.wantsNumber() {
		guess = "digits with a leading zero are text, in YAML also without quotes; " +
			"leave out the zero or, for an octal number in YAML, start it with 0o"
	}
	return violation, guess
}

// longestGuess bounds the text that is compared with every choice.
const longestGuess = 200

func (f *Fault) describe(path data.Path) Flaw {
	var name string
	if len(path) > 0 {
		name = path[len(path)-1].Name
	}
	switch {
	case f.isMissing():
		flaw := *f.flaw
		flaw.Expected = f.node.Describe()
		strangers := slices.DeleteFunc(slices.Clone(f.parent.Names()), func(other string) bool {
			_, declared := f.object.places[other]
			return declared || f.parent.Field(other).Kind() == data.Absent
		})
		if closest := suggest.Closest(name, strangers); closest != "" {
			flaw.Hint = fmt.Sprintf("is the field %q a misspelling of it?", closest)
		}
		return flaw
	case f.flaw != nil:
		return *f.flaw
	case f.isUnwanted() && f.object != nil:
		var allowed []string
		for _, field := range f.object.Fields {
			if field.Node().Kinds != 0 {
				allowed = append(allowed, field.Name)
			}
		}
		hint := "remove it"
		if _, declared := f.object.places[name]; !declared {
			hint = cmp.Or(suggest.Hint(name, allowed), hint)
		}
		return Flaw{At: f.node.At, Message: UnwantedField, Hint: hint}
	}
	flaw := Flaw{At: f.node.At, Expected: f.node.Describe(), Choices: f.node.choices()}
	value := f.value
	wanted := f.node.accepted()
	if value.Kind() == data.Cell {
		_, value = asNull.next(value)
	}
	switch kind, _ := KindOf(value); {
	case kind&wanted != 0:
	case kind == WholeKind && wanted&IntKind != 0:
		flaw.Hint = "CUE's int takes no decimal point; write number in the schema to allow one"
	case kind == IntKind && wanted&FloatKind != 0:
		flaw.Hint = "CUE's float needs a decimal point; write number in the schema to allow integers"
	case f.value.Kind() == data.Cell && kind == TextKind && wanted&NumberKind != 0:
		flaw.Hint = "a cell is a number only in plain spelling: no leading zero, plus sign, space, comma or exponent"
	}
	return flaw
}

// wantsNumber reports whether a value has the wrong type where a number would do, and text would not.
func (f *Fault) wantsNumber() bool {
	wanted := f.node.accepted()
	return wanted&NumberKind != 0 && wanted&TextKind == 0
}

func isZeroPadded(text string) bool {
	digits := strings.TrimLeft(text, "+-")
	return len(digits) > 1 && digits[0] == '0' && strings.Trim(digits, "0123456789") == ""
}

// accepted returns the kinds that n and one of its branches allow.
func (n *Node) accepted() (kinds Kinds) {
	if n.Any == nil {
		return n.Kinds
	}
	for _, b := range n.alternatives() {
		kinds |= b.Kinds & n.Kinds
	}
	return kinds
}

// typeFits reports whether the value is of a kind that the schema allows.
func (f *Fault) typeFits() bool {
	kind, _ := KindOf(f.value)
	return f.flaw != nil || kind&f.node.accepted() != 0
}

// choices returns the values that n or its branches list.
func (n *Node) choices() (choices []data.Value) {
	for _, test := range n.Tests {
		choices = append(choices, test.Choices...)
	}
	for _, b := range n.alternatives() {
		choices = append(choices, b.choices()...)
	}
	return choices
}

// observe shows a value. Text is quoted, as its type may be the fault.
func observe(v data.Value) string {
	switch {
	case v.Kind() == data.List:
		return "a list of " + count(v.Len(), "item")
	case v.Kind() == data.Object:
		return "an object with " + count(fieldCount(v), "field")
	case v.IsText() && v.Kind() != data.Cell:
		return strconv.Quote(v.Text())
	}
	return v.String()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
