package expr

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/token"
	"golang.org/x/text/unicode/norm"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports/suggest"
)

// A function compiles calls to itself.
type function struct {
	// usage names the parameters. One that ends in ? may be left out, and ... is any number more.
	usage   string
	compile func(c Compiler, args []*Expr) (*Expr, error)
}

// takes reports whether the function can be called with a number of arguments.
func (f function) takes(arguments int) bool {
	parameters := strings.Count(f.usage, ",") + 1
	if strings.Contains(f.usage, "...") {
		return arguments >= parameters-1
	}
	optional := strings.Count(f.usage, "?")
	return arguments >= parameters-optional && arguments <= parameters
}

var functions = map[string]function{
	"number":        {"x", func(c Compiler, a []*Expr) (*Expr, error) { return c.parseNumber(a[0], true), nil }},
	"integer":       {"x", integer},
	"boolean":       {"x", boolean},
	"abs":           {"x", absolute},
	"round":         {"x, places, mode", round},
	"min":           {"a, b, ...", extreme(-1)},
	"max":           {"a, b, ...", extreme(1)},
	"coalesce":      {"a, b, ...", coalesce},
	"cond":          {"test, then, else", conditional},
	"one_of":        {"x, choice, ...", oneOf},
	"is_empty":      {"x", isEmpty},
	"null_if_empty": {"x", nullIfEmpty},
	"parse_json":    {"text", parseJSON},
	"sort":          {"list", sortList},
	"date":          {"x, format?", timeFunction(Date)},
	"timestamp":     {"x, format?, zone?", timeFunction(Instant)},
	"time":          {"x, format?", timeFunction(Unknown)},
	"format_time": {"x, format", func(c Compiler, a []*Expr) (*Expr, error) {
		format, err := constantText(a[1], "the format")
		if err != nil {
			return nil, err
		}
		return c.of(a[0].Reads...).formatTime(a[0], format)
	}},

	"text":            {"x", respell(func(_ *Env, text string) string { return text })},
	"trim":            {"text", respell(func(_ *Env, text string) string { return strings.TrimSpace(text) })},
	"lower":           {"text", respell(recase('A', strings.ToLower))},
	"upper":           {"text", respell(recase('a', strings.ToUpper))},
	"nfc":             {"text", respell(func(_ *Env, text string) string { return norm.NFC.String(text) })},
	"concat":          {"a, b, ...", func(_ Compiler, a []*Expr) (*Expr, error) { return concat(a...), nil }},
	"replace":         {"text, old, new", replace},
	"replace_pattern": {"text, pattern, new", replacePattern},
	"substring":       {"text, start, length?", substring},
	"split_part":      {"text, separator, number", splitPart},
	"pad_left":        {"text, width, filler", padLeft},
	"len":             {"x", length},
	"contains":        {"text, part", textTest(strings.Contains)},
	"starts_with":     {"text, prefix", textTest(strings.HasPrefix)},
	"ends_with":       {"text, suffix", textTest(strings.HasSuffix)},
}

func (c Compiler) call(tree *ast.CallExpr) (*Expr, error) {
	name := ""
	switch callee := tree.Fun.(type) {
	case *ast.Ident:
		name = callee.Name
	case *ast.SelectorExpr: // CUE's own strings.ToUpper and the like, so that the hint finds ours
		name, _, _ = ast.LabelName(callee.Sel)
		name = "." + name
	}
	f, known := functions[name]
	if !known {
		return nil, problemf("unknown function %q", name).
			WithHint(suggest.Hint(name, slices.Collect(maps.Keys(functions))))
	}
	if !f.takes(len(tree.Args)) {
		hint := "write " + name + "(" + f.usage + ")"
		if name == "round" {
			hint += `, as in round(x, 2, "half_up"); spreadsheets and SQL use "half_up", Python "half_even"`
		}
		return nil, problemf("%s cannot take %d arguments", name, len(tree.Args)).WithHint(hint)
	}
	args, err := c.nodes(tree.Args...)
	if err != nil {
		return nil, err
	}
	result, err := f.compile(c, args)
	if err != nil {
		return nil, err
	}
	return result.reading(args...), nil
}

func constantText(x *Expr, what string) (string, error) {
	if x.constant.Kind() != data.Text {
		return "", problemf("%s must be written out as text", what)
	}
	return x.constant.Text(), nil
}

func constantInt(x *Expr, what string, least int) (int, error) {
	n, err := strconv.Atoi(x.constant.Text())
	if x.constant.Kind() != data.Number || err != nil || n < least || n > data.MaxDigits {
		return 0, problemf("%s must be written out as a whole number from %d to %d", what, least, data.MaxDigits)
	}
	return n, nil
}

func integer(c Compiler, args []*Expr) (*Expr, error) {
	x := c.parseNumber(args[0], true)
	result := numeric(func(env *Env) (data.Decimal, bool) {
		number, ok := x.number(env)
		if ok && !number.IsInteger() {
			env.blank = env.fail(Fault{Message: "this is not a whole number", Value: number.Value()})
			return number, false
		}
		return number, ok
	})
	result.words = wholeWords(x)
	return result, nil
}

func boolean(_ Compiler, args []*Expr) (*Expr, error) {
	return valued(Logical, func(env *Env) data.Value {
		value := args[0].Eval(env)
		switch text := strings.ToLower(strings.TrimSpace(value.Text())); {
		case value.IsEmpty():
			return value
		case slices.Contains([]string{"true", "t", "yes", "y", "1"}, text):
			return data.NewBool(true)
		case slices.Contains([]string{"false", "f", "no", "n", "0"}, text):
			return data.NewBool(false)
		}
		return env.fail(Fault{
			Message: "this is neither true nor false",
			Value:   value,
			Hint:    "map other spellings through a lookup",
		})
	}), nil
}

