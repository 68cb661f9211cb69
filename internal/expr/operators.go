package expr

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"cuelang.org/go/cue/token"

	"github.com/validator/validator/checks/data"
)

func (c Compiler) unary(op token.Token, operand *Expr) (*Expr, error) {
	switch op {
	case token.NOT:
		return logical(func(env *Env) bool { return !operand.Holds(env) }).reading(operand), nil
	case token.ADD:
		return c.AsNumber(operand), nil
	case token.SUB:
		if number, ok := operand.constant.Number(); ok && operand.Kind == Numeric {
			return literal(number.Neg().Value()), nil
		}
		return c.arithmetic(token.SUB, literal(data.NewInt(0)), operand).reading(operand), nil
	default:
		return nil, problemf("%s needs a value on its left", op).WithHint("name the field, as in total >= 0")
	}
}

func (c Compiler) binary(op token.Token, x, y *Expr) (*Expr, error) {
	switch op {
	case token.LAND:
		return logical(func(env *Env) bool { return x.Holds(env) && y.Holds(env) }), nil
	case token.LOR:
		return logical(func(env *Env) bool { return x.Holds(env) || y.Holds(env) }), nil
	case token.ADD, token.SUB, token.MUL, token.QUO:
		if op == token.ADD && (x.Kind == Textual || y.Kind == Textual) && x.Kind != Numeric && y.Kind != Numeric {
			return concat(x, y), nil
		}
		return c.arithmetic(op, x, y), nil
	case token.EQL, token.NEQ:
		equal := c.equality(x, y)
		return logical(func(env *Env) bool { return equal(env) == (op == token.EQL) }), nil
	case token.LSS, token.LEQ, token.GTR, token.GEQ:
		order := c.ordering(x, y)
		return logical(func(env *Env) bool {
			sign, ok := order(env)
			return ok && satisfies(op, sign)
		}), nil
	case token.MAT, token.NMAT:
		pattern, err := patternOf(y)
		return logical(func(env *Env) bool {
			return pattern.MatchString(env.text(x.Eval(env))) == (op == token.MAT)
		}), err
	default:
		return nil, problemf("the operator %s cannot be used on records", op).WithHint("write && for and, || for or")
	}
}

// satisfies reports whether the sign of a comparison makes one of < <= > >= true.
func satisfies(op token.Token, sign int) bool {
	switch op {
	case token.LSS:
		return sign < 0
	case token.LEQ:
		return sign <= 0
	case token.GTR:
		return sign > 0
	default:
		return sign >= 0
	}
}

func patternOf(x *Expr) (*regexp.Regexp, error) {
	if x.constant.Kind() != data.Text {
		return nil, problemf("a pattern must be written out as text")
	}
	pattern, err := regexp.Compile(x.constant.Text())
	if err != nil {
		return nil, problemf("%v", err).WithHint("patterns are in RE2 syntax")
	}
	return pattern, nil
}

// arithmetic stays in decimals, and so in machine words, until a division needs fractions.
func (c Compiler) arithmetic(op token.Token, x, y *Expr) *Expr {
	x, y = c.AsNumber(x), c.AsNumber(y)
	if divisor, ok := y.constant.Number(); op == token.QUO && ok && divisor.Sign() != 0 {
		if inverse, err := data.FromRat(new(big.Rat).Inv(divisor.Rat())); err == nil {
			op, y = token.MUL, literal(inverse.Value())
		}
	}
	if op == token.QUO || x.fraction != nil || y.fraction != nil {
		return fractionArithmetic(op, x.asFraction(), y.asFraction())
	}
	left, right := x.number, y.number
	result := numeric(func(env *Env) (data.Decimal, bool) {
		a, okA := left(env)
		b, okB := right(env)
		switch {
		case !okA || !okB:
			return a, false
		case op == token.ADD:
			return a.Add(b), true
		case op == token.SUB:
			return a.Sub(b), true
		default:
			return env.checked(a.Mul(b))
		}
	})
	result.words = combinedWords(x, y, map[token.Token]func(a, b, results []data.Word){
		token.ADD: data.AddWords, token.SUB: data.SubWords, token.MUL: data.MulWords,
	}[op])
	return result
}

// fractionBits bounds a fraction as data.MaxDigits bounds a decimal.
const fractionBits = 8 * data.MaxDigits

func fractionArithmetic(op token.Token, left, right func(*Env) *big.Rat) *Expr {
	apply := map[token.Token]func(z, a, b *big.Rat) *big.Rat{
		token.ADD: (*big.Rat).Add, token.SUB: (*big.Rat).Sub, token.MUL: (*big.Rat).Mul, token.QUO: (*big.Rat).Quo,
	}[op]
	return fractional(func(env *Env) *big.Rat {
		a, b := left(env), right(env)
		if a == nil || b == nil {
			return nil
		}
		err := data.ErrDivisionByZero
		if op != token.QUO || b.Sign() != 0 {
			apply(a, a, b)
			if a.Num().BitLen()+a.Denom().BitLen() <= fractionBits {
				return a
			}
			err = data.ErrTooLong
		}
		env.blank = env.fail(Fault{Message: err.Error()})
		return nil
	})
}

