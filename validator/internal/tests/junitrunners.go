package tests

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/validator/validator/internal/lazyregexp"
)

// classResults reads cases that have a class and a name, as Surefire, Gradle, nextest and most others write them.
func (f *junitFormat) classResults(root *element, cases []junitCase) []Result {
	separator := dot
	if root.attribute("name") == "nextest-run" {
		separator = colons
	}
	var results []Result
	for _, c := range cases {
		class := cmp.Or(c.attribute("classname"), c.suite().attribute("name"))
		name := c.attribute("name")
		result := f.result(c, class, separator, name)
		if result.Status == Failed {
			f.describeByClass(&result, c)
		}
		// These are JUnit's names for a class that could not be set up.
		isWholeClass := slices.Contains([]string{"", class, "initializationError", "classMethod"}, name)
		if result.Status == Failed && isWholeClass {
			result = asBroken(result, class)
		}
		results = append(results, result)
	}
	return results
}

// describeByClass places a failure at the frame of the test's own class, where a Java stack trace gives only
// the last element of the file's path. It also trims Rust's text as cargo's is trimmed.
func (f *junitFormat) describeByClass(result *Result, c junitCase) {
	_, cause := c.status()
	text := string(cause.text)
	if cargoPanic().MatchString(text) {
		f.reader.describePanic(result, text)
		return
	}
	if result.Line > 0 {
		return
	}
	outerClass, _, _ := strings.Cut(result.Suite, "$")
	classPath := strings.ReplaceAll(outerClass, dot, slash)
	result.placeAtFirst(f.reader.positionsIn(text, func(name string) (string, bool) {
		extension := path.Ext(name)
		if path.Base(classPath)+extension != name {
			return "", false
		}
		return f.reader.files.Ending(classPath + extension)
	}))
}

// pytestExplanation matches a line of a traceback in which pytest says what went wrong.
var pytestExplanation = lazyregexp.New(`(?m)^E {1,7}(.*)$`)

func isPytest(cases []junitCase) bool {
	return len(cases) > 0 && cases[0].suite().attribute("name") == "pytest"
}

// pytestResults gives one result for each id. pytest's ids are unique, so a second case is another try of the
// test, or its teardown. pytest-rerunfailures writes each try that failed as if it had passed.
func (f *junitFormat) pytestResults(cases []junitCase) []Result {
	var results []Result
	indexOf := map[string]int{}
	for _, c := range cases {
		result := f.pytestResult(c)
		index, seen := indexOf[result.ID]
		switch {
		case result.ID == "" && result.Status == Passed: // the test that an interrupt stopped
		case !seen:
			indexOf[result.ID] = len(results)
			results = append(results, result)
		case worse(results[index].Status, result.Status) != results[index].Status:
			results[index] = result
		}
	}
	return results
}

func (f *junitFormat) pytestResult(c junitCase) Result {
	module, classes := splitPytestClass(c.attribute("classname"))
	name := strings.Join(append(classes, c.attribute("name")), colons)
	result := f.result(c, module, colons, name)
	if result.Status != Failed {
		return result
	}
	_, cause := c.status()
	var explanation []string
	for _, line := range pytestExplanation().FindAllStringSubmatch(withoutColour(string(cause.text)), -1) {
		explanation = append(explanation, line[1])
	}
	result.Message = cmp.Or(f.reader.message(strings.Join(explanation, "\n")), result.Message)
	if cause.attribute("message") == "collection failure" {
		return asBroken(result, cmp.Or(module, c.attribute("name")))
	}
	return result
}

// splitPytestClass parts "tests.test_calc.TestTable" into a module and the classes in it, which are capitalised.
func splitPytestClass(classname string) (module string, classes []string) {
	parts := strings.Split(classname, dot)
	first := len(parts)
	for first > 1 {
		initial, _ := utf8.DecodeRuneInString(parts[first-1])
		if !unicode.IsUpper(initial) {
			break
		}
		first--
	}
	return strings.Join(parts[:first], dot), parts[first:]
}

// vitestResults reads cases whose class is their file. A file that does not load is a case named after it.
func (f *junitFormat) vitestResults(cases []junitCase) []Result {
	var results []Result
	for _, c := range cases {
		file := cmp.Or(c.suite().attribute("name"), c.attribute("classname"))
		result := f.result(c, file, arrow, c.attribute("name"))
		if result.Status == Failed && c.attribute("name") == file {
			result = asBroken(result, result.Suite)
		}
		results = append(results, result)
	}
	return results
}

