package reconcile

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A Difference says how a record failed to reconcile.
type Difference string

// The differences.
const (
	Mismatched Difference = "mismatched"
	Missing    Difference = "missing"
	Orphaned   Difference = "orphaned"
	Duplicate  Difference = "duplicate"
)

// findings is what one goroutine has found.
type findings struct {
	run     *Run
	tally   reports.Tally
	counts  reports.Counts
	byField []fieldCounts // in the order of a payload
	causes  map[causeID]*causeTally
}

type fieldCounts struct {
	mismatches int
	// absorbed counts the values that differed within the tolerance, and widest is the largest such gap.
	absorbed int
	widest   data.Decimal
}

// A complaint is one violation that has been counted. Most are never shown, so it is described only on demand.
type complaint struct {
	at reports.Position
	// Each of these is nil or empty where the violation does not belong.
	entry  *reports.Entry
	cause  *causeTally
	listAs Difference
}

// complain counts a violation of a check.
func (f *findings) complain(check *checks.Check, outcome reports.Outcome, at reports.Position) complaint {
	entry := f.tally.Entry(check.Rule(), at.Path, outcome)
	entry.Count++
	return complaint{at: at, entry: entry}
}

// wants reports whether a complaint must be described: it is among the first few somewhere, or all are listed.
func (f *findings) wants(c complaint) bool {
	return c.entry != nil && c.entry.Wants(c.at) ||
		c.cause != nil && c.cause.shown.WantsExample(c.at) ||
		c.listAs != "" && f.run.List != nil
}

// describe gives a complaint its words.
func (f *findings) describe(c complaint, violation reports.Violation) {
	violation.Position = c.at
	violation = f.run.screened(violation)
	if c.entry != nil {
		c.entry.Count-- // Add counts it again
		c.entry.Add(violation)
	}
	if c.cause != nil {
		c.cause.shown.AddExample(violation)
	}
	if c.listAs != "" && f.run.List != nil {
		f.run.List(c.listAs, violation)
	}
}

// unpaired counts a record that has no partner.
func (f *findings) unpaired(kind Difference, at reports.Position) complaint {
	switch kind {
	case Missing:
		f.counts.Missing++
	case Orphaned:
		f.counts.Orphaned++
	default:
		f.counts.Duplicates++
	}
	c := f.complain(Identity, reports.Failed, at)
	c.listAs = kind
	return c
}

func faultViolation(fault expr.Fault, field string, redacted bool) reports.Violation {
	violation := reports.Violation{Field: field, Message: fault.Message, Hint: fault.Hint}
	if fault.Value.Kind() != data.Absent {
		violation.Expected = "a value that can be read"
		violation.Observed = show(fault.Value, redacted)
	}
	return violation
}

// noKeyViolation says why a record has no key.
func noKeyViolation(f *field, encoded payload) reports.Violation {
	if encoded[0] == tagFault {
		violation := faultViolation(encoded.asFault(), f.DerivedPath, f.redacted)
		violation.Message = "the key has no value: " + violation.Message
		return violation
	}
	what := "empty"
	if kind := encoded.decode().Kind(); kind == data.Absent || kind == data.Null {
		what = kind.String()
	}
	return reports.Violation{Field: f.DerivedPath, Message: "the key is " + what + ", so the record cannot be matched"}
}
