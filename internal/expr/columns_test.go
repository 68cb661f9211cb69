package expr

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/validator/validator/checks/data"
)

// Where a column has a result, Eval must give the same, with no fault and nothing new to note.
func TestColumnsAgreeWithEval(t *testing.T) {
	values := []data.Value{{}, data.NewNull(), data.NewBool(true), data.NewList(), data.Scalar(data.Time, "12")}
	for _, text := range []string{
		"", "0", "7", "-12.50", "1.200", "0.125", "007", "1,5", " 3 ", "1e3", "Åb", "TRUE", "5%",
		"9223372036854775807", "-922337203685477581", "123456789012345678901234567890.5",
	} {
		values = append(values, data.Scalar(data.Cell, text), data.NewText(text))
		if _, isNumber := data.ParseNumber(text); isNumber {
			values = append(values, data.Scalar(data.Number, text))
		}
	}
	shape := &data.Shape{Names: []string{"a", "b"}, Columns: true}
	random := rand.New(rand.NewPCG(1, 2))
	for _, formula := range []string{
		"number(a)", "integer(a)", "a + b", "a - b", "a * b * 100", "-a", "a / 4", "abs(a)",
		`round(a * b, 1, "half_even")`, "lower(a)", "upper(trim(b))", "text(a)",
	} {
		compiler := Compiler{Program: NewProgram(nil)}
		x, err := compiler.Compile(formula)
		if err != nil {
			t.Fatal(err)
		}
		results := 0
		var env *Env
		for turn := range 2000 {
			if turn%50 == 0 {
				env = compiler.NewEnv()
			}
			records := make([]data.Record, 3)
			for row := range records {
				a, b := values[random.IntN(len(values))], values[random.IntN(len(values))]
				records[row] = data.Record{Shape: shape, Values: []data.Value{a, b}, Line: 3*turn + row}
			}
			results += compareWithEval(t, x, env, records)
		}
		if results == 0 {
			t.Errorf("%s never ran over a column", formula)
		}
	}
}

// compareWithEval returns how many of the records had a result in the column.
func compareWithEval(t *testing.T, x *Expr, env *Env, records []data.Record) (results int) {
	t.Helper()
	env.LoadColumns(data.BatchOf(records))
	words, texts := x.Words(env), x.Texts(env)
	for row := range records {
		noted := slices.Clone(env.conventions)
		env.Load(&records[row])
		want := x.Eval(env)
		fault := env.TakeFault()
		var got data.Value
		switch {
		case words != nil && words[row].Known:
			got = words[row].Decimal().Value()
		case texts.Kinds != nil && texts.Kinds[row] < data.List:
			got = data.Scalar(texts.Kinds[row], texts.Text[row])
		default:
			continue
		}
		results++
		if got != want || fault.Message != "" || !slices.Equal(noted, env.conventions) {
			t.Fatalf("on %v the column has %s, and Eval gives %s %s", records[row].Values, got, want, fault.Message)
		}
	}
	return results
}
