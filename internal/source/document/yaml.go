package document

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// aliasTextBytes is how much text counts as one more value when an alias repeats it.
const aliasTextBytes = 256

// parseYAMLFile reads a file of comments alone as null, as the programs that such files are written for do.
func parseYAMLFile(text string, limits data.Limits) ([]data.Value, error) {
	documents, err := parseYAML(text, limits)
	if err == nil && len(documents) == 0 {
		return []data.Value{data.NewNull().At(1, 1)}, nil
	}
	return documents, err
}

// parseYAML returns every document that holds something: a stray --- is no document.
func parseYAML(text string, limits data.Limits) ([]data.Value, error) {
	return parseYAMLInPieces(text, limits, yamlPieceBytes)
}

func parseYAMLInPieces(text string, limits data.Limits, pieceBytes int) ([]data.Value, error) {
	source, err := newYAMLSource(text)
	if err != nil {
		return nil, err
	}
	if long := findLongBlock(source.parsed, pieceBytes); long != nil {
		documents, err := newYAMLReader(source, limits).readInPieces(long)
		// A piece that does not parse may have been cut in the wrong place, which only the whole can tell.
		if err == nil || !isBadCut(err) && !isSyntaxFault(err) {
			return documents, err
		}
		if isSyntaxFault(err) && stream.CheckMemory(limits, treeBytes(source.parsed), reports.Position{}) != nil {
			return nil, err
		}
	}
	return newYAMLReader(source, limits).read(source.parsed, nil)
}

// A yamlValue is a value with the measures that it has once aliases are expanded.
type yamlValue struct {
	data.Value
	size, height int
}

// include counts a member into the measures of a list or an object.
func (v *yamlValue) include(member yamlValue) {
	v.size += member.size
	v.height = max(v.height, member.height+1)
}

// A yamlReader turns the library's tree into values.
type yamlReader struct {
	source yamlSource
	lines  lineStarts
	limits data.Limits

	anchors  map[*yaml.Node]*yamlValue // nil while the anchored value is being read
	expanded int                       // how many values aliases have stood for
	held     int                       // the bytes that the values so far take
	// lastNames holds the names of the last mapping at each depth, for the next to share.
	lastNames map[int][]string
	// long is the collection whose members are parsed piece by piece, if there is one.
	long *longBlock

	line, column, offset int // the last place that was turned into an offset
}

func newYAMLReader(source yamlSource, limits data.Limits) *yamlReader {
	return &yamlReader{
		source:    source,
		lines:     linesOf(source.written),
		limits:    limits,
		anchors:   map[*yaml.Node]*yamlValue{},
		lastNames: map[int][]string{},
	}
}

// read returns the documents of a text. prepare, which may be nil, sees the tree of each first.
func (r *yamlReader) read(text string, prepare func(*yaml.Node)) ([]data.Value, error) {
	if err := stream.CheckMemory(r.limits, treeBytes(text), reports.Position{}); err != nil {
		return nil, err
	}
	var documents []data.Value
	for root, err := range yamlTrees(text) {
		if err != nil {
			return nil, yamlFault(err, 0)
		}
		if root.Kind == yaml.ScalarNode && root.Style == 0 && root.Value == "" {
			continue
		}
		if prepare != nil {
			prepare(root)
		}
		if r.swallowsDocuments(root) {
			return nil, reports.Problemf(r.position(root), "this block of text is not indented, and more follows it").
				WithHint("indent its lines")
		}
		value, err := r.value(root, r.limits.Of(data.Depth))
		if err != nil {
			return nil, err
		}
		documents = append(documents, value.Value)
	}
	return documents, nil
}

