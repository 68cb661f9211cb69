package jsonform

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/checks/schema/internal/pattern"
)

func (c *compiler) scalars(s *jsonschema.Schema, n *form.Node) {
	if s.Constant != nil {
		n.Tests = append(n.Tests, form.OneOf(c.at(s, "const"), specifics(s.Constant)))
	}
	if s.Enum != nil {
		n.Tests = append(n.Tests, form.OneOf(c.at(s, "enum"), specifics(s.Enum)))
	}
	for _, bound := range []struct {
		keyword  string
		relation form.Relation
		limit    *big.Rat
	}{
		{"minimum", form.AtLeast, s.Minimum}, {"exclusiveMinimum", form.MoreThan, s.ExclusiveMinimum},
		{"maximum", form.AtMost, s.Maximum}, {"exclusiveMaximum", form.LessThan, s.ExclusiveMaximum},
	} {
		if bound.limit != nil {
			n.Tests = append(
				n.Tests,
				form.Bound(c.at(s, bound.keyword), bound.relation, c.decimal(s, bound.keyword, bound.limit)),
			)
		}
	}
	if s.MultipleOf != nil {
		n.Tests = append(n.Tests, form.MultipleOf(c.at(s, "multipleOf"), c.decimal(s, "multipleOf", s.MultipleOf)))
	}
	c.size(s, n, "Length", form.TextKind, s.MinLength, s.MaxLength)
	if s.Pattern != nil {
		n.Tests = append(n.Tests, form.Matching(c.at(s, "pattern"), pattern.New(s.Pattern), true))
	}
	if holds := jsonschema.Formats[s.Format]; holds != nil && c.assertsFormat(s) {
		n.Tests = append(
			n.Tests,
			form.Text(c.at(s, "format"), "text in the format "+s.Format, "\\(", func(text string) bool {
				return holds(text)
			}),
		)
	}
}

// assertsFormat follows the library: from 2019 on a format is a note, but only in a file that names its draft.
func (c *compiler) assertsFormat(s *jsonschema.Schema) bool {
	document, _ := c.source(s.Location)
	return s.Draft != jsonschema.Draft2019 && s.Draft != jsonschema.Draft2020 ||
		document.Value.Field("$schema").Kind() == data.Absent
}

func (c *compiler) decimal(s *jsonschema.Schema, keyword string, number *big.Rat) data.Decimal {
	places, _ := number.FloatPrec() // it was written as a decimal
	decimal, ok := data.ParsePlain(number.FloatString(places))
	if !ok {
		c.refuse(s, keyword, "this number has too many digits", "write a shorter one")
	}
	return decimal
}

// size adds the limits of the keywords minNOUN and maxNOUN, which are -1 where not given.
func (c *compiler) size(s *jsonschema.Schema, n *form.Node, noun string, kind form.Kinds, least, most int) {
	var tests []*form.Test
	if least > 0 {
		tests = append(tests, form.Size(c.at(s, "min"+noun), kind, form.AtLeast, least))
	}
	if most >= 0 {
		tests = append(tests, form.Size(c.at(s, "max"+noun), kind, form.AtMost, most))
	}
	if least < -1 {
		c.refuse(s, "min"+noun, "this limit is too large", "write a smaller one")
	}
	n.Tests = append(n.Tests, tests...)
}

