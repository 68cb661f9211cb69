package jsonform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// The standard ignores what it does not know. What follows finds what a schema seems to check, and does not.

// constraining lists the keywords whose misspelling loses a constraint. "if" and "not" are too near to plain words.
var constraining = strings.Fields(`$ref type enum const format pattern
	minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
	required properties patternProperties additionalProperties unevaluatedProperties propertyNames
	minProperties maxProperties dependencies dependentRequired dependentSchemas
	items prefixItems additionalItems unevaluatedItems minItems maxItems uniqueItems contains minContains maxContains
	allOf anyOf oneOf then else`)

// otherFormats are near a standard one, and are no slip: other tools define them.
var otherFormats = strings.Fields("url urn guid ulid cuid mime")

// misspelt joins an error for each unknown keyword or format that is nearly a real one.
func (c *compiler) misspelt() error {
	var problems []error
	for _, schema := range c.order {
		written := c.sourceOf(schema).value
		for _, name := range written.Names() {
			if meant := meantKeyword(name); meant != "" {
				hint := fmt.Sprintf("did you mean %q? If it is a note of your own, start its name with x-", meant)
				const message = "JSON Schema has no keyword %q, so it would check nothing"
				problem := reports.Problemf(c.at(schema, name), message, name)
				problems = append(problems, problem.WithHint(hint))
			}
		}
		format := c.unknownFormat(schema)
		if meant := nearMiss(format, standardFormats); meant != "" && !slices.Contains(otherFormats, format) {
			hint := fmt.Sprintf("did you mean %q? If it is a format of your own, start its name with x-", meant)
			const message = "JSON Schema has no format %q, so it would check nothing"
			problem := reports.Problemf(c.at(schema, "format"), message, format)
			problems = append(problems, problem.WithHint(hint))
		}
	}
	return errors.Join(problems...)
}

// unknownFormat returns the format that a schema names, if nothing checks it.
func (c *compiler) unknownFormat(schema *jsonschema.Schema) string {
	if schema.Format != nil || onlyRefers(schema) {
		return ""
	}
	return c.sourceOf(schema).value.Field("format").Text()
}

func meantKeyword(name string) string {
	if name == "$defs" {
		return ""
	}
	return nearMiss(name, constraining)
}

// nearMiss returns the known word that a name misses by one slip, or by two in a long word, or "".
func nearMiss(name string, known []string) string {
	if name == "" || slices.Contains(known, name) || strings.HasPrefix(name, "x-") || strings.HasPrefix(name, "x_") {
		return ""
	}
	closest := suggest.Closest(name, known)
	distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(closest))
	swapped := slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(closest))))
	if distance <= 1 || distance == 2 && (swapped || len(closest) > 6) {
		return closest
	}
	return ""
}

// firstDraft gives the draft that brought in each keyword that draft 4 lacks.
var firstDraft = map[string]int{
	"const": 6, "contains": 6, "propertyNames": 6,
	"then": 7, "else": 7,
	"dependentRequired": 2019, "dependentSchemas": 2019, "minContains": 2019, "maxContains": 2019,
	"unevaluatedProperties": 2019, "unevaluatedItems": 2019,
	"prefixItems": 2020,
}

// foreignKeywords constrain a value in other schema languages.
var foreignKeywords = strings.Fields("min max length regex unique choices allowed values fields")

// otherObjects are the keywords, besides constraining, whose value may be an object with a field named type.
var otherObjects = strings.Fields("if not $defs definitions default example examples contentSchema")

// isStrayField reports whether an unknown keyword holds a schema, as when "properties" was forgotten around it.
func isStrayField(name string, value data.Value) bool {
	isKnown := slices.Contains(constraining, name) || slices.Contains(otherObjects, name)
	return !isKnown && !strings.HasPrefix(name, "x-") && kindsByName[value.Field("type").Text()] != 0
}

// unchecked says what the schema asks for that the standard has a validator ignore: each cause once, at its first
// place.
func (c *compiler) unchecked() []string {
	var notes []string
	said := map[string]bool{}
	note := func(schema *jsonschema.Schema, keyword, cause string) {
		if !said[cause] {
			said[cause] = true
			notes = append(notes, fmt.Sprintf("%s: not checked, here and elsewhere: %s", c.at(schema, keyword), cause))
		}
	}
	for _, schema := range c.order {
		if format := c.unknownFormat(schema); format != "" {
			note(schema, "format", fmt.Sprintf("the format %q, which JSON Schema does not define", format))
		}
		written := c.sourceOf(schema).value
		for _, name := range written.Names() {
			switch {
			case slices.Contains(foreignKeywords, name):
				note(schema, name, fmt.Sprintf("the keyword %s, which JSON Schema does not define", name))
			case isStrayField(name, written.Field(name)):
				note(schema, name, `a field's schema that does not stand under "properties"`)
			case name == "$ref" || written.Field("$ref").Kind() == data.Absent && firstDraft[name] == 0:
			case onlyRefers(schema) && slices.Contains(constraining, name):
				note(schema, name, "keywords beside $ref, which drafts before 2019-09 ignore")
			case firstDraft[name] > schema.DraftVersion:
				note(schema, name, fmt.Sprintf("the keyword %s, which the draft in $schema does not have", name))
			}
		}
	}
	return notes
}
