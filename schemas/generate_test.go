package schemas_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
	"cuelang.org/go/encoding/jsonschema"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/contracts"
)

var update = flag.Bool("update", false, "rewrite the schemas")

// sources names the contract that each schema is generated from.
var sources = map[string]string{
	"contract": "../contracts/builtin/contract.cue",
	"input":    "../contracts/builtin/input.cue",
	"record":   "../contracts/builtin/record.cue",
	"report":   "report.cue",
}

func TestSchemasAreCurrent(t *testing.T) {
	for name, source := range sources {
		t.Run(name, func(t *testing.T) {
			file := name + ".schema.json"
			want := generate(t, source)
			if *update {
				must(t, os.WriteFile(file, want, 0o644))
			}
			got, err := os.ReadFile(file)
			must(t, err)
			if diff := cmp.Diff(string(want), string(got)); diff != "" {
				t.Errorf("%s is stale: run `go generate ./schemas`\n%s", file, diff)
			}
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// generate works around three faults of CUE's generator, which the cases in
// TestSchemasAgreeWithCUE would show: it closes both sides of an embedded
// definition, loses constraints beside a pattern, and takes {...} for a constant.
func generate(t *testing.T, source string) []byte {
	t.Helper()
	context := cuecontext.New()
	contract := context.BuildInstance(load(t, source))
	syntax, err := jsonschema.Generate(contract.LookupPath(cue.ParsePath("schema")), nil)
	must(t, err)
	var schema any
	must(t, context.BuildExpr(syntax).Decode(&schema))
	repair(schema)
	content, err := json.Marshal(schema, json.Deterministic(true), jsontext.WithIndent("  "))
	must(t, err)
	return append(content, '\n')
}

func load(t *testing.T, pattern string) *build.Instance {
	t.Helper()
	instance := build.NewContext().NewInstance("", func(_ token.Pos, path string) *build.Instance {
		return load(t, "../contracts/"+strings.TrimPrefix(path, contracts.ImportPrefix)+"/*.cue")
	})
	names, err := filepath.Glob(pattern)
	must(t, err)
	for _, name := range names {
		file, err := parser.ParseFile(name, nil, parser.ParseComments)
		must(t, err)
		ast.Walk(file, simplify, nil)
		if err := instance.AddSyntax(file); err != nil {
			t.Fatal(err)
		}
	}
	must(t, instance.Complete())
	return instance
}

// patternMark starts the name of a field that stands in for a pattern.
const patternMark = "pattern:"

// simplify spells out the definitions that a struct embeds, and turns each [=~"pattern"] into a marked field.
func simplify(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.StructLit:
		for i, member := range slices.Backward(node.Elts) {
			if definition := embeddedDefinition(member); definition != nil {
				node.Elts = slices.Replace(node.Elts, i, i+1, definition.Elts...)
			}
		}
	case *ast.Field:
		if label, ok := node.Label.(*ast.ListLit); ok {
			if match, ok := label.Elts[0].(*ast.UnaryExpr); ok && match.Op == token.MAT {
				quoted := match.X.(*ast.BasicLit).Value
				node.Label = ast.NewLit(token.STRING, `"`+patternMark+quoted[1:])
				node.Constraint = token.OPTION
			}
		}
	}
	return true
}

// embeddedDefinition returns the struct that a member embeds by name, or nil.
func embeddedDefinition(member ast.Decl) *ast.StructLit {
	embedded, ok := member.(*ast.EmbedDecl)
	if !ok {
		return nil
	}
	name, ok := embedded.Expr.(*ast.Ident)
	if !ok {
		return nil
	}
	definition, _ := name.Node.(*ast.StructLit)
	return definition
}

// repair turns marked fields back into patterns, and the constant {} into any object.
func repair(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			repair(item)
		}
	case map[string]any:
		if constant, ok := node["const"].(map[string]any); ok && len(constant) == 0 {
			delete(node, "const")
			node["type"] = "object"
		}
		properties, _ := node["properties"].(map[string]any)
		patterns := map[string]any{}
		for name, property := range properties {
			if pattern, ok := strings.CutPrefix(name, patternMark); ok {
				delete(properties, name)
				patterns[pattern] = property
				node["patternProperties"] = patterns
			}
		}
		for _, child := range node {
			repair(child)
		}
	}
}
