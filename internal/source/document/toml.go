package document

import (
	"cmp"
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// tomlValueBytes is about what the parser and the reader hold for one value.
const tomlValueBytes = 150

// parseTOMLFile also reads a file whose lines end in CR alone, which TOML itself does not allow.
func parseTOMLFile(text string, limits data.Limits) ([]data.Value, error) {
	if !strings.Contains(text, "\n") {
		text = withLF(text)
	}
	return parseTOML(text, limits)
}

// parseTOML builds a document from the library's parser, and is fuzzed against its
// decoder. That gives no places, rounds numbers, and takes quadratic time over a table's keys.
func parseTOML(text string, limits data.Limits) ([]data.Value, error) {
	values := stream.CountAll(text, "=", ",", "[", "{")
	if err := stream.CheckMemory(limits, values*tomlValueBytes, reports.Position{}); err != nil {
		return nil, err
	}
	reader := tomlReader{text: text, lines: linesOf(text), limits: limits}
	root := tomlTable{tomlFields: newTOMLFields(), depth: 1}
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := root; reader.err == nil && parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			reader.set(table, node)
		} else {
			table = reader.header(root, node)
		}
	}
	if err := parser.Error(); err != nil {
		offset := len(text)
		if fault, ok := errors.AsType[*unstable.ParserError](err); ok && len(fault.Highlight) > 0 {
			offset = int(parser.Range(fault.Highlight).Offset)
		}
		if strings.Contains(err.Error(), "nested more than the maximum") {
			reader.fail(stream.ErrPastParser(reader.lines.position(offset)))
		}
		reader.invalid(offset, err)
	}
	if reader.err != nil {
		return nil, reader.err
	}
	return []data.Value{data.Composite(data.Object, root.parts).At(1, 1)}, nil
}

// A tomlOrigin says how a key was defined, which settles what may add to it.
type tomlOrigin int

const (
	byValue       tomlOrigin = iota // a = ...
	byHeaderPath                    // the a of [a.b]
	byHeader                        // [a]
	byArrayHeader                   // [[a]]
	byDottedKey                     // the a of a.b = ...
)

// A tomlTable is what is known of a key, and of the table under it that later lines may add to.
type tomlTable struct {
	origin tomlOrigin
	offset int
	*tomlFields
	list  *data.Parts // the array of tables that it is the last of, or nil
	depth int
}

// admits reports whether a key that is defined may be named again in this way.
func (t tomlTable) admits(origin tomlOrigin) bool {
	switch origin {
	case byHeaderPath:
		return t.origin != byValue
	case byHeader:
		return t.origin == byHeaderPath
	default:
		return origin != byValue && origin == t.origin
	}
}

// tomlFields are the fields of a table so far. What is known of their keys is let go with the table, as soon as no
// line can add to it.
type tomlFields struct {
	parts *data.Parts
	keys  map[string]tomlTable
}

func newTOMLFields() *tomlFields { return &tomlFields{parts: &data.Parts{}} }

type tomlReader struct {
	text   string
	lines  lineStarts
	limits data.Limits
	end    int // where the last key or value ended
	err    error
}

// start returns the offset of a node. The parser gives none for an array.
func (r *tomlReader) start(node *unstable.Node) int {
	if node.Kind != unstable.Array {
		r.end = int(node.Raw.Offset + node.Raw.Length)
		return int(node.Raw.Offset)
	}
	for ; r.text[r.end] != '['; r.end++ {
		if r.text[r.end] == '#' {
			r.end = stream.IndexFrom(r.text, r.end, '\n')
		}
	}
	r.end++
	return r.end - 1
}

// fail keeps the first error.
func (r *tomlReader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *tomlReader) invalid(offset int, err error) {
	r.fail(
		reports.Problemf(r.lines.position(offset), "invalid TOML: %s", strings.TrimPrefix(err.Error(), "toml: ")).
			WithHint("fix the TOML here"),
	)
}

func (r *tomlReader) nest(depth, offset int) int {
	if depth >= r.limits.Of(data.Depth) && r.err == nil {
		r.err = stream.ErrTooDeep(r.limits, r.lines.position(offset))
	}
	return depth + 1
}

