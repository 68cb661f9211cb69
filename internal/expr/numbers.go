package expr

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validator/validator/checks/data"
)

// DecimalHint says how to declare the decimal mark of a side.
func DecimalHint(side string) string {
	hint := "declare the decimal mark: " + side + `: decimal: "," (or ".") in the contract`
	if side == "source" {
		hint += `, or --decimal ","`
	}
	return hint
}

// AsNumber reads the results of x as numbers, in any spelling that has one reading.
func (c Compiler) AsNumber(x *Expr) *Expr { return c.parseNumber(x, false) }

// ForOrdering returns x for putting in order. If no decimal mark is declared, it notes the one that each number
// has, so that 1.200 beside decimal commas is a question, as it is in arithmetic.
func (c Compiler) ForOrdering(x *Expr) *Expr {
	mayBeText := x.Kind == Unknown || x.Kind == Textual
	if !mayBeText || len(x.Reads) == 0 || c.of(x.Reads...).Decimal != "" {
		return x
	}
	site := c.site(x)
	return valued(x.Kind, func(env *Env) data.Value {
		value := x.Eval(env)
		if value.IsText() && strings.ContainsAny(value.Text(), ".,") {
			env.note(site, markIn(value.Text()))
		}
		return value
	}).reading(x)
}

// markIn says what a text tells of its file's decimal mark.
func markIn(text string) convention {
	if _, isPlain := data.ParsePlain(text); isPlain {
		return pointIn(text)
	}
	_, met, ambiguous, isNumber := readNumber(text, "")
	if !isNumber || ambiguous {
		return noConvention
	}
	return met
}

// parseNumber drops a final % if asked to. It never scales.
func (c Compiler) parseNumber(x *Expr, percent bool) *Expr {
	if x.Kind == Numeric {
		return x
	}
	site := c.site(x)
	reading := c.of(x.Reads...).Reading
	general := func(env *Env) (data.Decimal, bool) { return reading.number(env, x.Eval(env), site, percent) }
	if x.slot == 0 || reading.Decimal == "," {
		return numeric(general).reading(x)
	}
	// Several expressions often read one field, which is then parsed once.
	parsed := numeric(func(env *Env) (data.Decimal, bool) {
		at := &env.places[x.slot-1]
		if at.parsedIn != env.loads {
			if at.index < 0 || len(at.rest) > 0 || env.values[at.index].Kind() > data.Cell {
				return general(env)
			}
			value := &env.values[at.index]
			number, ok := data.ParsePlain(value.Text())
			if !ok {
				return general(env)
			}
			at.number = number
			at.parsedIn = env.loads
			at.met = noConvention
			if number.HasPoint() && value.Kind() != data.Number {
				at.met = pointIn(value.Text())
			}
		}
		if at.met != noConvention && reading.Decimal == "" {
			env.note(site, at.met)
		}
		return at.number, true
	})
	parsed.words = fieldNumbers(x, site, reading.Decimal == "")
	return parsed.reading(x)
}

// pointIn says what the point in a number tells of its file.
func pointIn(digits string) convention {
	if MayBeThousands(digits) {
		return pointOrThousands
	}
	return decimalPoint
}

func (r Reading) number(env *Env, value data.Value, site int, percent bool) (data.Decimal, bool) {
	text := strings.TrimSpace(value.Text())
	switch kind := value.Kind(); {
	case kind == data.Number:
		if number, ok := value.Number(); ok {
			return number, true
		}
	case kind == data.Null, kind == data.Cell && text == "":
		env.blank = data.Scalar(kind, "")
		return data.Decimal{}, false
	case kind == data.Absent:
		env.blank = env.fail(Fault{
			Message: env.program.sites[site] + " gives no value to compute with",
			Hint:    "give it a default with coalesce(x, 0)",
		})
		return data.Decimal{}, false
	case kind == data.Text, kind == data.Cell:
		if number, ok := data.ParsePlain(text); ok && r.Decimal != "," && !number.HasPoint() {
			return number, true
		}
		if percent {
			text = strings.TrimSuffix(text, "%")
		}
		if number, met, ok := r.spelt(env, value, text); ok {
			env.note(site, met)
			return number, true
		}
	}
	env.blank = env.fail(Fault{
		Message: "this is not a number",
		Value:   value,
		Hint:    "if it stands for no value, list it under null_values",
	})
	return data.Decimal{}, false
}

func (r Reading) looseNumber(env *Env, value data.Value) (data.Decimal, bool) {
	if value.Kind() != data.Text && value.Kind() != data.Cell {
		return value.Number()
	}
	number, _, ok := r.spelt(env, value, value.Text())
	return number, ok
}

// spelt takes 1,234 for a thousand in a stream of objects, as Railyard does in JSON, and for ambiguous in a table.
func (r Reading) spelt(env *Env, value data.Value, text string) (data.Decimal, convention, bool) {
	number, met, ambiguous, ok := readNumber(text, r.Decimal)
	if ok && ambiguous && (env.shape == nil || env.shape.Columns) {
		env.fail(Fault{
			Message:   "the comma may be a decimal mark or part thousands",
			Value:     value,
			Hint:      DecimalHint(r.Side),
			Ambiguous: true,
		})
		return number, met, false
	}
	return number, met, ok
}

