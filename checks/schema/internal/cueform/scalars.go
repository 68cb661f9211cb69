package cueform

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"
	"github.com/cockroachdb/apd/v3"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/checks/schema/internal/pattern"
)

var types = map[string]form.Kinds{
	"_": form.AnyKind, "string": form.TextKind, "bool": form.BoolKind,
	"int": form.IntKind, "float": form.FloatKind, "number": form.NumberKind,
}

// integerRanges gives the least and the most of each sized type. uint has no most.
var integerRanges = map[string][2]string{
	"uint":   {"0", ""},
	"uint8":  {"0", "255"},
	"uint16": {"0", "65535"},
	"uint32": {"0", "4294967295"},
	"uint64": {"0", "18446744073709551615"},
	"int8":   {"-128", "127"},
	"int16":  {"-32768", "32767"},
	"int32":  {"-2147483648", "2147483647"},
	"int64":  {"-9223372036854775808", "9223372036854775807"},
}

var relations = map[token.Token]form.Relation{
	token.GEQ: form.AtLeast, token.GTR: form.MoreThan, token.LEQ: form.AtMost, token.LSS: form.LessThan,
}

// require adds a test, and its kinds: in CUE a bound on numbers also asks for a number.
func (f *flat) require(test *form.Test) bool {
	f.kinds = f.kinds & test.Kinds
	f.tests = append(f.tests, test)
	return true
}

// scalar adds a type, literal, bound or builtin without arguments.
func (f *flat) scalar(x ast.Expr, s *scope) bool {
	name := s.predeclared(x)
	if kinds, ok := types[name]; ok {
		f.kinds &= kinds
		return true
	}
	if limits, ok := integerRanges[name]; ok {
		f.kinds &= form.IntKind
		for i, relation := range []form.Relation{form.AtLeast, form.AtMost} {
			if limit, ok := data.ParsePlain(limits[i]); ok {
				f.require(form.Bound(position(x.Pos()), relation, limit))
			}
		}
		return true
	}
	switch x := x.(type) {
	case *ast.BottomLit:
		f.kinds = 0
		return true
	case *ast.SelectorExpr:
		return f.builtin(x, x, nil, s)
	case *ast.UnaryExpr:
		if test := f.bound(x, x.Op, x.X, s); test != nil && test.Kinds == form.NullKind {
			f.kinds = f.kinds &^ form.NullKind
			f.notNull = true
			return true
		} else if test != nil && test.Kinds != form.BoolKind { // CUE's !=true refuses false too
			return f.require(test)
		}
	}
	return f.enumeration(x, []ast.Expr{x}, s)
}

// bound returns the test that an operator makes against a constant, or nil.
func (c *compiler) bound(whole ast.Expr, op token.Token, operand ast.Expr, s *scope) *form.Test {
	limit := c.literal(operand, s)
	at := position(whole.Pos())
	relation, orders := relations[op]
	switch kind, number := form.KindOf(limit); {
	case kind == 0:
	case op == token.NEQ:
		return form.NotEqual(at, limit)
	case orders && kind&form.NumberKind != 0:
		return form.Bound(at, relation, number)
	case orders && kind == form.TextKind:
		return form.Text(at, "text "+op.String()+form.Show(limit), limit.Text(), func(text string) bool {
			return relation.Holds(strings.Compare(text, limit.Text()))
		})
	case (op == token.MAT || op == token.NMAT) && kind == form.TextKind:
		if c.patterns[limit.Text()] == nil {
			expression, err := regexp.Compile(limit.Text())
			if err != nil {
				return nil
			}
			c.patterns[limit.Text()] = pattern.New(expression)
		}
		return form.Matching(at, c.patterns[limit.Text()], op == token.MAT)
	}
	return nil
}

// enumeration adds a choice between literals, if that is what the branches are.
func (f *flat) enumeration(whole ast.Expr, branches []ast.Expr, s *scope) bool {
	var choices []data.Value
	var kinds form.Kinds
	for _, branch := range branches {
		choice := f.literal(branch, s)
		kind, _ := form.KindOf(choice)
		if kind&form.FloatKind != 0 {
			kind = form.FloatKind
		}
		// 1 is not 1.0, which a choice by value could not tell once both kinds are allowed.
		kinds |= kind
		if kind == 0 || kinds&form.NumberKind == form.NumberKind {
			return false
		}
		choices = append(choices, choice)
	}
	f.kinds &= kinds
	if kinds != form.NullKind {
		f.tests = append(f.tests, form.OneOf(position(whole.Pos()), choices))
	}
	return true
}

