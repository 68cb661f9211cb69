package jsonform

import (
	"cmp"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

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
	err     error
}

// Compiled is a JSON Schema in native form.
type Compiled struct {
	Root *form.Node
	// Fields are the names of its top-level fields.
	Fields []string
	// Misspelt joins an error for each unknown keyword that is nearly a real one. The standard ignores those.
	Misspelt error
}

// Compile reads a schema, and the files that it refers to.
func Compile(root checks.Document, load func(path string) (data.Value, error)) (Compiled, error) {
	c := &compiler{
		files: &files{root: root, last: root, load: load, documents: map[string]checks.Document{}},
		nodes: map[*jsonschema.Schema]*form.Node{}, inPlace: map[*jsonschema.Schema][]*jsonschema.Schema{},
	}
	schema, err := c.parse()
	if err != nil {
		return Compiled{}, err
	}
	node := c.node(schema)
	sizes := map[*jsonschema.Schema]int{}
	for _, each := range c.order {
		if c.applied(each, sizes) > maxApplied {
			c.refuse(
				each,
				"$ref",
				"this JSON Schema refers to itself without end, or too often",
				"let each $ref that leads back go through a property or an item",
			)
		}
	}
	if c.err != nil {
		return Compiled{}, c.err
	}
	return Compiled{node(), c.names(schema, nil), c.misspelt()}, nil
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

func (c *compiler) names(schema *jsonschema.Schema, names []string) []string {
	for _, name := range c.fieldNames(schema) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, part := range c.inPlace[schema] {
		names = c.names(part, names)
	}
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
	} else if n := c.nodes[s]; n != nil {
		return form.Built(n)
	}
	n := &form.Node{At: c.at(s, "type"), Kinds: kindsOf(s.Types)}
	c.nodes[s], c.order = n, append(c.order, s)
	if s.Enum != nil && len(s.Enum) == 0 {
		s.Always = new(false) // the library would accept everything
	}
	if s.Always != nil && !*s.Always {
		n.Kinds = 0
		return form.Built(n)
	}
	if s.DynamicRef != nil || s.RecursiveRef != nil {
		c.refuse(
			s,
			"$dynamicRef",
			"$dynamicRef and $recursiveRef are not supported",
			"use $ref, and not to a draft's own schema",
		)
	}
	c.scalars(s, n)
	c.object(s, n)
	c.list(s, n)
	c.logic(s, n)
	if s.UnevaluatedProperties != nil || s.UnevaluatedItems != nil {
		c.node(s.UnevaluatedProperties) // for the guards above
		c.node(s.UnevaluatedItems)
		n.Unsure = "no unevaluated field or item"
	} else if s.Draft == jsonschema.Draft7 && s.ContentEncoding+s.ContentMediaType != "" {
		c.node(s.ContentSchema)
		n.Unsure = "the content's encoding and media type"
	}
	if n.Unsure != "" {
		n.Evaluator = c.evaluator(s)
	}
	return form.Built(n)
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

func kindsOf(types []string) (kinds form.Kinds) {
	for _, name := range types {
		kinds |= kindsByName[name]
	}
	return cmp.Or(kinds, form.AnyKind)
}

func (c *compiler) logic(s *jsonschema.Schema, n *form.Node) {
	if s.Ref != nil {
		n.All = append(n.All, c.part(s, s.Ref))
	}
	n.All, n.Any = append(n.All, c.parts(s, s.AllOf)...), c.parts(s, s.AnyOf)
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
		addTest("oneOf", "a value that meets only one schema of oneOf", func(w *form.Walker, v data.Value, _ data.Decimal) bool {
			met := 0
			for _, branch := range branches {
				if w.Accepts(branch(), v) {
					met++
				}
			}
			return met <= 1
		}).Any = branches
	}
	if refused := c.part(s, s.Not); refused != nil {
		_, source := c.source(s.Not.Location)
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
		n.When = append(
			n.When,
			&form.Condition{Then: then, Decide: func(_ *form.Walker, v data.Value) (bool, *form.Verdict) {
				return v.Field(name).Kind() != data.Absent, nil
			}},
		)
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
		given(
			name,
			form.Built(&form.Node{At: c.at(s, keyword), Kinds: form.AnyKind, Object: form.NewObject(fields, nil)}),
		)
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
