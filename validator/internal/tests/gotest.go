package tests

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/internal/lazyregexp"
)

var (
	// goProgress matches the lines that only `go test -v` prints.
	goProgress = lazyregexp.New(`^(=== (RUN|PAUSE|CONT|NAME|ATTR|ARTIFACTS) |PASS\n$|\s*--- (PASS|SKIP): )`)
	// goVerdict matches the lines in which the runner says that something failed, but not why.
	goVerdict = lazyregexp.New(`(?m)^(\s*--- FAIL: .*|FAIL(\t.*)?|# .*|exit status \d+|coverage: .*)$`)
	// goTrace matches the start of the stack traces that follow a panic.
	goTrace = lazyregexp.New(`(?m)^goroutine \d+ .*\[`)
	// goLogPrefix matches the place that testing.T puts before each message.
	goLogPrefix = lazyregexp.New(`(?m)^ {4}(\S+\.go:\d+: ?| {4})`)
)

// A goEvent is a line of `go test -json`.
type goEvent struct {
	Action, Package, Test, Output string
	// ImportPath names what a build event is about, and FailedBuild the build that a package failed for.
	ImportPath, FailedBuild string
}

// A goTest is a package, a test or a subtest. A test that runs again under -count is the same goTest.
type goTest struct {
	status  Status
	running bool
	output  excerpt
	// described says that output is that of an earlier run, which failed.
	described bool
	// partial is the start of a line. The runner sends a long line in several events.
	partial string
}

type goPackage struct {
	goTest
	tests       map[string]*goTest
	failedBuild string
}

// goFormat reads `go test -json`.
type goFormat struct {
	reader   *Reader
	packages map[string]*goPackage
	builds   map[string]*goTest
}

// parseGoEvent reads a line, and reports whether it is an event.
func parseGoEvent(line []byte) (event goEvent, ok bool) {
	ok = bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &event, jsontext.AllowInvalidUTF8(true)) == nil
	return event, ok && event.Action != ""
}

func (f *goFormat) take(line []byte, _ *input) (bool, error) {
	event, ok := parseGoEvent(line)
	if !ok {
		return false, nil
	}
	if f.packages == nil {
		f.packages = map[string]*goPackage{}
		f.builds = map[string]*goTest{}
	}
	if strings.HasPrefix(event.Action, "build-") {
		f.applyToBuild(event)
	} else {
		f.apply(event)
	}
	return true, nil
}

// entry returns the value of a key, which it adds to the map if it is new.
func entry[T any](values map[string]*T, key string) *T {
	if values[key] == nil {
		values[key] = new(T)
	}
	return values[key]
}

func (f *goFormat) applyToBuild(event goEvent) {
	build := entry(f.builds, event.ImportPath)
	build.output.add(event.Output)
	f.reader.echo(event.Output)
	if event.Action == "build-fail" {
		build.status = Failed
	}
}

// apply notes an event, and echoes what `go test` prints without -json.
func (f *goFormat) apply(event goEvent) {
	pkg := entry(f.packages, event.Package)
	if pkg.tests == nil {
		pkg.tests = map[string]*goTest{}
	}
	pkg.failedBuild = cmp.Or(event.FailedBuild, pkg.failedBuild)
	test := &pkg.goTest
	if strings.HasPrefix(event.Test, "Benchmark") && event.Action != "output" {
		return // a benchmark has no event for passing, and its failure fails the package
	}
	if event.Test != "" && !strings.HasPrefix(event.Test, "Benchmark") {
		test = entry(pkg.tests, event.Test)
	}
	isPackage := test == &pkg.goTest

	switch event.Action {
	case "start", "run":
		if test.running && !isPackage {
			test.status = Failed // its last run never ended
		}
		test.start()
	case "output":
		line := test.addOutput(event.Output)
		if isPackage {
			f.reader.echo(line)
		}
	case "pass":
		test.end(Passed)
	case "skip":
		test.end(Skipped)
	case "fail":
		test.end(Failed)
		if !isPackage {
			f.echoFailure(event.Test, test)
		}
	}
}

// start begins a run of the test. Of several runs, the first that failed is described, or else the last.
func (t *goTest) start() {
	t.running = true
	t.described = t.status == Failed
	if !t.described {
		t.output = excerpt{}
	}
}