// equality is data.Equal, but text beside a number is read as one, and an absent value equals the literal null.
func (c Compiler) equality(x, y *Expr) func(*Env) bool {
	if x.constant.Kind() == data.Null {
		x, y = y, x
	}
	if y.constant.Kind() == data.Null {
		return func(env *Env) bool {
			value := x.Eval(env)
			return value.Kind() == data.Absent || data.Equal(value, y.constant)
		}
	}
	if x.Kind != Textual && y.Kind != Textual && (x.Kind == Numeric || y.Kind == Numeric) {
		left, right := c.AsNumber(x), c.AsNumber(y)
		order := numberOrder(left, right)
		return func(env *Env) bool {
			sign, ok := order(env)
			if ok {
				return sign == 0
			}
			return !env.Failed() && x.Eval(env).IsEmpty() && y.Eval(env).IsEmpty()
		}
	}
	required := strictTypeOf(x, y)
	return func(env *Env) bool {
		a, b := x.Eval(env), y.Eval(env)
		for _, value := range []data.Value{a, b} {
			if required != nil && !value.IsEmpty() && !required.holds(value) {
				env.fail(Fault{Message: required.message, Value: value, Hint: required.hint})
			}
		}
		return data.Equal(a, b)
	}
}

// A strictType is one that a value must have to be compared with it. Otherwise "yes" would be unequal to
// true, and 3/4/2026 to a date, with no word of why.
type strictType struct {
	holds         func(data.Value) bool
	message, hint string
}

func strictTypeOf(operands ...*Expr) *strictType {
	isTime := func(value data.Value) bool {
		_, ok := data.ParseISO(value.Text())
		return ok
	}
	for _, x := range operands {
		switch {
		case x.Kind == Logical:
			return &strictType{func(value data.Value) bool {
				_, ok := value.Bool()
				return ok
			}, "this is compared with a boolean, and is none", "read it with boolean(x)"}
		case x.Kind == Date || x.Kind == Instant || isTime(x.constant):
			return &strictType{
				isTime,
				"this is compared with a date, and is not spelt as ISO 8601",
				"read it with date(x) or timestamp(x)",
			}
		}
	}
	return nil
}

// ordering compares two values. Null is neither less nor more than anything.
func (c Compiler) ordering(x, y *Expr) func(*Env) (sign int, ok bool) {
	if x.Kind == Numeric || y.Kind == Numeric {
		return numberOrder(c.AsNumber(x), c.AsNumber(y))
	}
	c = c.of(slices.Concat(x.Reads, y.Reads)...)
	x, y = c.ForOrdering(x), c.ForOrdering(y)
	return func(env *Env) (int, bool) { return c.order(env, x.Eval(env), y.Eval(env)) }
}

func numberOrder(x, y *Expr) func(*Env) (int, bool) {
	if x.fraction == nil && y.fraction == nil {
		return func(env *Env) (int, bool) {
			a, okA := x.number(env)
			b, okB := y.number(env)
			return a.Cmp(b), okA && okB
		}
	}
	left, right := x.asFraction(), y.asFraction()
	return func(env *Env) (int, bool) {
		if a, b := left(env), right(env); a != nil && b != nil {
			return a.Cmp(b), true
		}
		return 0, false
	}
}

// Order compares two values of unknown type: as numbers, as times, or else as text.
// It reports false if they are not of one type, or either has two readings.
func Order(a, b data.Value) (sign int, ok bool) { return Reading{}.order(&Env{}, a, b) }

func (r Reading) order(env *Env, a, b data.Value) (sign int, ok bool) {
	if a.IsEmpty() || b.IsEmpty() {
		return 0, false
	}
	s, sIsTime := data.ParseISO(a.Text())
	t, tIsTime := data.ParseISO(b.Text())
	if sIsTime && tIsTime && s.Zoned == t.Zoned {
		return s.Time.Compare(t.Time), !env.Failed()
	}
	x, xIsNumber := r.looseNumber(env, a)
	y, yIsNumber := r.looseNumber(env, b)
	isOtherType := xIsNumber || yIsNumber || sIsTime || tIsTime
	switch {
	case env.Failed():
		return 0, false
	case xIsNumber && yIsNumber:
		return x.Cmp(y), true
	case a.IsText() && b.IsText() && !isOtherType && !numericDate.MatchString(a.Text()):
		return strings.Compare(a.Text(), b.Text()), true
	}
	env.fail(Fault{
		Message: "the two values cannot be put in order",
		Value:   a,
		Hint:    "wrap both in number(), date() or timestamp()",
	})
	return 0, false
}
