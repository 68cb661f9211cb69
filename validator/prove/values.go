package prove

import (
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
)

// itemsKept bounds the items of a list that are looked at.
const itemsKept = 8

// invented is text that no data is likely to have.
const invented = "invented-by-prove"

// put returns v with the values at a path replaced, and makes up the lists and objects on the way. An absent
// value removes them.
func put(v data.Value, path data.Path, change func(data.Value) data.Value) data.Value {
	at := v.Position("")
	if len(path) == 0 {
		return change(v).At(at.Line, at.Column)
	}
	kind := data.List
	step := path[0]
	if step.Index == data.Named {
		kind = data.Object
	}
	var names []string
	var items []data.Value
	if v.Kind() == kind {
		names = slices.Clone(v.Names())
		items = slices.Clone(v.Items())
	}
	first := max(step.Index, 0)
	if kind == data.Object {
		first = slices.Index(names, step.Name)
		if first < 0 {
			first = len(names)
			names = append(names, step.Name)
		}
	}
	if first >= len(items) {
		first = len(items)
		items = append(items, data.Value{})
	}
	last := first
	if step.Index == data.Every {
		last = len(items) - 1
	}
	for i := last; i >= first; i-- {
		items[i] = put(items[i], path[1:], change)
		if items[i].Kind() != data.Absent {
			continue
		}
		items = slices.Delete(items, i, i+1)
		if kind == data.Object {
			names = slices.Delete(names, i, i+1)
		}
	}
	return data.Composite(kind, &data.Parts{Names: names, Items: items}).At(at.Line, at.Column)
}

func set(v data.Value, path data.Path, to data.Value) data.Value {
	return put(v, path, func(data.Value) data.Value { return to })
}

// walk visits v and the values within it, but only the first items of a list. The path is valid during the call.
func walk(v data.Value, at data.Path, visit func(data.Path, data.Value)) {
	visit(at, v)
	for i, item := range v.Items() {
		if v.Kind() == data.Object {
			walk(item, append(at, data.Step{Name: v.Names()[i], Index: data.Named}), visit)
		} else if i < itemsKept {
			walk(item, append(at, data.Step{Index: i}), visit)
		}
	}
}

// general spells a path with [*] for each index.
func general(path data.Path) string {
	path = slices.Clone(path)
	for i := range path {
		if path[i].Index != data.Named {
			path[i].Index = data.Every
		}
	}
	return path.String()
}

// trimmed returns v with only the first items of each list.
func trimmed(v data.Value) data.Value {
	items := v.Items()
	if len(items) == 0 {
		return v
	}
	if v.Kind() == data.List {
		items = items[:min(len(items), itemsKept)]
	}
	parts := &data.Parts{Names: v.Names()}
	at := v.Position("")
	for _, item := range items {
		parts.Items = append(parts.Items, trimmed(item))
	}
	return data.Composite(v.Kind(), parts).At(at.Line, at.Column)
}

func number(text string) data.Value { return data.Scalar(data.Number, text) }

// changed returns another value of the same type. A number is far from v.
func changed(v data.Value) data.Value {
	if n, ok := v.Number(); ok {
		far, err := n.Abs().Mul(data.NewDecimal(10, 0))
		if err != nil {
			return number("0")
		}
		return respelt(far.Add(data.NewDecimal(1000, 0)), v)
	}
	if truth, ok := v.Bool(); ok {
		return data.Scalar(v.Kind(), data.NewBool(!truth).Text())
	}
	if moment, ok := data.ParseISO(v.Text()); ok {
		moment.Time = moment.Time.Add(24 * time.Hour)
		return data.Scalar(v.Kind(), moment.Value().Text())
	}
	switch v.Kind() {
	case data.List:
		return data.NewList(append(slices.Clone(v.Items()), data.NewText(invented))...)
	case data.Object:
		return v.With(invented, data.NewBool(true))
	case data.Cell:
		return data.Scalar(data.Cell, v.Text()+"x")
	default:
		return data.NewText(v.Text() + "x")
	}
}

// respelt returns a number as the same kind of value as like.
func respelt(n data.Decimal, like data.Value) data.Value { return data.Scalar(like.Kind(), n.String()) }

// emptied returns what a file would hold where v was lost.
func emptied(v data.Value) data.Value {
	if v.Kind() == data.Cell {
		return data.Scalar(data.Cell, "")
	}
	return data.NewNull()
}

// oddTexts are texts that a pattern which asks for anything refuses at least one of.
func oddTexts() []data.Value {
	var printable []byte
	for c := byte(' '); c <= '~'; c++ {
		printable = append(printable, c)
	}
	var values []data.Value
	long := strings.Repeat("x", 5000)
	for _, text := range []string{invented, "", " ", "x", "X", "0", "-1", string(printable), "é\t世界", long} {
		values = append(values, data.NewText(text))
	}
	return values
}

// oddValues are values of every type, and none.
func oddValues() []data.Value {
	return append(
		oddTexts(),
		data.NewNull(),
		data.Value{},
		number("0"),
		number("-1.5"),
		data.NewBool(false),
		data.NewBool(true),
		data.NewList(),
		data.NewObject(nil, nil),
	)
}
