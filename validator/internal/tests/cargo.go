package tests

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// The lines that a Rust test program prints on standard output.
var (
	cargoStart   = lazyregexp.New(`^running (\d+) tests?$`)
	cargoTest    = lazyregexp.New(`\btest (\S+(?: - .*?)?) \.\.\. ?(.*)$`)
	cargoOutcome = lazyregexp.New(`^(ok|FAILED|ignored|bench:)(?:$|[, ] *(.*))`)
	cargoOutput  = lazyregexp.New(`^---- (.+) stdout ----$`)
	cargoEnd     = lazyregexp.New(`^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured`)
	cargoPanic   = lazyregexp.New(`(?m)^thread '.*panicked at (.*)$`)
	cargoTrace   = lazyregexp.New("(?s)\n(stack backtrace:|note: run with `RUST_BACKTRACE).*")
	// cargoMode matches what follows the name of a test that must panic, or that is only compiled.
	cargoMode = lazyregexp.New(` - (should panic|compile|compile fail)$`)
	// cargoDocTest matches the name of an example in a comment. Its line is no part of its id.
	cargoDocTest = lazyregexp.New(`^(\S+) - (.*?) ?\(line (\d+)\)$`)
)

// The lines that cargo prints on standard error.
var (
	cargoProgram   = lazyregexp.New(`^\s+(?:Running .*[/\\]deps[/\\](\w+)-[0-9a-f]{16}|Doc-tests (\S+))`)
	cargoDiagnosis = lazyregexp.New(`^error(\[E\d+\])?: `)
	cargoNoBuild   = lazyregexp.New("^error: could not compile `")
)

// A cargoRun is what one test program printed.
type cargoRun struct {
	announced int
	results   []Result
	// unfinished is a test whose name is printed and whose outcome is not yet.
	unfinished string
	// outputs holds what each failing test printed, and current is the one that is being read.
	outputs map[string]*excerpt
	current *excerpt
	// listed says that the list of tests is over. What follows is their output, and is no result.
	listed bool
	// declared is the program's own count. It is nil if the program never ended.
	declared *Counts
}

// cargoFormat reads the plain output of `cargo test`.
type cargoFormat struct {
	reader *Reader
	runs   []*cargoRun
}

func (f *cargoFormat) take(raw []byte, _ *input) (bool, error) {
	var run *cargoRun
	if len(f.runs) > 0 && f.runs[len(f.runs)-1].declared == nil {
		run = f.runs[len(f.runs)-1]
	}
	if run == nil && !bytes.HasPrefix(raw, []byte("running ")) {
		return false, nil
	}
	line := strings.TrimRight(withoutColour(string(raw)), "\r\n")
	start := cargoStart().FindStringSubmatch(line)
	switch {
	case start != nil && (run == nil || !run.listed):
		f.runs = append(f.runs, &cargoRun{announced: number(start[1]), outputs: map[string]*excerpt{}})
	case run == nil:
		return false, nil
	default:
		run.read(line)
	}
	f.reader.echo(string(raw))
	return true, nil
}

// number returns the value of digits, or 0 for any other text.
func number(digits string) int {
	value, _ := strconv.Atoi(digits)
	return value
}

func (r *cargoRun) read(line string) {
	if end := cargoEnd().FindStringSubmatch(line); end != nil {
		r.declared = &Counts{Passed: number(end[1]), Failed: number(end[2]), Skipped: number(end[3]) + number(end[4])}
		return
	}
	if line == "failures:" || line == "successes:" {
		r.listed = true
		r.current = nil
		return
	}
	if r.listed {
		r.readOutput(line)
		return
	}
	if test := cargoTest().FindStringSubmatch(line); test != nil {
		r.unfinished = cargoMode().ReplaceAllString(test[1], "")
		line = test[2]
	}
	// What a test prints past the capture comes between its name and its outcome.
	outcome := cargoOutcome().FindStringSubmatch(line)
	if outcome != nil && r.unfinished != "" {
		r.results = append(r.results, Result{Name: r.unfinished, Status: statusOf(outcome[1]), Message: outcome[2]})
		r.unfinished = ""
	}
}

