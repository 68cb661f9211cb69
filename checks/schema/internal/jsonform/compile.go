package jsonform

import (
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/reports"
)

// maxApplied bounds the schemas that apply to one value, which references can make exponential.
const maxApplied = 100_000

type compiler struct {
	*files
	nodes map[*jsonschema.Schema]*form.Node
	order []*jsonschema.Schema
	// inPlace lists the schemas that each one applies to the same value.
	inPlace map[*jsonschema.Schema][]*jsonschema.Schema
	// dynamic is set if a schema has $dynamicRef or $recursiveRef.
	dynamic bool
	err     error
}

// Compiled is a JSON Schema in native form.
type Compiled struct {
	Root *form.Node
	// Fields are the names of its top-level fields.
	Fields []string
	// Overlooked are the kinds of document that it says nothing about, if it has keywords for some only.
	Overlooked form.Kinds
	// Misspelt joins an error for each unknown keyword or format that is nearly a real one.
	Misspelt error
	// Unchecked says what the schema asks for that the standard has a validator ignore.
	Unchecked []string
}

// Compile reads a schema, and the files that it refers to.
func Compile(root checks.Document, references References) (Compiled, error) {
	c := &compiler{
		files:   newFiles(root, references),
		nodes:   map[*jsonschema.Schema]*form.Node{},
		inPlace: map[*jsonschema.Schema][]*jsonschema.Schema{},
	}
	schema, err := c.parse()
	if err != nil {
		return Compiled{}, err
	}
	node := c.node(schema)()
	sizes := map[*jsonschema.Schema]int{}
	for _, each := range c.order {
		if c.applied(each, sizes) > maxApplied {
			const hint = "let each $ref that leads back go through a property or an item"
			c.refuse(each, "$ref", "this JSON Schema refers to itself without end, or too often", hint)
		}
	}
	if c.err != nil {
		return Compiled{}, c.err
	}
	compiled := Compiled{
		Root:       node,
		Fields:     c.names(schema),
		Overlooked: node.Overlooked(),
		Misspelt:   c.misspelt(),
		Unchecked:  c.unchecked(),
	}
	if c.dynamic {
		// Where such a reference leads depends on the way that was taken to it, so the library must go all the way.
		compiled.Root = &form.Node{At: node.At, Kinds: node.Kinds, Unsure: form.Unspelt, Evaluator: c.evaluator(schema)}
	}
	return compiled, nil
}

func (c *compiler) refuse(schema *jsonschema.Schema, keyword, message, hint string) {
	if c.err == nil {
		c.err = reports.Problemf(c.at(schema, keyword), "%s", message).WithHint(hint)
	}
}

// applied counts the schemas that one applies to a value. A cycle counts as too many.
func (c *compiler) applied(schema *jsonschema.Schema, sizes map[*jsonschema.Schema]int) int {
	if sizes[schema] == 0 {
		sizes[schema] = maxApplied + 1
		size := 1
		for _, part := range c.inPlace[schema] {
			size = min(size+c.applied(part, sizes), maxApplied+1)
		}
		sizes[schema] = size
	}
	return sizes[schema]
}

// names lists the fields that a schema, or one that it applies to the same value, declares.
func (c *compiler) names(root *jsonschema.Schema) []string {
	var names []string
	listed := map[string]bool{}
	var visit func(*jsonschema.Schema)
	visit = func(schema *jsonschema.Schema) {
		for _, name := range c.fieldNames(schema) {
			if !listed[name] {
				listed[name] = true
				names = append(names, name)
			}
		}
		for _, part := range c.inPlace[schema] {
			visit(part)
		}
	}
	visit(root)
	return names
}

// part compiles a schema that applies to the same value as its parent. It may be nil.
func (c *compiler) part(parent, schema *jsonschema.Schema) form.Lazy {
	if schema != nil {
		c.inPlace[parent] = append(c.inPlace[parent], schema)
	}
	return c.node(schema)
}

func (c *compiler) parts(parent *jsonschema.Schema, schemas []*jsonschema.Schema) (nodes []form.Lazy) {
	for _, schema := range schemas {
		nodes = append(nodes, c.part(parent, schema))
	}
	return nodes
}

// node compiles a schema, which may be nil. In a cycle the node is not yet whole, so it is only read when judging.
func (c *compiler) node(s *jsonschema.Schema) form.Lazy {
	if s == nil {
		return nil
	}
	if n := c.nodes[s]; n != nil {
		return form.Built(n)
	}
	n := &form.Node{At: c.at(s, "type"), Kinds: kindsOf(s.Types)}
	c.nodes[s] = n
	c.order = append(c.order, s)
	switch {
	case s.Bool != nil && !*s.Bool, s.Enum != nil && len(s.Enum.Values) == 0:
		n.Kinds = 0
	case onlyRefers(s):
		n.All = []form.Lazy{c.part(s, s.Ref)}
	default:
		c.scalars(s, n)
		c.object(s, n)
		c.list(s, n)
		c.logic(s, n)
		c.leaveToLibrary(s, n)
	}
	return form.Built(n)
}

