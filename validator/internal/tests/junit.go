package tests

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// junitStart matches the first line of a document.
var junitStart = lazyregexp.New(`^\s*(<\?xml\s|<testsuites?[\s/>])`)

// A junitCase is a testcase element, with the testsuite elements around it from the outermost.
type junitCase struct {
	*element
	suites []*element
}

// junitFormat reads JUnit XML. There is no standard for it: junitrunners.go holds what is particular to each runner.
type junitFormat struct {
	reader *Reader
	found  []Result
}

func (f *junitFormat) results() ([]Result, error) { return f.found, nil }

func (f *junitFormat) take(line []byte, in *input) (bool, error) {
	if !junitStart().Match(line) {
		return false, nil
	}
	in.unread(bytes.TrimLeft(line, " \t"))
	root, err := readXML(in)
	if err != nil {
		return true, err
	}
	results := f.documentResults(root)
	if len(results) == 0 && !strings.HasPrefix(root.name, "testsuite") {
		return false, nil // it is some other XML, such as a coverage report
	}
	f.reader.echoSummary(results)
	f.found = append(f.found, results...)
	return true, nil
}

// documentResults goes by testcase elements. The totals that a document declares can add a failure, never a pass.
func (f *junitFormat) documentResults(root *element) []Result {
	cases := casesIn(root, nil)
	var results []Result
	declaresFailure := declaresFailure(root)
	switch {
	case isNode(root):
		results = f.nodeResults(root, cases)
		declaresFailure = nodeTotal(root, "fail")+nodeTotal(root, "cancelled") > 0
	case isPytest(cases):
		results = f.pytestResults(cases)
	case root.attribute("name") == "vitest tests":
		results = f.vitestResults(cases)
	case isJestJUnit(root, cases):
		results = f.jestJUnitResults(cases)
	default:
		results = f.classResults(root, cases)
	}
	if declaresFailure && Count(results).Failed == 0 {
		results = append(results, brokenResult("", "the results declare a failure, and name no test for it"))
	}
	return results
}

func casesIn(parent *element, suites []*element) []junitCase {
	if parent.name == "testsuite" {
		suites = append(slices.Clip(suites), parent)
	}
	var cases []junitCase
	for _, child := range parent.children {
		if child.name == "testcase" {
			cases = append(cases, junitCase{child, suites})
		}
		cases = append(cases, casesIn(child, suites)...)
	}
	return cases
}

// declaresFailure reports whether anything but a testcase says that something failed.
func declaresFailure(e *element) bool {
	if e.name == "testcase" {
		return false
	}
	declared := number(e.attribute("failures")) > 0 || number(e.attribute("errors")) > 0
	return declared || e.isFailure() || slices.ContainsFunc(e.children, declaresFailure)
}

// statusOf reads a runner's word for a status. A word that is not known to mean a pass is no pass.
func statusOf(word string) Status {
	switch strings.ToLower(word) {
	case "", "ok", "run", "pass", "passed", "success", "successful", "completed":
		return Passed
	case "fail", "failed", "failure", "error", "errored", "timeout", "timedout", "aborted", "interrupted":
		return Failed
	default:
		return Skipped
	}
}

// status returns what became of the test, and the element that says why it did not pass.
// A try that failed before a pass, which Surefire and nextest write as flakyFailure, leaves it a pass.
func (c junitCase) status() (Status, *element) {
	status := worse(statusOf(c.attribute("status")), statusOf(c.attribute("result")))
	cause := &element{}
	for _, child := range c.children {
		switch {
		case child.isFailure():
			return Failed, child
		case slices.Contains([]string{"skipped", "disabled", "ignored", "notrun"}, child.name):
			status = worse(status, Skipped)
			cause = child
		}
	}
	return status, cause
}

// suite returns the nearest testsuite element around the case, or an empty one.
func (c junitCase) suite() *element {
	if len(c.suites) == 0 {
		return &element{}
	}
	return c.suites[len(c.suites)-1]
}

// result returns the result of a case under the name that its runner means. The message is the text of the
// failure element, and the place is the first in that text that lies in the project.
func (f *junitFormat) result(c junitCase, suite, separator, name string) Result {
	files := f.reader.files
	status, cause := c.status()
	result := newResult(filepath.ToSlash(files.Shorten(suite)), separator, files.ShortenExisting(name), status)
	text := string(cause.text)
	switch status {
	case Skipped:
		result.Message = f.reader.message(cmp.Or(cause.attribute("message"), text))
	case Failed:
		result.Message = cmp.Or(f.reader.message(text), f.reader.message(cause.attribute("message")))
		if file, ok := files.Exact(cmp.Or(c.attribute("file"), suite)); ok {
			result.File = file
		}
		result.placeAtFirst(f.reader.positionsIn(text, files.FromAnyFolder))
	case Passed:
	}
	return result
}

// asBroken turns the result of a case that stands for a whole file into a broken one.
func asBroken(result Result, suite string) Result {
	broken := brokenResult(suite, result.Message)
	broken.File = result.File
	broken.Line = result.Line
	return broken
}
