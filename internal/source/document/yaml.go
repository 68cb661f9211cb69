package document

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// aliasTextBytes is how much text counts as one more value when an alias repeats it.
const aliasTextBytes = 256

// yamlDirective finds a %YAML 1.2 line. The library knows only 1.1, whose syntax is all that we take from it.
var yamlDirective = regexp.MustCompile(`((?:\A|\n\.\.\.)(?:\s|#.*\n)*%YAML +1\.)2`)

// parseYAML returns every document that holds something: a stray --- is no document.
func parseYAML(text string, limits data.Limits) ([]data.Value, error) {
	text = withLF(text)
	if strings.Contains(text, "%YAML") {
		text = yamlDirective.ReplaceAllString(text, "${1}1")
	}
	reader := yamlReader{text: text, lines: linesOf(text), limits: limits, anchors: map[*yaml.Node]*yamlValue{}}
	var documents []data.Value
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, yamlFault(err)
		}
		root := document.Content[0]
		if root.Kind == yaml.ScalarNode && root.Style == 0 && root.Value == "" {
			continue
		}
		value, err := reader.value(root, limits.Of(data.Depth))
		if err != nil {
			return nil, err
		}
		documents = append(documents, value.Value)
	}
}

var (
	yamlError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	// The library counts the lines of these errors from 0, and of the others from 1.
	yamlParserError = regexp.MustCompile(
		`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`,
	)
	yamlUnplaced = regexp.MustCompile(`^(unknown anchor|control characters)`)
)

func yamlFault(err error) error {
	match := yamlError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1])
	if yamlParserError.MatchString(match[2]) || line == 0 && !yamlUnplaced.MatchString(match[2]) {
		line++
	}
	if strings.HasPrefix(match[2], "exceeded max depth") {
		return stream.ErrPastParser(reports.Position{Line: line})
	}
	hint := "check the indentation from here on, and put quotes around text that holds a colon or starts with a symbol"
	if strings.Contains(match[2], "mapping values are not allowed") {
		hint = `put quotes around a value that holds a colon, as in name: "Fix: greeting", or else check the indentation`
	}
	return reports.Problemf(reports.Position{Line: line}, "invalid YAML: %s", match[2]).WithHint(hint)
}

// A yamlValue is a value with the measures that it has once aliases are expanded.
type yamlValue struct {
	data.Value
	size, height int
}

type yamlReader struct {
	text     string
	lines    lineStarts
	limits   data.Limits
	anchors  map[*yaml.Node]*yamlValue // nil while the anchored value is being read
	expanded int

	line, column, offset int // the last place that was turned into an offset
}

// position turns the library's column, which counts characters, into one that counts bytes.
func (r *yamlReader) position(node *yaml.Node) reports.Position {
	if node.Line > len(r.lines) {
		return reports.Position{Line: len(r.lines)}
	}
	if node.Line != r.line || node.Column < r.column {
		r.line, r.column, r.offset = node.Line, 1, r.lines[node.Line-1]
	}
	for ; r.column < node.Column; r.column++ {
		_, size := utf8.DecodeRuneInString(r.text[r.offset:])
		r.offset += size
	}
	return reports.Position{Line: node.Line, Column: r.offset - r.lines[node.Line-1] + 1}
}

// value reads a node that may nest depth levels more.
func (r *yamlReader) value(node *yaml.Node, depth int) (value yamlValue, err error) {
	at := r.position(node)
	if node.Anchor != "" {
		r.anchors[node] = nil
	}
	switch {
	case node.Kind == yaml.AliasNode:
		value, err = r.alias(node, at, depth)
	case node.Kind == yaml.ScalarNode:
		value.Value, err = yamlScalar(node, at)
		value.size = 1 + len(node.Value)/aliasTextBytes
	case depth == 0:
		err = stream.ErrTooDeep(r.limits, at)
	case node.Kind == yaml.SequenceNode && node.Tag == "!!seq":
		value, err = r.sequence(node, depth-1)
	case node.Kind == yaml.MappingNode && node.Tag == "!!map":
		value, err = r.mapping(node, depth-1)
	default:
		err = errYAMLTag(node, at)
	}
	value.Value = value.At(at.Line, at.Column)
	if node.Anchor != "" {
		r.anchors[node] = new(value)
	}
	return value, err
}

func (r *yamlReader) alias(node *yaml.Node, at reports.Position, depth int) (yamlValue, error) {
	value, read := r.anchors[node.Alias]
	if !read { // the anchor is on a key
		return r.value(node.Alias, depth)
	}
	if value == nil {
		return yamlValue{}, reports.Problemf(
			at,
			"the alias *%s is inside the value that it names",
			node.Value,
		).WithHint(
			"remove the cycle",
		)
	}
	r.expanded += value.size
	if r.expanded > r.limits.Of(data.AliasValues) {
		return yamlValue{}, r.limits.Exceeded(data.AliasValues, at, "aliases expand to too many values")
	}
	if value.height > depth {
		return yamlValue{}, stream.ErrTooDeep(r.limits, at)
	}
	return *value, nil
}