// maxHops ends a cycle of references to a constant.
const maxHops = 32

// constant follows references for as long as each has one value.
func (c *compiler) constant(x ast.Expr, s *scope) (ast.Expr, *scope) {
	for range maxHops {
		if inner, ok := x.(*ast.ParenExpr); ok {
			x = inner.X
		} else if target, ok := c.resolve(x, s); ok && len(target.values) == 1 && !target.scope.loose {
			x = target.values[0]
			s = target.scope
		} else {
			break
		}
	}
	return x, s
}

// literal returns the scalar that x stands for, or an absent value.
func (c *compiler) literal(x ast.Expr, s *scope) data.Value {
	x, _ = c.constant(x, s)
	sign := ""
	if negated, ok := x.(*ast.UnaryExpr); ok && negated.Op == token.SUB {
		x = negated.X
		sign = "-"
	}
	basic, ok := x.(*ast.BasicLit)
	switch {
	case !ok:
	case basic.Kind == token.INT || basic.Kind == token.FLOAT:
		var info literal.NumInfo
		var number apd.Decimal
		if literal.ParseNum(basic.Value, &info) != nil || info.Decimal(&number) != nil ||
			max(number.Exponent, -number.Exponent) > data.MaxDigits {
			break
		}
		spelling := sign + number.Text('f')
		if !info.IsInt() && !strings.Contains(spelling, ".") {
			spelling += ".0"
		}
		return data.Scalar(data.Number, spelling)
	case sign != "":
	case basic.Kind == token.NULL:
		return data.NewNull()
	case basic.Kind == token.TRUE || basic.Kind == token.FALSE:
		return data.NewBool(basic.Kind == token.TRUE)
	case basic.Kind == token.STRING && strings.HasPrefix(strings.TrimLeft(basic.Value, "#"), `"`):
		if text, err := literal.Unquote(basic.Value); err == nil {
			return data.NewText(text)
		}
	}
	return data.Value{}
}

var sizeBuiltins = map[string]struct {
	kind     form.Kinds
	relation form.Relation
}{
	"strings.MinRunes": {form.TextKind, form.AtLeast}, "strings.MaxRunes": {form.TextKind, form.AtMost},
	"list.MinItems": {form.ListKind, form.AtLeast}, "list.MaxItems": {form.ListKind, form.AtMost},
	"struct.MinFields": {form.ObjectKind, form.AtLeast}, "struct.MaxFields": {form.ObjectKind, form.AtMost},
}

var textBuiltins = map[string]struct {
	words string
	holds func(text, part string) bool
}{
	"strings.HasPrefix": {"text that starts with ", strings.HasPrefix},
	"strings.HasSuffix": {"text that ends with ", strings.HasSuffix},
	"strings.Contains":  {"text that contains ", strings.Contains},
}

// builtin adds a validator of CUE's standard library.
func (f *flat) builtin(whole, function ast.Expr, arguments []ast.Expr, s *scope) bool {
	pkg, member := imported(function)
	name := pkg + "." + member
	at := position(whole.Pos())
	timed := func(words, layout string) bool {
		return f.require(form.Text(at, words, time.Time{}.Format(layout), func(text string) bool {
			_, err := time.Parse(layout, text)
			return err == nil
		}))
	}
	switch {
	case len(arguments) == 0 && name == "time.Time":
		return timed("text that is an RFC 3339 time", time.RFC3339Nano)
	case len(arguments) == 0 && name == "list.UniqueItems":
		return f.require(form.Unique(at))
	case len(arguments) != 1:
		return false
	}
	argument := f.literal(arguments[0], s)
	kind, number := form.KindOf(argument)
	if size, ok := sizeBuiltins[name]; ok && kind == form.IntKind {
		limit, err := strconv.ParseUint(argument.Text(), 10, 31)
		return err == nil && f.require(form.Size(at, size.kind, size.relation, int(limit)))
	}
	if test, ok := textBuiltins[name]; ok && kind == form.TextKind {
		holds := func(text string) bool { return test.holds(text, argument.Text()) }
		return f.require(form.Text(at, test.words+form.Show(argument), argument.Text(), holds))
	}
	if name == "time.Format" && kind == form.TextKind {
		return timed("text that is a time spelt like "+argument.Text(), argument.Text())
	}
	return name == "math.MultipleOf" && number.Sign() > 0 && f.require(form.MultipleOf(at, number))
}
