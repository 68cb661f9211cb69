package source

import (
	"fmt"
	"strings"
	"testing"
)

func TestYAML(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	nested := strings.Repeat("[", 600) + "%s" + strings.Repeat("]", 600)
	testParse(t, "f.yaml", Options{}, []parseCase{
		{
			name: "words stay text",
			text: "[no, on, Yes, y, 0017, -01.5, 2026-01-02, 12:30, 1_000, 0b1, 1.2.3]",
			want: `["no","on","Yes","y","0017","-01.5","2026-01-02","12:30","1_000","0b1","1.2.3"]`,
		},
		{
			name: "core schema",
			text: "a: [~, Null, TRUE, false, '1', \"true\"]\nb:\nc: |\n  7\n",
			want: `{"a":[null,null,true,false,"1","true"],"b":null,"c":"7\n"}`,
		},
		{
			name: "numbers",
			text: "[0, +1, -.5, 5., 1.50, 1.e3, 2E-2, 0x1F, 0o17, 12345678901234567890123.000000000000000001]",
			want: `[0,1,-0.5,5,1.50,1e3,2E-2,31,15,12345678901234567890123.000000000000000001]`,
		},
		{name: "tags", text: "[!!str 1, !!int '2', !!int 0017, !!float 1, !!null '']", want: `["1",2,17,1,null]`},
		{name: "keys are text", text: "1: a\non: b\nnull: c", want: `{"1":"a","on":"b","null":"c"}`},
		{name: "every document", text: "---\na: 1\n---\n---\nnull\n---\nb: 2\n---\n", want: `{"a":1} null {"b":2}`},
		{name: "directive", text: "# c\n%YAML 1.2\n---\na: 1", want: `{"a":1}`},
		{
			name: "merge",
			text: "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {<<: [*a, *b], x: 3}\n- {<<: *b}\n- {'<<': 1}",
			want: `[{"x":1,"y":1},{"y":2,"z":2},{"x":3,"y":1,"z":2},{"y":2,"z":2},{"<<":1}]`,
		},
		{name: "anchor on a key", text: "&k a: 1\nb: *k", want: `{"a":1,"b":"a"}`},
		{name: "BOM and CR", text: "\ufeffa: 1\rb: 2\r\n", want: `{"a":1,"b":2}`},
		{name: "only comments", text: "# nothing\n---\n", fault: "f.yaml:1: the file is empty"},
		{name: "repeated key", text: "a: 1\nb: 2\n'a': 3", fault: `f.yaml:3:1: the key "a" is repeated…line 1`},
		{name: "infinity", text: "a: -.inf", fault: "f.yaml:1:4: -.inf is not a finite number…quotes"},
		{name: "not a number", text: "a: .NaN", fault: "not a finite number"},
		{name: "huge exponent", text: "a: 1e999999999", fault: "f.yaml:1:4…limit of 10000 digits"},
		{name: "unknown tag", text: "a: !Ref b", fault: "f.yaml:1:4…!Ref"},
		{name: "unknown tag on a list", text: "a: !Join [b]", fault: "!Join"},
		{name: "wrong tag", text: "a: !!int b", fault: "!!int"},
		{name: "template key", text: "a: {{ b }}", fault: "f.yaml:1:5: this key is a list or a mapping"},
		{name: "merge of text", text: "<<: a", fault: "only mappings"},
		{name: "cycle", text: "a: &a [*a]", fault: "f.yaml:1:8: the alias *a is inside"},
		{name: "alias bomb", text: laughs, fault: "alias-values…--limit alias-values=N"},
		{name: "deep", text: fmt.Sprintf(nested, fmt.Sprintf(nested, "")), fault: "limit depth"},
		{
			name:  "deep by alias",
			text:  "a: &a " + fmt.Sprintf(nested, "") + "\nb: " + fmt.Sprintf(nested, "*a"),
			fault: "f.yaml:2…limit depth",
		},
		{name: "scanner error", text: "a: 1\nb: c: d", fault: "f.yaml:2: invalid YAML"},
		{name: "scanner error on the first line", text: "b: c: d", fault: "f.yaml:1: invalid YAML"},
		{name: "parser error", text: "a: 1\nb: [1, 2\n", fault: "f.yaml:2: invalid YAML"},
		{name: "broken second document", text: "a: 1\n---\nb: 'x", fault: "f.yaml:3: invalid YAML"},
	})
}

func TestYAMLPositionsCountBytes(t *testing.T) {
	document := mustParse(t, "f.yml", "a:\n  é: [ü, 2]\n", Options{})
	wantPlace(t, document.Field("a"), 2, 3)
	wantPlace(t, document.Field("a").Field("é").Items()[1], 2, 12)
}

func TestYAMLRecords(t *testing.T) {
	for _, text := range []string{"- id: 1\n- id: 2", "records: [{id: 1}, {id: 2}]", "id: 1\n---\nid: 2"} {
		got, err := scanFile(t, "f.yaml", text, Options{}, nil)
		wantJSON(t, got.records, err, `{"id":1} {"id":2}`)
	}
}

func TestParseOneRefusesASecondDocument(t *testing.T) {
	_, err := ParseOne("f.yaml", []byte("a: 1\n---\nb: 2"), Options{}, nil)
	wantError(t, err, "f.yaml:3:1: a second document")
}

func TestANoBreakSpaceIsNamed(t *testing.T) {
	for name, text := range map[string]string{"f.yaml": "a:\u00a01\nb: 2\n", "f.toml": "a =\u00a01\n"} {
		_, err := Parse(name, []byte(text), Options{}, nil)
		wantError(t, err, "line 1 has a no-break space")
	}
}
