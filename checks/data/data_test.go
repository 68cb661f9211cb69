package data

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
)

func TestEqual(t *testing.T) {
	number := func(s string) Value { return Scalar(Number, s) }
	cell := func(s string) Value { return Scalar(Cell, s) }
	moment := func(s string) Value { return Scalar(Time, s) }
	object := func(a, b string) Value { return NewObject([]string{a, b}, []Value{NewText(a), NewText(b)}) }
	for _, c := range []struct {
		a, b Value
		want bool
	}{
		{number("7.5"), NewText("7.50"), true},
		{number("1e3"), cell("1000"), true},
		{number("-0"), number("0.0"), true},
		{number("7"), NewText("007"), false},
		{number("7.5"), cell("7,5"), false},
		{number("7"), cell(" 7"), false},
		{number("1000"), NewText("1e3"), false},
		{NewText("7.5"), cell("7.50"), false}, {NewText("é"), NewText("e\u0301"), false},
		{number("0.10000000000000000000000000000000000001"), number("0.1"), false},
		{NewNull(), NewText(""), false},
		{NewNull(), Value{}, false},
		{NewText(""), Value{}, false},
		{NewBool(false), NewNull(), false},
		{cell(""), NewNull(), true}, {cell(""), NewText(""), true}, {cell(""), Value{}, true},
		{cell(""), NewBool(false), false}, {cell(""), number("0"), false}, {cell(""), NewList(), false},
		{NewBool(true), cell("TRUE"), true},
		{NewBool(true), NewText("true"), false},
		{NewBool(true), number("1"), false},
		{moment("2026-01-02T03:00:00Z"), NewText("2026-01-02 04:00+01:00"), true},
		{moment("2026-01-02T03:00:00Z"), NewText("2026-01-02T03:00:00"), false},
		{moment("2026-01-02T03:00:00Z"), NewText("2026-01-02T03:00:00.0000000001Z"), false},
		{object("a", "b"), object("b", "a"), true}, {object("a", "b"), object("a", "c"), false},
		{NewList(number("1"), number("2")), NewList(number("2"), number("1")), false},
		{NewList(), NewObject(nil, nil), false},
	} {
		if Equal(c.a, c.b) != c.want || Equal(c.b, c.a) != c.want {
			t.Errorf("Equal(%s %s, %s %s) is not %t both ways", c.a.Kind(), c.a, c.b.Kind(), c.b, c.want)
		}
	}
}

func TestRound(t *testing.T) {
	for mode, want := range map[Rounding][]string{
		HalfUp: {"3", "-3", "4", "2"}, HalfEven: {"2", "-2", "4", "2"}, HalfDown: {"2", "-2", "3", "2"},
		Up:      {"3", "-3", "4", "3"},
		Down:    {"2", "-2", "3", "2"},
		Ceiling: {"3", "-2", "4", "3"},
		Floor:   {"2", "-3", "3", "2"},
	} {
		for i, text := range []string{"2.5", "-2.5", "3.5", "2.1"} {
			number, _ := ParsePlain(text)
			inWord, _ := number.Round(0, mode)
			asFraction, _ := RoundRat(number.Rat(), 0, mode)
			if inWord.String() != want[i] || asFraction.String() != want[i] {
				t.Errorf("%s %s: got %s and %s, want %s", text, mode, inWord, asFraction, want[i])
			}
		}
	}
}

func TestWalk(t *testing.T) {
	item := func(n int64) Value { return NewObject([]string{"a.b"}, []Value{NewInt(n)}) }
	path, err := ParsePath(`items[*]["a.b"]`)
	var got []string
	path.Walk(
		NewObject([]string{"items"}, []Value{NewList(item(1), NewNull(), item(3))}),
		func(at Path, found Value) { got = append(got, at.String()+"="+found.String()) },
	)
	want := []string{`items[0]["a.b"]=1`, `items[1]["a.b"]=(absent)`, `items[2]["a.b"]=3`}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

var plainSpelling = regexp.MustCompile(`^-?(0|[1-9][0-9]*)(\.[0-9]+)?$`)

func checkPlain(t *testing.T, text string) {
	number, ok := ParsePlain(text)
	if ok != plainSpelling.MatchString(text) && len(text) <= MaxDigits {
		t.Fatalf("ParsePlain(%q) reports %t", text, ok)
	}
	if ok {
		if want, _ := new(big.Rat).SetString(text); number.Rat().Cmp(want) != 0 {
			t.Fatalf("ParsePlain(%q) = %s", text, number)
		}
	}
}

func TestParsePlain(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		text := make([]byte, random.IntN(11))
		for i := range text {
			const alphabet = "00123456789999..-/:e \xb0\xff"
			text[i] = alphabet[random.IntN(len(alphabet)-random.IntN(2)*7)]
		}
		checkPlain(t, string(text))
	}
}

// FuzzParsePlain compares the word-at-a-time parser with a pattern and math/big.
func FuzzParsePlain(f *testing.F) {
	f.Add("-1234.50")
	f.Fuzz(checkPlain)
}

// FuzzPath holds that a path reads back as it is spelt.
func FuzzPath(f *testing.F) {
	for _, seed := range []string{"a.b[0]", `["x.y"][*].z`, "a..b", "[", "a[-1]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range []func() (Path, error){
			func() (Path, error) { return ParsePath(text) },
			func() (Path, error) { return FieldPath(text), nil },
		} {
			if first, err := path(); err == nil {
				if again, err := ParsePath(first.String()); err != nil || !slices.Equal(first, again) {
					t.Errorf("%#v is spelt %q, which reads as %#v, %v", first, first, again, err)
				}
			}
		}
	})
}
