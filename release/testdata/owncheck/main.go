// Command owncheck runs the engine, from a module of its own, with one more check.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

var lowerCase = &checks.Check{
	ID:    "lower_case",
	Title: "the value is text in lower case",
	Fix:   "write it in lower case",
	Args:  []string{"path"},
	Test: func(*contracts.Rule) (checks.Test, error) {
		return checks.Test{Expected: "text in lower case", Holds: func(v data.Value) bool {
			return v.IsText() && v.Text() == strings.ToLower(v.Text())
		}}, nil
	},
}

func main() {
	files := fstest.MapFS{
		"names.cue":  {Data: []byte(`rules: [{rule_id: "quiet", check: {type: "lower_case", path: "name"}}]`)},
		"quiet.json": {Data: []byte(`{"name": "tea"}`)},
		"loud.json":  {Data: []byte(`{"name": "TEA"}`)},
	}
	for _, name := range []string{"quiet.json", "loud.json"} {
		request := reports.Request{Contract: "names.cue", Paths: []string{name}}
		report, err := validator.Run(context.Background(), request, validator.Options{
			Files:  files,
			Checks: []*checks.Check{lowerCase},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, report.Verdict, report.Findings[0].RuleID, report.ValidatorVersion)
	}
}
