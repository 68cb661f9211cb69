package tests

import "github.com/validator/validator/internal/lazyregexp"

// A runner is a test runner as it shows itself when it writes for a person, and how to get results from it.
type runner struct {
	sign   lazyregexp.Regexp
	saw    string
	advice string
}

// SawResults is what Recognise saw in output that holds results in one of the formats.
const SawResults = "test results"

// runners is tried in order.
var runners = []runner{
	{
		lazyregexp.New(`(?m)^\{("Time":.*)?"Action":|^\{"num\w+":|^<\?xml |^<testsuite|^test result: `),
		SawResults, `set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^(ok  |FAIL|\?   )\t\S+`),
		"the plain text of go test", `run "go test -json", and set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^=+ test session starts|\d+ (passed|failed|skipped).* in [\d.]+s`),
		"the plain text of pytest", `add --junitxml=junit.xml, and set tests to "junit.xml"`,
	},
	{
		lazyregexp.New(`(?m)^Test Suites: `),
		"the plain text of jest", `add --json, and set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^\s*Test Files  `),
		"the plain text of vitest", `add --reporter=json, and set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^(#|ℹ) duration_ms `),
		"the plain text of node --test", `add --test-reporter=junit, and set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^\s+\d+ passing \(`),
		"the plain text of mocha", `add --reporter=xunit, and set tests to "stdout"`,
	},
	{
		lazyregexp.New(`(?m)^\s+Summary \[.*\] \d+ tests? run`),
		"the plain text of nextest",
		`set junit.path to "junit.xml" in its profile, and tests to "target/nextest/*/junit.xml"`,
	},
	{
		lazyregexp.New(`Tests run: \d+, Failures: `),
		"the plain text of Maven", `set tests to "**/target/surefire-reports/TEST-*.xml"`,
	},
	{
		lazyregexp.New(`(?m)^BUILD (SUCCESSFUL|FAILED) in `),
		"the plain text of Gradle", `run "cleanTest test", and set tests to "**/build/test-results/**/*.xml"`,
	},
	{
		lazyregexp.New(`(?m)^Ran \d+ tests? in `),
		"the plain text of unittest", `run the tests with "pytest --junitxml=junit.xml", and set tests to "junit.xml"`,
	},
}

// Recognise says what a command that left no results printed, and what to write so that it leaves some.
// If the output is that of no runner known here, saw is empty and the advice lists the formats.
func Recognise(output string) (saw, advice string) {
	output = withoutColour(output)
	for _, runner := range runners {
		if runner.sign().MatchString(output) {
			return runner.saw, runner.advice
		}
	}
	return "", "have it write JUnit XML, `go test -json`, the JSON of jest or vitest, or the output of " +
		"`cargo test`, and set tests to that file or to \"stdout\""
}
