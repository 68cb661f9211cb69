package source

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// respell returns a YAML or TOML number, whose grammar has been checked, as JSON spells it.
func respell(spelling string, at reports.Position) (data.Value, error) {
	digits, sign := strings.TrimLeft(spelling, "+-"), ""
	if spelling[0] == '-' {
		sign = "-"
	}
	switch word := strings.ToLower(strings.TrimPrefix(digits, ".")); {
	case len(digits) > data.MaxDigits:
		return data.Value{}, errHugeNumber(at)
	case word == "inf" || word == "nan":
		return data.Value{}, reports.Problemf(
			at,
			"%s is not a finite number, so it cannot be compared",
			spelling,
		).WithHint(
			"put it in quotes to keep it as text",
		)
	case len(digits) > 2 && strings.Contains("xob", digits[1:2]):
		whole, _ := new(big.Int).SetString(digits, 0)
		digits = whole.String()
	default:
		end := strings.IndexAny(digits+"e", "eE")
		whole, fraction, _ := strings.Cut(digits[:end], ".")
		digits = strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+fraction, ".") + digits[end:]
	}
	if _, ok := data.ParseNumber(sign + digits); !ok {
		return data.Value{}, errHugeNumber(at)
	}
	return data.Scalar(data.Number, sign+digits), nil
}

func errHugeNumber(at reports.Position) error {
	return reports.Problemf(at, "this number's length or exponent is past the limit of %d digits", data.MaxDigits).
		WithHint("write it as text if it is not meant for arithmetic")
}

// errPastParser is errTooDeep for values that nest deeper than any setting admits.
func errPastParser(at reports.Position) error {
	return reports.Problemf(
		at,
		"values nest too deeply: the limit depth cannot be raised past %d",
		data.MaxDepth,
	).WithHint(
		"flatten the data",
	)
}

func errTooDeep(limits data.Limits, at reports.Position) error {
	return limits.Exceeded(data.Depth, at, "values nest too deeply")
}
