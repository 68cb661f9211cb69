package schema_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/reports"
)

var (
	suite = flag.String(
		"suite",
		"../../../shared/corpus/json-schema",
		"a folder of the JSON Schema Test Suite's cases",
	)
	remotes = flag.String("remotes", "", "the suite's folder of remote schemas")
)

func TestJSONSchemaTestSuite(t *testing.T) {
	names, _ := filepath.Glob(filepath.Join(*suite, "*.json"))
	if names == nil {
		t.Skip("the JSON Schema Test Suite is not beside the repository")
	}
	load := func(path string) (data.Value, error) {
		content, err := os.ReadFile(path)
		if err != nil {
			return data.Value{}, err
		}
		return parse(t, string(content)), nil
	}
	right, blocked := 0, 0
	for _, name := range names {
		groups, err := load(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range groups.Items() {
			what := filepath.Base(name) + ": " + group.Field("description").Text()
			root := checks.Document{Path: "s.json", Value: group.Field("schema")}
			compiled, err := schema.FromJSONSchema(root, load, map[string]string{"http://localhost:1234": *remotes})
			if err != nil {
				if *remotes != "" || !strings.Contains(err.Error(), "localhost:1234") {
					t.Errorf("%s: %v", what, err)
				}
				blocked += group.Field("tests").Len()
				continue
			}
			for _, test := range group.Field("tests").Items() {
				description := test.Field("description").Text()
				valid, _ := test.Field("valid").Bool()
				if filepath.Base(name) == "format.json" && strings.Contains(description, "only an annotation") {
					valid = false // the stated difference: format is asserted in every draft
				}
				entry := judge(t, compiled, test.Field("data"))
				if valid != (entry.Count == 0) {
					t.Errorf("%s: %s: valid is %v, and we say:\n%s", what, description, valid, describe(entry))
					continue
				}
				right++
				if valid {
					checkMutants(t, compiled, test.Field("data"))
				}
			}
		}
	}
	t.Logf("%d right, %d blocked", right, blocked)
}

// filesOf returns a loader of JSON files, which lists in read the paths that it has found.
func filesOf(t *testing.T, files map[string]string, read *[]string) func(string) (data.Value, error) {
	return func(path string) (data.Value, error) {
		if files[path] == "" {
			return data.Value{}, fs.ErrNotExist
		}
		*read = append(*read, path)
		return parse(t, files[path]), nil
	}
}

func TestReferences(t *testing.T) {
	files := map[string]string{
		"common/a b.json":     `{"$defs": {"id": {"$ref": "id.json"}}}`,
		"common/id.json":      `{"type": "integer"}`,
		"contracts/id.json":   `{"type": "integer"}`,
		"contracts/own.json":  `{"type": "integer", "$id": "https://c.example/own.json"}`,
		"vendor/v1/more.json": `{"$ref": "../id.json"}`,
		"vendor/id.json":      `{"type": "integer"}`,
	}
	mapped := map[string]string{"https://b.example/schemas/": "vendor", "urn:example:id": "common/id.json"}
	for _, c := range []struct {
		id, ref string
		read    []string
	}{
		{"", "../common/a%20b.json#/$defs/id", []string{"common/a b.json", "common/id.json"}},
		{"https://a.example/x/s.json", "id.json", []string{"contracts/id.json"}},
		{"https://a.example/x/s.json", "../common/id.json", []string{"common/id.json"}},
		{"https://a.example/x/s.json", "https://a.example/x/id", []string{"contracts/id.json"}},
		{"", "https://b.example/schemas/v1/more.json", []string{"vendor/v1/more.json", "vendor/id.json"}},
		{"https://b.example/schemas/s.json", "id.json", []string{"vendor/id.json"}},
		{"", "https://c.example/own.json", []string{"contracts/own.json"}},
		{"", "urn:example:id", []string{"common/id.json"}},
	} {
		source := `{"$id": "` + c.id + `", "properties": {"id": {"$ref": "` + c.ref + `"}}}`
		var read []string
		root := checks.Document{Path: "contracts/c.yaml", Value: parse(t, source)}
		compiled, err := schema.FromJSONSchema(root, filesOf(t, files, &read), mapped)
		if err != nil || !slices.Equal(read, c.read) {
			t.Errorf("%s: read %q: %v", source, read, err)
			continue
		}
		want := "d.json:1:8: id: expected an integer, observed 1.5 [" + read[len(read)-1] + ":1:10]\n"
		if got := describe(judge(t, compiled, parse(t, `{"id": 1.5}`))); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
}

func TestUnusableJSONSchemas(t *testing.T) {
	onDisk := filepath.Join(t.TempDir(), "real.json")
	if err := os.WriteFile(onDisk, []byte("true"), 0o644); err != nil {
		t.Fatal(err)
	}
	fileAddress := "file:///" + strings.TrimPrefix(filepath.ToSlash(onDisk), "/")
	for _, c := range []struct{ source, want string }{
		{`{"$ref": "` + fileAddress + `"}`, "not a file of the project"},
		{`{"$ref": "https://schemas.invalid/a.json"}`, "s.json:1:10: the schema refers to " +
			"https://schemas.invalid/a.json"},
		{`{"$ref": "/a.json"}`, "not a file of the project"},
		{`{"$ref": "gone.json"}`, "s.json:1:10: the schema refers to gone.json, which does not exist"},
		{`{"$ref": "#/$defs/gone"}`, "s.json:1:10: the $ref leads nowhere: s.json has no #/$defs/gone"},
		{`{"$schema": "http://json-schema.org/draft-03/schema#"}`, "is not a draft of JSON Schema that can be read"},
		{`{"properties": {"a": {"$ref": "#/properties/a"}}}`, "refers to itself without end"},
		{`{"properties": {"a": {"type": "integr"}}}`, "s.json:1:31: this is not a valid JSON " +
			"Schema: properties.a.type"},
		{`{"pattern": "(a"}`, "s.json:1:13: this pattern is not a regular expression"},
		{`{"patternProperties": {"(a": true}}`, "this pattern is not a regular expression"},
		{`"text"`, "not a valid JSON Schema"},
		{`{"format": "dtae"}`, `s.json:1:12: JSON Schema has no format "dtae"`},
		{`{"format": "datetime"}`, `JSON Schema has no format "datetime"`},
	} {
		root := checks.Document{Path: "s.json", Value: parse(t, c.source)}
		compiled, err := schema.FromJSONSchema(root, filesOf(t, nil, new([]string)), nil)
		if err == nil {
			_, err = compiled.ForContract()
		}
		if err == nil || !strings.Contains(reports.Violations("", err)[0].String(), c.want) {
			t.Errorf("%s: got %v, want %q", c.source, err, c.want)
		}
	}
}

func TestTexts(t *testing.T) {
	for _, c := range []struct {
		keyword   string
		good, bad []string
	}{
		{`"format": "date"`, []string{"2024-02-29"}, []string{"2026-13-45"}},
		{
			`"format": "uri"`,
			[]string{"https://u:p@[2001:db8::7]:80/a%20b?q=/?#f", "urn:a:b", "mailto:a@example.com", "file:///a"},
			[]string{"http://a/b c", "/a", "http://é.example", "http://a/%zz", "http://[1]/", "a:<b>", "a:#b#c"},
		},
		{`"format": "uri-reference"`, []string{"", "../a?b", "#f", "//host"}, []string{"a b", `a\b`, "1:a"}},
		{`"format": "iri"`, []string{"http://é.example/ü"}, []string{"ü", "http://é.example/ü ü"}},
		{`"format": "uri-template"`, []string{"/a/{b}{?c,d*}"}, []string{"/a/{b", "{}"}},
		{`"format": "email"`, []string{"a.b@c.example", `"a b"@[192.0.2.1]`}, []string{"@c.example", "a@", "é@c"}},
		{`"format": "idn-email"`, []string{"é@é.example"}, []string{"é"}},
		{`"format": "ipv4"`, []string{"192.0.2.1"}, []string{"+192.0.2.1", "192.0.2.01"}},
		{`"format": "regex"`, []string{"(?=a)"}, []string{"(a"}},
		{`"pattern": "^(?!x)[a-z]+$"`, []string{"ok"}, []string{"xy", "ok\n"}},
		{`"pattern": "^(.)\\1\\_$"`, []string{"aa_"}, []string{"ab_"}},
		{`"pattern": "^\\S+$"`, []string{"é"}, []string{"a\u00a0b", "a\vb"}},
		{`"pattern": "^[\\s.]\\u00e9.$"`, []string{"\u2003éa", ".éa"}, []string{"aéa", " é\r"}},
		{`"pattern": "^[^]$"`, []string{"\n"}, []string{"ab"}},
		{`"pattern": "(?i)^[[:alpha:].]+\\z"`, []string{"A.b"}, []string{"1"}},
	} {
		compiled := compile(t, `{"$schema": "https://json-schema.org/draft/2020-12/schema", `+c.keyword+`}`)
		for _, text := range slices.Concat(c.good, c.bad) {
			if passes := judge(t, compiled, data.NewText(text)).Count == 0; passes != slices.Contains(c.good, text) {
				t.Errorf("%s on %q: passes is %v", c.keyword, text, passes)
			}
		}
	}
}

// A match that is given up on is neither true nor false, so a negation must not turn it into a pass.
func TestSlowPatternsBlock(t *testing.T) {
	const slow = `"^(?=a)(a|aa?)+(a+)+\\1b"`
	long := strings.Repeat("a", 200) + "cb"
	for name, source := range map[string]string{
		"value":   `{"additionalProperties": {"not": {"pattern": ` + slow + `}}}`,
		"name":    `{"patternProperties": {` + slow + `: false}}`,
		"library": `{"$defs": {"a": true}, "$dynamicRef": "#/$defs/a", "patternProperties": {` + slow + `: false}}`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			document := parse(t, `{"`+long+`": "`+long+`"}`)
			err := compile(t, source).Judge("d.json", &reports.Entry{}, checks.Screen{}).Document(document)
			if err == nil || !strings.Contains(err.Error(), "this pattern takes too long") {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestUncheckedIsSaid(t *testing.T) {
	got := compile(t, `{"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"any": true},
"properties": {"a": {"format": "color"}, "b": {"format": "color"}, "c": {"$ref": "#/definitions/any", "minimum": 1}},
"unevaluatedProperties": false}`).Unchecked()
	want := []string{
		"s.json:3:26: not checked, here and elsewhere: " +
			"the keyword unevaluatedProperties, which the draft in $schema does not have",
		`s.json:2:32: not checked, here and elsewhere: the format "color", which JSON Schema does not define`,
		"s.json:2:114: not checked, here and elsewhere: keywords beside $ref, which drafts before 2019-09 ignore",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestContentOfDraft7(t *testing.T) {
	compiled := compile(t, `{"$schema": "http://json-schema.org/draft-07/schema#",
		"contentEncoding": "base64", "contentMediaType": "application/json"}`)
	for text, want := range map[string]bool{"e30=": true, "ew==": false, "{}": false} {
		if passes := judge(t, compiled, data.NewText(text)).Count == 0; passes != want {
			t.Errorf("%s: passes is %v", text, passes)
		}
	}
}

func TestDynamicReferencesFollowTheWayTaken(t *testing.T) {
	compiled := compile(t, `{"$id": "urn:example:numbers", "$ref": "urn:example:list", "$defs": {
		"item": {"$dynamicAnchor": "item", "type": "integer"},
		"list": {"$id": "urn:example:list", "items": {"$dynamicRef": "#item"},
			"$defs": {"any": {"$dynamicAnchor": "item"}}}}}`)
	want := "d.json:1:5: [1]: expected type: \"integer\", observed \"a\" [s.json:2:46]\n"
	if got := describe(judge(t, compiled, parse(t, `[1, "a"]`))); got != want {
		t.Errorf("got %s", got)
	}
}