// ReadNumber returns the likeliest reading of a number, for explaining a difference.
func ReadNumber(text string) (data.Decimal, bool) {
	number, _, _, ok := readNumber(text, "")
	return number, ok
}

// readNumber reads a number as people write it: with a sign or in brackets, a
// currency sign, grouped digits and either decimal mark. mark is "" if it is not
// declared; a number such as 1,234 is then ambiguous, and read as a thousand.
func readNumber(text, mark string) (number data.Decimal, met convention, ambiguous, ok bool) {
	number, isPlain := data.ParsePlain(text)
	switch {
	case !isPlain || mark == ",":
		return readAnySpelling(text, mark)
	case mark == "" && strings.Contains(text, "."):
		return number, pointIn(text), false, true
	default:
		return number, noConvention, false, true
	}
}

// readAnySpelling is readNumber without the shorter way for plain numbers, which nearly all are.
func readAnySpelling(text, mark string) (number data.Decimal, met convention, ambiguous, ok bool) {
	digits, negative, ok := unwrapNumber(text)
	if !ok {
		return number, met, false, false
	}
	exponent := ""
	if at := strings.IndexAny(digits, "eE"); at > 0 {
		digits, exponent = digits[:at], digits[at:]
	}
	if mark == "" {
		mark, met, ambiguous = decimalMark(digits)
	} else if mark == "," && strings.Contains(digits, mark) {
		met = commaInRow
	}
	whole, fraction, _ := strings.Cut(digits, mark)
	whole, ok = ungroup(whole)
	if !ok || whole+fraction == "" || !allDigits(fraction) {
		return number, met, false, false
	}
	plain := "0"
	if trimmed := strings.TrimLeft(whole, "0"); trimmed != "" {
		plain = trimmed
	}
	if fraction != "" {
		plain += "." + fraction
	}
	number, ok = data.ParseNumber(plain + exponent)
	if negative {
		number = number.Neg()
	}
	return number, met, ambiguous, ok
}

var dollarPrefix = regexp.MustCompile(`^[A-Z]{1,2}\$`) // R$, US$

// accountingZero is how a spreadsheet's accounting format shows zero: a dash beside a currency sign.
var accountingZero = regexp.MustCompile(`^[\s\pZ]*([A-Z]{0,2}\p{Sc}[\s\pZ]*-|-[\s\pZ]*\p{Sc})[\s\pZ]*$`)

// unwrapNumber takes one sign and one currency sign from around the digits.
func unwrapNumber(text string) (digits string, negative, ok bool) {
	if !strings.ContainsAny(text, "0123456789") && strings.Contains(text, "-") && accountingZero.MatchString(text) {
		return "0", false, true
	}
	signs, currencies := 0, 0
	for {
		text = strings.TrimSpace(text)
		first, firstSize := utf8.DecodeRuneInString(text)
		last, lastSize := utf8.DecodeLastRuneInString(text)
		switch {
		case first == '(' && last == ')':
			text = text[1 : len(text)-1]
			negative = true
			signs++
		case first == '-' || first == '−' || first == '+':
			text = text[firstSize:]
			negative = first != '+'
			signs++
		case last == '-' || last == '−':
			text = text[:len(text)-lastSize]
			negative = true
			signs++
		case first >= 'A' && first <= 'Z' && dollarPrefix.MatchString(text):
			text = text[strings.IndexByte(text, '$')+1:]
			currencies++
		case unicode.Is(unicode.Sc, first):
			text = text[firstSize:]
			currencies++
		case unicode.Is(unicode.Sc, last):
			text = text[:len(text)-lastSize]
			currencies++
		default:
			return text, negative, signs <= 1 && currencies <= 1
		}
	}
}

// decimalMark finds the decimal mark that digits use or, by their grouping, imply.
func decimalMark(digits string) (mark string, met convention, ambiguous bool) {
	at := strings.LastIndexAny(digits, ".,")
	if at < 0 {
		return ".", noConvention, false
	}
	last, before := digits[at:at+1], digits[:at]
	couldGroup := len(digits)-at == len(",000") && len(before) >= 1 && len(before) <= 3 &&
		allDigits(before) && before[0] != '0'
	repeated := strings.Contains(before, last) // only a mark that groups can stand twice
	switch {
	case last == "," && (couldGroup || repeated):
		return ".", decimalPoint, couldGroup
	case last == "," || repeated:
		return ",", decimalComma, false
	case couldGroup:
		return ".", pointOrThousands, false
	default:
		return ".", decimalPoint, false
	}
}

// ungroup removes one kind of separator from digits in groups of three or, as in India, of two before the last three.
func ungroup(whole string) (string, bool) {
	at := strings.IndexAny(whole, ".,' \u00a0\u202f\u2009\u2019")
	if at < 0 {
		return whole, allDigits(whole)
	}
	separator, _ := utf8.DecodeRuneInString(whole[at:])
	groups := strings.Split(whole, string(separator))
	size := 3
	if len(groups) > 2 && len(groups[1]) == 2 && separator == ',' {
		size = 2
	}
	ok := at >= 1 && at <= size && whole[0] != '0' && len(groups[len(groups)-1]) == 3
	for _, group := range groups[1 : len(groups)-1] {
		ok = ok && len(group) == size
	}
	whole = strings.Join(groups, "")
	return whole, ok && allDigits(whole)
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