// swallowsDocuments reports whether a document is a block of text at the margin with --- or ... after it.
// The library would take those, and all that follows, for more of the text.
func (r *yamlReader) swallowsDocuments(root *yaml.Node) bool {
	if root.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 || root.Line >= len(r.lines) {
		return false
	}
	rest := r.source.written[r.lines[root.Line]:]
	return !strings.HasPrefix(strings.TrimLeft(rest, "\n"), " ") && documentMarker().MatchString(rest) &&
		stream.CountAll(root.Value, "---", "...") > 0
}

var documentMarker = lazyregexp.New(`(?m)^(?:---|\.\.\.)(?:\s|$)`)

// position turns the library's column, which counts characters, into one that counts bytes.
func (r *yamlReader) position(node *yaml.Node) reports.Position {
	if node.Line > len(r.lines) {
		return reports.Position{Line: len(r.lines)}
	}
	start := r.lines[node.Line-1]
	if node.Line != r.line || node.Column < r.column {
		r.line = node.Line
		r.column = 1
		r.offset = start
	}
	for ; r.column < node.Column; r.column++ {
		_, size := utf8.DecodeRuneInString(r.source.written[r.offset:])
		r.offset += size
	}
	return reports.Position{Line: node.Line, Column: r.offset - start + 1}
}

// value reads a node that may nest depth levels more.
func (r *yamlReader) value(node *yaml.Node, depth int) (yamlValue, error) {
	at := r.position(node)
	if node.Anchor != "" {
		r.anchors[node] = nil
	}
	tag := ownTag(node)
	if tag != "" {
		depth--
	}
	value, err := r.untagged(node, at, depth)
	if err != nil {
		return value, err
	}
	value.Value = value.At(at.Line, at.Column)
	if tag != "" {
		value.Value = data.NewObject([]string{tag}, []data.Value{value.Value}).At(at.Line, at.Column)
		value.height++
	}
	if node.Anchor != "" {
		r.anchors[node] = new(value)
	}
	return value, nil
}

// untagged reads a node without regard to a tag of the file's own.
func (r *yamlReader) untagged(node *yaml.Node, at reports.Position, depth int) (yamlValue, error) {
	r.held += stream.ValueBytes + len(node.Value)
	if err := stream.CheckMemory(r.limits, r.held, at); err != nil {
		return yamlValue{}, err
	}
	switch kind, isStandard := standardTags[node.Tag]; {
	case depth < 0:
		return yamlValue{}, stream.ErrTooDeep(r.limits, at)
	case node.Kind == yaml.AliasNode:
		return r.alias(node, at, depth)
	case node.Kind == yaml.ScalarNode:
		scalar, err := yamlScalar(node, r.source.restore(node.Value), at)
		return yamlValue{Value: scalar, size: 1 + len(node.Value)/aliasTextBytes}, err
	case depth == 0:
		return yamlValue{}, stream.ErrTooDeep(r.limits, at)
	case node.Kind == yaml.SequenceNode && (!isStandard || kind == data.List):
		return r.sequence(node, depth-1)
	case node.Kind == yaml.MappingNode && (!isStandard || kind == data.Object):
		return r.mapping(node, depth-1)
	}
	return yamlValue{}, errWrongTag(node, at)
}

