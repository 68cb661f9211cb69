package schemas_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func compile(t *testing.T, name string) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(name + ".schema.json")
	must(t, err)
	return schema
}

func validate(schema *jsonschema.Schema, content []byte) error {
	var document any
	if err := json.Unmarshal(content, &document); err != nil {
		return err
	}
	return schema.Validate(document)
}

func run(t *testing.T, files fs.FS, request reports.Request) *reports.Report {
	t.Helper()
	report, err := validator.Run(t.Context(), request, validator.Options{Files: files})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestGoldenReports(t *testing.T) {
	schema := compile(t, "report")
	repository := os.DirFS("..")
	files, err := doublestar.Glob(repository, "{**/testdata,examples}/**/*.json", doublestar.WithFilesOnly())
	must(t, err)
	if len(files) == 0 {
		t.Fatal("no JSON file was found")
	}
	for _, file := range files {
		content, err := os.ReadFile("../" + file)
		must(t, err)
		var keys map[string]json.RawMessage
		if json.Unmarshal(content, &keys) == nil && keys["report_format"] != nil {
			if err := validate(schema, content); err != nil {
				t.Errorf("%s: %#v", file, err)
			}
		}
	}
}

func TestFreshReports(t *testing.T) {
	schema := compile(t, "report")
	const prices = "contracts/prices.cue"
	firstHalf := reports.Shard{Index: 1, Count: 2}
	ticketsAsEpics := reports.Request{Contract: "builtin:epic", Paths: []string{"docs/*/inbox/*.md"}}
	for name, c := range map[string]struct {
		request reports.Request
		want    reports.Verdict
	}{
		"project":        {reports.Request{}, reports.Pass},
		"reconciliation": {reports.Request{Contract: prices}, reports.Pass},
		"violations":     {ticketsAsEpics, reports.Fail},
		"no such file":   {reports.Request{Contract: "builtin:result", Paths: []string{"gone.json"}}, reports.Blocked},
		"shard":          {reports.Request{Contract: prices, Shard: firstHalf}, reports.Inconclusive},
	} {
		t.Run(name, func(t *testing.T) {
			report := run(t, os.DirFS("../examples/railyard"), c.request)
			if report.Verdict != c.want {
				t.Errorf("the verdict is %s, want %s: %s", report.Verdict, c.want, report.WhatToFix)
			}
			content, err := reports.Encode(report)
			must(t, err)
			if err := validate(schema, content); err != nil {
				t.Errorf("%#v", err)
			}
			if !accepts(t, "builtin:report", content) {
				t.Error("builtin:report refuses the report")
			}
			if validate(schema, bytes.Replace(content, []byte(`"bindings"`), []byte(`"binding"`), 1)) == nil {
				t.Error("a report with no bindings is valid")
			}
		})
	}
}

// The report schema is open, so no report would show a field that it lacks.
func TestReportSchemaNamesEveryField(t *testing.T) {
	var compare func(at string, goType reflect.Type, schema *jsonschema.Schema)
	compare = func(at string, goType reflect.Type, schema *jsonschema.Schema) {
		for schema.Ref != nil && schema.Properties == nil {
			schema = schema.Ref
		}
		switch goType.Kind() {
		case reflect.Pointer:
			compare(at, goType.Elem(), schema)
		case reflect.Slice:
			compare(at+"[*]", goType.Elem(), schema.Items2020)
		case reflect.Map:
			compare(at+".*", goType.Elem(), schema.AdditionalProperties.(*jsonschema.Schema))
		case reflect.Struct:
			for _, field := range reflect.VisibleFields(goType) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if field.Anonymous || name == "-" || name == "shard_parts" || name == "also" {
					continue
				}
				owner := schema
				for owner != nil && owner.Properties[name] == nil {
					owner = owner.Ref
				}
				if owner == nil {
					t.Errorf("report.cue lacks %s.%s", at, name)
				} else {
					compare(at+"."+name, field.Type, owner.Properties[name])
				}
			}
		}
	}
	compare("report", reflect.TypeFor[reports.Report](), compile(t, "report"))
}

func accepts(t *testing.T, contract string, content []byte) bool {
	t.Helper()
	request := reports.Request{Contract: contract, Paths: []string{"f.json"}}
	return run(t, fstest.MapFS{"f.json": {Data: content}}, request).Verdict == reports.Pass
}

func TestSchemasAgreeWithCUE(t *testing.T) {
	const record = `{"record_type": "railyard.validator_report_reference.v1", "ticket_id": "T",
		"validator_role": "validator", "independence": "independent", "producer_identity": "ci",
		"report_path": "r.json", "created_at": "today", "more": 1, "report_sha256": `
	for _, c := range []struct {
		kind, text string
		valid      bool
	}{
		{"contract", `{"source": {"path": "a.csv", "separator": ";"},
			"lookups": {"l": {"path": "l.csv", "key": "k", "format": "csv"}}}`, true},
		{"contract", `{"json_schema": {"type": "object"}, "claims": [{"claim": "c"}],
			"lookups": {"l": {"values": {"a": 1}}}}`, true},
		{"contract", `{"x_note": 1, "rules": [{"rule_id": "r", "x_note": 1, "check": {"type": "t", "own": 1}}]}`, true},
		{"contract", `{"note": 1}`, false},
		{"contract", `{"source": {"file": "a.csv"}}`, false},
		{"contract", `{"rules": [{"severity": "error"}]}`, false},
		{"contract", `{"totals": [{"aggregate": "median"}]}`, false},
		{"contract", `{"field_mappings": [{"null_values": "NA"}]}`, false},
		{"input", `{"artifacts": [{"path": "a", "kind": "source"}], "evidence_pack": {"a": 1}, "slot": 1}`, true},
		{"input", `{"artifacts": []}`, false},
		{"input", `{"artifacts": [{"path": "a", "kind": "source"}], "validation_contract": {"rule": []}}`, false},
		{"record", record + `"` + strings.Repeat("A", 64) + `"}`, true},
		{"record", record + `"abc"}`, false},
	} {
		if err := validate(compile(t, c.kind), []byte(c.text)); (err == nil) != c.valid {
			t.Errorf("%s.schema.json on %s: %v", c.kind, c.text, err)
		}
		if accepts(t, "builtin:"+c.kind, []byte(c.text)) != c.valid {
			t.Errorf("builtin:%s on %s: want valid to be %t", c.kind, c.text, c.valid)
		}
	}
}
