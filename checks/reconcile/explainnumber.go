package reconcile

import (
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// explainNumbers explains two numbers in plain spelling. tolerable is set if a tolerance would apply to them.
func explainNumbers(expected, observed data.Decimal, tolerable bool) explanation {
	if expected.Cmp(observed) == 0 {
		return equalAsNumbers
	}
	why := explanation{cause: signOrScale(expected, observed), measured: true, gap: expected.Sub(observed).Abs()}
	if why.cause != "" {
		return why
	}
	switch rounding := roundingOf(expected, observed); {
	case !tolerable:
		return explanation{cause: "a different value", obvious: true}
	case rounding != "":
		why.cause = rounding
		why.hint = "if that is meant, round in a formula or give the mapping a tolerance"
		why.remedy.tolerant = true
	case isSlight(why.gap, expected):
		why.cause = "slightly off"
		why.obvious = true
		why.remedy.tolerant = true
	default:
		why.cause = "a different number"
		why.obvious = true
	}
	return why
}

// isSlight reports whether a gap is below 1% of a number and below 1. A wider one is nothing to suggest a
// tolerance for.
func isSlight(gap, of data.Decimal) bool {
	onePercent, err := of.Abs().Mul(data.NewDecimal(1, -2))
	return err == nil && gap.Cmp(onePercent) < 0 && gap.Cmp(data.NewDecimal(1, 0)) < 0
}

var equalAsNumbers = explanation{
	cause: "equal as numbers",
	hint: `if the spelling may change, map the field with transform: "parse_number" ` +
		"(`validator init --from` drafts a contract)",
	remedy: remedy{transform: "parse_number"},
}

// explainSpeltNumbers explains two numbers of which one has a currency sign, grouped digits or the like.
// numeric is set if the mapping has already read the source's as a number.
func explainSpeltNumbers(want, got string, numeric bool) (explanation, bool) {
	expected, isNumber := expr.ReadNumber(want)
	if !isNumber {
		return explanation{}, false
	}
	observed, isNumber := expr.ReadNumber(got)
	switch {
	case !isNumber:
		return explanation{}, false
	case expected.Cmp(observed) != 0:
		why := explanation{cause: signOrScale(expected, observed), measured: true, gap: expected.Sub(observed).Abs()}
		if why.cause == "" {
			why.cause = "a different number"
			why.obvious = true
		}
		return why, true
	case numeric:
		return explanation{
			cause:  "equal as numbers, but not spelt plainly",
			hint:   `write a plain number, or declare how the file spells them: derived: decimal: "," (or ".")`,
			remedy: equalAsNumbers.remedy,
		}, true
	default:
		return equalAsNumbers, true
	}
}

// signOrScale names a flipped sign or a factor that is a power of ten, or returns "".
func signOrScale(expected, observed data.Decimal) string {
	const mostZeros = 9
	if expected.Cmp(observed.Neg()) == 0 {
		return "sign flipped"
	}
	digits, exponent, fits := expected.Word()
	otherDigits, otherExponent, otherFits := observed.Word()
	zeros := int(otherExponent - exponent)
	switch {
	case !fits || !otherFits || digits != otherDigits || max(zeros, -zeros) > mostZeros:
		return ""
	case zeros > 0:
		return "scaled by 1" + strings.Repeat("0", zeros)
	default:
		return "scaled by 1/1" + strings.Repeat("0", -zeros)
	}
}

// roundingOf says how expected was cut down to the places that observed has, or returns "" if it was not.
func roundingOf(expected, observed data.Decimal) string {
	_, exponent, ok := observed.Word()
	if !ok || observed.Sign() == 0 {
		return ""
	}
	places := max(-int(exponent), 0)
	gives := func(mode data.Rounding) bool {
		rounded, err := expected.Round(places, mode)
		return err == nil && rounded.Cmp(observed) == 0
	}
	switch {
	case gives(data.HalfUp) || gives(data.HalfEven):
		return "rounded"
	case gives(data.Down):
		return "decimal places cut off"
	default:
		return ""
	}
}