func absolute(c Compiler, args []*Expr) (*Expr, error) {
	x := c.AsNumber(args[0])
	if x.fraction != nil {
		return fractional(func(env *Env) *big.Rat {
			if result := x.fraction(env); result != nil {
				return result.Abs(result)
			}
			return nil
		}), nil
	}
	result := numeric(func(env *Env) (data.Decimal, bool) {
		number, ok := x.number(env)
		return number.Abs(), ok
	})
	result.words = mappedWords(x, func(number data.Decimal) (data.Decimal, bool) { return number.Abs(), true })
	return result, nil
}

func round(c Compiler, args []*Expr) (*Expr, error) {
	places, err := constantInt(args[1], "the places", -data.MaxDigits)
	if err != nil {
		return nil, err
	}
	var modes []string
	for _, mode := range data.Roundings() {
		modes = append(modes, string(mode))
	}
	mode := args[2].constant.Text()
	if !slices.Contains(modes, mode) {
		return nil, problemf("unknown rounding mode %q", mode).WithHint(suggest.Hint(mode, modes))
	}
	return rounded(c.AsNumber(args[0]), places, data.Rounding(mode)), nil
}

func rounded(x *Expr, places int, mode data.Rounding) *Expr {
	result := numeric(func(env *Env) (data.Decimal, bool) {
		if x.fraction == nil {
			if number, ok := x.number(env); ok {
				return env.checked(number.Round(places, mode))
			}
		} else if fraction := x.fraction(env); fraction != nil {
			return env.checked(data.RoundRat(fraction, places, mode))
		}
		return data.Decimal{}, false
	})
	result.words = mappedWords(x, func(number data.Decimal) (data.Decimal, bool) {
		nearest, err := number.Round(places, mode)
		return nearest, err == nil
	})
	return result
}

// extreme skips null, as SQL's LEAST and GREATEST do.
func extreme(wanted int) func(Compiler, []*Expr) (*Expr, error) {
	return func(c Compiler, args []*Expr) (*Expr, error) {
		c = c.of(new(Expr).reading(args...).Reads...)
		var ordered []*Expr
		for _, arg := range args {
			ordered = append(ordered, c.ForOrdering(arg))
		}
		return c.alike(args, func(env *Env) data.Value {
			best := ordered[0].Eval(env)
			for _, arg := range ordered[1:] {
				next := arg.Eval(env)
				if sign, _ := c.order(env, next, best); sign == wanted || best.IsEmpty() {
					best = next
				}
			}
			return best
		}), nil
	}
}

func coalesce(c Compiler, args []*Expr) (*Expr, error) {
	return c.alike(args, func(env *Env) (value data.Value) {
		for _, arg := range args {
			value = arg.Eval(env)
			if !value.IsEmpty() {
				break
			}
		}
		return value
	}), nil
}

func conditional(c Compiler, args []*Expr) (*Expr, error) {
	branch := func(env *Env) int {
		if args[0].Holds(env) {
			return 1
		}
		return 2
	}
	if args[1].fraction != nil || args[2].fraction != nil {
		branches := []func(*Env) *big.Rat{1: c.AsNumber(args[1]).asFraction(), c.AsNumber(args[2]).asFraction()}
		return fractional(func(env *Env) *big.Rat { return branches[branch(env)](env) }), nil
	}
	return c.alike(args[1:], func(env *Env) data.Value { return args[branch(env)].Eval(env) }), nil
}

// alike returns an expression whose result is that of one of choices. It is a
// number if one of them is and the others could be.
func (c Compiler) alike(choices []*Expr, value func(*Env) data.Value) *Expr {
	kinds := map[Kind]bool{}
	for _, choice := range choices {
		if choice.constant.Kind() != data.Null {
			kinds[choice.Kind] = true
		}
	}
	x := valued(Unknown, value).reading(choices...)
	couldAllBeNumbers := len(kinds) == 1 || len(kinds) == 2 && kinds[Unknown]
	if kinds[Numeric] && couldAllBeNumbers {
		return c.AsNumber(x)
	}
	if len(kinds) == 1 {
		x.Kind = slices.Collect(maps.Keys(kinds))[0]
	}
	return x
}

func oneOf(c Compiler, args []*Expr) (*Expr, error) {
	var tests []*Expr
	for _, choice := range args[1:] {
		test, _ := c.binary(token.EQL, args[0], choice) // equality compiles for any operands
		tests = append(tests, test)
	}
	return logical(func(env *Env) bool {
		return slices.ContainsFunc(tests, func(test *Expr) bool { return test.Holds(env) })
	}), nil
}

func isEmpty(_ Compiler, args []*Expr) (*Expr, error) {
	return logical(func(env *Env) bool { return args[0].Eval(env).IsEmpty() }), nil
}

func nullIfEmpty(_ Compiler, args []*Expr) (*Expr, error) {
	return valued(Unknown, func(env *Env) data.Value {
		if value := args[0].Eval(env); !value.IsEmpty() {
			return value
		}
		return data.NewNull()
	}), nil
}

func timeFunction(kind Kind) func(Compiler, []*Expr) (*Expr, error) {
	return func(c Compiler, args []*Expr) (*Expr, error) {
		c = c.of(args[0].Reads...)
		for i, setting := range []*string{&c.DateFormat, &c.Zone}[:len(args)-1] {
			var err error
			*setting, err = constantText(args[i+1], "a format or zone")
			if err != nil {
				return nil, err
			}
		}
		return c.AsTime(args[0], kind)
	}
}
