package form

import (
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/checks/data"
)

// longestExample bounds the text, list or object that is made up to pass a limit.
const longestExample = 1 << 20

// candidates returns values to try in place of v: the nearest to it first, and then one of every kind.
func candidates(n *Node, v data.Value) []data.Value {
	var pool []data.Value
	if number, ok := v.Number(); ok && v.Kind() != data.Text {
		pool = append(around(number), number.Neg().Value(), number.Add(number).Value())
	}
	if v.IsText() {
		pool = append(pool, data.NewText(v.Text()+"~"), data.NewText("~"+v.Text()))
	}
	nodes := []*Node{n}
	for _, b := range n.alternatives() {
		nodes = append(nodes, b.Node)
	}
	for _, node := range nodes {
		for _, test := range node.Tests {
			if test.Near != nil {
				pool = append(pool, test.Near(v)...)
			}
		}
	}
	return append(
		pool,
		data.NewText("x"),
		data.NewText(""),
		data.NewInt(1),
		data.NewInt(0),
		data.NewInt(-1),
		data.NewInt(1<<62),
		data.Scalar(data.Number, "0.5"),
		data.NewBool(true),
		data.NewBool(false),
		data.NewNull(),
		data.NewList(),
		data.NewList(data.NewNull()),
		data.NewObject(nil, nil),
		data.NewObject([]string{strangeName}, []data.Value{data.NewNull()}),
	)
}

// changedParts returns copies of an object in which one scalar is changed, a little or a lot.
func changedParts(v data.Value) (changed []data.Value) {
	for i, name := range v.Names() {
		item := v.Items()[i]
		if number, ok := item.Number(); ok && item.Kind() != data.Text {
			next := number.Add(data.NewDecimal(1, 0))
			for _, other := range []data.Decimal{next, number.Neg(), next.Add(data.NewDecimal(1, 9))} {
				changed = append(changed, v.With(name, other.Value()))
			}
		} else if item.IsText() {
			changed = append(changed, v.With(name, data.NewText(item.Text()+"~")))
		}
	}
	return changed
}

// example makes up a value that n accepts or, failing that, one of the right type.
func (m *mutator) example(n *Node, depth int) data.Value {
	n = n.target()
	var made []data.Value
	switch {
	case depth == 0:
	case n.Object != nil && n.Kinds&ObjectKind != 0:
		object := data.NewObject(nil, nil)
		for _, field := range n.Object.Fields {
			if field.Missing != nil {
				object = object.With(field.Name, m.example(field.Node(), depth-1))
			}
		}
		made = append(made, object)
	case n.List != nil && n.Kinds&ListKind != 0:
		var items []data.Value
		for i := range max(len(n.List.First), 1) {
			if item := n.List.item(i); item != nil {
				items = append(items, m.example(item, depth-1))
			}
		}
		made = append(made, data.NewList(items...))
	case len(n.alternatives()) > 0:
		made = append(made, m.example(n.alternatives()[0].Node, depth-1))
	case n.When != nil && n.When[0].Else != nil:
		made = append(made, m.example(n.When[0].Else(), depth))
	}
	var like data.Value
	if made != nil {
		like = made[0]
	}
	made = append(made, candidates(n, like)...)
	if i := slices.IndexFunc(made, func(v data.Value) bool { return m.accepts(n, v) }); i >= 0 {
		return made[i]
	}
	return append(keep(made, func(_ data.Value, kind Kinds) bool { return kind&n.Kinds != 0 }), data.NewNull())[0]
}

// resize returns text, a list or an object of a size, made from v where that is one.
func resize(v data.Value, kind Kinds, size int) data.Value {
	size = min(max(size, 0), longestExample)
	if its, _ := KindOf(v); its != kind {
		v = data.Value{}
	}
	if kind == TextKind {
		return data.NewText(string([]rune(v.Text() + strings.Repeat("x", size))[:size]))
	}
	names, items := slices.Clone(v.Names()), slices.Clone(v.Items())
	if len(items) == 0 {
		names = []string{strangeName}
		items = []data.Value{data.NewText("x")}
	}
	for len(items) < size {
		names = append(names, strangeName+strconv.Itoa(len(items)))
		items = append(items, items[0])
	}
	if kind == ListKind {
		return data.NewList(items[:size]...)
	}
	return data.NewObject(names[:size], items[:size])
}
