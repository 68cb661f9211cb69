package schema_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
)

// readingsOf lists, as JSON, all that a cell can stand for. "" is absent.
var readingsOf = map[string][]string{
	"": {
		"",
		`null`,
		`""`,
	},
	"1":    {`1`, `"1"`, `1.0`},
	"1.5":  {`1.5`, `"1.5"`},
	"TRUE": {`true`, `"TRUE"`},
	"a":    {`"a"`},
	"01":   {`"01"`},
}

// A row passes only if it does under one reading of each cell. Without logic between its fields, it then always does.
func TestRowsPassAsSomeReading(t *testing.T) {
	passed := 0
	for seed := range *seeds {
		g := newGenerator(seed * 4) // shallow
		source := "schema: " + g.composite(1, nil)
		compiled, err := schema.FromCUE(schemaField(source), &contracts.Guard{})
		logic := strings.Contains(source, "if ") || strings.Contains(source, "} | ") ||
			strings.Contains(source, ") | ") ||
			strings.Contains(source, "!=null") // which refuses an empty cell
		if seed%2 == 0 {
			source = g.jsonObject(2, nil)
			logic = true
			compiled = compile(t, source)
		} else if err != nil {
			continue
		}
		for range 10 {
			a, b := g.pick("", "1", "1.5", "TRUE", "a", "01"), g.pick("", "1", "a")
			some := slices.ContainsFunc(readingsOf[a], func(a string) bool {
				return slices.ContainsFunc(readingsOf[b], func(b string) bool {
					fields := slices.DeleteFunc([]string{`"a":` + a, `"b":` + b}, func(field string) bool {
						return strings.HasSuffix(field, ":")
					})
					return judge(t, compiled, parse(t, "{"+strings.Join(fields, ",")+"}")).Count == 0
				})
			})
			entry := judgeBatch(t, compiled, table("a,b", a+","+b), checks.Screen{})
			if entry.Count == 0 && !some || entry.Count > 0 && some && !logic {
				t.Errorf("%s\nrow %q,%q: a reading passes: %v; we say:\n%s", source, a, b, some, describe(entry))
			} else if entry.Count == 0 {
				passed++
			}
		}
	}
	if passed < int(*seeds) {
		t.Errorf("only %d rows pass", passed)
	}
}
