package receipt

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/tests"
)

// The rules that a receipt is judged by.
var (
	RuleFinished = reports.Rule{
		ID: "command_finished", Severity: reports.Error, Title: "the command starts and finishes within its caps",
		Fix: "let the command run to its end, then run it again",
	}
	RuleGreen = reports.Rule{
		ID: "command_green", Severity: reports.Error, Title: "the command succeeds",
		Fix: "fix what the command's output reports, then run it again",
	}
	RuleTests = reports.Rule{
		ID: "command_tests", Severity: reports.Error, Title: "tests ran, and none failed",
		Fix: "make the command run its tests, and make them pass",
	}
)

// Judge tallies a receipt against the artifact path. A command that did not start or was killed
// is blocked, and so are unreadable results. A red command fails, and so does each failed test, at its
// own file and line. No tests, or only skipped ones, is inconclusive.
// Whether the receipt is for the right command and tree is for the caller to check.
func Judge(tally *reports.Tally, r *Receipt, path string) {
	j := judge{tally: tally, receipt: r, path: path}
	finished := r.Status == proc.Green || r.Status == proc.Red
	if !finished || r.KilledBy != "" {
		what, hint := r.unfinished()
		j.add(RuleFinished, reports.OutcomeBlocked, what, hint)
		return
	}
	tally.Checked(RuleFinished, path)
	tally.Checked(RuleGreen, path)
	red := r.Status == proc.Red || r.ExitCode != 0
	if red {
		j.add(RuleGreen, reports.Failed, fmt.Sprintf("exited with %d", r.ExitCode), "")
	}
	switch {
	case r.Tests == nil:
	case r.Tests.Failed > 0 || len(r.Tests.Failures) > 0:
		j.addFailures()
	case red: // it may have stopped before any test, and has failed already
	default:
		j.weighPasses()
	}
}

// A judge tallies one receipt.
type judge struct {
	tally   *reports.Tally
	receipt *Receipt
	path    string
}

func (j judge) add(rule reports.Rule, outcome reports.Outcome, what, hint string) {
	j.tally.Add(rule, outcome, reports.Violation{
		Position: reports.Position{Path: j.path},
		Message:  "the command " + j.receipt.Name + " " + what,
		Hint:     hint,
	})
}

func (j judge) addFailures() {
	counted := j.receipt.Tests
	if len(counted.Failures) == 0 { // an earlier release wrote only the counts
		what := fmt.Sprintf("had failing tests: %d failed, %d passed", counted.Failed, counted.Passed)
		j.add(RuleTests, reports.Failed, what, "")
		return
	}
	entry := j.tally.Entry(RuleTests, j.path, reports.Failed)
	for _, failure := range counted.Failures {
		entry.Add(reports.Violation{
			Position: reports.Position{Path: cmp.Or(failure.File, j.path), Line: failure.Line},
			Message:  failure.String(),
		})
	}
	entry.Count += max(0, counted.Failed-len(counted.Failures))
}

// String names the failure and gives its message, on one line.
func (f Failure) String() string {
	text := "the test " + f.ID + " failed"
	if f.Broken {
		text = "the tests of " + f.ID + " could not be run"
	}
	if f.ID == tests.NoSuite {
		text = "the run failed outside any test"
	}
	if f.Message == "" {
		return text
	}
	return text + ": " + strings.Join(strings.Fields(f.Message), " ")
}

// weighPasses judges the results of a green command in which no test failed.
func (j judge) weighPasses() {
	const noTests = "ran no tests, which proves nothing"
	switch counted := j.receipt.Tests; {
	case counted.Unreadable != "":
		hint := cmp.Or(counted.Hint, "have the runner write its results whole, with nothing else among them")
		j.add(RuleTests, reports.OutcomeBlocked, "left results that cannot be counted: "+counted.Unreadable, hint)
	case counted.Passed > 0:
		j.tally.Checked(RuleTests, j.path)
	case counted.Skipped > 0:
		what := fmt.Sprintf("skipped every test (%d), which proves nothing", counted.Skipped)
		j.add(RuleTests, reports.OutcomeInconclusive, what, "give the tests what they need to run")
	case counted.Missing != "":
		j.add(RuleTests, reports.OutcomeInconclusive, "left no test results: "+counted.Missing, counted.Hint)
	default:
		j.add(RuleTests, reports.OutcomeInconclusive, noTests, "check which tests the command selects")
	}
}

func (r *Receipt) unfinished() (what, hint string) {
	reason := cmp.Or(r.Reason, "no reason is recorded")
	var limit string
	switch r.KilledBy {
	case proc.CapTimeout:
		limit = r.Caps.Timeout.String()
	case proc.CapCPU:
		limit = r.Caps.CPU.String()
	case proc.CapMemory:
		limit = humanize.IBytes(uint64(r.Caps.Memory))
	default:
		if r.Status == proc.NotStarted {
			return "could not start: " + reason, "correct the command, or install what it needs"
		}
		return "was stopped: " + reason, ""
	}
	what = fmt.Sprintf("was killed at its %s cap of %s", r.KilledBy, limit)
	return what, fmt.Sprintf("make it need less, or raise the %s cap", r.KilledBy)
}