func (r *yamlReader) alias(node *yaml.Node, at reports.Position, depth int) (yamlValue, error) {
	value, read := r.anchors[node.Alias]
	if !read { // the anchor is on a key
		return r.value(node.Alias, depth)
	}
	if value == nil {
		return yamlValue{}, reports.Problemf(at, "the alias *%s is inside the value that it names", node.Value).
			WithHint("remove the cycle")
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

// members gives the members of a collection, in one or more runs.
func (r *yamlReader) members(node *yaml.Node) iter.Seq2[[]*yaml.Node, error] {
	return func(yield func([]*yaml.Node, error) bool) {
		if !yield(node.Content, nil) || r.long == nil || r.long.node != node {
			return
		}
		for _, piece := range r.long.pieces {
			if !yield(r.parsePiece(piece, node.Kind)) {
				return
			}
		}
	}
}

func (r *yamlReader) sequence(node *yaml.Node, depth int) (yamlValue, error) {
	r.held += stream.CompositeBytes
	list := yamlValue{size: 1, height: 1}
	items := make([]data.Value, 0, len(node.Content)+r.long.moreMembers(node))
	for children, err := range r.members(node) {
		if err != nil {
			return list, err
		}
		for _, child := range children {
			item, err := r.value(child, depth)
			if err != nil {
				return list, err
			}
			list.include(item)
			items = append(items, item.Value)
		}
	}
	list.Value = data.NewList(items...)
	return list, nil
}

// A yamlMapping is an object that is being read.
type yamlMapping struct {
	yamlValue
	parts data.Parts
	// lines holds the line of each key.
	lines map[string]int
	// merged are the values given to <<.
	merged []data.Value
}

func (r *yamlReader) mapping(node *yaml.Node, depth int) (yamlValue, error) {
	size := len(node.Content)/2 + r.long.moreMembers(node)
	m := yamlMapping{yamlValue: yamlValue{size: 1, height: 1}, lines: map[string]int{}}
	m.parts = data.Parts{Names: make([]string, 0, size), Items: make([]data.Value, 0, size)}
	for children, err := range r.members(node) {
		if err != nil {
			return yamlValue{}, err
		}
		for pair := range slices.Chunk(children, 2) {
			if err := r.addPair(&m, pair[0], pair[1], depth); err != nil {
				return yamlValue{}, err
			}
		}
	}
	if err := m.merge(); err != nil {
		return yamlValue{}, err
	}
	r.held += stream.CompositeBytes
	if slices.Equal(m.parts.Names, r.lastNames[depth]) {
		m.parts.Names = r.lastNames[depth]
	} else {
		r.lastNames[depth] = slices.Clip(m.parts.Names)
		r.held += len(m.parts.Names) * 2 * stream.NameBytes // each name's text is apart
	}
	m.Value = data.NewObject(m.parts.Names, m.parts.Items)
	return m.yamlValue, nil
}

func (r *yamlReader) addPair(m *yamlMapping, key, value *yaml.Node, depth int) error {
	at := r.position(key)
	if key.Kind == yaml.AliasNode {
		key = key.Alias
	}
	if key.Kind != yaml.ScalarNode {
		return reports.Problemf(at, "this key is a list or a mapping, not text").
			WithHint("put it in quotes; a template such as {{ name }} must be rendered first")
	}
	name := r.source.restore(key.Value)
	if tag := ownTag(key); tag != "" {
		name = tag + " " + name
	}
	if first, repeated := m.lines[name]; repeated {
		return errRepeatedKey(name, at, first)
	}
	m.lines[name] = at.Line
	member, err := r.value(value, depth)
	if err != nil {
		return err
	}
	m.include(member)
	switch {
	case key.Tag != "!!merge":
		m.parts.Names = append(m.parts.Names, name)
		m.parts.Items = append(m.parts.Items, member.Value)
	case member.Kind() == data.List:
		m.merged = member.Items()
	default:
		m.merged = []data.Value{member.Value}
	}
	return nil
}

// merge adds the fields given to <<. The mapping's own keys win, and then the earlier merge.
func (m *yamlMapping) merge() error {
	for _, from := range m.merged {
		if from.Kind() != data.Object {
			return reports.Problemf(from.Position(""), "only mappings can be merged with <<").
				WithHint("give << an alias of a mapping, or a list of them")
		}
		for i, name := range from.Names() {
			if _, set := m.lines[name]; !set {
				m.lines[name] = 0
				m.parts.Names = append(m.parts.Names, name)
				m.parts.Items = append(m.parts.Items, from.Items()[i])
			}
		}
	}
	return nil
}

func errRepeatedKey(name string, at reports.Position, firstLine int) error {
	return reports.Problemf(at, "the key %q is repeated: it is also on line %d", name, firstLine).
		WithHint("keep one of them")
}
