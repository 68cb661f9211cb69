package receipt

import (
	"bufio"
	"bytes"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An event is a line of `go test -json`.
type event struct {
	Action, Package, Test string
}

func parseEvent(line []byte) (e event, ok bool) {
	ok = bytes.HasPrefix(line, []byte("{")) && json.Unmarshal(line, &e, jsontext.AllowInvalidUTF8(true)) == nil
	return e, ok && e.Action != ""
}

// A goTest is a package, a test or a subtest.
type goTest struct {
	result   result
	subtests map[string]*goTest
}

func (t *goTest) subtest(name string) *goTest {
	if t.subtests[name] == nil {
		if t.subtests == nil {
			t.subtests = map[string]*goTest{}
		}
		t.subtests[name] = &goTest{result: skipped} // a name may hold a slash, so this may be no test at all
	}
	return t.subtests[name]
}

// countGoTests counts each test once, however often it ran. One that never ended has failed,
// and so has a package that did not build, never ended, or failed with no failing test.
func countGoTests(content io.Reader) (Tests, error) {
	const deepest = 100
	var all goTest
	lines := bufio.NewReaderSize(content, longestEvent)
	for {
		line, err := lines.ReadSlice('\n')
		// A benchmark has no event for passing.
		if e, ok := parseEvent(line); ok && e.Action != "output" && !strings.HasPrefix(e.Test, "Benchmark") {
			test := all.subtest(e.Package)
			if e.Test != "" {
				for _, name := range strings.SplitN(e.Test, "/", deepest) {
					test = test.subtest(name)
				}
			}
			test.apply(e.Action)
		}
		if more, err := readOn(err); !more {
			var tests Tests
			for _, pkg := range all.subtests {
				pkg.count(&tests, true)
			}
			return tests, err
		}
	}
}

func (t *goTest) apply(action string) {
	if t.result == failed {
		return
	}
	switch action {
	case "start", "run":
		t.result = running
	case "pass":
		t.result = passed
	case "skip":
		t.result = skipped
	case "fail", "build-fail":
		t.result = failed
	}
}

// count adds the tests that have no subtests: one whose subtests were all skipped proves nothing.
func (t *goTest) count(tests *Tests, isPackage bool) {
	failedBefore := tests.Failed
	for _, subtest := range t.subtests {
		subtest.count(tests, false)
	}
	broken := t.result == failed || t.result == running
	if broken && tests.Failed == failedBefore || !isPackage && len(t.subtests) == 0 {
		tests.add(t.result)
	}
}
