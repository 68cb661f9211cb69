package validator_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func ExampleRun() {
	// For a folder on disk, use validator.OpenRoot.
	files := fstest.MapFS{
		"orders.csv":   {Data: []byte("id,quantity,price\nA,2,1.50\nB,3,4.00\n")},
		"orders.jsonl": {Data: []byte(`{"id": "B", "total": 12.01}` + "\n" + `{"id": "A", "total": 3}` + "\n")},
		"orders.cue": {
			Data: []byte(`field_mappings: [{source_path: "id"}, {derived_path: "total", formula: "quantity * price"}]`),
		},
	}
	request := reports.Request{
		Contract: "orders.cue",
		Source:   []string{"orders.csv"},
		Derived:  []string{"orders.jsonl"},
	}
	report, err := validator.Run(context.Background(), request, validator.Options{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict, report.Counts.Matched, report.Counts.Mismatched)
	fmt.Println(report.Findings[0].RuleID)
	fmt.Println(report.Findings[0].Violations[0])
	// Output:
	// fail 1 1
	// value_transform_correctness
	// orders.jsonl:1: key B: total: expected 12, observed 12.01
}
