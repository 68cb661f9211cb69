package read

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

var tomlFormat = &format{name: "toml", extensions: []string{".toml"}, documents: parseTOML}

// parseTOML lets the library's decoder judge the file, then takes places and exact numbers from its parser.
func parseTOML(text string, limits data.Limits) ([]data.Value, error) {
	content := []byte(text)
	if err := toml.Unmarshal(content, new(map[string]any)); err != nil {
		var at reports.Position
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			at.Line, at.Column = fault.Position()
		}
		return nil, reports.Problemf(at, "invalid TOML: %s", strings.TrimPrefix(err.Error(), "toml: ")).WithHint("fix the TOML here")
	}
	reader := tomlReader{text: text, lines: linesOf(text), limits: limits, tables: map[tomlKey]tomlTable{}}
	root := tomlTable{parts: &data.Parts{}, depth: 1}
	var parser unstable.Parser
	parser.Reset(content)
	for table := root; parser.NextExpression() && reader.err == nil; {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			reader.set(table, node)
		} else {
			table = reader.header(root, node)
		}
	}
	if reader.err != nil || len(root.parts.Names) == 0 {
		return nil, reader.err
	}
	return []data.Value{data.Composite(data.Object, root.parts).At(1, 1)}, nil
}

// A tomlTable is a table that later lines may add to.
type tomlTable struct {
	parts *data.Parts
	list  *data.Parts // the array of tables that it is the last of, or nil
	depth int
}

type tomlKey struct {
	parent *data.Parts
	name   string
}

type tomlReader struct {
	text   string
	lines  lineStarts
	limits data.Limits
	tables map[tomlKey]tomlTable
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
			r.end = indexFrom(r.text, r.end, '\n')
		}
	}
	r.end++
	return r.end - 1
}

func (r *tomlReader) nest(depth, offset int) int {
	if depth >= r.limits.Of(data.Depth) && r.err == nil {
		r.err = errTooDeep(r.limits, r.lines.position(offset))
	}
	return depth + 1
}

func (t tomlTable) add(name string, value data.Value) {
	t.parts.Names, t.parts.Items = append(t.parts.Names, name), append(t.parts.Items, value)
}

// enter returns the table under a key, and makes it if it is new.
func (r *tomlReader) enter(parent tomlTable, node *unstable.Node) tomlTable {
	key, offset := tomlKey{parent.parts, string(node.Data)}, r.start(node)
	table, known := r.tables[key]
	if !known {
		table = tomlTable{parts: &data.Parts{}, depth: r.nest(parent.depth, offset)}
		r.tables[key] = table
		parent.add(key.name, r.lines.place(data.Composite(data.Object, table.parts), offset))
	}
	return table
}

// lastKey follows a dotted key up to its last part.
func (r *tomlReader) lastKey(table tomlTable, node *unstable.Node) (tomlTable, *unstable.Node) {
	keys := node.Key()
	for keys.Next() && !keys.IsLast() {
		table = r.enter(table, keys.Node())
	}
	return table, keys.Node()
}

// header returns the table that a [header] or [[header]] opens.
func (r *tomlReader) header(root tomlTable, node *unstable.Node) tomlTable {
	parent, last := r.lastKey(root, node)
	if node.Kind == unstable.Table {
		return r.enter(parent, last)
	}
	key, offset := tomlKey{parent.parts, string(last.Data)}, r.start(last)
	table := tomlTable{parts: &data.Parts{}, list: r.tables[key].list, depth: r.nest(parent.depth+1, offset)}
	if table.list == nil {
		table.list = &data.Parts{}
		parent.add(key.name, r.lines.place(data.Composite(data.List, table.list), offset))
	}
	table.list.Items = append(table.list.Items, r.lines.place(data.Composite(data.Object, table.parts), offset))
	r.tables[key] = table
	return table
}

func (r *tomlReader) set(table tomlTable, node *unstable.Node) {
	table, last := r.lastKey(table, node)
	r.start(last)
	table.add(string(last.Data), r.value(node.Value(), table.depth))
}

func (r *tomlReader) value(node *unstable.Node, depth int) data.Value {
	offset, text := r.start(node), string(node.Data)
	value := data.NewText(text)
	switch node.Kind {
	case unstable.Bool:
		value = data.NewBool(text == "true")
	case unstable.Integer, unstable.Float:
		if r.err == nil {
			value, r.err = respell(strings.ReplaceAll(text, "_", ""), r.lines.position(offset))
		}
	case unstable.LocalDate, unstable.LocalDateTime, unstable.DateTime:
		if moment, ok := data.ParseISO(strings.ToUpper(text)); ok {
			value = moment.Value()
		}
	case unstable.Array:
		var items []data.Value
		depth = r.nest(depth, offset)
		for children := node.Children(); children.Next() && r.err == nil; {
			items = append(items, r.value(children.Node(), depth))
		}
		value = data.NewList(items...)
	case unstable.InlineTable:
		table := tomlTable{parts: &data.Parts{}, depth: r.nest(depth, offset)}
		for children := node.Children(); children.Next() && r.err == nil; {
			r.set(table, children.Node())
		}
		value = data.Composite(data.Object, table.parts)
	}
	return r.lines.place(value, offset)
}
