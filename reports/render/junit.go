package render

import (
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/validator/validator/reports"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Class   string      `xml:"classname,attr"`
	Name    string      `xml:"name,attr"`
	Failure *junitFault `xml:"failure"`
	Error   *junitFault `xml:"error"`
	Skipped *struct{}   `xml:"skipped"`
	Output  string      `xml:"system-out,omitempty"`
}

type junitFault struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Detail  string `xml:",chardata"`
}

// renderJUnit writes one test case for each rule. What could not be
// judged or awaits a person is an error, because a skipped case reads as green.
func renderJUnit(report *reports.Report, _ Options) ([]byte, error) {
	suite := junitSuite{junitCounts: junitCounts{Name: Plain(subject(report))}}
	for _, finding := range findings(report) {
		test := junitCase{Class: Plain(report.ContractID), Name: Plain(finding.RuleID)}
		fault := &junitFault{Type: label(finding), Message: Plain(finding.Message), Detail: junitDetail(finding)}
		switch {
		case finding.Verdict() == reports.Fail:
			test.Failure = fault
			suite.Failures++
		case blocks(finding):
			test.Error = fault
			suite.Errors++
		case finding.Status == reports.StatusNotApplicable:
			test.Skipped = &struct{}{}
			suite.Skipped++
		case !clean(finding):
			test.Output = fault.Type + ": " + fault.Message + "\n" + fault.Detail
		}
		suite.Cases = append(suite.Cases, test)
		suite.Tests++
	}
	for _, note := range append(notes(report), tableNotes(report)...) {
		suite.Output += Plain("note: "+note) + "\n"
	}
	all := junitSuites{junitCounts: suite.junitCounts, Suite: suite}
	all.Name = "validator"
	content, err := xml.MarshalIndent(all, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, content), err
}

func junitDetail(finding reports.Finding) string {
	var lines []string
	shown, more := rows(finding, reports.Shown)
	for _, row := range shown {
		lines = append(lines, Plain(row.String()))
		if row.NewHint != "" {
			lines = append(lines, Plain("  hint: "+row.NewHint))
		}
	}
	if more > 0 {
		lines = append(lines, andMore(more))
	}
	if blocks(finding) {
		lines = append(lines, Plain("fix: "+step(finding)))
	}
	return strings.Join(lines, "\n")
}
