package tests

import (
	"bytes"
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
)

var (
	// jestStart matches the start of a document, whose first key is one of its totals.
	jestStart = lazyregexp.New(`^\s*\{\s*"num[A-Za-z]+(Tests|TestSuites)"`)
	// jestDecoration matches the heading and the quoted source in the message of a file that did not load.
	jestDecoration = lazyregexp.New(`(?m)^\s*(● Test suite failed to run|>? *\d* \|( .*)?)$`)
)

// A jestReport is what `jest --json` and `vitest --reporter=json` write.
type jestReport struct {
	Success        *bool      `json:"success"`
	WasInterrupted bool       `json:"wasInterrupted"`
	FailedTests    int        `json:"numFailedTests"`
	Files          []jestFile `json:"testResults"`
}

type jestFile struct {
	Name    string     `json:"name"`
	Status  string     `json:"status"`
	Message string     `json:"message"`
	Tests   []jestTest `json:"assertionResults"`
}

type jestTest struct {
	Groups   []string `json:"ancestorTitles"`
	Title    string   `json:"title"`
	Status   string   `json:"status"`
	Failures []string `json:"failureMessages"`
}

// jestFormat reads the JSON of jest and vitest.
type jestFormat struct {
	reader *Reader
	found  []Result
}

func (f *jestFormat) results() ([]Result, error) { return f.found, nil }

func (f *jestFormat) take(line []byte, in *input) (bool, error) {
	start := line
	if string(bytes.TrimSpace(line)) == "{" { // indented JSON has its first key on the next line
		start = slices.Concat(line, in.peekLine())
	}
	if !jestStart().Match(start) {
		return false, nil
	}
	in.unread(line)

	var limits data.Limits
	bounded := &io.LimitedReader{R: in, N: int64(limits.Of(data.DocumentBytes))}
	// A message that was cut in the middle of a character holds half of a surrogate pair.
	decoder := jsontext.NewDecoder(bounded, jsontext.AllowInvalidUTF8(true))
	var report jestReport
	err := json.UnmarshalDecode(decoder, &report)
	if err != nil && bounded.N == 0 {
		return true, problemf("the JSON of jest or vitest is larger than %d bytes", limits.Of(data.DocumentBytes))
	}
	if err != nil {
		return true, problemf("the JSON of jest or vitest cannot be read: %v", err)
	}
	in.unread(bytes.TrimLeft(decoder.UnreadBuffer(), "\r\n"))

	results := f.reportResults(report)
	f.reader.echoSummary(results)
	f.found = append(f.found, results...)
	return true, nil
}

func (f *jestFormat) reportResults(report jestReport) []Result {
	var results []Result
	for _, file := range report.Files {
		results = append(results, f.fileResults(file)...)
	}
	failed := report.FailedTests > 0 || report.WasInterrupted || report.Success != nil && !*report.Success
	if failed && len(results) > 0 && Count(results).Failed == 0 {
		results = append(results, brokenResult("", "the runner says that the run failed, and names no test"))
	}
	return results
}

func (f *jestFormat) fileResults(file jestFile) []Result {
	suite := filepath.ToSlash(f.reader.files.Shorten(file.Name))
	var results []Result
	for _, test := range file.Tests {
		// Some versions of vitest give the file itself as a group with no title.
		levels := slices.DeleteFunc(test.Groups, func(title string) bool { return title == "" })
		name := f.reader.files.ShortenExisting(strings.Join(append(levels, test.Title), arrow))
		result := newResult(suite, arrow, name, statusOf(cmp.Or(test.Status, "unknown")))
		if result.Status == Failed {
			f.describe(&result, strings.Join(test.Failures, "\n"))
		}
		results = append(results, result)
	}
	if file.Status == "failed" && Count(results).Failed == 0 {
		broken := brokenResult(suite, "")
		f.describe(&broken, file.Message)
		results = append(results, broken)
	}
	return results
}

func (f *jestFormat) describe(result *Result, text string) {
	result.Message = f.reader.message(jestDecoration().ReplaceAllString(withoutColour(text), ""))
	result.File, _ = f.reader.files.Exact(result.Suite)
	result.placeAtFirst(f.reader.positionsIn(text, f.reader.files.Exact))
}