func (r *cargoRun) readOutput(line string) {
	if heading := cargoOutput().FindStringSubmatch(line); heading != nil {
		r.current = entry(r.outputs, heading[1])
	} else if r.current != nil {
		r.current.add(line + "\n")
	}
}

func (f *cargoFormat) results() ([]Result, error) {
	log := &f.reader.cargo
	var results []Result
	for i, run := range f.runs {
		// The two streams have no common order, so the programs are paired by their turn.
		suite := ""
		if len(log.programs) == len(f.runs) {
			suite = log.programs[i]
		}
		if run.declared != nil && Count(run.results) != *run.declared {
			return nil, problemf("the output of cargo test does not name each test that it counts").
				WithHint("run `cargo test` without -q and --nocapture")
		}
		results = append(results, f.runResults(suite, run)...)
	}
	if log.didNotBuild {
		broken := brokenResult("", f.reader.message(log.diagnoses.String()))
		broken.placeAtFirst(f.reader.positionsIn(log.diagnoses.String(), f.reader.files.Exact))
		results = append(results, broken)
	}
	return results, nil
}

func (f *cargoFormat) runResults(suite string, run *cargoRun) []Result {
	listed := run.results
	if run.declared == nil && run.unfinished != "" {
		neverEnded := Result{Name: run.unfinished, Status: Failed, Message: "the test started and never ended"}
		listed = append(slices.Clip(listed), neverEnded)
	}
	var results []Result
	for _, test := range listed {
		results = append(results, f.testResult(suite, test, run.outputs[test.Name]))
	}
	if run.declared == nil && run.unfinished == "" {
		message := fmt.Sprintf("the test program stopped after %d of its %d tests", len(listed), run.announced)
		results = append(results, brokenResult(suite, message))
	}
	return results
}

func (f *cargoFormat) testResult(suite string, test Result, output *excerpt) Result {
	result := newResult(suite, colons, test.Name, test.Status)
	if doc := cargoDocTest().FindStringSubmatch(test.Name); doc != nil {
		file := filepath.ToSlash(doc[1])
		result = newResult(file, colons, strings.TrimSpace(doc[2]+" (doc)"), test.Status)
		if test.Status == Failed {
			result.placeAtFirst(f.reader.positionsIn(file+":"+doc[3], f.reader.files.Exact))
		}
	}
	result.Message = f.reader.message(test.Message)
	if test.Status == Failed && output != nil {
		f.reader.describePanic(&result, output.String())
	}
	return result
}

// describePanic gives a result the message and the place of the panic in a Rust test's output.
// What the test printed before it is left to the log.
func (r *Reader) describePanic(result *Result, output string) {
	text := cargoTrace().ReplaceAllString(withoutColour(output), "")
	if panicked := cargoPanic().FindStringSubmatchIndex(text); panicked != nil {
		where := text[panicked[2]:panicked[3]]
		if result.Line == 0 {
			result.placeAtFirst(r.positionsIn(where, r.files.FromAnyFolder))
		}
		text = cmp.Or(strings.TrimSpace(text[panicked[1]:]), where)
	}
	result.Message = r.message(text)
}

// A cargoLog is a writer that notes what cargo says on standard error.
type cargoLog struct {
	partial []byte
	// programs names each test program, in the order in which they ran.
	programs    []string
	diagnoses   excerpt
	inDiagnosis bool
	didNotBuild bool
}

func (l *cargoLog) Write(content []byte) (int, error) {
	for piece := range bytes.Lines(content) {
		if len(l.partial) < longestLine {
			l.partial = append(l.partial, piece...)
		}
		if bytes.HasSuffix(piece, []byte("\n")) {
			l.read(withoutColour(string(l.partial)))
			l.partial = l.partial[:0]
		}
	}
	return len(content), nil
}

func (l *cargoLog) read(line string) {
	program := cargoProgram().FindStringSubmatch(line)
	switch {
	case program != nil:
		l.programs = append(l.programs, program[1]+program[2])
	case cargoNoBuild().MatchString(line):
		l.didNotBuild = true
	case cargoDiagnosis().MatchString(line):
		l.diagnoses.add(line)
		l.inDiagnosis = true
	case l.inDiagnosis && strings.HasPrefix(strings.TrimSpace(line), "--> "):
		l.diagnoses.add(line)
		l.inDiagnosis = false
	}
}
