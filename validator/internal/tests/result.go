// Package tests reads test results by name from what test runners write: `go test -json`, JUnit XML,
// the JSON of jest and vitest, and the output of `cargo test`. Each format has one file.
package tests

import (
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// A Status says what became of a test.
type Status string

// The statuses. A test that started and never ended has failed.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
)

// A Result is what became of one test.
type Result struct {
	// ID is the full id, which does not depend on the folder, the time or the order of a run.
	// Some runners let two tests have one id; each is then a Result of its own.
	ID string
	// Suite is the file, class or package. It is empty where the runner does not say.
	Suite string
	// Name is the rest of the id. It stays the same when a test only moves to another file.
	Name string
	// Separator parts the levels of Name, such as a group and a test in it.
	Separator string

	// File and Line are the place of a failure, where it is known. File is from the folder that the command ran in.
	File string
	Line int

	Status Status
	// Message is the test's own text for a failure or a skip.
	Message string

	// Broken marks a failure outside any test, such as a package or file that does not build or load.
	// Its Name is empty.
	Broken bool
	// Parent marks a Go test that has subtests. It is Skipped if all of them were.
	Parent bool
	// Uncounted marks a result that Count leaves out: a parent that its subtests stand for, or a pass
	// beyond the number that the runner declares.
	Uncounted bool
}

// The separators that runners put between the levels of a name.
const (
	slash  = "/"   // Go
	colons = "::"  // pytest and Rust
	arrow  = " > " // JavaScript
	space  = " "   // jest-junit
	dot    = "."   // Java
)

// newResult returns the result of a test in a suite.
func newResult(suite, separator, name string, status Status) Result {
	id := name
	switch {
	case suite == "":
	case separator == slash:
		id = suite + dot + name // as Go names a function
	default:
		id = suite + separator + name
	}
	return Result{ID: id, Suite: suite, Name: name, Separator: separator, Status: status}
}

// NoSuite is the ID of a broken result where the runner does not say which package or file it is of.
const NoSuite = "(outside any test)"

// brokenResult returns the result of a suite that failed outside any test.
func brokenResult(suite, message string) Result {
	id := suite
	if suite == "" {
		id = NoSuite
	}
	return Result{ID: id, Suite: suite, Status: Failed, Message: message, Broken: true}
}

// worse returns the status that proves less.
func worse(a, b Status) Status {
	if a == Failed || b == Passed {
		return a
	}
	return b
}

// Counts holds how many tests had each status.
type Counts struct {
	Passed, Failed, Skipped int
}

// Count counts results. A broken package or file is one failure.
func Count(results []Result) Counts {
	var counts Counts
	for _, result := range results {
		switch {
		case result.Uncounted:
		case result.Status == Passed:
			counts.Passed++
		case result.Status == Skipped:
			counts.Skipped++
		default:
			counts.Failed++
		}
	}
	return counts
}

// Covers reports whether r is a broken package or file that may have kept another test from running.
func (r Result) Covers(other Result) bool {
	if !r.Broken {
		return false
	}
	unknown := r.Suite == "" || other.Suite == ""
	// pytest names a folder whose conftest.py does not load, and the tests lie in modules below it.
	below := other.Separator == colons && strings.HasPrefix(other.Suite, r.Suite+dot)
	return unknown || below || r.Suite == other.Suite
}

// parameters matches what pytest, JUnit 5 and rstest add to the name of one case of a test.
var parameters = lazyregexp.New(`(?s)(\[.*\]|\(.*\)(\[.*\])?|\{.*\}(\[.*\])?|::case_\d+\w*)$`)

// Matches reports whether a name, as a criterion writes it, names this test. It may be the test's own name or
// the end of its id, from a boundary. The name of a parametrised test matches each of its cases, and the name of
// a Go test each of its subtests.
func (r Result) Matches(name string) bool {
	name = r.respell(strings.TrimSpace(name))
	if r.Broken || name == "" {
		return false
	}
	for _, own := range r.namesOfCase() {
		switch {
		case own == name, r.Separator != "" && endsAtLevel(own, r.Separator, name):
			return true
		case len(name) > len(own) && endsAtLevel(r.suitePart()+own, "", name):
			return true
		}
	}
	return false
}

// suitePart returns what stands before the name in the id.
func (r Result) suitePart() string { return strings.TrimSuffix(r.ID, r.Name) }

// respell writes a name in the way that this test's runner reports it.
func (r Result) respell(name string) string {
	switch r.Separator {
	case slash:
		return strings.ReplaceAll(name, " ", "_")
	case colons:
		if file, rest, ok := strings.Cut(name, ".py::"); ok {
			return strings.ReplaceAll(file, slash, dot) + colons + rest
		}
	case arrow:
		return strings.ReplaceAll(name, " › ", arrow)
	case space:
		return strings.NewReplacer(" › ", space, arrow, space).Replace(name)
	case dot:
		return strings.Replace(name, "#", dot, 1)
	}
	return name
}

// namesOfCase returns the test's name, and the names of the tests that it is a case of.
func (r Result) namesOfCase() []string {
	names := []string{r.Name}
	switch r.Separator {
	case slash:
		for i := range len(r.Name) {
			if r.Name[i] == '/' {
				names = append(names, r.Name[:i])
			}
		}
	case arrow:
		names = append(names, strings.ReplaceAll(r.Name, arrow, space)) // as `jest -t` takes it
	case space:
	default:
		names = append(names, parameters().ReplaceAllString(r.Name, ""))
	}
	return names
}

// endsAtLevel reports whether text is end, or ends with it after a separator.
// With no separator given, any that parts the folders or packages of a suite will do.
func endsAtLevel(text, separator, end string) bool {
	before, ok := strings.CutSuffix(text, end)
	if !ok || before == "" {
		return ok
	}
	if separator != "" {
		return strings.HasSuffix(before, separator)
	}
	return strings.ContainsAny(before[len(before)-1:], "/.:$")
}