func (t tomlTable) add(name string, value data.Value) {
	t.parts.Names = append(t.parts.Names, name)
	t.parts.Items = append(t.parts.Items, value)
}

// define names a key, and returns the table under it.
func (r *tomlReader) define(parent tomlTable, node *unstable.Node, origin tomlOrigin) tomlTable {
	name := string(node.Data)
	offset := r.start(node)
	table, known := parent.keys[name]
	switch {
	case known && !table.admits(origin):
		r.fail(errRepeatedKey(name, r.lines.position(offset), r.lines.position(table.offset).Line))
		return parent
	case origin == byValue:
		table = tomlTable{offset: offset}
	case origin == byArrayHeader:
		if !known {
			table = tomlTable{
				origin: origin,
				offset: offset,
				list:   &data.Parts{},
				depth:  r.nest(parent.depth+1, offset),
			}
			parent.add(name, r.lines.place(data.Composite(data.List, table.list), offset))
		}
		table.tomlFields = newTOMLFields()
		table.list.Items = append(table.list.Items, r.lines.place(data.Composite(data.Object, table.parts), offset))
	case !known:
		table = tomlTable{
			origin:     origin,
			offset:     offset,
			tomlFields: newTOMLFields(),
			depth:      r.nest(parent.depth, offset),
		}
		parent.add(name, r.lines.place(data.Composite(data.Object, table.parts), offset))
	case origin == byHeader:
		table.origin = origin
		table.offset = offset
	}
	if parent.keys == nil {
		parent.keys = map[string]tomlTable{}
	}
	parent.keys[name] = table
	return table
}

// lastKey follows a dotted key up to its last part.
func (r *tomlReader) lastKey(table tomlTable, node *unstable.Node, origin tomlOrigin) (tomlTable, *unstable.Node) {
	keys := node.Key()
	for keys.Next() && !keys.IsLast() && r.err == nil {
		table = r.define(table, keys.Node(), origin)
	}
	return table, keys.Node()
}

// header returns the table that a [header] or [[header]] opens.
func (r *tomlReader) header(root tomlTable, node *unstable.Node) tomlTable {
	parent, last := r.lastKey(root, node, byHeaderPath)
	if node.Kind == unstable.Table {
		return r.define(parent, last, byHeader)
	}
	return r.define(parent, last, byArrayHeader)
}

func (r *tomlReader) set(table tomlTable, node *unstable.Node) {
	table, last := r.lastKey(table, node, byDottedKey)
	r.define(table, last, byValue)
	table.add(string(last.Data), r.value(node.Value(), table.depth))
}

func (r *tomlReader) value(node *unstable.Node, depth int) data.Value {
	offset := r.start(node)
	text := string(node.Data)
	value := data.NewText(text)
	switch node.Kind {
	case unstable.Bool:
		value = data.NewBool(text == "true")
	case unstable.Integer, unstable.Float:
		if r.err == nil {
			value, r.err = respell(strings.ReplaceAll(text, "_", ""), r.lines.position(offset))
		}
	case unstable.LocalDate, unstable.LocalDateTime, unstable.DateTime, unstable.LocalTime:
		// The parser does not check a time.
		if err := toml.Unmarshal([]byte("t = "+text), new(map[string]any)); err != nil {
			r.invalid(offset, err)
		} else if moment, ok := data.ParseISO(strings.ToUpper(text)); ok {
			value = moment.Value()
		} else if clock, ok := data.ParseClock(text); ok {
			value = clock
		}
	case unstable.Array:
		var items []data.Value
		depth = r.nest(depth, offset)
		for children := node.Children(); children.Next() && r.err == nil; {
			items = append(items, r.value(children.Node(), depth))
		}
		value = data.NewList(items...)
	case unstable.InlineTable:
		table := tomlTable{tomlFields: newTOMLFields(), depth: r.nest(depth, offset)}
		for children := node.Children(); children.Next() && r.err == nil; {
			r.set(table, children.Node())
		}
		value = data.Composite(data.Object, table.parts)
	}
	return r.lines.place(value, offset)
}