// addOutput keeps a piece of output, and returns the line that it completes if that is worth reading.
func (t *goTest) addOutput(piece string) string {
	line := t.partial + piece
	t.partial = ""
	if !strings.HasSuffix(line, "\n") && len(line) < keptBytes {
		t.partial = line
		return ""
	}
	if goProgress().MatchString(line) {
		return ""
	}
	if !t.described {
		t.output.add(line)
	}
	return line
}

func (t *goTest) end(status Status) {
	t.running = false
	if t.status != Failed {
		t.status = status
	}
	if t.status == Passed {
		t.output = excerpt{}
	}
}

func (f *goFormat) echoFailure(name string, test *goTest) {
	f.reader.echo("--- FAIL: " + name + "\n")
	for line := range strings.Lines(test.output.String()) {
		if !strings.HasPrefix(strings.TrimSpace(line), "--- FAIL: ") {
			f.reader.echo(line)
		}
	}
}

func (f *goFormat) results() ([]Result, error) {
	var results []Result
	reported := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(f.packages)) {
		results = append(results, f.packageResults(name)...)
		reported[f.packages[name].failedBuild] = true
	}
	for name, build := range f.builds {
		if build.status == Failed && !reported[name] {
			importPath, _, _ := strings.Cut(name, " ")
			results = append(results, f.brokenPackage(importPath, build))
		}
	}
	return results, nil
}

func (f *goFormat) packageResults(importPath string) []Result {
	pkg := f.packages[importPath]
	// Subtests come before their parent, which needs to know what became of them.
	names := slices.Sorted(maps.Keys(pkg.tests))
	slices.Reverse(names)
	below := map[string][]Status{}
	var results []Result
	for _, name := range names {
		test := pkg.tests[name]
		if test.status == "" && !test.running {
			continue // only output named it
		}
		result := f.testResult(importPath, name, test)
		if subtests := below[name]; len(subtests) > 0 {
			markParent(&result, subtests)
		}
		if parent, ok := parentOf(name, pkg.tests); ok {
			below[parent] = append(below[parent], result.Status)
		}
		results = append(results, result)
	}
	if (pkg.status == Failed || pkg.running) && Count(results).Failed == 0 {
		results = append(results, f.brokenPackage(importPath, cmp.Or(f.builds[pkg.failedBuild], &pkg.goTest)))
	}
	return results
}

// parentOf returns the nearest test above a subtest. A subtest's own name may hold slashes.
func parentOf(name string, tests map[string]*goTest) (string, bool) {
	for end := strings.LastIndexByte(name, '/'); end >= 0; end = strings.LastIndexByte(name[:end], '/') {
		if tests[name[:end]] != nil {
			return name[:end], true
		}
	}
	return "", false
}

// markParent lets a test count through its subtests, unless it alone failed.
func markParent(parent *Result, subtests []Status) {
	parent.Parent = true
	parent.Uncounted = parent.Status != Failed || slices.Contains(subtests, Failed)
	if parent.Status == Passed && !slices.Contains(subtests, Passed) {
		parent.Status = Skipped
	}
}

func (f *goFormat) testResult(importPath, name string, test *goTest) Result {
	result := newResult(importPath, slash, f.reader.files.ShortenExisting(name), test.status)
	if test.running {
		result.Status = Failed
		f.echoFailure(name, test)
	}
	if result.Status == Passed {
		return result
	}
	f.describe(&result, test.output.String()+test.partial)
	if test.running {
		result.Message = strings.TrimSpace("the test started and never ended\n" + result.Message)
	}
	return result
}

func (f *goFormat) brokenPackage(importPath string, cause *goTest) Result {
	result := brokenResult(importPath, "")
	f.describe(&result, cause.output.String())
	result.Message = cmp.Or(result.Message, "the package failed, or never ended, outside any test")
	return result
}

// describe gives a result the message and the place that its output shows.
func (f *goFormat) describe(result *Result, output string) {
	text := output
	if trace := goTrace().FindStringIndex(text); trace != nil {
		text = text[:trace[0]]
	}
	text = goLogPrefix().ReplaceAllString(goVerdict().ReplaceAllString(text, ""), "")
	result.Message = f.reader.message(text)
	if result.Status != Failed {
		return
	}
	result.placeAtFirst(f.reader.positionsIn(output, func(name string) (string, bool) {
		if !strings.Contains(name, "/") { // testing.T leaves out the package's folder
			return f.reader.files.Go(result.Suite + "/" + name)
		}
		return f.reader.files.Exact(name)
	}))
}
