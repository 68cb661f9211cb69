package main

import (
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// fixture base|work copies a stage of the project in testdata/fixtures/migration: the Architect's ticket,
// contract and source, or the Runner's output and result. $TICKET, $RESULT, $EVIDENCE and $RECORD name its files.
func fixture(ts *testscript.TestScript, _ bool, args []string) {
	copyDir(ts, false, []string{ts.Getenv("REPO") + "/testdata/fixtures/migration/" + args[0], "."})
	ts.Setenv("TICKET", "docs/domain/inbox/DOMAIN-001.md")
	ts.Setenv("RESULT", "docs/domain/outbox/DOMAIN-001.result.json")
	ts.Setenv("EVIDENCE", "evidence/DOMAIN-001.validator-report.json")
	ts.Setenv("RECORD", "evidence/DOMAIN-001.validator-record.json")
}

// land commits the working tree to main, and starts a new branch from there.
func land(ts *testscript.TestScript, _ bool, _ []string) {
	commit(ts, false, nil)
	for _, command := range []string{"switch --quiet --force-create work", "branch --force main"} {
		ts.Check(ts.Exec("git", strings.Fields(command)...))
	}
}

// undo returns the working tree to the last commit.
func undo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "reset", "--quiet", "--hard"))
	ts.Check(ts.Exec("git", "clean", "--quiet", "--force", "-d"))
}

// seal writes a record with the right hash for whatever is at $EVIDENCE, as anyone can.
func seal(ts *testscript.TestScript, _ bool, _ []string) {
	report := ts.Getenv("EVIDENCE")
	ts.Check(ts.Exec("validator", "record", "--ticket", "DOMAIN-001", "--report", report, "--producer", "architect"))
}
