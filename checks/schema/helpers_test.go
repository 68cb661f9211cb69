package schema_test

import (
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/contracts/crossing"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

func parse(t testing.TB, text string) data.Value {
	t.Helper()
	v, err := source.ParseOne("d.json", []byte(text), source.Options{}, nil)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return v
}

// schemaField builds CUE as the loader does, but does not hold it to #Contract.
func schemaField(source string) cue.Value {
	file, err := crossing.Parse("c.cue", []byte(source))
	instance := build.NewContext().NewInstance("", nil)
	if err != nil || instance.AddSyntax(file) != nil {
		return cue.Value{}
	}
	return crossing.BuildContract(cuecontext.New(), instance).LookupPath(cue.ParsePath("schema"))
}

// compile reads a contract in CUE, or a JSON Schema if it starts with a brace.
func compile(t testing.TB, source string) *schema.Schema {
	t.Helper()
	var compiled *schema.Schema
	var err error
	if strings.HasPrefix(source, "{") {
		compiled, err = schema.FromJSONSchema(checks.Document{Path: "s.json", Value: parse(t, source)}, nil, nil)
	} else {
		compiled, err = schema.FromCUE(schemaField(source), &contracts.Guard{})
	}
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return compiled
}

func judge(t testing.TB, s *schema.Schema, v data.Value) *reports.Entry {
	t.Helper()
	entry := &reports.Entry{}
	if err := s.Judge("d.json", entry, checks.Screen{}).Document(v); err != nil {
		t.Fatalf("%s: %v", v, err)
	}
	return entry
}

// table makes rows of cells from lines of comma-separated text, the first of which is the header.
func table(lines ...string) []data.Record {
	shape := &data.Shape{Names: strings.Split(lines[0], ","), Columns: true}
	var batch []data.Record
	for i, line := range lines[1:] {
		record := data.Record{Shape: shape, Line: i + 2, Column: 1}
		for cell := range strings.SplitSeq(line, ",") {
			record.Values = append(record.Values, data.Scalar(data.Cell, cell))
		}
		batch = append(batch, record)
	}
	return batch
}

func describe(entry *reports.Entry) string {
	var lines []string
	for _, v := range entry.Violations {
		line := v.String() + " [" + v.Related.String() + "]"
		if v.Hint != "" {
			line += " hint: " + v.Hint
		}
		lines = append(lines, line+"\n")
	}
	return strings.Join(lines, "")
}

func embedded(t testing.TB, pkg, definition string) cue.Value {
	t.Helper()
	value, err := (&contracts.Loader{Guard: &contracts.Guard{}}).Package(pkg)
	if err != nil {
		t.Fatal(err)
	}
	return value.LookupPath(cue.MakePath(cue.Def(definition)))
}
