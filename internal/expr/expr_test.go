package expr

import (
	"math/big"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

func cell(text string) data.Value { return data.Scalar(data.Cell, text) }

var sample = data.Record{
	Shape: &data.Shape{
		Columns: true,
		Names:   []string{"qty", "Unit Price", "name", "blank", "day", "at", "nested", "comma", "flag"},
	},
	Values: []data.Value{
		cell("3"), cell("0.10"), cell(" Zoë Lee "), cell(""), cell("2026-03-04"), cell("2026-03-04T23:30:00-02:00"),
		data.NewObject([]string{"items"}, []data.Value{data.NewList(data.NewInt(7))}), cell("1,234"), cell("TRUE"),
	},
}

// evaluate returns the result as a report would show it, or the error or fault after an exclamation mark.
func evaluate(text string, reading Reading, record *data.Record) string {
	rates := NewTable()
	rates.Add(data.NewText("3"), data.NewText("three"))
	c := Compiler{Program: NewProgram(Tables{"rates": rates}), Reading: reading}
	x, err := c.Compile(text)
	if err != nil {
		v := reports.Violations("", err)[0]
		return "! " + v.Message + "; " + v.Hint
	}
	env := c.NewEnv()
	env.Load(record)
	if result := x.Eval(env); !env.Failed() {
		return result.String()
	}
	return "! " + env.TakeFault().Message
}

func TestExpressions(t *testing.T) {
	for text, want := range map[string]string{
		`qty * row["Unit Price"]`:                           "0.3",
		`QTY + 0.1 + 0.2 - -1`:                              "4.3",
		`1 / qty * qty`:                                     "1",
		`qty / 8`:                                           "0.375",
		`99999999999999999999999999999999999 + 1`:           "100000000000000000000000000000000000",
		`9223372036854775807 + 1`:                           "9223372036854775808",
		`1e3 * 1_000`:                                       "1000000",
		`qty * blank`:                                       "(empty)",
		`abs(-qty) + abs(-1 / qty) * 3`:                     "4",
		`round(2.5, 0, "half_even")`:                        "2",
		`round(-2.5, 0, "half_up")`:                         "-3",
		`round(2 / qty, 2, "down")`:                         "0.66",
		`round(1250, -2, "half_down")`:                      "1200",
		`min(qty, 10, blank) + max(2, qty)`:                 "6",
		`coalesce(blank, missing, 5) * 2`:                   "10",
		`cond(qty > 2, 1 / qty, 0) * 3`:                     "1",
		`cond(flag, "a", "b")`:                              "a",
		`qty == 3.0 && qty != "3.0" && !(qty < 3)`:          "true",
		`blank < 1 || blank >= 1 || blank == 0`:             "false",
		`blank == null && null == missing && qty != null`:   "true",
		`day < "2026-03-05" && name >= " Z"`:                "true",
		`timestamp(at) > timestamp("2026-03-05T01:00:00Z")`: "true",
		`one_of(qty, 1, 3) && !one_of(name, "x")`:           "true",
		`is_empty(blank) && name =~ "Lee" && name !~ "^Z"`:  "true",
		`boolean("Y") && contains(name, "ë") && starts_with(day, "20") && ends_with(day, "4")`: "true",
		`upper(trim(name)) + "-" + lower("AB")`:                                                "ZOË LEE-ab",
		`"\(qty)x\(1 + 1)" + concat(blank, "!")`:                                               "3x2!",
		`substring(trim(name), 3, 2) + "|"`:                                                    "ë |",
		`substring(day, 9) + split_part(day, "-", 2) + pad_left(qty, 3, "0")`:                  "0403003",
		`replace(day, "-", "") + replace_pattern(day, "^(\\d+).*", "/$1")`:                     "20260304/2026",
		`len(name) + len(nested.items) + nested.items[0]`:                                      "17",
		`text(qty * 2) + "!"`:                                                                  "6!",
		`rates[qty]`:                                                                           "three",
		`rates[name]`:                                                                          "(absent)",
		`number("7.5%") + integer("23.0")`:                                                     "30.5",
		`date("4.3.2026", "DD.MM.YYYY")`:                                                       "2026-03-04",
		`timestamp("03/04/26 1:05 PM", "MM/DD/YY h:mm A", "+05:30")`:                           "2026-03-04T07:35:00Z",

		`timestamp("2026-07-01 12:00:00.25", "%Y-%m-%d %H:%M:%S.%f", "Europe/Berlin")`: "2026-07-01T10:00:00.25Z",

		`format_time(at, "YYYY-MM")`: "2026-03",

		`qty != true`:              "! this is compared with a boolean",
		`name != "2026-03-04"`:     "! this is compared with a date",
		`rates[qty].name`:          "! no entry of the lookup rates has name",
		`1 / qty`:                  "! the quotient has no exact decimal",
		`qty / (qty - 3)`:          "! division by zero",
		`name * 2`:                 "! this is not a number",
		`"5%" * 2`:                 "! this is not a number",
		`comma * 1`:                "! the comma may be a decimal mark",
		`missing + 1`:              "! missing gives no value",
		`"a" + missing`:            "! missing gives no text",
		`name < day`:               "! the two values cannot be put in order",
		`cond(name, 1, 2)`:         "! this is neither true nor false",
		`1e9999 * 1e9999`:          "! the result has more than",
		`date(at)`:                 "! this date has a time of day",
		`date("31/02/2026")`:       "! this is not a date",
		`date("13/02/26")`:         "! the order of day, month and year is ambiguous",
		`lower(nested)`:            "! this is not text",
		`1e999999999`:              "! 1e999999999 is not a decimal number",
		`round(qty, 2)`:            "! round cannot take 2 arguments",
		`round(qty, 2, "nearest")`: "! unknown rounding mode",
		`strings.ToUpper(name)`:    `! unknown function ".ToUpper"; did you mean "upper"?`,
		`name =~ "("`:              "! error parsing regexp",
		`qty = 3`:                  `! "qty = 3" is not an expression`,
		`qty > 1 & qty < 5`:        "! the operator & cannot be used",
		`nested[qty]`:              "! only a lookup can be indexed",
		`[qty=0]`:                  `! "[qty=0]" is not an expression`,
		`[1, 2]`:                   "! an expression cannot hold lists",
		`date(day, "DD/MM")`:       `! the format "DD/MM" does not hold a year`,
	} {
		if got := evaluate(text, Reading{}, &sample); got != want && (want[0] != '!' || !strings.HasPrefix(got, want)) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestNumbersAsPeopleWriteThem(t *testing.T) {
	for _, c := range []struct{ text, mark, want string }{
		{"1,234.50", "", "1234.5"},
		{"1 234,50", "", "1234.5"},
		{"1.234,50", "", "1234.5"},
		{"1\u202f234", "", "1234"},
		{"1'234.5", "", "1234.5"},
		{"12,5", "", "12.5"},
		{"0,123", "", "0.123"},
		{"1234,567", "", "1234.567"},
		{"1,234,567", "", "1234567"},
		{"1.234.567", "", "1234567"},
		{"12,34,567", "", "1234567"},
		{"(12.50)", "", "-12.5"},
		{"−3", "", "-3"},
		{"3-", "", "-3"},
		{"-$1.5", "", "-1.5"},
		{"$-1.5", "", "-1.5"},
		{"5 €", "", "5"}, {"R$ 5,50", "", "5.5"}, {"+.5", "", "0.5"}, {"007", "", "7"}, {"1.5E+3", "", "1500"},
		{"1,234", ".", "1234"}, {"1,234", ",", "1.234"}, {"1.234", ",", "1234"},
		{"1,234", "", "!"},
		{"12.5", ",", "!"},
		{"12,5", ".", "!"},
		{"1,23,4", "", "!"},
		{"1,2345.6", "", "!"},
		{"--1", "", "!"},
		{"(-1)", "", "!"},
		{"$1€", "", "!"},
		{"1_000", "", "!"},
		{"٧", "", "!"},
		{".", "", "!"},
		{"1e", "", "!"},
		{"0x10", "", "!"},
		{"1 2", "", "!"},
		{"NaN", "", "!"},
	} {
		record := data.Record{
			Shape:  &data.Shape{Columns: true, Names: []string{"n"}},
			Values: []data.Value{cell(c.text)},
		}
		got := evaluate("number(n)", Reading{Decimal: c.mark}, &record)
		if got != c.want && (c.want != "!" || got[0] != '!') {
			t.Errorf("%q with the mark %q: got %s, want %s", c.text, c.mark, got, c.want)
		}
	}
}

// FuzzExpression holds that no expression or value makes the evaluator panic.
func FuzzExpression(f *testing.F) {
	for _, seed := range []string{
		`round(x / 3, 2, "up")`, `"\(x)" + substring(x, 2, 1)`, `timestamp(x, "D/M/YYYY", "UTC")`,
		`cond(x > 1, rates[x].a, date(x))`, `min(x, -x) == x`, `sort(parse_json(x))`,
	} {
		f.Add(seed, "1.234,5")
		f.Add(seed, "13/02/2026 10:00")
	}
	f.Fuzz(func(t *testing.T, text, x string) {
		record := data.Record{Shape: &data.Shape{Columns: true, Names: []string{"x"}}, Values: []data.Value{cell(x)}}
		if first := evaluate(text, Reading{}, &record); first != evaluate(text, Reading{}, &record) {
			t.Errorf("%q on %q has two results", text, x)
		}
	})
}

// FuzzArithmetic compares the machine-word and decimal paths with math/big.
func FuzzArithmetic(f *testing.F) {
	f.Add("9223372036854775807", "-0.000000000000000001", "3")
	f.Add("1e40", "12.50", "-7")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		record, exact := data.Record{Shape: &data.Shape{Names: []string{"a", "b", "c"}}}, []*big.Rat{}
		for _, text := range []string{a, b, c} {
			if _, ok := data.ParseNumber(
				text,
			); !ok || len(text) > 60 ||
				len(text)-strings.IndexAny(text+"e", "eE") > 4 {
				t.Skip()
			}
			fraction, _ := new(big.Rat).SetString(text)
			record.Values, exact = append(record.Values, data.Scalar(data.Number, text)), append(exact, fraction)
		}
		x, y, z := exact[0], exact[1], exact[2]
		product := new(big.Rat).Mul(x, y)
		cases := map[string]*big.Rat{
			"a * b + c":         new(big.Rat).Add(product, z),
			"a - b":             new(big.Rat).Sub(x, y),
			`cond(a < b, 1, 0)`: big.NewRat(int64(max(-x.Cmp(y), 0)), 1),
		}
		cases[`round(a * b, 3, "half_up")`], _ = new(big.Rat).SetString(product.FloatString(3))
		if z.Sign() != 0 {
			cases[`round(a / c, 5, "half_up")`], _ = new(big.Rat).SetString(new(big.Rat).Quo(x, z).FloatString(5))
		}
		for text, want := range cases {
			if got, ok := new(big.Rat).SetString(evaluate(text, Reading{}, &record)); !ok || got.Cmp(want) != 0 {
				t.Errorf("%s with %s, %s, %s: got %v, want %v", text, a, b, c, got, want)
			}
		}
	})
}