// include counts a member into the measures of a list or an object.
func (v *yamlValue) include(member yamlValue) {
	v.size, v.height = v.size+member.size, max(v.height, member.height+1)
}

func (r *yamlReader) sequence(node *yaml.Node, depth int) (yamlValue, error) {
	list, items := yamlValue{size: 1, height: 1}, make([]data.Value, len(node.Content))
	for i, child := range node.Content {
		item, err := r.value(child, depth)
		if err != nil {
			return list, err
		}
		list.include(item)
		items[i] = item.Value
	}
	list.Value = data.NewList(items...)
	return list, nil
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) (yamlValue, error) {
	object, parts, lines := yamlValue{size: 1, height: 1}, &data.Parts{}, map[string]int{}
	var merged []data.Value
	for i := 0; i < len(node.Content); i += 2 {
		key, at := node.Content[i], r.position(node.Content[i])
		if key.Kind == yaml.AliasNode {
			key = key.Alias
		}
		if key.Kind != yaml.ScalarNode {
			return object, reports.Problemf(
				at,
				"this key is a list or a mapping, not text",
			).WithHint(
				"put it in quotes",
			)
		}
		if first, repeated := lines[key.Value]; repeated {
			return object, errRepeatedKey(key.Value, at, first)
		}
		lines[key.Value] = at.Line
		member, err := r.value(node.Content[i+1], depth)
		if err != nil {
			return object, err
		}
		object.include(member)
		switch {
		case key.Tag != "!!merge":
			parts.Names, parts.Items = append(parts.Names, key.Value), append(parts.Items, member.Value)
		case member.Kind() == data.List:
			merged = member.Items()
		default:
			merged = []data.Value{member.Value}
		}
	}
	for _, from := range merged { // the mapping's own keys win, and then the earlier merge
		if from.Kind() != data.Object {
			return object, reports.Problemf(
				from.Position(""),
				"only mappings can be merged with <<",
			).WithHint(
				"give << an alias of a mapping, or a list of them",
			)
		}
		for i, name := range from.Names() {
			if _, set := lines[name]; !set {
				lines[name], parts.Names, parts.Items = 0, append(
					parts.Names,
					name,
				), append(
					parts.Items,
					from.Items()[i],
				)
			}
		}
	}
	object.Value = data.Composite(data.Object, parts)
	return object, nil
}

func errRepeatedKey(name string, at reports.Position, firstLine int) error {
	return reports.Problemf(
		at,
		"the key %q is repeated: it is also on line %d",
		name,
		firstLine,
	).WithHint(
		"keep one of them",
	)
}

var (
	yamlNumber = regexp.MustCompile(
		`^(?:[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|0o[0-7]+|0x[0-9a-fA-F]+|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$`,
	)
	// zeroPadded is 15 to one version of YAML, 17 to the next and a code to its author, so it stays text.
	zeroPadded = regexp.MustCompile(`^[-+]?0\d`)

	yamlTags = map[string]data.Kind{
		"!!str": data.Text, "!!timestamp": data.Text, "!!binary": data.Text,
		"!!null": data.Null, "!!bool": data.Bool, "!!int": data.Number, "!!float": data.Number,
	}
)

// yamlScalar types a scalar by the core schema of YAML 1.2.
func yamlScalar(node *yaml.Node, at reports.Position) (value data.Value, err error) {
	text, tagged := node.Value, node.Style&yaml.TaggedStyle != 0
	if node.Style != 0 && yamlTags[node.Tag] == data.Text {
		return data.NewText(text), nil
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		value = data.NewNull()
	case "true", "True", "TRUE":
		value = data.NewBool(true)
	case "false", "False", "FALSE":
		value = data.NewBool(false)
	default:
		value = data.NewText(text)
		if text[0] <= '9' && yamlNumber.MatchString(text) && (tagged || !zeroPadded.MatchString(text)) {
			value, err = respell(text, at)
		}
	}
	if err == nil && tagged && value.Kind() != yamlTags[node.Tag] {
		err = errYAMLTag(node, at)
	}
	return value, err
}

func errYAMLTag(node *yaml.Node, at reports.Position) error {
	return reports.Problemf(
		at,
		"this value cannot be read with the tag %s",
		node.Tag,
	).WithHint(
		"remove the tag: only those of the YAML 1.2 core schema have a meaning here",
	)
}
