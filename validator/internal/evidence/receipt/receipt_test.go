package receipt

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
)

const onePass = `<testsuite><testcase name="a"/></testsuite>`

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// runWith returns the receipt of a green command that does work.
func runWith(t *testing.T, command Command, work func(proc.Command)) *Receipt {
	t.Helper()
	command.Name = "unit"
	command.Argv = append([]string{"make", "test"}, command.Argv...)
	runner := func(_ context.Context, c proc.Command) proc.Outcome {
		work(c)
		return proc.Outcome{Status: proc.Green}
	}
	r, _, err := Run(t.Context(), runner, command, "tree")
	check(t, err)
	return r
}

func TestOutputIsDigestedEchoedAndBounded(t *testing.T) {
	var echo strings.Builder
	output := strings.Repeat("é", 10_000) + "end"
	r := runWith(t, Command{Output: &echo, Caps: proc.Caps{Timeout: time.Minute, Memory: 5}}, func(c proc.Command) {
		_, _ = io.WriteString(c.Output, output[:5])
		_, _ = io.WriteString(c.Output, output[5:])
	})
	same(t, echo.String(), output)
	same(t, r.Output, Output{
		SHA256: reports.Digest([]byte(output)),
		Bytes:  20_003,
		Tail:   "?" + strings.Repeat("é", 4094) + "end",
	})
	stored, err := reports.Encode(r)
	check(t, err)
	decoded, err := Decode(stored)
	check(t, err)
	same(t, decoded, r)
}

func TestResultsOnStdout(t *testing.T) {
	r := runWith(t, Command{Tests: Stdout}, func(c proc.Command) {
		_, _ = io.WriteString(c.Output, onePass)
		_, _ = io.WriteString(c.Stdout, onePass)
	})
	same(t, r.Tests, &Tests{From: Stdout, Passed: 1})
	r = runWith(t, Command{Tests: Stdout}, func(c proc.Command) {
		_, _ = io.WriteString(c.Stdout, "<testsuite></oops>\n"+strings.Repeat("more\n", 1<<18))
	})
	same(t, strings.Contains(r.Tests.Unreadable, "closed by </oops>"), true)
}

func TestOnlyFilesOfThisRunCount(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) { check(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666)) }
	for _, name := range []string{"old.xml", "again.xml"} {
		write(name, onePass)
		check(t, os.Chtimes(filepath.Join(dir, name), time.Time{}, time.Now().Add(time.Hour)))
	}
	counted := func(pattern string, work func()) *Tests {
		return runWith(t, Command{Dir: dir, Tests: pattern}, func(proc.Command) { work() }).Tests
	}
	same(t, counted("old.xml", func() {}).Missing, "old.xml is from an earlier run")
	same(t, counted("no/such.xml", func() {}).Missing, `no file matches "no/such.xml"`)
	same(t, counted("*.txt", func() { write("a.txt", "fine") }).Missing, "a.txt is in no format of test results")
	same(t, counted("**/*.xml", func() {
		write("again.xml", onePass)
		write("new.xml", onePass)
		write("coverage.xml", `<?xml version="1.0" ?><coverage/>`)
		check(t, os.Symlink("new.xml", filepath.Join(dir, "latest.xml")))
	}), &Tests{From: "**/*.xml", Passed: 2})
	same(t, counted("./cut.xml", func() { write("cut.xml", onePass[:31]) }), &Tests{
		From:       "./cut.xml",
		Unreadable: "cut.xml: the JUnit XML cannot be read: XML syntax error on line 1: unexpected EOF",
	})
}

