package schema_test

import (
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

func TestJSONSchemaTestSuite(t *testing.T) {
	names, _ := filepath.Glob("../../../shared/corpus/json-schema/*.json")
	if names == nil {
		t.Skip("the JSON Schema Test Suite is not beside the repository")
	}
	right, blocked := 0, 0
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, group := range parse(t, string(content)).Items() {
			what, source := filepath.Base(name)+": "+group.Field("description").Text(), group.Field("schema")
			compiled, err := schema.FromJSONSchema(
				checks.Document{Path: "s.json", Value: source},
				filesOf(t, nil, new([]string)),
			)
			if err != nil {
				if !slices.ContainsFunc(
					[]string{"not a file of the project", "$dynamicRef"},
					func(reason string) bool { return strings.Contains(err.Error(), reason) },
				) {
					t.Errorf("%s: %v", what, err)
				}
				blocked += group.Field("tests").Len()
				continue
			}
			for _, test := range group.Field("tests").Items() {
				entry := judge(t, compiled, test.Field("data"))
				if valid, _ := test.Field("valid").Bool(); valid != (entry.Count == 0) {
					t.Errorf(
						"%s: %s: valid is %v, and we say:\n%s",
						what,
						test.Field("description"),
						valid,
						describe(entry),
					)
				} else if right++; valid {
					checkMutants(t, compiled, test.Field("data"))
				}
			}
		}
	}
	t.Logf("%d right, %d blocked", right, blocked)
}

// filesOf returns a loader of JSON files, which lists in asked the paths that it is given.
func filesOf(t *testing.T, files map[string]string, asked *[]string) func(string) (data.Value, error) {
	return func(path string) (data.Value, error) {
		*asked = append(*asked, path)
		if files[path] == "" {
			return data.Value{}, fs.ErrNotExist
		}
		return parse(t, files[path]), nil
	}
}

func TestLocalReferences(t *testing.T) {
	var asked []string
	load := filesOf(t, map[string]string{
		"common/a b.json": `{"$defs": {"id": {"$ref": "id.json"}}}`,
		"common/id.json":  "{\n\"type\": \"integer\"}",
	}, &asked)
	root := checks.Document{
		Path:  "contracts/c.yaml",
		Value: parse(t, `{"properties": {"id": {"$ref": "../common/a%20b.json#/$defs/id"}}}`),
	}
	compiled, err := schema.FromJSONSchema(root, load)
	if err != nil || !slices.Equal(asked, []string{"common/a b.json", "common/id.json"}) {
		t.Fatalf("asked for %q: %v", asked, err)
	}
	want := "d.json:1:8: id: expected an integer, observed 1.5 [common/id.json:2:9]\n"
	if got := describe(judge(t, compiled, parse(t, `{"id": 1.5}`))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestUnusableJSONSchemas(t *testing.T) {
	onDisk := filepath.Join(t.TempDir(), "real.json")
	if err := os.WriteFile(onDisk, []byte("true"), 0o644); err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{
		`{"$ref": "file:///` + strings.TrimPrefix(filepath.ToSlash(onDisk), "/") + `"}`: "not a file of the project",
		`{"$ref": "https://schemas.invalid/a.json"}`:                                    "not a file of the project",
		`{"$ref": "/a.json"}`:   "not a file of the project",
		`{"$ref": "gone.json"}`: "gone.json: file does not exist",
		`{"$ref": "#/$defs/gone"}`: "s.json:1:1: this JSON Schema cannot be used: " +
			"s.json#/$defs/gone not found",
		`{"$dynamicRef": "#/$defs/a", "$defs": {"a": true}}`: "$dynamicRef",
		`{"properties": {"a": {"$ref": "#/properties/a"}}}`:  "loop",
		`{"properties": {"a": {"type": "integr"}}}`: "s.json:1:31: this is not a valid JSON " +
			"Schema: properties.a.type",
		`{"pattern": "(?=a)"}`: "s.json:1:13: this is not a valid JSON Schema: pattern",
		`"text"`:               "not a valid JSON Schema",
	} {
		root := checks.Document{Path: "s.json", Value: parse(t, source)}
		_, err := schema.FromJSONSchema(root, filesOf(t, nil, new([]string)))
		if err == nil || !strings.Contains(reports.Violations("", err)[0].String(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}
