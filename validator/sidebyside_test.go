package validator_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// crossedContract gives every table one schema, whose disjunctions read their own fields. To judge by it, the
// contract's syntax is surveyed and built again, for each table.
const crossedContract = `
source: path:  "old"
derived: path: "new"
#Sized: {kind?: string, if kind != _|_ {size!: int}, ...} | {name!: string, ...}
#Plain: {kind?: "box", if kind != _|_ {id!: int}, ...} | {label!: string, ...}
#Owned: {owner?: string, if owner != _|_ {id!: >0}, ...} | {team!: string, ...}
tables: {
	for name in ["t0", "t1", "t2", "t3"] {
		(name): schema: #Sized & #Plain & #Owned
	}
}
`

// Run this with -race too.
func TestTablesSideBySideShareOneSchema(t *testing.T) {
	for row, want := range map[string]reports.Verdict{
		`{"id": 1, "kind": "box", "size": 2}`: reports.Pass,
		`{"id": 1, "kind": "bag", "size": 2}`: reports.Fail,
	} {
		files := fstest.MapFS{"move.cue": {Data: []byte(crossedContract)}}
		for i := range 4 {
			files[fmt.Sprintf("old/t%d.jsonl", i)] = &fstest.MapFile{Data: []byte(row)}
			files[fmt.Sprintf("new/t%d.jsonl", i)] = &fstest.MapFile{Data: []byte(row)}
		}
		report, err := validator.Run(t.Context(), reports.Request{Contract: "move.cue"}, validator.Options{
			Files: files,
		})
		if err != nil {
			t.Fatal(err)
		}
		if report.Verdict != want || len(report.Reconciliations) != 4 {
			t.Errorf("%s: got %s for %d tables: %+v", row, report.Verdict, len(report.Reconciliations), report.Findings)
		}
	}
}
