package document

import (
	"cmp"
	"math/big"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// respell returns a YAML or TOML number, whose grammar has been checked, as JSON spells it.
func respell(spelling string, at reports.Position) (data.Value, error) {
	digits := strings.TrimLeft(spelling, "+-")
	sign := ""
	if spelling[0] == '-' {
		sign = "-"
	}
	switch word := strings.ToLower(strings.TrimPrefix(digits, ".")); {
	case len(digits) > data.MaxDigits:
		return data.Value{}, stream.ErrHugeNumber(at)
	case word == "inf" || word == "nan":
		return data.Value{}, reports.Problemf(at, "%s is not a finite number, so it cannot be compared", spelling).
			WithHint("put it in quotes to keep it as text")
	case len(digits) > 2 && strings.Contains("xob", digits[1:2]):
		whole, _ := new(big.Int).SetString(digits, 0)
		digits = whole.String()
	default:
		end := strings.IndexAny(digits+"e", "eE")
		whole, fraction, _ := strings.Cut(digits[:end], ".")
		digits = strings.TrimSuffix(cmp.Or(strings.TrimLeft(whole, "0"), "0")+"."+fraction, ".") + digits[end:]
	}
	if _, ok := data.ParseNumber(sign + digits); !ok {
		return data.Value{}, stream.ErrHugeNumber(at)
	}
	return data.Scalar(data.Number, sign+digits), nil
}
