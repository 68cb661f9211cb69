package contracts_test

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

// A project is files by their path.
type project map[string]string

// loader returns a loader of the project, which lists in read each file that it finds, with its role.
func (p project) loader(read *[]string) *contracts.Loader {
	guard := &contracts.Guard{}
	return &contracts.Loader{
		Guard: guard,
		Read: func(path string, role reports.Role) ([]byte, error) {
			content, found := p[path]
			if !found {
				return nil, fs.ErrNotExist
			}
			*read = append(*read, fmt.Sprint(role, " ", path))
			return []byte(content), nil
		},
		Glob: func(pattern string) ([]string, error) {
			names := slices.Sorted(maps.Keys(p))
			return slices.DeleteFunc(names, func(name string) bool { return !glob.Match(pattern, name) }), nil
		},
		Parse: func(path string, content []byte) (data.Value, error) {
			return source.ParseSettings(path, content, nil)
		},
		Conform: func(name string, document data.Value, path string) error {
			definition, err := (&contracts.Loader{Guard: guard}).Definition(name)
			if err != nil {
				return err
			}
			return schema.Conform(definition, document, path, guard)
		},
	}
}

func load(t *testing.T, name, text string) *contracts.Contract {
	t.Helper()
	contract, err := project{name: text}.loader(new([]string)).Contract(name)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return contract
}

// wording returns the first problem of an error, with its hint.
func wording(err error) string {
	if err == nil {
		return "no error"
	}
	first := reports.Violations("", err)[0]
	return first.String() + "; " + first.Hint
}

