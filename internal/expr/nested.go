package expr

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
)

// parseJSON leaves a value that is not text as it is, so that a column of JSON text can meet a typed one.
func parseJSON(_ Compiler, args []*Expr) (*Expr, error) {
	return valued(Unknown, func(env *Env) data.Value {
		value := args[0].Eval(env)
		if !value.IsText() || value.Kind() == data.Cell && value.IsEmpty() {
			return value
		}
		parsed, ok := ParseJSON(value.Text())
		if !ok {
			return env.fail(Fault{Message: "this is not one JSON value with distinct keys", Value: value})
		}
		return parsed
	}), nil
}

// decoders keeps their buffers, which cost more to make than a cell does to parse.
var decoders = sync.Pool{New: func() any { return jsontext.NewDecoder(strings.NewReader("")) }}

// ParseJSON reads text that is exactly one JSON value.
func ParseJSON(text string) (data.Value, bool) {
	decoder, _ := decoders.Get().(*jsontext.Decoder) // the pool holds nothing else
	defer decoders.Put(decoder)
	decoder.Reset(strings.NewReader(text))
	value, err := decodeJSON(decoder)
	if err != nil {
		return data.Value{}, false
	}
	_, err = decoder.ReadToken()
	return value, errors.Is(err, io.EOF)
}

// decodeJSON reads the next value. The decoder bounds its depth, and refuses a repeated key.
func decodeJSON(decoder *jsontext.Decoder) (data.Value, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return data.Value{}, err
	}
	switch token.Kind() {
	case 'n':
		return data.NewNull(), nil
	case 't', 'f':
		return data.NewBool(token.Bool()), nil
	case '"':
		return data.NewText(token.String()), nil
	case '0':
		return data.Scalar(data.Number, token.String()), nil
	case '[':
		return decodeMembers(decoder, data.List, ']')
	default:
		return decodeMembers(decoder, data.Object, '}')
	}
}

func decodeMembers(decoder *jsontext.Decoder, kind data.Kind, end jsontext.Kind) (data.Value, error) {
	parts := &data.Parts{}
	for decoder.PeekKind() != end {
		if kind == data.Object {
			name, err := decodeJSON(decoder)
			if err != nil {
				return data.Value{}, err
			}
			parts.Names = append(parts.Names, name.Text())
		}
		item, err := decodeJSON(decoder)
		if err != nil {
			return data.Value{}, err
		}
		parts.Items = append(parts.Items, item)
	}
	_, err := decoder.ReadToken()
	return data.Composite(kind, parts), err
}

func sortList(_ Compiler, args []*Expr) (*Expr, error) {
	return valued(Unknown, func(env *Env) data.Value {
		value := args[0].Eval(env)
		switch {
		case value.IsEmpty():
			return value
		case value.Kind() != data.List:
			return env.fail(Fault{
				Message: "this is not a list",
				Value:   value,
				Hint:    "if it is a list in JSON text, apply parse_json first",
			})
		}
		return Sorted(value)
	}), nil
}

// Sorted returns a list with its items in an order that depends only on what they say. Lists within the items
// keep their own order.
func Sorted(list data.Value) data.Value {
	items := make([]data.Value, len(list.Items()))
	type sortable struct{ item, canonical data.Value }
	sortables := make([]sortable, len(items))
	for i, item := range list.Items() {
		sortables[i] = sortable{item, canonical(item)}
	}
	slices.SortStableFunc(sortables, func(a, b sortable) int { return compareCanonical(a.canonical, b.canonical) })
	for i := range items {
		items[i] = sortables[i].item
	}
	return data.NewList(items...)
}

// canonical gives values that may be equal one form: numbers and times lose their spelling, and an object
// becomes a list of its names and values, in the order of the names.
func canonical(value data.Value) data.Value {
	if value.Kind() < data.List {
		if _, ok := value.Number(); ok {
			return data.Scalar(data.Number, value.Text())
		}
		if moment, ok := data.ParseISO(value.Text()); ok {
			moment.DateOnly = false
			return moment.Value()
		}
		return value
	}
	members := make([]data.Value, len(value.Items()))
	for i, item := range value.Items() {
		members[i] = canonical(item)
		if value.Kind() == data.Object {
			members[i] = data.NewList(data.NewText(value.Names()[i]), members[i])
		}
	}
	if value.Kind() == data.Object {
		slices.SortFunc(members, compareCanonical)
	}
	return data.Composite(value.Kind(), &data.Parts{Items: members})
}

func compareCanonical(a, b data.Value) int {
	if a.Kind() != b.Kind() {
		return cmp.Compare(a.Kind(), b.Kind())
	}
	if a.Kind() == data.Number {
		x, _ := a.Number()
		y, _ := b.Number()
		return x.Cmp(y)
	}
	return cmp.Or(strings.Compare(a.Text(), b.Text()), slices.CompareFunc(a.Items(), b.Items(), compareCanonical))
}
