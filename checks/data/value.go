// Package data holds what checks judge: values, exact decimals, paths into
// values, and batches of records.
package data

import (
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/reports"
)

// Kind is the type of a Value.
type Kind uint8

// The kinds of value.
const (
	Absent Kind = iota // no value at all: the zero Value
	Null
	Bool   // spelt "true" or "false"
	Number // spelt as in JSON, at any length
	Text
	// Cell is text from a file that has no types, such as CSV. An empty cell
	// stands for null, empty text and absent alike.
	Cell
	// Time is a typed date or timestamp, spelt as by Moment.Value. To a schema it is text.
	Time
	List
	Object
)

// String names the kind as JSON Schema would.
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "string", "string", "array", "object"}[k]
}

// A Value is a piece of a document or record, with its place in the file.
type Value struct {
	text  string
	parts *Parts
	line  uint32
	meta  uint32 // column<<8 | kind: four words in all, so a Value travels in registers
}

// kindMask picks the kind out of a Value's meta.
const kindMask = 0xff

// Parts holds the members of a list or an object. Readers allocate it in bulk.
type Parts struct {
	Names []string // nil for a list
	Items []Value
	// Unread is the length of a list whose items were streamed and not kept.
	Unread int
}

// Scalar returns a value of a kind other than List or Object.
func Scalar(kind Kind, text string) Value { return Value{text: text, meta: uint32(kind)} }

// NewText returns a Text value.
func NewText(text string) Value { return Scalar(Text, text) }

// NewBool returns a Bool value.
func NewBool(b bool) Value { return Scalar(Bool, strconv.FormatBool(b)) }

// NewInt returns a Number value.
func NewInt(n int64) Value { return Scalar(Number, strconv.FormatInt(n, 10)) }

// NewNull returns the Null value.
func NewNull() Value { return Scalar(Null, "") }

// NewList returns a list of items.
func NewList(items ...Value) Value { return Composite(List, &Parts{Items: items}) }

// NewObject returns an object. Its names must be distinct.
func NewObject(names []string, items []Value) Value {
	return Composite(Object, &Parts{Names: names, Items: items})
}

// Composite returns a List or an Object made of parts.
func Composite(kind Kind, parts *Parts) Value { return Value{parts: parts, meta: uint32(kind)} }

// At returns v placed at a line and byte column, both counted from 1.
func (v Value) At(line, column int) Value {
	if column >= 1<<24 {
		column = 0
	}
	v.line = uint32(line)
	v.meta = uint32(column)<<8 | v.meta&kindMask
	return v
}

// Position returns where v stands in the file at path. Its line is 0 if the reader gave none.
func (v Value) Position(path string) reports.Position {
	return reports.Position{Path: path, Line: int(v.line), Column: int(v.meta >> 8)}
}

// Kind returns the type of v.
func (v Value) Kind() Kind { return Kind(v.meta) }

// Text returns the spelling of a scalar, and "" for null, absent, a list or an object.
func (v Value) Text() string { return v.text }

// IsText reports whether v is Text, a Cell or a Time.
func (v Value) IsText() bool { return v.Kind() >= Text && v.Kind() <= Time }

// IsOrdinaryText reports, at a glance, that a value equals just what Text of its spelling does.
// It is false of every Cell that is empty or a boolean, and of a few others.
func IsOrdinaryText(kind Kind, text string) bool {
	return kind == Text || kind == Cell && text != "" && !mayBeBoolean(text)
}

// mayBeBoolean is a quick test that "true" and "false" pass in any letter case: four or five bytes, ending in e.
func mayBeBoolean(text string) bool {
	const lowerCaseBit = 0x20
	wrongLength := uint(len(text)-4) >> 1
	wrongEnd := uint((text[len(text)-1] | lowerCaseBit) ^ 'e')
	return wrongLength|wrongEnd == 0 // one branch, which is nearly never taken
}

// IsEmpty reports whether v is absent, null or text of no length.
func (v Value) IsEmpty() bool { return v.text == "" && v.parts == nil }

// Names returns the field names of an object, in file order.
func (v Value) Names() []string {
	if v.parts == nil {
		return nil
	}
	return v.parts.Names
}

// Items returns the items of a list, or the field values of an object.
func (v Value) Items() []Value {
	if v.parts == nil {
		return nil
	}
	return v.parts.Items
}

// Len returns the number of items in a list or fields in an object.
func (v Value) Len() int {
	if v.parts == nil {
		return 0
	}
	return len(v.parts.Items) + v.parts.Unread
}

// Field returns the named field of an object, or an absent value.
func (v Value) Field(name string) Value {
	if at := slices.Index(v.Names(), name); at >= 0 {
		return v.parts.Items[at]
	}
	return Value{}
}

// With returns a copy of an object in which a field is set.
func (v Value) With(name string, field Value) Value {
	parts := &Parts{Names: slices.Clone(v.Names()), Items: slices.Clone(v.Items())}
	if at := slices.Index(parts.Names, name); at >= 0 {
		parts.Items[at] = field
	} else {
		parts.Names, parts.Items = append(parts.Names, name), append(parts.Items, field)
	}
	return Value{parts: parts, line: v.line, meta: v.meta&^kindMask | uint32(Object)}
}

// Clone returns a deep copy that shares no memory with a reader's buffers.
func (v Value) Clone() Value {
	v.text = strings.Clone(v.text)
	if v.parts == nil {
		return v
	}
	parts := &Parts{Names: slices.Clone(v.parts.Names), Items: slices.Clone(v.parts.Items), Unread: v.parts.Unread}
	for i, name := range parts.Names {
		parts.Names[i] = strings.Clone(name)
	}
	for i, item := range parts.Items {
		parts.Items[i] = item.Clone()
	}
	v.parts = parts
	return v
}

// Number returns v as a number: it is one, or is text in plain spelling.
func (v Value) Number() (Decimal, bool) {
	switch v.Kind() {
	case Number:
		return ParseNumber(v.text)
	case Text, Cell:
		return ParsePlain(v.text)
	default:
		return Decimal{}, false
	}
}
