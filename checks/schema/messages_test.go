package schema_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

var update = flag.Bool("update", false, "rewrite what the archives in testdata want")

// An archive holds a schema, and then pairs of an input and all that is said of it.
// The schema is CUE, a JSON Schema, or the name of a definition in the core package.
func TestMessages(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no archives: %v", err)
	}
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			for i := 1; i < len(archive.Files); i += 2 {
				got := answer(t, archive.Files[0], archive.Files[i])
				want := &archive.Files[i+1]
				if *update {
					want.Data = []byte(got)
				} else if diff := cmp.Diff(string(want.Data), got); diff != "" {
					t.Errorf("%s (-want +got):\n%s", archive.Files[i].Name, diff)
				}
			}
			if *update {
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func answer(t *testing.T, source, input txtar.File) string {
	var text strings.Builder
	content := strings.TrimSpace(string(input.Data))
	if strings.HasPrefix(source.Name, "#") {
		definition := embedded(t, "core", source.Name)
		if err := schema.Conform(definition, parse(t, content), "d.json", &contracts.Guard{}); err != nil {
			for _, v := range reports.Violations("", err) {
				fmt.Fprintln(&text, strings.TrimSuffix(v.String()+" hint: "+v.Hint, " hint: "))
			}
		}
		return text.String()
	}
	compiled := compile(t, string(source.Data))
	switch filepath.Ext(input.Name) {
	case ".csv":
		entry := &reports.Entry{}
		rows := data.BatchOf(table(strings.Split(content, "\n")...))
		if err := compiled.Judge("d.csv", entry, checks.Screen{}).Batch(rows); err != nil {
			t.Fatal(err)
		}
		return describe(entry)
	case ".mutate":
		for _, mutant := range compiled.Mutants(parse(t, content)) {
			fmt.Fprintf(&text, "%s %s: %s: %s\n", mutant.At, mutant.Field, mutant.Constraint, mutant.Value)
		}
		return text.String()
	}
	return describe(judge(t, compiled, parse(t, content)))
}