// fieldNames lists properties as the file orders them, and then the other required names.
func (c *compiler) fieldNames(s *jsonschema.Schema) []string {
	_, source := c.source(s.Location)
	var names []string
	seen := map[string]bool{}
	for _, name := range slices.Concat(source.Field("properties").Names(), slices.Sorted(maps.Keys(s.Properties)), s.Required) {
		if !seen[name] && (s.Properties[name] != nil || slices.Contains(s.Required, name)) {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

func (c *compiler) object(s *jsonschema.Schema, n *form.Node) {
	c.size(s, n, "Properties", form.ObjectKind, s.MinProperties, s.MaxProperties)
	if names := c.node(s.PropertyNames); names != nil {
		_, source := c.source(s.PropertyNames.Location)
		n.Tests = append(n.Tests, &form.Test{
			Flaw: form.Flaw{
				At:       c.at(s, "propertyNames"),
				Expected: "field names that meet " + form.Show(source),
			},
			Kinds: form.ObjectKind,
			Holds: func(w *form.Walker, v data.Value, _ data.Decimal) bool {
				for i, name := range v.Names() {
					if v.Items()[i].Kind() != data.Absent && !w.Accepts(names(), data.NewText(name)) {
						return false
					}
				}
				return true
			},
		})
	}
	matching := c.patternProperties(s)
	additional := form.Built(nil)
	switch schema := s.AdditionalProperties.(type) {
	case *jsonschema.Schema:
		additional = c.node(schema)
	case bool:
		if !schema {
			additional = form.Built(&form.Node{At: c.at(s, "additionalProperties")})
		}
	}
	other := func(name string) *form.Node { return cmp.Or(matching(name, nil), additional()) }
	var fields []*form.Field
	for _, name := range c.fieldNames(s) {
		field := &form.Field{Name: name, Node: anything(c.at(s, "required"))}
		if declared := c.node(s.Properties[name]); declared != nil {
			field.Node = form.Built(matching(name, declared()))
		} else if node := other(name); node != nil {
			field.Node = form.Built(node)
		}
		if slices.Contains(s.Required, name) {
			field.Missing = &form.Flaw{At: c.at(s, "required"), Message: form.MissingField}
			field.Filled = !namesEmpty(s.Properties[name], deepestReference)
		}
		fields = append(fields, field)
	}
	if s.PatternProperties != nil || additional() != nil {
		n.Object = form.NewObject(fields, other)
		if rest, ok := s.AdditionalProperties.(*jsonschema.Schema); ok && s.PatternProperties == nil {
			_, source := c.source(rest.Location)
			n.Object.OthersFree = source.Kind() == data.Object && source.Len() == 0
		}
	} else if fields != nil {
		n.Object = form.NewObject(fields, nil)
	}
}

// deepestReference ends a cycle of references, which is refused later.
const deepestReference = 8

// namesEmpty reports whether a schema, which may be nil, lists null or empty text among what it allows.
func namesEmpty(s *jsonschema.Schema, depth int) bool {
	if s == nil || depth == 0 {
		return false
	}
	return slices.Contains(s.Types, "null") ||
		slices.ContainsFunc(slices.Concat(s.Enum, s.Constant), func(choice any) bool {
			return choice == nil || choice == ""
		}) ||
		slices.ContainsFunc(
			slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Ref}),
			func(part *jsonschema.Schema) bool { return namesEmpty(part, depth-1) },
		)
}

// patternProperties returns a function that adds the schema of each pattern that a name matches to a node,
// which may be nil.
func (c *compiler) patternProperties(s *jsonschema.Schema) func(name string, node *form.Node) *form.Node {
	var patterns []*pattern.Pattern
	var nodes []form.Lazy
	for _, expression := range slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b *regexp.Regexp) int { return strings.Compare(a.String(), b.String()) }) {
		patterns, nodes = append(
			patterns,
			pattern.New(expression),
		), append(
			nodes,
			c.node(s.PatternProperties[expression]),
		)
	}
	return func(name string, node *form.Node) *form.Node {
		for i, p := range patterns {
			if !p.Match(name) {
				continue
			} else if node == nil {
				node = nodes[i]()
			} else {
				node = &form.Node{At: node.At, Kinds: form.AnyKind, All: []form.Lazy{form.Built(node), nodes[i]}}
			}
		}
		return node
	}
}

func (c *compiler) list(s *jsonschema.Schema, n *form.Node) {
	c.size(s, n, "Items", form.ListKind, s.MinItems, s.MaxItems)
	if s.UniqueItems {
		n.Tests = append(n.Tests, form.Unique(c.at(s, "uniqueItems")))
	}
	first, rest := s.PrefixItems, s.Items2020
	switch items := s.Items.(type) {
	case *jsonschema.Schema:
		rest = items
	case []*jsonschema.Schema:
		first = items
		rest, _ = s.AdditionalItems.(*jsonschema.Schema)
		if s.AdditionalItems == false {
			n.Tests = append(n.Tests, form.Size(c.at(s, "additionalItems"), form.ListKind, form.AtMost, len(items)))
		}
	}
	if first != nil || rest != nil {
		n.List = &form.List{Rest: c.node(rest)}
		for _, item := range first {
			n.List.First = append(n.List.First, c.node(item))
		}
	}
	if wanted := c.node(s.Contains); wanted != nil {
		_, source := c.source(s.Contains.Location)
		amount := fmt.Sprint("at least ", s.MinContains)
		if s.MaxContains >= 0 {
			amount = fmt.Sprint(s.MinContains, " to ", s.MaxContains)
		}
		n.Tests = append(n.Tests, &form.Test{
			Flaw: form.Flaw{
				At:       c.at(s, "contains"),
				Expected: "a list in which " + amount + " of the items meet " + form.Show(source),
			},
			Kinds: form.ListKind,
			Holds: func(w *form.Walker, v data.Value, _ data.Decimal) bool {
				met := 0
				for _, item := range w.Items(v) {
					if w.Accepts(wanted(), item) {
						met++
					}
				}
				return met >= s.MinContains && (s.MaxContains < 0 || met <= s.MaxContains)
			},
		})
	}
}