// isJestJUnit recognises jest-junit by its name for a run, or by cases that have a title and no class of their own.
func isJestJUnit(root *element, cases []junitCase) bool {
	hasClass := func(c junitCase) bool {
		class := c.attribute("classname")
		// Surefire names the case of a class that could not be set up after the class, as it does the suite.
		return class != "" && (class != c.attribute("name") || class == c.suite().attribute("name"))
	}
	return root.attribute("name") == "jest tests" || !slices.ContainsFunc(cases, hasClass)
}

// jestJUnitResults reads cases whose name is their groups and title, parted by spaces. A test.todo looks like a pass
// that took no time, and shows only in that its suite declares fewer tests than it holds.
func (f *junitFormat) jestJUnitResults(cases []junitCase) []Result {
	results := make([]Result, len(cases))
	held := map[*element]int{}
	instant := map[*element][]*Result{}
	for i, c := range cases {
		file := cmp.Or(c.attribute("file"), c.suite().attribute("file"))
		name := strings.TrimSpace(c.attribute("name"))
		if class := strings.TrimSpace(c.attribute("classname")); !strings.HasPrefix(name, class) {
			name = class + space + name // a template has put the groups or the file there
		}
		results[i] = f.result(c, file, space, name)
		held[c.suite()]++
		if results[i].Status == Passed && strings.Trim(c.attribute("time"), "0.") == "" {
			instant[c.suite()] = append(instant[c.suite()], &results[i])
		}
	}
	for suite, candidates := range instant {
		if declared := suite.attribute("tests"); declared != "" {
			discount(candidates, held[suite]-number(declared))
		}
	}
	return results
}

// discount takes back a number of passes that the runner's totals show to be no tests. If all the candidates are
// such, they are skipped. If only some are, nothing says which, and only the count can be put right.
func discount(candidates []*Result, surplus int) {
	for i, candidate := range candidates {
		if surplus >= len(candidates) {
			candidate.Status = Skipped
		} else if i < surplus {
			candidate.Uncounted = true
		}
	}
}

var (
	// nodeTotals matches the comments with which `node --test` ends a document.
	nodeTotals = lazyregexp.New(` (pass|fail|cancelled|duration_ms) (\d+)`)
	// nodeFile matches the name of a case that stands for a whole file.
	nodeFile = lazyregexp.New(`\.[cm]?[jt]s$`)
	// nodeCause matches the error inside the one that the runner wraps it in, up to its stack trace.
	nodeCause = lazyregexp.New(`(?s)\n  cause: (.*?)\n\s+at `)
)

func isNode(root *element) bool { return strings.Contains(string(root.text), " duration_ms ") }

func nodeTotal(root *element, name string) int {
	for _, total := range nodeTotals().FindAllStringSubmatch(string(root.text), -1) {
		if total[1] == name {
			return number(total[2])
		}
	}
	return 0
}

// nodeResults reads cases whose suites are their groups. A file with no tests and a group with no tests are each
// written as a case that passed; the runner's own total counts the first and not the second.
func (f *junitFormat) nodeResults(root *element, cases []junitCase) []Result {
	results := make([]Result, len(cases))
	declared := nodeTotal(root, "pass")
	var passes []*Result
	for i, c := range cases {
		result := f.nodeResult(c)
		file, isFile := f.reader.files.Exact(c.attribute("name"))
		isFile = isFile && len(c.suites) == 0 && nodeFile().MatchString(file)
		switch {
		case isFile && result.Status == Failed:
			result = brokenResult(file, "the file failed outside any test")
			result.File = file
		case isFile && result.Status == Passed:
			result.Status = Skipped
			result.Message = "the file ran no test"
			declared--
		case result.Status == Passed:
			passes = append(passes, &results[i])
		}
		results[i] = result
	}
	discount(passes, len(passes)-declared)
	return results
}

func (f *junitFormat) nodeResult(c junitCase) Result {
	var levels []string
	for _, suite := range c.suites {
		levels = append(levels, suite.attribute("name"))
	}
	name := strings.Join(append(levels, c.attribute("name")), arrow)
	// A test that is marked todo may fail. It then has a failure beside its skipped element.
	isTodo := func(child *element) bool { return child.name == "skipped" && child.attribute("type") == "todo" }
	if slices.ContainsFunc(c.children, isTodo) {
		c.children = slices.DeleteFunc(c.children, (*element).isFailure)
	}
	result := f.result(c, c.attribute("file"), arrow, name)
	if result.Message == "true" { // skip: true gives no reason
		result.Message = ""
	}
	if result.Status == Failed {
		_, failure := c.status()
		text := failure.attribute("message")
		if cause := nodeCause().FindSubmatch(failure.text); cause != nil {
			text = strings.ReplaceAll(string(cause[1]), "\n  ", "\n")
		}
		result.Message = cmp.Or(f.reader.message(text), result.Message)
	}
	return result
}
