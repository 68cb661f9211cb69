package receipt

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/validator/validator/reports"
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
// is blocked, and so are unreadable results. A red command or a failed test fails. No tests, or
// only skipped ones, is inconclusive. Nothing that it tallies comes from the command's output.
// Whether the receipt is for the right command and tree is for the caller to check.
func Judge(tally *reports.Tally, r *Receipt, path string) {
	add := func(rule reports.Rule, outcome reports.Outcome, what, hint string) {
		tally.Add(rule, outcome, reports.Violation{
			Position: reports.Position{Path: path},
			Message:  "the command " + r.Name + " " + what,
			Hint:     hint,
		})
	}
	if r.Status != Green && r.Status != Red || r.KilledBy != "" {
		what, hint := r.unfinished()
		add(RuleFinished, reports.Unjudged, what, hint)
		return
	}
	tally.Checked(RuleFinished, path)
	tally.Checked(RuleGreen, path)
	red := r.Status == Red || r.ExitCode != 0
	if red {
		add(RuleGreen, reports.Failed, fmt.Sprintf("exited with %d", r.ExitCode), "")
	}
	switch tests := r.Tests; {
	case tests == nil:
	case tests.Failed > 0:
		add(
			RuleTests,
			reports.Failed,
			fmt.Sprintf("had failing tests: %d failed, %d passed", tests.Failed, tests.Passed),
			"",
		)
	case red: // it may have stopped before any test, and has failed already
	case tests.Unreadable != "":
		add(
			RuleTests,
			reports.Unjudged,
			"left results that cannot be counted: "+tests.Unreadable,
			"have it write whole JUnit XML or `go test -json` output",
		)
	case tests.Passed > 0:
		tally.Checked(RuleTests, path)
	case tests.Skipped > 0:
		add(
			RuleTests,
			reports.Unsettled,
			fmt.Sprintf("skipped every test (%d), which proves nothing", tests.Skipped),
			"give the tests what they need to run",
		)
	default:
		add(
			RuleTests,
			reports.Unsettled,
			"ran no tests, which proves nothing",
			"have it write JUnit XML or `go test "+
				"-json` output to "+tests.From+"; a file from an earlier run does not count",
		)
	}
}

func (r *Receipt) unfinished() (what, hint string) {
	reason := cmp.Or(r.Reason, "no reason is recorded")
	var limit string
	switch r.KilledBy {
	case CapTimeout:
		limit = r.Caps.Timeout.String()
	case CapCPU:
		limit = r.Caps.CPU.String()
	case CapMemory:
		limit = humanize.IBytes(uint64(r.Caps.Memory))
	default:
		if r.Status == NotStarted {
			return "could not start: " + reason, "correct the command, or install what it needs"
		}
		return "was stopped: " + reason, ""
	}
	return fmt.Sprintf(
			"was killed at its %s cap of %s",
			r.KilledBy,
			limit,
		), fmt.Sprintf(
			"make it need less, or raise the %s cap",
			r.KilledBy,
		)
}
