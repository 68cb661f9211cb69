// Package form is what CUE and JSON Schema both compile to: a tree of native
// predicates, and the walk that judges values by it.
package form

import (
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A Node holds constraints on one value, all of which must hold. It does not change once built.
type Node struct {
	At reports.Position
	// Kinds is empty where no value may stand.
	Kinds Kinds
	Tests []*Test
	// Object and List apply to values of their kind only.
	Object *Object
	List   *List
	All    []Lazy
	Any    []Lazy
	When   []*Condition
	// NotNull refuses an empty cell, under any reading.
	NotNull bool
	// FirstReading holds a cell to the first type that Kinds allows, where another could slip past a negation
	// in Unsure.
	FirstReading bool

	// Unsure is the source of constraints that have no native form. A value that
	// reaches this node is also judged by the nearest Evaluator, here or above.
	Unsure    string
	UnsureAt  reports.Position
	Evaluator Evaluator

	once     sync.Once
	branches []*branch
}

// A Lazy node is compiled on first use, which keeps start-up short and lets a schema recurse.
type Lazy func() *Node

// Built returns a Lazy for a node that exists already.
func Built(n *Node) Lazy { return func() *Node { return n } }

// An Evaluator judges a value by a library. The value holds no Cell and nothing absent.
// blamed is the constraint that called for it, if that is known, and is where an error of time or memory points.
type Evaluator func(v data.Value, blamed reports.Position) ([]Verdict, error)

// A Verdict is a fault that an Evaluator found.
type Verdict struct {
	Path data.Path
	Flaw
}

// An Object constrains the fields of an object.
type Object struct {
	Fields []*Field
	// Other returns the node for a name that is not in Fields, or nil if any value may stand there.
	Other func(name string) *Node
	// OthersFree is set if Other is known to accept any name and value.
	OthersFree bool

	places   map[string]int
	required int
}

// A Field is a name that a schema declares.
type Field struct {
	Name string
	Node Lazy
	// Missing is the flaw of an object without the field. It is nil if the field is optional.
	Missing *Flaw
	// Filled is set for a required field that an empty cell does not supply.
	Filled bool
}

// NewObject returns the constraints on an object. other may be nil.
func NewObject(fields []*Field, other func(name string) *Node) *Object {
	object := &Object{Fields: fields, Other: other, places: make(map[string]int, len(fields))}
	for i, field := range fields {
		object.places[field.Name] = i
		if field.Missing != nil {
			object.required++
		}
	}
	return object
}

// A member is what an Object asks of one name.
type member struct {
	node     *Node
	required int // 0 or 1, to be summed
	filled   bool
}

// takesAsAbsent reports whether an item is an empty cell that does not supply the member.
func (m member) takesAsAbsent(item data.Value) bool {
	return isEmptyCell(item) && (m.required == 0 || m.filled)
}

// member finds a name, which is often the one at the place given.
func (o *Object) member(name string, place int) member {
	if place >= len(o.Fields) || o.Fields[place].Name != name {
		var declared bool
		place, declared = o.places[name]
		if !declared && o.Other == nil {
			return member{}
		} else if !declared {
			return member{node: o.Other(name)}
		}
	}
	if field := o.Fields[place]; field.Missing != nil {
		return member{node: field.Node(), required: 1, filled: field.Filled}
	}
	return member{node: o.Fields[place].Node()}
}

// A List constrains the items of a list. Its length is a Test.
type List struct {
	First []Lazy
	Rest  Lazy // may be nil
}

func (l *List) item(index int) *Node {
	if index < len(l.First) {
		return l.First[index]()
	} else if l.Rest != nil {
		return l.Rest()
	}
	return nil
}

// A Condition chooses between two nodes, either of which may be nil.
type Condition struct {
	// Decide returns a Verdict for a value on which the condition is neither true nor false.
	Decide     func(*Walker, data.Value) (bool, *Verdict)
	Then, Else Lazy
	// Constraint is set where the verdict of Decide is all that the condition is for.
	Constraint *Flaw
}

func (c *Condition) choose(w *Walker, v data.Value) (Lazy, *Verdict) {
	truth, undecided := c.Decide(w, v)
	if truth {
		return c.Then, nil
	}
	return c.Else, undecided
}

// isPlain reports whether n judges each field of an object once, and apart from the others.
func (n *Node) isPlain() bool { return len(n.All)+len(n.Any)+len(n.When) == 0 }

// Describe says in words what the node accepts, without the parts of a list or object.
func (n *Node) Describe() string {
	var parts []string
	typed := n.Kinds == AnyKind
	for _, test := range n.Tests {
		if test.Choices != nil {
			return test.Expected
		}
		if test.Kinds&n.Kinds != 0 {
			parts = append(parts, test.Expected)
			typed = typed || test.Kinds == n.Kinds && strings.HasPrefix(test.Expected, n.Kinds.String())
		}
	}
	for _, part := range n.All {
		if words := part().Describe(); words != AnyKind.String() {
			parts = append(parts, words)
		}
	}
	var choices []string
	for _, branch := range n.alternatives() {
		if words := branch.Describe(); !slices.Contains(choices, words) {
			choices = append(choices, words)
		}
	}
	if choices != nil {
		parts = append(parts, strings.Join(choices, " or "))
	}
	if !typed || parts == nil {
		parts = slices.Insert(parts, 0, n.Kinds.String())
	}
	return strings.Join(parts, ", ")
}
