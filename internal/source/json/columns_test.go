package json_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

// randomLine mostly has one layout, with values of every kind. One line in oddEvery departs from it.
func randomLine(random *rand.Rand, oddEvery int) string {
	values := []string{
		`"text"`, `""`, `"é\n\"q\""`, `0`, `-12.50`, `1e3`, `null`, `true`, `[1,{"x":"\t"}]`, `{}`, ` 7`,
	}
	value := func() string { return values[random.IntN(1+random.IntN(len(values)))] }
	line := fmt.Sprintf(`{"id":%s, "a name that no step can hold":%s,"z":%s}`, value(), value(), value())
	if random.IntN(oddEvery) > 0 {
		return line
	}
	odd := []string{
		"", " " + line, line + " ", `{}`, value(), `{"z":` + value() + `,"id":1}`, `{"id":` + value() + `}`,
		strings.Replace(line, `"z"`, fmt.Sprintf(`"new%d"`, random.IntN(100)), 1),
	}
	return odd[random.IntN(len(odd))]
}

// placed spells a value with the column of each of its parts, and requires them all to be on a line.
func placed(t *testing.T, value data.Value, line int) string {
	at := value.Position("")
	if at.Line != line {
		t.Fatalf("%s is on line %d, want %d", value, at.Line, line)
	}
	spelling := fmt.Sprint(at.Column, value.Kind(), value.Text(), value.Names())
	for _, item := range value.Items() {
		spelling += "(" + placed(t, item, line) + ")"
	}
	return spelling
}

func TestLinesReadByColumnAreWhatEachLineIsAlone(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 24 {
		oddEvery := []int{2, 20, 400, 1 << 30}[round%4]
		lines := make([]string, 3000)
		for i := range lines {
			lines[i] = randomLine(random, oddEvery)
		}
		lineEnd := []string{"\n", "\r\n", "\r"}[round%3]
		got, err := sourcetest.ScanFile(t, "f.jsonl", strings.Join(lines, lineEnd), source.Options{}, nil)
		sourcetest.Must(t, err)
		for i, line := range lines {
			if line == "" {
				continue
			}
			want := placed(t, sourcetest.MustParse(t, "f.json", line, source.Options{}), 1)
			if len(got.Records) == 0 || placed(t, got.Records[0], i+1) != want {
				t.Fatalf("round %d: line %d, %s, was not read as it is alone", round, i+1, line)
			}
			got.Records = got.Records[1:]
		}
		if len(got.Records) > 0 {
			t.Fatalf("round %d: %d records too many", round, len(got.Records))
		}
	}
}

func TestAFaultAmongLinesReadByColumn(t *testing.T) {
	regular := strings.Repeat(`{"a":1,"b":[2]}`+"\n", 10)
	sourcetest.RunScan(t, "f.jsonl", []sourcetest.ScanCase{
		{Name: "the first of two", Text: regular + `{"a":1,"b":[2}` + "\n" + `{"a":x}`, Fault: "f.jsonl:11:14"},
		{Name: "huge", Text: regular + `{"a":1e99999999999,"b":2}` + "\n", Fault: "f.jsonl:11:6"},
		{
			Name:   "deep",
			Text:   regular + `{"a":1,"b":[[]]}`,
			Limits: data.Limits{data.Depth: 2},
			Fault:  ":11:…limit depth",
		},
	})
}
