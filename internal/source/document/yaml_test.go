package document_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

func TestYAML(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	nested := strings.Repeat("[", 600) + "%s" + strings.Repeat("]", 600)
	sourcetest.RunParse(t, "f.yaml", source.Options{}, []sourcetest.ParseCase{
		{
			Name: "words stay text",
			Text: "[no, on, Yes, y, 0017, -01.5, 2026-01-02, 12:30, 1_000, 0b1, 1.2.3]",
			Want: `["no","on","Yes","y","0017","-01.5","2026-01-02","12:30","1_000","0b1","1.2.3"]`,
		},
		{
			Name: "core schema",
			Text: "a: [~, Null, TRUE, false, '1', \"true\"]\nb:\nc: |\n  7\n",
			Want: `{"a":[null,null,true,false,"1","true"],"b":null,"c":"7\n"}`,
		},
		{
			Name: "numbers",
			Text: "[0, +1, -.5, 5., 1.50, 1.e3, 2E-2, 0x1F, 0o17, 12345678901234567890123.000000000000000001]",
			Want: `[0,1,-0.5,5,1.50,1e3,2E-2,31,15,12345678901234567890123.000000000000000001]`,
		},
		{Name: "tags", Text: "[!!str 1, !!int '2', !!int 0017, !!float 1, !!null '']", Want: `["1",2,17,1,null]`},
		{Name: "keys are text", Text: "1: a\non: b\nnull: c", Want: `{"1":"a","on":"b","null":"c"}`},
		{Name: "every document", Text: "---\na: 1\n---\n---\nnull\n---\nb: 2\n---\n", Want: `{"a":1} null {"b":2}`},
		{Name: "directive", Text: "# c\n%YAML 1.2\n---\na: 1", Want: `{"a":1}`},
		{
			Name: "merge",
			Text: "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n- {<<: *b}\n- {'<<': 1}",
			Want: `[{"x":1,"y":1},{"y":2,"z":2},{"x":3,"y":1,"z":2},{"y":2,"z":2},{"<<":1}]`,
		},
		{Name: "anchor on a key", Text: "&k a: 1\nb: *k", Want: `{"a":1,"b":"a"}`},
		{Name: "BOM and CR", Text: "\ufeffa: 1\rb: 2\r\n", Want: `{"a":1,"b":2}`},
		{Name: "only comments", Text: "# nothing\n---\n", Want: "null"},
		{
			Name:  "text that would swallow a document",
			Text:  "--- |\na\n---\nb: 1\n",
			Fault: "f.yaml:1:5…indent its lines",
		},
		{Name: "repeated key", Text: "a: 1\nb: 2\n'a': 3", Fault: `f.yaml:3:1: the key "a" is repeated…line 1`},
		{Name: "infinity", Text: "a: -.inf", Fault: "f.yaml:1:4: -.inf is not a finite number…quotes"},
		{Name: "not a number", Text: "a: .NaN", Fault: "not a finite number"},
		{Name: "huge exponent", Text: "a: 1e999999999", Fault: "f.yaml:1:4…limit of 10000 digits"},
		{
			Name: "own tags",
			Text: "- !Ref 1\n- &j !Join [b, !Sub '']\n- *j\n- !x {a: 1}\n- !!python/none\n- !<urn:a> b\n- !k a: 1",
			Want: `[{"!Ref":"1"},{"!Join":["b",{"!Sub":""}]},{"!Join":["b",{"!Sub":""}]},{"!x":{"a":1}},` +
				`{"!!python/none":""},{"!<urn:a>":"b"},{"!k a":1}]`,
		},
		{Name: "YAML's other tags", Text: "[! 1, !!set {a}, !!omap [a: 1]]", Want: `["1",{"a":null},[{"a":1}]]`},
		{Name: "tag of a scalar on a list", Text: "!!str [a]", Fault: "not what its tag !!str says"},
		{Name: "escaped slash", Text: `a: "b\/c"`, Want: `{"a":"b/c"}`},
		{Name: "unknown directive", Text: "%YAML 1.3\n%OWN a\n---\na: |\n  %YAML 1.2\n", Want: `{"a":"%YAML 1.2\n"}`},
		{Name: "old line ends", Text: "a: b\u0085c # d\u0085e: 1\n", Want: "{\"a\":\"b\u0085c\"}"},
		{Name: "BOM after a comment", Text: "# c\n\ufeffa: 1", Want: `{"a":1}`},
		{Name: "wrong tag", Text: "a: !!int b", Fault: "!!int"},
		{Name: "template key", Text: "a: {{ b }}", Fault: "f.yaml:1:5: this key is a list or a mapping"},
		{Name: "merge of text", Text: "<<: a", Fault: "only mappings"},
		{Name: "cycle", Text: "a: &a [*a]", Fault: "f.yaml:1:8: the alias *a is inside"},
		{Name: "alias bomb", Text: laughs, Fault: "alias-values…--limit alias-values=N"},
		{Name: "deep", Text: fmt.Sprintf(nested, fmt.Sprintf(nested, "")), Fault: "limit depth"},
		{
			Name:  "deep by alias",
			Text:  "a: &a " + fmt.Sprintf(nested, "") + "\nb: " + fmt.Sprintf(nested, "*a"),
			Fault: "f.yaml:2…limit depth",
		},
		{Name: "scanner error", Text: "a: 1\nb: c: d", Fault: "f.yaml:2: invalid YAML"},
		{Name: "scanner error on the first line", Text: "b: c: d", Fault: "f.yaml:1: invalid YAML"},
		{Name: "parser error", Text: "a: 1\nb: [1, 2\n", Fault: "f.yaml:2: invalid YAML"},
		{Name: "broken second document", Text: "a: 1\n---\nb: 'x", Fault: "f.yaml:3: invalid YAML"},
	})
}

func TestYAMLPositionsCountBytes(t *testing.T) {
	document := sourcetest.MustParse(t, "f.yml", "a:\n  é: [ü, 2]\n", source.Options{})
	sourcetest.WantPlace(t, document.Field("a"), 2, 3)
	sourcetest.WantPlace(t, document.Field("a").Field("é").Items()[1], 2, 12)
}

func TestYAMLRecords(t *testing.T) {
	for _, text := range []string{"- id: 1\n- id: 2", "records: [{id: 1}, {id: 2}]", "id: 1\n---\nid: 2"} {
		got, err := sourcetest.ScanFile(t, "f.yaml", text, source.Options{}, nil)
		sourcetest.WantJSON(t, got.Records, err, `{"id":1} {"id":2}`)
	}
}

func TestParseOneRefusesASecondDocument(t *testing.T) {
	_, err := source.ParseOne("f.yaml", []byte("a: 1\n---\nb: 2"), source.Options{}, nil)
	sourcetest.WantError(t, err, "f.yaml:3:1: a second document")
}

func TestANoBreakSpaceIsNamed(t *testing.T) {
	for name, text := range map[string]string{"f.yaml": "a:\u00a01\nb: 2\n", "f.toml": "a =\u00a01\n"} {
		_, err := source.Parse(name, []byte(text), source.Options{}, nil)
		sourcetest.WantError(t, err, "line 1 has a no-break space")
	}
}
