package expr

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A packed is a part of an entry of a Table. An entry is the kind of its key, its line, its column and its value.
// A value is its kind, the length of its body, and that body: the text of a scalar, the values of a list, or the
// number of each name of an object followed by its value.
type packed string

func (t *Table) pack(out []byte, value data.Value) []byte {
	out = append(out, byte(value.Kind()))
	if value.Kind() < data.List {
		return append(binary.AppendUvarint(out, uint64(len(value.Text()))), value.Text()...)
	}
	start := len(out)
	for i, item := range value.Items() {
		if value.Kind() == data.Object {
			out = binary.AppendUvarint(out, uint64(t.numberOf(value.Names()[i])))
		}
		out = t.pack(out, item)
	}
	var length [binary.MaxVarintLen64]byte
	return slices.Insert(out, start, binary.AppendUvarint(length[:0], uint64(len(out)-start))...)
}

func (t *Table) numberOf(name string) int {
	number, known := t.numbers[name]
	if !known {
		name = strings.Clone(name) // the reader reuses its text
		number = len(t.names)
		t.numbers[name] = number
		t.names = append(t.names, name)
		t.size += len(name)
	}
	return number
}

// open takes an entry apart.
func (p packed) open() (keyKind data.Kind, at reports.Position, value packed) {
	at.Line, value = p[1:].cutNumber()
	at.Column, value = value.cutNumber()
	return data.Kind(p[0]), at, value
}

// cutNumber reads what binary.AppendUvarint wrote.
func (p packed) cutNumber() (number int, rest packed) {
	const more = 0x80
	for i := 0; ; i++ {
		number |= int(p[i]&^more) << (7 * i)
		if p[i] < more {
			return number, p[i+1:]
		}
	}
}

// cutValue takes the first value apart.
func (p packed) cutValue() (kind data.Kind, body, rest packed) {
	length, rest := p[1:].cutNumber()
	return data.Kind(p[0]), rest[:length], rest[length:]
}

// unpack returns the first value. Its texts are parts of p.
func (t *Table) unpack(p packed) (value data.Value, rest packed) {
	kind, body, rest := p.cutValue()
	if kind < data.List {
		return data.Scalar(kind, string(body)), rest
	}
	parts := &data.Parts{}
	for body != "" {
		if kind == data.Object {
			var number int
			number, body = body.cutNumber()
			parts.Names = append(parts.Names, t.names[number])
		}
		var item data.Value
		item, body = t.unpack(body)
		parts.Items = append(parts.Items, item)
	}
	return data.Composite(kind, parts), rest
}

// follow returns what steps lead to within a value, and unpacks no other field of an object if the first step
// spells the name as the object does.
func (t *Table) follow(p packed, steps data.Path) data.Value {
	if kind, body, _ := p.cutValue(); kind == data.Object && len(steps) > 0 && steps[0].Index == data.Named {
		for body != "" {
			number, field := body.cutNumber()
			if t.names[number] == steps[0].Name {
				value, _ := t.unpack(field)
				return steps[1:].Get(value)
			}
			_, _, body = field.cutValue()
		}
	}
	whole, _ := t.unpack(p)
	if len(steps) == 0 {
		return whole
	}
	return follow(whole, steps)
}
