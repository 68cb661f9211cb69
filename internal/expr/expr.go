package expr

import (
	"math/big"
	"slices"
	"unsafe"

	"github.com/validator/validator/checks/data"
)

// Kind is what is known of an expression's results before any record is read.
type Kind uint8

// The kinds. Any result may also be null.
const (
	Unknown Kind = iota
	Numeric
	Textual
	Logical
	Date
	Instant
)

// approximatePlaces is how far a quotient that never ends is followed where a tolerance applies.
const approximatePlaces = 60

// An Expr is a compiled expression. After evaluating one, ask the Env whether it Failed.
type Expr struct {
	Kind Kind
	// Reads lists the fields that the result depends on.
	Reads []*Field

	value    func(*Env) data.Value
	number   func(*Env) (data.Decimal, bool) // set if Numeric
	fraction func(*Env) *big.Rat             // set if the number may be no decimal; nil is null
	constant data.Value                      // set for a literal
	slot     int                             // one more than the slot of a bare field, or 0

	// These are set where there is a way to run over a column: see columns.go.
	texts func(*Env) data.Texts
	words func(*Env) []data.Word
}

// Eval returns the result.
func (x *Expr) Eval(env *Env) data.Value {
	if x.slot > 0 {
		return env.get(x.slot - 1)
	}
	return x.value(env)
}

// Column returns the place in the current record of the value that x is, or -1 if x is anything more.
func (x *Expr) Column(env *Env) int {
	if x.slot == 0 || len(env.places[x.slot-1].rest) > 0 {
		return -1
	}
	return env.places[x.slot-1].index
}

// IsNotIn reports whether x is a bare field that records of the current shape do not have.
func (x *Expr) IsNotIn(env *Env) bool { return x.slot > 0 && env.places[x.slot-1].index < 0 }

// Number returns the result of a Numeric expression without spelling it out. If there is none, Blank has it.
func (x *Expr) Number(env *Env) (data.Decimal, bool) { return x.number(env) }

// Blank returns the null, empty or absent value that the last Number had in place of a number.
func (e *Env) Blank() data.Value { return e.blank }

// Holds reports whether the result is true. One that is neither a boolean nor null is a fault.
func (x *Expr) Holds(env *Env) bool {
	value := x.Eval(env)
	truth, ok := value.Bool()
	if !ok && !value.IsEmpty() {
		env.fail(Fault{
			Message: "this is neither true nor false",
			Value:   value,
			Hint:    `compare it with something, as in status == "paid"`,
		})
	}
	return truth
}

// Approximate lets a quotient that never ends have a result, for use under a tolerance.
func (x *Expr) Approximate() *Expr {
	if x.fraction == nil {
		return x
	}
	return rounded(x, approximatePlaces, data.HalfEven).reading(x)
}

// reading notes that x depends on its operands.
func (x *Expr) reading(operands ...*Expr) *Expr {
	for _, operand := range operands {
		for _, field := range operand.Reads {
			if !slices.Contains(x.Reads, field) {
				x.Reads = append(slices.Clip(x.Reads), field)
			}
		}
	}
	return x
}

func (x *Expr) label() string {
	if len(x.Reads) == 0 {
		return "a value"
	}
	return x.Reads[0].Text
}

func valued(kind Kind, value func(*Env) data.Value) *Expr { return &Expr{Kind: kind, value: value} }

func logical(holds func(*Env) bool) *Expr {
	return valued(Logical, func(env *Env) data.Value { return data.NewBool(holds(env)) })
}

func numeric(number func(*Env) (data.Decimal, bool)) *Expr {
	return &Expr{Kind: Numeric, number: number, value: func(env *Env) data.Value {
		result, ok := number(env)
		if !ok {
			return env.blank
		}
		start := len(env.scratch)
		env.scratch = result.Append(env.scratch)
		return data.Scalar(data.Number, env.written(start))
	}}
}

func fractional(fraction func(*Env) *big.Rat) *Expr {
	x := numeric(func(env *Env) (data.Decimal, bool) {
		if result := fraction(env); result != nil {
			return env.checked(data.FromRat(result))
		}
		return data.Decimal{}, false
	})
	x.fraction = fraction
	return x
}

// asFraction returns a Numeric expression's results as fractions.
func (x *Expr) asFraction() func(*Env) *big.Rat {
	if x.fraction != nil {
		return x.fraction
	}
	return func(env *Env) *big.Rat {
		if number, ok := x.number(env); ok {
			return number.Rat()
		}
		return nil
	}
}

func literal(value data.Value) *Expr {
	x := valued(Unknown, func(*Env) data.Value { return value })
	x.constant = value
	switch value.Kind() {
	case data.Number:
		number, _ := value.Number()
		x.Kind = Numeric
		x.number = func(*Env) (data.Decimal, bool) { return number, true }
		x.words = constantWords(number)
	case data.Text:
		x.Kind = Textual
	case data.Bool:
		x.Kind = Logical
	}
	return x
}

func (e *Env) checked(number data.Decimal, err error) (data.Decimal, bool) {
	if err != nil {
		e.blank = e.fail(Fault{Message: err.Error()})
	}
	return number, err == nil
}

// written returns the scratch text from an offset on, without copying.
func (e *Env) written(start int) string {
	return unsafe.String(unsafe.SliceData(e.scratch[start:]), len(e.scratch)-start)
}

// AppendKey appends the text by which a value is matched as a key: a number in its shortest spelling, text as it is.
func AppendKey(out []byte, value data.Value) []byte {
	switch value.Kind() {
	case data.Number:
		if number, ok := value.Number(); ok {
			return number.Append(out)
		}
	case data.List, data.Object:
		return value.AppendJSON(out)
	}
	return append(out, value.Text()...)
}
