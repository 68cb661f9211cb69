package validator_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// sparseSides returns two streams in which each record has a few of many fields, and some records differ.
// Their first records are the same on both sides, and have leading fields each.
func sparseSides(leading int) (source, derived string) {
	const records, fields = 400, 300
	var sides [2]strings.Builder
	for id := range 15 {
		line := fmt.Sprintf(`{"id": "first%d", "n": 1`, id)
		for field := range leading {
			line += fmt.Sprintf(`, "f%d": 1`, field)
		}
		sides[0].WriteString(line + "}\n")
		sides[1].WriteString(line + "}\n")
	}
	random := rand.New(rand.NewPCG(1, 2))
	values := []string{`1`, `1.0`, `1.001`, `"1"`, `null`, `""`, `"x"`, `[1]`, `-1`}
	for id := range records {
		value := values[random.IntN(len(values))]
		for side := range sides {
			key, field := id, id%fields
			switch change := random.IntN(20); {
			case id < fields && side == 0:
			case change < 3:
				value = values[random.IntN(len(values))]
			case change == 3 && id >= fields:
				field = random.IntN(fields)
			case change == 4:
				key = random.IntN(records)
			}
			fmt.Fprintf(&sides[side], `{"f%d": %s, "id": %d, "n": %d}`+"\n", field, value, key, random.IntN(40)/39)
		}
	}
	return sides[0].String(), sides[1].String()
}

// Wide first records make a run encode every field, and narrow ones only those that a record has.
func TestSparseRecordsGetTheFindingsOfDenseOnes(t *testing.T) {
	for _, contract := range []string{
		`record_key: ["id"]`,
		`record_key: ["id"], tolerance: 0.01`,
		`record_key: ["id"], field_mappings: [{source_path: "n", preserve_sign: true}], map_same_names: true`,
		`keyless: true`,
	} {
		var results [2][]byte
		for i, leading := range []int{1, 300} {
			source, derived := sparseSides(leading)
			options := validator.Options{Files: fstest.MapFS{
				"c.cue":   {Data: []byte(contract)},
				"s.jsonl": {Data: []byte(source)},
				"d.jsonl": {Data: []byte(derived)},
			}}
			request := reports.Request{Contract: "c.cue", Source: []string{"s.jsonl"}, Derived: []string{"d.jsonl"}}
			report, err := validator.Run(t.Context(), request, options)
			if err != nil || report.Counts == nil || report.Counts.Matched < 100 || report.Verdict != reports.Fail {
				t.Fatalf("%s: %v, with the report %+v", contract, err, report.WhatToFix)
			}
			report.Bindings = nil
			results[i], _ = reports.Encode(report)
		}
		if !bytes.Equal(results[0], results[1]) {
			t.Errorf("%s: the reports differ:\n%s\n%s", contract, results[0], results[1])
		}
	}
}
