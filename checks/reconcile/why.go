package reconcile

import (
	"math/big"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
)

// why names the likely cause of a difference, if it can. What it says holds no value.
func why(c *contrast, expected, observed data.Value, all []contrast, p pair) (cause, hint string) {
	for i := range all {
		if other := &all[i]; other != c && other.flaw == differs {
			itsExpected, itsObserved := other.values(p)
			if data.Equal(expected, itsObserved) && data.Equal(observed, itsExpected) {
				return "swapped with " + other.DerivedPath, ""
			}
		}
	}
	want, got := expected.Text(), observed.Text()
	switch {
	case expected.Kind() >= data.List && expected.Kind() == observed.Kind():
		return "first differs at " + firstDifference(expected, observed), ""
	case expected.IsEmpty() && observed.IsEmpty():
		return "null, empty text and absent all differ", `to read empty text as null, set null_values: [""] on the mapping`
	case expected.IsEmpty() || observed.IsEmpty() || expected.Kind() >= data.List || observed.Kind() >= data.List:
		return "", ""
	case isBoolean(expected) && (got == "0" || got == "1"):
		return "a boolean is not a number", `if 1 and 0 stand for true and false, map the field with transform: "boolean_to_integer"`
	case isBoolean(observed) && (want == "0" || want == "1"):
		return "a number is not a boolean", `if 1 and 0 stand for true and false, map the field with transform: "parse_boolean"`
	case want == got:
		return "the source has a " + expected.Kind().String() + ", and this is a " + observed.Kind().String(), ""
	case len(want) > 1 && want[0] == '0' && want[1] != '.' && strings.TrimLeft(want, "0") == strings.TrimLeft(got, "0") && len(got) < len(want):
		return "leading zeros lost", ""
	case norm.NFC.String(want) == norm.NFC.String(got):
		return "the same letters, with their accents " +
				"composed differently", "write both sides in one Unicode " +
				"normal form, such as NFC"
	case data.FoldName(want) == data.FoldName(got):
		return "only case or space differs", "if that is meant, add the transform trim, to_lowercase or to_uppercase"
	}
	x, isNumber := expr.ReadNumber(want)
	if y, bothAre := expr.ReadNumber(got); isNumber && bothAre {
		return whyNumbers(c, x, y)
	}
	if strings.HasPrefix(want, got) {
		return "truncated", ""
	}
	return "", ""
}

func whyNumbers(c *contrast, expected, observed data.Decimal) (cause, hint string) {
	switch {
	case expected.Cmp(observed) == 0 && c.numeric:
		return "equal as numbers, but not spelt plainly", `write a plain number, or declare how the file spells them: derived: decimal: "," (or ".")`
	case expected.Cmp(observed) == 0:
		return "equal as numbers", `if the spelling may change, map the field with transform: "parse_number" (` + "`validator init --from` drafts a contract)"
	case expected.Cmp(observed.Neg()) == 0:
		return "sign flipped", ""
	case expected.Sign() == 0 || observed.Sign() == 0:
		return "", ""
	}
	ratio, scaled := new(big.Rat).Quo(observed.Rat(), expected.Rat()).RatString(), "scaled by "
	power := strings.TrimPrefix(ratio, "1/")
	if len(power) <= len("1000000000") && strings.TrimRight(power, "0") == "1" {
		return scaled + ratio, ""
	}
	if _, exponent, ok := observed.Word(); ok {
		places := max(-int(exponent), 0)
		for _, mode := range []data.Rounding{data.HalfUp, data.HalfEven, data.Down} {
			if rounded, err := expected.Round(places, mode); err == nil && rounded.Cmp(observed) == 0 {
				return map[bool]string{true: "truncated", false: "rounded"}[mode == data.Down], "if that is meant, " +
					"round in a formula or give the mapping a tolerance"
			}
		}
	}
	return "", ""
}

func isBoolean(value data.Value) bool {
	_, ok := value.Bool()
	return ok
}
