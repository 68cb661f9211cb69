package jsonform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// constraining lists the keywords whose misspelling loses a constraint. "if" and "not" are too near to plain words.
var constraining = strings.Fields(
	`$ref type enum const format pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf
	minLength maxLength required properties patternProperties additionalProperties unevaluatedProperties propertyNames
	minProperties maxProperties dependencies dependentRequired dependentSchemas items prefixItems additionalItems unevaluatedItems
	minItems maxItems uniqueItems contains minContains maxContains allOf anyOf oneOf then else`,
)

func (c *compiler) misspelt() error {
	var problems []error
	for _, schema := range c.order {
		_, source := c.source(schema.Location)
		for _, name := range source.Names() {
			if meant := meantBy(name); meant != "" {
				problems = append(
					problems,
					reports.Problemf(
						c.at(schema, name),
						"JSON Schema has no keyword %q, so it would check nothing",
						name,
					).
						WithHint(
							fmt.Sprintf("did you mean %q? If it is a note of your own, start its name with x-", meant),
						),
				)
			}
		}
	}
	return errors.Join(problems...)
}

// meantBy returns the keyword that a name misses by one slip, or by two in a long word, or "".
func meantBy(name string) string {
	if slices.Contains(constraining, name) || name == "$defs" || strings.HasPrefix(name, "x-") ||
		strings.HasPrefix(name, "x_") {
		return ""
	}
	closest := suggest.Closest(name, constraining)
	distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(closest))
	swapped := slices.Equal(slices.Sorted(slices.Values([]byte(name))), slices.Sorted(slices.Values([]byte(closest))))
	if distance <= 1 || distance == 2 && (swapped || len(closest) > 6) {
		return closest
	}
	return ""
}
