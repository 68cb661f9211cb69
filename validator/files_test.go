package validator_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func TestAContractsFilesAreNotDroppedForTheDerivedDataOfARequest(t *testing.T) {
	options := validator.Options{Files: fstest.MapFS{
		"c.cue":    {Data: []byte(`files: ["bad.json"], schema: id!: int`)},
		"bad.json": {Data: []byte(`{"id": "x"}`)},
		"good.csv": {Data: []byte("id\n1\n")},
	}}
	report, err := validator.Run(
		t.Context(),
		reports.Request{Contract: "c.cue", Derived: []string{"good.csv"}},
		options,
	)
	if err != nil {
		t.Fatal(err)
	}
	encoded, _ := reports.Encode(report)
	const message = "nothing would judge these files beside the derived data"
	if report.Verdict != reports.Blocked || !strings.Contains(string(encoded), message) {
		t.Errorf("the run is not blocked on the files:\n%s", encoded)
	}
}
