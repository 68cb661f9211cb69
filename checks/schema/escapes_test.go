package schema_test

import (
	"strings"
	"testing"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

func TestCellsEscapeNoConstraint(t *testing.T) {
	property := func(source string) string { return `{"properties": {"a": ` + source + `}}` }
	for _, c := range []struct{ source, fails, passes string }{
		{property(`{"minimum": 1}`), "-5,", "5, x, ,"},
		{property(`{"type": ["integer", "string"], "minimum": 1}`), "-5,", "5, x,"},
		{property(`{"type": "string", "minimum": 1, "maxLength": 2}`), "123,", "-5,"},
		{property(`{"maxLength": 2}`), "12345, true,", "12,"},
		{property(`{"pattern": "^x"}`), "12345, TRUE,", "x1,"},
		{property(`{"format": "date"}`), "20260102,", "2026-01-02,"},
		{property(`{"not": {"const": 0}}`), "0, 0.0,", "1, x,"},
		{property(`{"not": {"enum": ["0"]}}`), "0,", "1,"},
		{property(`{"not": {"type": "string"}}`), "x,", "1,"},
		{property(`{"if": {"type": "number"}, "then": {"minimum": 1}}`), "-5,", "5, x,"},
		{property(`{"anyOf": [{"type": "integer", "minimum": 1}, {"type": "string"}]}`), "-5,", "5, x,"},
		{property(`{"oneOf": [{"type": "integer"}, {"type": "string", "pattern": "^x"}]}`), "y,", "5, x,"},
		{property(`{"enum": [1, "2", "x"]}`), "3,", "1, 2, x,"},
		{`{"allOf": [` + property(`{"minimum": 1, "maxLength": 2}`) + `]}`, "-5, 123,", "5,"},
		{`{"if": ` + property(`{"const": "5"}`) + `, "then": {"required": ["b"]}}`, "5,", "5,x 6,"},
		{`{"required": ["a"]}`, ",x", "x,"},
		{`{"required": ["a"], "properties": {"a": {"type": "string"}}}`, ",x", "x,"},
		{`{"required": ["a"], "properties": {"a": {"type": ["integer", "null"]}}}`, "x,", ",x"},
		{`{"required": ["a"], "properties": {"a": {"anyOf": [{"const": ""}, {"const": "y"}]}}}`, "x,", ",x"},
		{`{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}`, ",", "x, ,x"},
		{`{"dependentRequired": {"a": ["b"]}}`, "x,", "x,x ,"},
		{`schema: a!: !=null`, ",x", "x, 0,"},
		{`schema: a!: string & !=null`, ",x", "x,"},
		{`schema: {a!: string, if a == "x" {b!: (int | string) & !=null}}`, "x,", "x,1 ,"},
		{`schema: a!: !=0`, "0,", "1,"},
		{`schema: a!: int & >=1 | string`, "-5,", "5, x,"},
		{`schema: a!: matchN(0, [0])`, "0,", "1, x,"},
		{`schema: a!: matchIf(number, >=1, _)`, "-5,", "5, x,"},
		{`schema: {a!: _, if a == "5" {b!: int}}`, "5,", "5,1 6,"},
	} {
		compiled := compile(t, c.source)
		for rows, passes := range map[string]bool{c.fails: false, c.passes: true} {
			for row := range strings.FieldsSeq(rows) {
				if entry := judgeBatch(t, compiled, table("a,b", row), checks.Screen{}); (entry.Count == 0) != passes {
					t.Errorf("%s: row %q should pass: %v\n%s", c.source, row, passes, describe(entry))
				}
			}
		}
	}
}

func TestMatchersFillNothingIn(t *testing.T) {
	const imports = `import ("list", "encoding/json", "encoding/yaml"), ` +
		`_used: [list.MinItems, json.Valid, yaml.Validate], `
	for source, document := range map[string]string{
		`schema: matchIf({k!: "a"}, {v?: "ok"}, _)`:    `{"k": "a"}`,
		`schema: a: list.MatchN(>=1, {v?: true})`:      `{"a": [{}]}`,
		`schema: a: matchN(1, [{v?: 1}, {y!: 2}])`:     `{"a": {}}`,
		`#V: {v?: 1}, schema: a: matchN(1, [#V])`:      `{"a": {}}`,
		`schema: {let V = {v?: 1}, a: matchN(1, [V])}`: `{"a": {}}`,
		`schema: a!: json.Validate({b!: {v?: true}})`:  `{"a": "{\"b\": {}}"}`,
		`schema: a!: yaml.Validate({v?: true})`:        `{"a": "{}"}`,
	} {
		_, err := schema.FromCUE(schemaField(imports+strings.Replace(source, "v?", "v", 1)), &contracts.Guard{})
		if err == nil || !strings.Contains(reports.Violations("", err)[0].Hint, "write v!:") {
			t.Errorf("%s with an unmarked field: %v", source, err)
		}
		if judge(t, compile(t, imports+strings.Replace(source, "v?", "v!", 1)), parse(t, document)).Count == 0 {
			t.Errorf("%s with a required field passes %s", source, document)
		}
	}
}

func TestAContractsSchemaChecksSomething(t *testing.T) {
	const idle = "constrains nothing"
	for source, want := range map[string]string{
		`{}`: idle,
		`{"title": "x", "properties": {"a": {}}, "additionalProperties": {}}`: idle,

		`schema: _`:                    idle,
		`schema: {}`:                   idle,
		`#A: {a?: _, ...}, schema: #A`: idle,
		`schema: [string]: _`:          idle,

		`{"requird": ["a"]}`:                  `"required"`,
		`{"type": "object", "propertes": {}}`: `"properties"`,
		`{"items": {"tpye": "string"}}`:       `"type"`,

		`{"type": "object", "example": 1, "note": 1, "nullable": true, "x-type": 1}`: "",
		`{"type": "object", "$defs": {}, "properties": {"requird": {}}}`:             "",
		`{"format": "url", "type": "string"}`:                                        "",

		`schema: close({})`: "",
		`schema: a?: int`:   "",
		`schema: [...]`:     "",
	} {
		var got string
		if _, err := compile(t, source).ForContract(); err != nil {
			got = err.Error() + reports.Violations("", err)[0].Hint
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestKeywordsOfObjectsJudgeNoList(t *testing.T) {
	for source, blocked := range map[string]bool{
		`{"required": ["n"]}`: true,
		`{"$ref": "#/$defs/a", "$defs": {"a": {"required": ["n"]}}}`: true,
		`{"required": ["n"], "type": "object"}`:                      false,
		`{"items": {"required": ["n"]}}`:                             false,
		`{"required": ["n"], "type": ["object", "array"]}`:           false,
	} {
		whole, err := compile(t, source).ForContract()
		if err != nil {
			t.Fatal(err)
		}
		judge := whole.Judge("d.json", &reports.Entry{}, checks.Screen{})
		if err := judge.Document(parse(t, `[{}, []]`)); (err != nil) != blocked {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestErrorIsGivenInItsAuthorsWords(t *testing.T) {
	for source, want := range map[string]string{
		`schema: {a!: int, b!: int, if a > b {error("too far")}}`: "d.json:1:1: too far [c.cue:1:38]\n",
		`schema: {a!: int, if a > 1 {error("\(a) is too much")}}`: "d.json:1:1: \\(a) is too much [c.cue:1:29]\n",
		`schema: {a!: <2 | error("too much")}`:                    "d.json:1:7: a: too much [c.cue:1:19]\n",
	} {
		if got := describe(judge(t, compile(t, source), parse(t, `{"a": 2, "b": 1}`))); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
}
