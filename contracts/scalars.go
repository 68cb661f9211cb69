package contracts

import (
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data"
)

// Texts is a list of texts that may be written as one text.
type Texts []string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Texts) UnmarshalJSON(content []byte) error {
	if content[0] != '"' {
		return json.Unmarshal(content, (*[]string)(t))
	}
	*t = Texts{""}
	return json.Unmarshal(content, &(*t)[0])
}

func textsOf(value data.Value) Texts {
	if value.IsText() {
		return Texts{value.Text()}
	}
	var texts Texts
	for _, item := range value.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// A Number is an exact number in a contract.
type Number struct{ data.Decimal }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Number) UnmarshalJSON(content []byte) error {
	var ok bool
	n.Decimal, ok = data.ParseNumber(string(content))
	if !ok {
		return fmt.Errorf("a number has more than %d digits", data.MaxDigits)
	}
	return nil
}

// A Tolerance is the largest difference that still matches. If both bounds are set, either is enough.
type Tolerance struct {
	Absolute Number `json:"absolute"`
	// Relative is a share of the expected value.
	Relative Number `json:"relative"`
}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Tolerance) UnmarshalJSON(content []byte) error {
	if content[0] != '{' {
		return t.Absolute.UnmarshalJSON(content)
	}
	type bounds Tolerance
	return json.Unmarshal(content, (*bounds)(t))
}

// Allows reports whether observed is close enough to expected. A nil Tolerance allows no difference.
func (t *Tolerance) Allows(expected, observed data.Decimal) bool {
	if t == nil {
		return expected.Cmp(observed) == 0
	}
	gap := expected.Sub(observed).Abs()
	if gap.Cmp(t.Absolute.Decimal) <= 0 {
		return true
	}
	share, err := expected.Abs().Mul(t.Relative.Decimal)
	return err == nil && gap.Cmp(share) <= 0
}

// String spells the tolerance for a report.
func (t *Tolerance) String() string {
	switch {
	case t.Relative.Sign() == 0:
		return t.Absolute.String()
	case t.Absolute.Sign() == 0:
		return t.Relative.String() + " relative"
	default:
		return t.Absolute.String() + " or " + t.Relative.String() + " relative"
	}
}