// onlyRefers reports whether a schema is a $ref of a draft that ignores all beside that.
func onlyRefers(s *jsonschema.Schema) bool { return s.Ref != nil && s.DraftVersion < 2019 }

// leaveToLibrary notes the keywords that have no native form. Their schemas are compiled only to find their faults.
func (c *compiler) leaveToLibrary(s *jsonschema.Schema, n *form.Node) {
	if s.DynamicRef != nil {
		c.part(s, s.DynamicRef.Ref)
	}
	c.part(s, s.RecursiveRef)
	c.dynamic = c.dynamic || s.DynamicRef != nil || s.RecursiveRef != nil
	if s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil {
		c.node(s.UnevaluatedProperties)
		c.node(s.UnevaluatedItems)
		n.Unsure = "no unevaluated field or item"
		n.Evaluator = c.evaluator(s)
	}
}

var kindsByName = map[string]form.Kinds{
	"null":    form.NullKind,
	"boolean": form.BoolKind,
	"integer": form.IntKind | form.WholeKind,
	"number":  form.NumberKind,
	"string":  form.TextKind,
	"array":   form.ListKind,
	"object":  form.ObjectKind,
}

func kindsOf(types *jsonschema.Types) (kinds form.Kinds) {
	if types == nil {
		return form.AnyKind
	}
	for _, name := range types.ToStrings() {
		kinds |= kindsByName[name]
	}
	return kinds
}

func (c *compiler) logic(s *jsonschema.Schema, n *form.Node) {
	if s.Ref != nil {
		n.All = append(n.All, c.part(s, s.Ref))
	}
	n.All = append(n.All, c.parts(s, s.AllOf)...)
	n.Any = c.parts(s, s.AnyOf)
	addTest := func(keyword, expected string, holds func(*form.Walker, data.Value, data.Decimal) bool) *form.Node {
		at := c.at(s, keyword)
		part := &form.Node{
			At:    at,
			Kinds: form.AnyKind,
			Tests: []*form.Test{{Flaw: form.Flaw{At: at, Expected: expected}, Kinds: form.AnyKind, Holds: holds}},
		}
		n.All = append(n.All, form.Built(part))
		return part
	}
	if branches := c.parts(s, s.OneOf); branches != nil {
		atMostOne := func(w *form.Walker, v data.Value, _ data.Decimal) bool {
			met := 0
			for _, branch := range branches {
				if w.Accepts(branch(), v) {
					met++
				}
			}
			return met <= 1
		}
		part := addTest("oneOf", "a value that meets only one schema of oneOf", atMostOne)
		part.Any = branches
	}
	if refused := c.part(s, s.Not); refused != nil {
		source := c.sourceOf(s.Not).value
		addTest("not", "not "+form.Show(source), func(w *form.Walker, v data.Value, _ data.Decimal) bool {
			return !w.Matches(refused(), v)
		})
	}
	if condition := c.part(s, s.If); condition != nil {
		n.When = append(n.When, &form.Condition{
			Decide: func(w *form.Walker, v data.Value) (bool, *form.Verdict) { return w.Matches(condition(), v), nil },
			Then:   c.part(s, s.Then), Else: c.part(s, s.Else),
		})
	}
	c.dependencies(s, n)
}

func (c *compiler) dependencies(s *jsonschema.Schema, n *form.Node) {
	given := func(name string, then form.Lazy) {
		isPresent := func(_ *form.Walker, v data.Value) (bool, *form.Verdict) {
			return v.Field(name).Kind() != data.Absent, nil
		}
		n.When = append(n.When, &form.Condition{Decide: isPresent, Then: then})
	}
	needs := func(keyword, name string, others []string) {
		var fields []*form.Field
		for _, other := range others {
			missing := &form.Flaw{At: c.at(s, keyword), Message: "the field is missing, and required beside " + name}
			fields = append(fields, &form.Field{
				Name:    other,
				Node:    anything(missing.At),
				Missing: missing,
				Filled:  !namesEmpty(s.Properties[other], deepestReference),
			})
		}
		needed := &form.Node{At: c.at(s, keyword), Kinds: form.AnyKind, Object: form.NewObject(fields, nil)}
		given(name, form.Built(needed))
	}
	for _, name := range slices.Sorted(maps.Keys(s.DependentRequired)) {
		needs("dependentRequired", name, s.DependentRequired[name])
	}
	for _, name := range slices.Sorted(maps.Keys(s.DependentSchemas)) {
		given(name, c.part(s, s.DependentSchemas[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(s.Dependencies)) {
		switch dependency := s.Dependencies[name].(type) {
		case *jsonschema.Schema:
			given(name, c.part(s, dependency))
		case []string:
			needs("dependencies", name, dependency)
		}
	}
}

func anything(at reports.Position) form.Lazy {
	return form.Built(&form.Node{At: at, Kinds: form.AnyKind})
}
