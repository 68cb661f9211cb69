package expr

import (
	"maps"
	"slices"
	"strings"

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
	"to_lowercase":               "lower(value)",
	"to_uppercase":               "upper(value)",
	"to_string":                  "text(value)",
	"trim":                       "trim(value)",
	"abs":                        "abs(value)",
}

// An UnknownTransform is a name that no transform has.
type UnknownTransform struct {
	Name, Hint string
}

func (u *UnknownTransform) Error() string { return "unknown transform " + u.Name }

// Transform applies a transform to x: a name, built in or in declared, or an
// expression over `value`. A contract cannot give a built-in name another meaning.
func (c Compiler) Transform(x *Expr, transform string, declared map[string]string) (*Expr, error) {
	text, named := builtinTransforms[transform]
	if own, redeclared := declared[transform]; redeclared && named {
		return nil, problemf("the transform %q is built in", transform).WithHint("give yours another name")
	} else if redeclared {
		text = own
	} else if !named {
		text = transform
		if !strings.Contains(text, "value") || !strings.ContainsAny(text, "([.+-*/<>=") {
			hint := suggest.Hint(
				transform,
				slices.AppendSeq(slices.Collect(maps.Keys(declared)), maps.Keys(builtinTransforms)),
			)
			return nil, &UnknownTransform{
				transform,
				hint + ` (a transform can also be an expression, such as "value * 100")`,
			}
		}
	}
	c.Value = x
	return c.Compile(text)
}
