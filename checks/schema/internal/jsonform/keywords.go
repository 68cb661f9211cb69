package jsonform

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
)

func (c *compiler) scalars(s *jsonschema.Schema, n *form.Node) {
	if s.Const != nil {
		n.Tests = append(n.Tests, form.OneOf(c.at(s, "const"), []data.Value{specific(*s.Const)}))
	}
	if s.Enum != nil {
		n.Tests = append(n.Tests, form.OneOf(c.at(s, "enum"), specifics(s.Enum.Values)))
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
			limit := c.decimal(s, bound.keyword, bound.limit)
			n.Tests = append(n.Tests, form.Bound(c.at(s, bound.keyword), bound.relation, limit))
		}
	}
	if s.MultipleOf != nil {
		n.Tests = append(n.Tests, form.MultipleOf(c.at(s, "multipleOf"), c.decimal(s, "multipleOf", s.MultipleOf)))
	}
	c.size(s, n, "Length", form.TextKind, s.MinLength, s.MaxLength)
	if s.Pattern != nil {
		n.Tests = append(n.Tests, form.Matching(c.at(s, "pattern"), s.Pattern.(libraryPattern).Pattern, true))
	}
	if s.Format != nil {
		expected := "text in the format " + s.Format.Name
		n.Tests = append(n.Tests, form.Text(c.at(s, "format"), expected, inNoFormat, formatTest(s.Format)))
	}
	if s.DraftVersion == 7 { // later drafts make notes of these keywords
		c.content(s, n)
	}
}

// inNoFormat is a text that every format refuses, for prove to try.
const inNoFormat = `\(`

// content adds contentEncoding and contentMediaType, for base64 and JSON.
func (c *compiler) content(s *jsonschema.Schema, n *form.Node) {
	written := c.sourceOf(s).value
	encoding := written.Field("contentEncoding").Text()
	if encoding == "base64" {
		decodes := func(text string) bool {
			_, err := base64.StdEncoding.DecodeString(text)
			return err == nil
		}
		n.Tests = append(n.Tests, form.Text(c.at(s, "contentEncoding"), "text in base64", inNoFormat, decodes))
	}
	if written.Field("contentMediaType").Text() != "application/json" || encoding != "" && encoding != "base64" {
		return
	}
	holdsJSON := func(text string) bool {
		if encoding == "" {
			return json.Valid([]byte(text))
		}
		content, err := base64.StdEncoding.DecodeString(text)
		return err == nil && json.Valid(content)
	}
	n.Tests = append(n.Tests, form.Text(c.at(s, "contentMediaType"), "text that holds JSON", inNoFormat, holdsJSON))
}

func (c *compiler) decimal(s *jsonschema.Schema, keyword string, number *big.Rat) data.Decimal {
	places, _ := number.FloatPrec() // it was written as a decimal
	decimal, ok := data.ParsePlain(number.FloatString(places))
	if !ok {
		c.refuse(s, keyword, "this number has too many digits", "write a shorter one")
	}
	return decimal
}

// size adds the limits of the keywords minNOUN and maxNOUN, where they are given.
func (c *compiler) size(s *jsonschema.Schema, n *form.Node, noun string, kind form.Kinds, least, most *int) {
	if limit := c.count(s, "min"+noun, least, 0); limit > 0 {
		n.Tests = append(n.Tests, form.Size(c.at(s, "min"+noun), kind, form.AtLeast, limit))
	}
	if limit := c.count(s, "max"+noun, most, unlimited); limit != unlimited {
		n.Tests = append(n.Tests, form.Size(c.at(s, "max"+noun), kind, form.AtMost, limit))
	}
}

const unlimited = math.MaxInt32

// count returns the value of a keyword that counts. The library lets one that is too large for an int wrap around.
func (c *compiler) count(s *jsonschema.Schema, keyword string, read *int, otherwise int) int {
	if read == nil {
		return otherwise
	}
	written, ok := c.sourceOf(s).value.Field(keyword).Number()
	if ok && written.Cmp(data.NewDecimal(unlimited, 0)) > 0 {
		return unlimited
	}
	return *read
}

// fieldNames lists properties as the file orders them, and then the other required names.
func (c *compiler) fieldNames(s *jsonschema.Schema) []string {
	source := c.sourceOf(s).value
	var names []string
	seen := map[string]bool{}
	inOrder := source.Field("properties").Names()
	for _, name := range slices.Concat(inOrder, slices.Sorted(maps.Keys(s.Properties)), s.Required) {
		if !seen[name] && (s.Properties[name] != nil || slices.Contains(s.Required, name)) {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

func (c *compiler) object(s *jsonschema.Schema, n *form.Node) {
	c.size(s, n, "Properties", form.ObjectKind, s.MinProperties, s.MaxProperties)
	if names := c.node(s.PropertyNames); names != nil {
		source := c.sourceOf(s.PropertyNames).value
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
			source := c.sourceOf(rest).value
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
	isEmpty := func(choice any) bool { return choice == nil || choice == "" }
	switch {
	case s.Types != nil && kindsOf(s.Types)&form.NullKind != 0:
		return true
	case s.Enum != nil && slices.ContainsFunc(s.Enum.Values, isEmpty), s.Const != nil && isEmpty(*s.Const):
		return true
	}
	parts := slices.Concat(s.AllOf, s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Ref})
	return slices.ContainsFunc(parts, func(part *jsonschema.Schema) bool { return namesEmpty(part, depth-1) })
}

// patternProperties returns a function that adds the schema of each pattern that a name matches to a node,
// which may be nil.
func (c *compiler) patternProperties(s *jsonschema.Schema) func(name string, node *form.Node) *form.Node {
	patterns := slices.SortedFunc(maps.Keys(s.PatternProperties), func(a, b jsonschema.Regexp) int {
		return strings.Compare(a.String(), b.String())
	})
	var nodes []form.Lazy
	for _, p := range patterns {
		nodes = append(nodes, c.node(s.PatternProperties[p]))
	}
	at := c.at(s, "patternProperties")
	return func(name string, node *form.Node) *form.Node {
		for i, p := range patterns {
			switch matches, err := p.(libraryPattern).Match(name); {
			case err != nil:
				return form.Stopping(at, form.SlowPattern(at))
			case !matches:
			case node == nil:
				node = nodes[i]()
			default:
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
	first := s.PrefixItems
	rest := s.Items2020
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
		source := c.sourceOf(s.Contains).value
		least := c.count(s, "minContains", s.MinContains, 1)
		most := c.count(s, "maxContains", s.MaxContains, unlimited)
		amount := fmt.Sprint("at least ", least)
		if most != unlimited {
			amount = fmt.Sprint(least, " to ", most)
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
				return least <= met && met <= most
			},
		})
	}
}