func TestUnusableCommandIsNotRun(t *testing.T) {
	argv := []string{"true"}
	commands := map[string]Command{
		"names no program": {Name: "a"},
		"negative cap":     {Name: "a", Argv: argv, Caps: proc.Caps{CPU: -1}},
		"lie outside":      {Name: "a", Argv: argv, Tests: "../r.xml"},
		"valid file":       {Name: "a", Argv: argv, Tests: "[.xml"},
		"not a file":       {Name: "a", Argv: argv, Tests: "testdata"},
	}
	for _, name := range []string{"", "..", "../a", "a/b", `a\b`, "c:a", "-a", "a\n"} {
		commands[problemf("%q cannot name", name).Message] = Command{Name: name, Argv: argv}
	}
	for want, command := range commands {
		if _, _, err := Run(t.Context(), nil, command, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	path, err := Path("unit-1.x")
	check(t, err)
	same(t, path, "evidence/unit-1.x.receipt.json")
}

func TestJudge(t *testing.T) {
	green := proc.Outcome{Status: proc.Green}
	killedBy := func(passed proc.Cap) proc.Outcome { return proc.Outcome{Status: proc.Killed, KilledBy: passed} }
	const killed = "blocked command_finished was killed at its "
	for _, test := range []struct {
		outcome proc.Outcome
		tests   *Tests
		want    string
	}{
		{green, nil, "pass command_finished; pass command_green"},
		{green, &Tests{Passed: 1, Skipped: 4}, "pass command_finished; pass command_green; pass command_tests"},
		{proc.Outcome{Status: proc.Red, ExitCode: 2}, &Tests{}, "fail command_green exited with 2"},
		{proc.Outcome{Status: proc.Green, ExitCode: 1}, nil, "fail command_green exited with 1"},
		{green, &Tests{Passed: 3, Failed: 1}, "fail command_tests had failing tests: 1 failed, 3 passed"},
		{green, &Tests{}, "inconclusive command_tests ran no tests, which proves nothing"},
		{green, &Tests{Missing: "none"}, "inconclusive command_tests left no test results: none"},
		{green, &Tests{Skipped: 2}, "inconclusive command_tests skipped every test (2), which proves nothing"},
		{green, &Tests{Passed: 1, Unreadable: "cut"}, "blocked command_tests left results that cannot be counted: cut"},
		{proc.Outcome{Status: proc.NotStarted, Reason: "no"}, nil, "blocked command_finished could not start: no"},
		{killedBy(proc.CapTimeout), &Tests{Failed: 1}, killed + "timeout cap of 1m0s"},
		{killedBy(proc.CapCPU), nil, killed + "cpu cap of 1s"},
		{killedBy(proc.CapMemory), nil, killed + "memory cap of 1.0 GiB"},
		{proc.Outcome{}, nil, "blocked command_finished was stopped: no reason is recorded"},
	} {
		caps := Caps{duration(time.Minute), duration(time.Second), 1 << 30}
		var tally reports.Tally
		Judge(&tally, &Receipt{Name: "unit", Caps: caps, Outcome: test.outcome, Tests: test.tests}, "r.json")
		var passes, others []string
		for _, entry := range tally.Entries() {
			line := string(entry.Outcome) + " " + entry.Rule.ID
			if entry.Outcome == reports.Passed {
				passes = append(passes, line)
			} else {
				others = append(others, line+strings.TrimPrefix(entry.Violations[0].Message, "the command unit"))
			}
		}
		if others == nil {
			others = passes
		}
		same(t, strings.Join(others, "; "), test.want)
	}
}

// Never edit the frozen file: receipts that users have stored must stay readable in every later release.
func TestStoredReceiptsStayReadable(t *testing.T) {
	stored, err := os.ReadFile("testdata/frozen/format-1.receipt.json")
	check(t, err)
	r, err := Decode(stored)
	check(t, err)
	same(t, r, &Receipt{
		ReceiptFormat: 1,
		Name:          "unit",
		Argv:          []string{"make", "test"},
		Caps:          Caps{duration(10 * time.Minute), duration(90 * time.Second), 1 << 30},
		Tree:          "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
		Outcome:       proc.Outcome{Status: proc.Green},
		Tests:         &Tests{From: "build/*.xml", Passed: 12, Skipped: 1},
		Output:        Output{SHA256: reports.Digest([]byte("ok\n")), Bytes: 3, Tail: "ok\n"},
	})
	for _, damage := range [][3]string{
		{`"receipt_format": 1`, `"receipt_format": 2, "caps": 7`, "newer than this release"},
		{`"receipt_format": 1,`, ``, "no receipt_format"},
		{`"green"`, `"fine"`, "unknown outcome"},
		{`"green"`, `"red", "outcome": "green"`, "is repeated"},
		{`"unit"`, `"../unit"`, "no valid name"},
		{`"10m0s"`, `"soon"`, "/caps/timeout"},
		{`"failed": 0`, `"failed": -1`, "negative"},
	} {
		_, err := Decode([]byte(strings.Replace(string(stored), damage[0], damage[1], 1)))
		if err == nil || !strings.Contains(err.Error(), damage[2]) {
			t.Errorf("got %v, want %q", err, damage[2])
		}
	}
}
