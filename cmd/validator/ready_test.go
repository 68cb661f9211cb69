package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

// BenchmarkReady judges 2,000 accepted tickets. Each has a required gate on its own two files, under one contract.
func BenchmarkReady(b *testing.B) {
	y := &yard{dir: b.TempDir(), check: func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}}
	y.epic("DOMAIN-E001", "in_progress", "")
	y.write("same.cue", `record_key: ["id"], schema: id!: string`)
	options := validator.Options{Files: os.DirFS(y.dir)}
	for i := range 2000 {
		id := fmt.Sprint("DOMAIN-", 1000+i)
		source := "data/" + id + ".csv"
		derived := "out/" + id + ".csv"
		evidence := "evidence/" + id + ".validator-"
		y.write(source, "id,name\na,Ann\n")
		y.write(derived, "id,name\na,Ann\n")
		y.ticket(id, "DOMAIN-E001", strings.Join([]string{
			"validator_required: true",
			"validator_gate_reason: data",
			"validator_risk_level: medium",
			"validator_contract_source: same.cue",
			"validator_expected_artifacts: " + source + "; " + derived,
			"validator_evidence_pack: none",
			"validator_failure_behavior: reject",
		}, "\n"))
		y.result(id, "done", "")
		request := reports.Request{Contract: "same.cue", Source: []string{source}, Derived: []string{derived}}
		report, err := validator.Run(b.Context(), request, options)
		y.check(err)
		content, err := reports.Encode(report)
		y.check(err)
		record, err := reports.Encode(reports.NewRecord(id, "architect", evidence+"report.json", content, time.Time{}))
		y.check(err)
		y.write(evidence+"report.json", string(content))
		y.write(evidence+"record.json", string(record))
		y.move(id, "sync", "claim", "done", "accept-on-report")
	}
	y.close()
	for b.Loop() {
		a := &app{stdout: io.Discard, stderr: b.Output(), getenv: os.Getenv}
		if code := a.run(b.Context(), []string{"ready", "--release", "--project-root", y.dir}); code != 0 {
			b.Fatalf("exit code %d", code)
		}
	}
}
