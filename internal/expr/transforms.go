package expr

import (
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports/suggest"
)

// builtinTransforms defines each named transform as an expression over `value`.
var builtinTransforms = map[string]string{
	"identity":                   "value",
	"multiply_by_2":              "number(value) * 2",
	"parse_integer":              "integer(value)",
	"parse_number":               "number(value)",
	"parse_number_preserve_sign": "number(value)",
	"parse_boolean":              "boolean(value)",
	"boolean_to_integer":         "cond(is_empty(value), value, cond(boolean(value), 1, 0))",
	"parse_date":                 "date(value)",
	"parse_timestamp":            "timestamp(value)",
	"parse_time":                 "time(value)",
	"parse_json":                 "parse_json(value)",
	"any_order":                  "sort(value)",
	"empty_to_null":              "null_if_empty(value)",
	"normalize_unicode":          "nfc(value)",
	"to_lowercase":               "lower(value)",
	"to_uppercase":               "upper(value)",
	"to_string":                  "text(value)",
	"trim":                       "trim(value)",
	"abs":                        "abs(value)",
}

// yieldingTransforms are built in, but stored contracts may define these names themselves, and then keep them.
var yieldingTransforms = []string{"parse_time", "parse_json", "any_order", "empty_to_null", "normalize_unicode"}

// An UnknownTransform is a name that no transform has.
type UnknownTransform struct {
	Name, Hint string
}

func (u *UnknownTransform) Error() string { return "unknown transform " + u.Name }

// Transform applies a transform to x: a name, built in or in declared, or an
// expression over `value`. A contract cannot give a built-in name another meaning.
func (c Compiler) Transform(x *Expr, transform string, declared map[string]string) (*Expr, error) {
	builtin, isBuiltin := builtinTransforms[transform]
	own, isDeclared := declared[transform]
	c.Value = x
	switch {
	case isBuiltin && isDeclared && !slices.Contains(yieldingTransforms, transform):
		return nil, problemf("the transform %q is built in", transform).WithHint("give yours another name")
	case isDeclared:
		return c.Compile(own)
	case isBuiltin:
		return c.Compile(builtin)
	case strings.Contains(transform, "value") && strings.ContainsAny(transform, "([.+-*/<>="):
		return c.Compile(transform)
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(builtinTransforms))
	return nil, &UnknownTransform{
		Name: transform,
		Hint: suggest.Hint(transform, names) + ` (a transform can also be an expression, such as "value * 100")`,
	}
}

// WherePossible returns the results of transformed, which is made from x, and those of x where it has none.
// A value with two readings is still a fault.
func WherePossible(transformed, x *Expr) *Expr {
	return valued(Unknown, func(env *Env) data.Value {
		value := x.Eval(env)
		if env.Failed() {
			return value
		}
		result := transformed.Eval(env)
		if !env.Failed() || env.Ambiguous() {
			return result
		}
		env.TakeFault()
		return value
	}).reading(x, transformed)
}