func TestEveryFormatGivesTheSameContract(t *testing.T) {
	for name, text := range map[string]string{
		"c.cue":  "contract_id: \"a\"\nversion: 2\nrecord_key: [\"id\"]\nsource: path: \"s.csv\"",
		"c.yaml": "contract_id: a\nversion: 2\nrecord_key: [id]\nsource: {path: [s.csv]}",
		"c.json": "{\"contract_id\": \"a\",\n\"version\": 2,\n" +
			"\"record_key\": [\"id\"], \"source\": {\"path\": \"s.csv\"}}",
	} {
		c := load(t, name, text)
		got := fmt.Sprintln(c.ID, c.Version, c.RecordKey, c.Source.Paths, c.Reconciles(), c.At("record_key").Line)
		if want := "a 2 [id] [s.csv] true 3\n"; got != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestRailyardsNamesInAMapping(t *testing.T) {
	mapping := load(t, "c.cue", `field_mappings: [
		{source_location: "a", derived_field: "b", expected_transform: "trim", required: false},
	]`).Mappings[0]
	got := fmt.Sprintln(mapping.SourcePath, mapping.DerivedPath, mapping.Transforms, mapping.Optional, mapping.At.Line)
	if got != "a b [trim] true 2\n" {
		t.Error(got)
	}
}

func TestHasCheck(t *testing.T) {
	for text, want := range map[string]bool{
		`contract_id: "a"`:             false,
		`#Order: id!: int`:             false,
		`rules: []`:                    false,
		`schema: id!: int`:             true,
		`json_schema: "s.json"`:        true,
		`rules: [{rule_id: "schema"}]`: true,
		`keyless: true`:                true,
	} {
		if got := load(t, "c.cue", text).HasCheck(); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	const railyard = "import \"" + contracts.ImportPrefix + "railyard\"\n"
	for _, c := range []struct{ text, want string }{
		{"#Ticket: id!: int\nschema: #Tiket", `c.cue:2:9: schema: reference "#Tiket" not found; did you mean #Ticket?`},
		{railyard + "schema: railyard.#Reslt", "did you mean #Result?"},
		{"schema: id!: strng", "did you mean string?"},
		{"shema: id: 1", `did you mean "schema"?`},
		{"contract_id: string", "c.cue:1:1: contract_id has no concrete value"},
		{"schema?: id!: int", "would check nothing"},
		{`type: "object"`, "this is a JSON Schema, and not a contract; run it with --schema"},
		{`rules: [{rule_id: "a"}, {rule_id: "a"}]`, `the rule id "a" is already used`},
		{`lookups: a: path: "a.csv"`, "needs either values, or a path and a key"},
		{`sets: a: {files: ["a"], schema: {}}`, "a set takes no schema of its own"},
		{`json_schema_refs: "https://a.example": "a"`, "json_schema_refs has no effect without json_schema"},
		{"x_a: 1e999999999", "past the limit of 10000 digits"},
		{"import \"a.example/gone\"\nschema: gone.#A", `the package "a.example/gone" was not found`},
		{"import \"a.example/../up\"\nschema: up.#A", "is not an import path"},
	} {
		_, err := project{"c.cue": c.text}.loader(new([]string)).Contract("c.cue")
		if !strings.Contains(wording(err), c.want) {
			t.Errorf("%s:\ngot  %s\nwant %s", c.text, wording(err), c.want)
		}
	}
}

func TestImportsAreBound(t *testing.T) {
	files := project{
		"c.cue":              "import \"a.example/shapes\"\nschema: shapes.#Order",
		"cue.mod/module.cue": `module: "a.example"`,
		"shapes/a.cue":       "package shapes\n#Order: id!: int",
		"shapes/a_test.cue":  "not CUE {",
	}
	var read []string
	if _, err := files.loader(&read).Contract("c.cue"); err != nil {
		t.Fatal(err)
	}
	want := fmt.Sprintf("%s c.cue, %s cue.mod/module.cue, %[2]s shapes/a.cue", reports.RoleContract, reports.RoleImport)
	if got := strings.Join(read, ", "); got != want {
		t.Errorf("read %s", got)
	}
	files["shapes/b.cue"] = "package shapes\nimport \"a.example/shapes\"\n#B: shapes.#Order"
	if _, err := files.loader(&read).Contract("c.cue"); !strings.Contains(wording(err), "imports itself") {
		t.Errorf("a cycle of imports: %v", err)
	}
}

func TestEveryBuiltinLoads(t *testing.T) {
	for _, name := range contracts.Builtins() {
		contract, err := project{}.loader(new([]string)).Contract(contracts.BuiltinPrefix + name)
		if err != nil || !contract.HasCheck() {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// To load a schema quickly, parts of it are left out for a while. The contract's data must never lose any.
func TestDataThatSharesADisjunctionWithTheSchemaIsWhole(t *testing.T) {
	c := load(t, "c.cue", `
#Rule: {rule_id: "strict", if rule_id == "strict" {severity: "error"}} | {rule_id: "lax", severity: "warn"}
rules: [#Rule & {rule_id: "strict"}]
schema: {a!: string, if a == 2 {b!: int}} | {b!: >1}
schema: {a!: _} | {a!: string}
schema: {b!: "x"} | {b?: int} | #Rule`)
	if got := c.Rules[0].Severity; got != "error" {
		t.Errorf("the severity is %q", got)
	}
}

func TestSchemaContract(t *testing.T) {
	loader := project{"s.yaml": "type: object", "list.json": "[]", "c.json": `{"rules": []}`}.loader(new([]string))
	contract, err := loader.SchemaContract("s.yaml", nil)
	if err != nil || contract.Document.Field("json_schema").Field("type").Text() != "object" {
		t.Errorf("got %v", err)
	}
	refused := map[string]string{"list.json": "not a JSON Schema", "c.json": "--contract", "c.cue": "--contract"}
	for name, want := range refused {
		if _, err := loader.SchemaContract(name, nil); !strings.Contains(wording(err), want) {
			t.Errorf("%s: got %s", name, wording(err))
		}
	}
}

func TestCompute(t *testing.T) {
	c := load(t, "c.cue", `given: _
sets: plans: files: ["*.md"]
rules: [
	{rule_id: "known", check: {type: "must_hold", count: len(given.plans)}},
	{rule_id: "unknown", check: {type: "must_hold", head: given.git.head}},
]`)
	given, err := source.ParseSettings("given.json", []byte(`{"plans": [1, 2], "git": {}}`), nil)
	if err != nil {
		t.Fatal(err)
	}
	computed, err := c.Compute(given, &contracts.Guard{})
	if err != nil || computed.Args["known"].Field("count").Text() != "2" || computed.Faults["known"] != nil {
		t.Fatalf("got %+v, %v", computed, err)
	}
	if got := wording(computed.Faults["unknown"]); !strings.Contains(got, `add "head" to git_facts`) {
		t.Errorf("a fact that is not listed: %s", got)
	}
}
