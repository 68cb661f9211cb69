package form

import (
	"strings"

	"github.com/validator/validator/checks/data"
)

// Kinds is a set of types.
type Kinds uint8

// The kinds. Numbers have three, as 1.0 is an integer in JSON Schema and not in CUE.
const (
	NullKind Kinds = 1 << iota
	BoolKind
	IntKind      // 1
	WholeKind    // 1.0
	FractionKind // 1.5
	TextKind
	ListKind
	ObjectKind

	FloatKind  = WholeKind | FractionKind
	NumberKind = IntKind | FloatKind
	AnyKind    = ^Kinds(0)
)

var kindOfData = [...]Kinds{
	data.Null: NullKind, data.Bool: BoolKind, data.Text: TextKind, data.Cell: TextKind,
	data.Time: TextKind, data.List: ListKind, data.Object: ObjectKind,
}

// KindOf returns the kind of a value and, if it is one, its number. A number past the limits has no kind.
func KindOf(v data.Value) (Kinds, data.Decimal) {
	if v.Kind() != data.Number {
		return kindOfData[v.Kind()], data.Decimal{}
	}
	number, ok := data.ParseNumber(v.Text())
	if !ok {
		return 0, number
	}
	return kindOfNumber(v.Text(), number), number
}

func kindOfNumber(spelling string, number data.Decimal) Kinds {
	for i := len(spelling) - 1; i > 0; i-- {
		if isDigit := '0' <= spelling[i] && spelling[i] <= '9'; isDigit {
			continue
		}
		if number.IsInteger() {
			return WholeKind
		}
		return FractionKind
	}
	return IntKind
}

var kindWords = []struct {
	kinds Kinds
	words string
}{
	{AnyKind, "any value"}, {TextKind, "text"}, {NumberKind, "a number"}, {IntKind | WholeKind, "an integer"},
	{IntKind, "an integer"}, {FloatKind, "a float"}, {WholeKind, "a float"}, {FractionKind, "a float"},
	{BoolKind, "true or false"}, {ListKind, "a list"}, {ObjectKind, "an object"}, {NullKind, "null"},
}

func (k Kinds) String() string {
	var words []string
	for _, named := range kindWords {
		if k&named.kinds == named.kinds {
			words = append(words, named.words)
			k = k &^ named.kinds
		}
	}
	if words == nil {
		return "no value"
	}
	return strings.Join(words, " or ")
}
