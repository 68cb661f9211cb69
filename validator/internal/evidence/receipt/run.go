package receipt

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/validator/validator/internal/parallel"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/tests"
)

// Stdout as a Command's Tests means that the results are on its standard output.
const Stdout = "stdout"

// keptFailures is how many failing tests a receipt names.
const keptFailures = 100

// A Command is a program to run, with no shell around it, and the name of its receipt.
type Command struct {
	Name string // see Path for what a name may be
	Argv []string
	Dir  string   // where it runs; empty is the current folder
	Env  []string // nil leaves the choice to the Runner
	Caps proc.Caps
	// Tests says where the command leaves its test results: Stdout, or a slash-separated path or
	// pattern inside Dir. If it is empty, none are read.
	Tests string
	// Output, if not nil, receives the command's log, line by line.
	Output io.Writer
}

// Run runs a command, and returns its receipt and its test results. tree is the id of the git tree as it is
// just before. Secrets are masked in all that Run returns and logs. Whatever becomes of the command is in the
// receipt; an error means that its Name, Argv, Caps or Tests is unusable, and that it was not run.
func Run(ctx context.Context, run proc.Runner, command Command, tree string) (*Receipt, []tests.Result, error) {
	if err := command.validate(); err != nil {
		return nil, nil, err
	}
	var files *resultFiles
	if command.Tests != "" && command.Tests != Stdout {
		var err error
		files, err = noteResultFiles(command.Dir, command.Tests)
		if err != nil {
			return nil, nil, err
		}
	}
	hidden := findSecrets(slices.Concat(os.Environ(), command.Env), command.Argv)
	log := newLog(cmp.Or(command.Output, io.Discard), hidden)
	reader := tests.NewReader(command.Dir)
	reader.Mask = hidden.mask

	r := newReceipt(command, tree, hidden)
	process := proc.Command{
		Argv: command.Argv, Dir: command.Dir, Env: command.Env, Caps: command.Caps, Output: log.stream(),
	}
	var results []tests.Result
	var readErr error
	if command.Tests == Stdout {
		reader.Echo = log.stream()
		r.Outcome, results, readErr = runAndRead(ctx, run, process, reader)
	} else {
		r.Outcome = run(ctx, process)
	}
	r.Reason = hidden.mask(r.Reason)
	r.Output = log.close()
	if files != nil {
		results, readErr = files.read(reader)
	}
	if command.Tests != "" {
		hidden.maskNames(results)
		r.Tests = summarise(results)
		r.Tests.From = command.Tests
		r.Tests.explain(readErr, r.Output, hidden)
	}
	return r, results, nil
}

func (c Command) validate() error {
	if _, err := Path(c.Name); err != nil {
		return err
	}
	if len(c.Argv) == 0 {
		return problemf("the command %s names no program", c.Name).WithHint("give the program and its arguments")
	}
	if c.Caps.Timeout < 0 || c.Caps.CPU < 0 || c.Caps.Memory < 0 {
		return problemf("the command %s has a negative cap", c.Name).
			WithHint("give a positive value, or leave the cap out")
	}
	return nil
}

func newReceipt(command Command, tree string, hidden secrets) *Receipt {
	caps := command.Caps
	r := &Receipt{
		ReceiptFormat: Format,
		Name:          command.Name,
		Caps:          Caps{Timeout: duration(caps.Timeout), CPU: duration(caps.CPU), Memory: caps.Memory},
		Tree:          tree,
	}
	for _, word := range command.Argv {
		r.Argv = append(r.Argv, hidden.mask(word))
	}
	return r
}

// runAndRead reads results from a command's standard output while the command runs.
func runAndRead(
	ctx context.Context, run proc.Runner, process proc.Command, reader *tests.Reader,
) (outcome proc.Outcome, results []tests.Result, err error) {
	stdout, stdoutWriter := io.Pipe()
	process.Stdout = stdoutWriter
	process.Output = io.MultiWriter(process.Output, reader.Stderr())
	err = parallel.Run(2, func(worker int) (err error) {
		if worker == 0 {
			defer stdoutWriter.Close()
			outcome = run(ctx, process)
			return nil
		}
		defer stdout.Close() // the command must never wait for a reader that has gone
		results, err = reader.Read(stdout)
		return err
	})
	return outcome, results, err
}

// summarise counts results and keeps the first failures.
func summarise(results []tests.Result) *Tests {
	counts := tests.Count(results)
	summary := &Tests{Passed: counts.Passed, Failed: counts.Failed, Skipped: counts.Skipped}
	for _, result := range results {
		// A Go test fails with its subtest, and is worth naming only if it has something of its own to say.
		onlyRepeats := result.Uncounted && result.Message == ""
		if result.Status == tests.Failed && !onlyRepeats && len(summary.Failures) < keptFailures {
			summary.Failures = append(summary.Failures, Failure{
				ID: result.ID, File: result.File, Line: result.Line, Message: result.Message, Broken: result.Broken,
			})
		}
	}
	return summary
}

// explain notes why no results could be read, and what to write instead.
func (t *Tests) explain(readErr error, output Output, hidden secrets) {
	const longestReason = 400
	if readErr == nil {
		return
	}
	missing, isMissing := errors.AsType[noResults](readErr)
	if !isMissing && !errors.Is(readErr, tests.ErrNoResults) {
		problem := reports.Violations("", readErr)[0]
		t.Unreadable = reports.Clip(hidden.mask(problem.String()), longestReason)
		t.Hint = problem.Hint
		return
	}
	saw, advice := tests.Recognise(output.Tail)
	t.Hint = advice
	switch {
	case isMissing && saw != "":
		t.Missing = string(missing) + ", and it printed " + saw
	case isMissing:
		t.Missing = string(missing)
	case saw == tests.SawResults:
		t.Missing = "it printed them on standard error"
		t.Hint = "have it print them on standard output, or write them to a file and set tests to that file"
	case saw != "":
		t.Missing = "it printed " + saw
	case output.Bytes == 0:
		t.Missing = "it printed nothing"
	default:
		t.Missing = "its standard output is in no format of test results"
	}
}
