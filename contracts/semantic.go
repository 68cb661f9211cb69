package contracts

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/literal"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// This file turns the fields of Railyard's semantic contracts into assertions and rules. A declared range can be
// decided, and becomes an assertion. Everything else becomes a rule that asks for a person, so none is ignored.

// semanticScopes pairs each field that bounds a kind of claim with the check for that kind.
var semanticScopes = []struct{ field, check string }{
	{"coherence_scope", "semantic_coherence"},
	{"contradiction_domain", "semantic_contradiction"},
	{"completeness_scope", "semantic_completeness"},
}

const (
	plausibilityField = "plausibility_rules"
	plausibilityCheck = "semantic_plausibility"
)

// dottedPath matches a name that leads into nested objects.
var dottedPath = regexp.MustCompile(`^[A-Za-z]\w*(\.[A-Za-z]\w*)+$`)

func (c *Contract) addSemanticChecks() {
	for _, scope := range semanticScopes {
		if c.Document.Field(scope.field).Len() > 0 {
			c.askPerson(scope.field, scope.check, c.At(scope.field))
		}
	}
	c.addPlausibility(plausibilityField, c.Document.Field(plausibilityField))
	for i, claim := range c.Document.Field("claims").Items() {
		c.addPlausibility(fmt.Sprintf("claims[%d].%s", i, plausibilityField), claim.Field(plausibilityField))
	}
}

// askPerson adds a rule that gives human_review_required.
func (c *Contract) askPerson(id, check string, at reports.Position) {
	c.Rules = append(c.Rules, Rule{At: at, ID: id, Type: check, Severity: reports.Error})
}

// addPlausibility adds a check for each entry of an object of bounds by field. prefix starts their rule ids.
func (c *Contract) addPlausibility(prefix string, bounds data.Value) {
	for i, field := range bounds.Names() {
		bound := bounds.Items()[i]
		id := prefix + "." + field
		test, decidable := rangeTest(field, bound)
		// Sets hold several kinds of file, and a bound does not say which it is for.
		if !decidable || len(c.Sets) > 0 {
			c.askPerson(id, plausibilityCheck, bound.Position(c.Path))
			continue
		}
		c.Assertions = append(c.Assertions, Assertion{
			At:          bound.Position(c.Path),
			ID:          id,
			Assert:      test,
			Description: bound.Field("description").Text(),
		})
	}
}

// rangeTest returns the expression for {"type": "range", "min": 0, "max": 100}, and whether a bound is just that.
func rangeTest(field string, bound data.Value) (string, bool) {
	isUnknown := func(key string) bool { return !slices.Contains([]string{"type", "min", "max", "description"}, key) }
	if bound.Field("type").Text() != "range" || slices.ContainsFunc(bound.Names(), isUnknown) {
		return "", false
	}
	value := "row[" + literal.String.Quote(field) + "]"
	if dottedPath.MatchString(field) {
		value = field
	}
	var tests []string
	for _, end := range []struct{ key, operator string }{{"min", " >= "}, {"max", " <= "}} {
		limit := bound.Field(end.key)
		if limit.Kind() == data.Absent || limit.Kind() == data.Null {
			continue
		}
		number, isNumber := limit.Number()
		if !isNumber || limit.Kind() != data.Number {
			return "", false
		}
		tests = append(tests, value+end.operator+number.String())
	}
	return strings.Join(tests, " && "), len(tests) > 0
}
