package reconcile

import (
	"strings"
	"time"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// The byte that follows the value of a field under preserve_sign is its sign, or noSign.
const noSign = 2

// expect appends what a field should be, given the source record in env. It leaves only an ambiguous fault in env.
func (f *field) expect(out payload, env *expr.Env) payload {
	var value data.Value
	if f.expected.Kind != expr.Numeric {
		value = f.expected.Eval(env)
	} else if number, ok := f.expected.Number(env); !ok {
		value = env.Blank()
	} else if !env.Failed() {
		return out.number(number)
	}
	if env.Failed() {
		return f.unexpectable(out, env)
	}
	lacksValue := value.Kind() == data.Absent && !f.Optional && !f.Inferred
	if lacksValue && (f.raw == nil || f.raw.Eval(env).Kind() != data.Absent) {
		return out.fault(expr.Fault{
			Message: "the expression gives no value: a lookup lacks the key, or the record a field",
			Hint:    "add the key, or give a default with coalesce(x, null)",
		})
	}
	return f.encodeSource(out, value)
}

func (f *field) encodeSource(out payload, value data.Value) payload {
	switch {
	case value.Kind() == data.Absent && !f.Optional && !f.Inferred:
		return append(out, tagMissing)
	case value.Kind() == data.Time && f.parsed != nil:
		return out.value(data.NewText(value.Text())) // as the derived side spells it, most of the time
	default:
		return out.value(value)
	}
}

// unexpectable appends what stands for a source value whose expression has failed.
func (f *field) unexpectable(out payload, env *expr.Env) payload {
	if env.Ambiguous() {
		return append(out, tagAbsent)
	}
	fault := env.TakeFault()
	if f.raw != nil && f.raw.Eval(env).Kind() == data.Absent {
		return f.encodeSource(out, data.Value{})
	}
	if f.unparsed == nil {
		return out.fault(fault)
	}
	// A tolerance also takes NaN, infinity, and lists and objects with numbers in them.
	value := f.unparsed.Eval(env)
	failed := env.TakeFault().Message != ""
	if !failed && (value.Kind() >= data.List || nonFinite(value) != "") {
		return out.value(value)
	}
	return out.fault(fault)
}

// observe appends a field of the derived record in env. What cannot be read as the mapping's type is kept as it
// is, and so differs.
func (f *field) observe(out payload, env *expr.Env) payload {
	value := f.observed.Eval(env)
	if env.Failed() {
		return f.unobservable(out, env)
	}
	if f.parsed != nil {
		value = f.parse(env, value)
	}
	if f.numeric {
		if number, ok := value.Number(); ok {
			return out.number(number)
		}
	}
	return out.value(value)
}

// unobservable appends what stands for a derived value whose own transform has failed.
func (f *field) unobservable(out payload, env *expr.Env) payload {
	if env.Ambiguous() {
		return append(out, tagAbsent)
	}
	fault := env.TakeFault()
	if f.stored.Eval(env).Kind() == data.Absent {
		return append(out, tagAbsent)
	}
	// No fault of the source starts like this, so two faults never have the same bytes and never match.
	fault.Message = "in the derived data: " + fault.Message
	return out.fault(fault)
}

// parse reads a derived value as a number or a time. A time is returned as text, as encodeSource stores it.
func (f *field) parse(env *expr.Env, value data.Value) data.Value {
	if f.parsed.Kind != expr.Numeric && f.isoOnly {
		if f.needsNoParsing(value) {
			return data.NewText(value.Text())
		}
		if _, iso := data.ParseISO(value.Text()); !iso {
			return value
		}
	}
	parsed := f.parsed.Eval(env)
	switch {
	case env.Ambiguous():
		return value
	case env.Failed():
		env.TakeFault()
		return value
	case parsed.Kind() == data.Time:
		return data.NewText(parsed.Text())
	default:
		return parsed
	}
}

// needsNoParsing reports whether a derived value has the form in which the field's expected times are spelt.
// Parsing it as ISO 8601 would then give the same text, or fail and leave it as it is.
func (f *field) needsNoParsing(value data.Value) bool {
	const instant = "2006-01-02T15:04:05Z"
	text := value.Text()
	switch {
	case !value.IsText():
		return false
	case f.parsed.Kind == expr.Date:
		return len(text) == len(time.DateOnly)
	default:
		return f.parsed.Kind == expr.Instant && len(text) == len(instant) &&
			text[10] == 'T' && text[13] == ':' && text[16] == ':' && text[19] == 'Z'
	}
}

// appendSign appends the sign of a value, if it reads as a number.
func appendSign(out payload, value data.Value) payload {
	number, ok := value.Number()
	if !ok && value.IsText() {
		number, ok = expr.ReadNumber(strings.TrimSuffix(strings.TrimSpace(value.Text()), "%"))
	}
	if !ok {
		return append(out, noSign)
	}
	return append(out, byte(number.Sign()))
}
