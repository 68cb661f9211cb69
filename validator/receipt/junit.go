package receipt

import (
	"encoding/xml"
	"errors"
	"io"
	"strconv"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/validator/validator/checks/data"
)

// A result is what became of one test. The greater one wins.
type result int

const (
	running result = iota
	passed
	skipped
	failed
)

func (t *Tests) add(r result) {
	switch r {
	case passed:
		t.Passed++
	case skipped:
		t.Skipped++
	case failed, running:
		t.Failed++
	}
}

// countJUnit counts testcase elements. A suite's totals can add failures, and never a pass.
func countJUnit(content io.Reader) (Tests, error) {
	var limits data.Limits
	bounded := &io.LimitedReader{R: content, N: int64(limits.Of(data.DocumentBytes))}
	// Many tools copy a test's terminal escapes into the file, where XML forbids them.
	decoder := xml.NewDecoder(transform.NewReader(bounded, runes.Map(func(r rune) rune {
		if r < ' ' && r != '\n' {
			return ' '
		}
		return r
	})))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }

	var counter junitCounter
	for {
		token, err := decoder.Token()
		switch {
		case bounded.N == 0:
			return Tests{}, problemf("the JUnit XML is larger than %d bytes", limits.Of(data.DocumentBytes))
		case counter.depth > limits.Of(data.Depth):
			return Tests{}, problemf("the JUnit XML is nested more than %d deep", limits.Of(data.Depth))
		case errors.Is(err, io.EOF):
			counter.tests.Failed = max(counter.tests.Failed, counter.declaredFailures)
			return counter.tests, nil
		case err != nil:
			return Tests{}, problemf("the JUnit XML cannot be read: %v", err)
		}
		switch element := token.(type) {
		case xml.StartElement:
			counter.start(element)
		case xml.EndElement:
			counter.end(element)
		}
	}
}

type junitCounter struct {
	tests            Tests
	declaredFailures int // 1 once anything but a testcase says that something failed
	depth            int
	open             []result // the testcase elements that have not ended
}

func (c *junitCounter) start(element xml.StartElement) {
	c.depth++
	switch element.Name.Local {
	case "testcase":
		c.open = append(c.open, passed)
		for _, attribute := range element.Attr {
			if name := attribute.Name.Local; name == "status" || name == "result" {
				c.mark(attribute.Value)
			}
		}
	case "testsuite", "testsuites":
		for _, attribute := range element.Attr {
			count, _ := strconv.Atoi(attribute.Value)
			if name := attribute.Name.Local; count > 0 && (name == "failures" || name == "errors") {
				c.declaredFailures = 1
			}
		}
	default:
		c.mark(element.Name.Local)
	}
}

// mark applies the name of an element, or the value of a status, to the open testcase.
func (c *junitCounter) mark(word string) {
	r := passed
	switch word {
	case "failure", "error", "fail", "failed":
		r = failed
	case "skipped", "notrun", "disabled", "suppressed":
		r = skipped
	}
	if last := len(c.open) - 1; last >= 0 {
		c.open[last] = max(c.open[last], r)
	} else if r == failed {
		c.declaredFailures = 1
	}
}

func (c *junitCounter) end(element xml.EndElement) {
	c.depth--
	if last := len(c.open) - 1; element.Name.Local == "testcase" {
		c.tests.add(c.open[last])
		c.open = c.open[:last]
	}
}
