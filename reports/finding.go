package reports

import (
	"cmp"
	"strconv"
	"strings"
)

// Severity says what a failed rule does to the verdict: only an error fails the run.
type Severity string

// The severities.
const (
	Error Severity = "error"
	Warn  Severity = "warn"
	Info  Severity = "info"
)

// Status is what became of one rule.
type Status string

// The statuses.
const (
	StatusPass          Status = "pass"
	StatusFail          Status = "fail"
	StatusNotApplicable Status = "not_applicable"
	StatusBlocked       Status = "blocked"
	StatusInconclusive  Status = "inconclusive"
)

// A Finding is the result of one rule.
type Finding struct {
	RuleID   string   `json:"rule_id"`
	Severity Severity `json:"severity"`
	Status   Status   `json:"status"`
	// NeedsReview marks an inconclusive finding that only a person can settle.
	NeedsReview bool `json:"needs_review,omitzero"`
	// Message states the rule, or sums up how it was broken.
	Message string `json:"message"`
	// Title states the rule alone, where Message says more. Read it with RuleTitle.
	Title string `json:"title,omitempty"`
	// Evidence is the first violation on one line, for readers of Railyard's shape.
	Evidence *string `json:"evidence"`
	// Fix is the next step when the finding is not a pass.
	Fix string `json:"fix,omitempty"`
	// Count is the exact number of violations; Violations holds the first few in file order.
	Count      int         `json:"count"`
	Violations []Violation `json:"violations"`
}

// requiredLabel starts the message of a finding whose rule does not hold.
const requiredLabel = "required: "

// RuleTitle returns what holds when the finding's rule passes.
func (f *Finding) RuleTitle() string {
	if f.Title != "" {
		return f.Title
	}
	// A pass has no label, and a stored report need not have the key title.
	return strings.TrimPrefix(f.Message, requiredLabel)
}

// Verdict returns what this finding alone makes of a run.
func (f *Finding) Verdict() Verdict {
	switch f.Status {
	case StatusPass, StatusNotApplicable:
		return Pass
	case StatusFail:
		if f.Severity == Warn || f.Severity == Info {
			return Pass
		}
		return Fail
	case StatusInconclusive:
		if f.NeedsReview {
			return HumanReview
		}
		return Inconclusive
	default:
		return Blocked
	}
}

// weight orders findings by their effect on the verdict, so that a failed
// warning never hides an inconclusive result of the same rule.
func (f *Finding) weight() int {
	// Within one verdict: a failed warning, then any other failure, then the rest, then "not applicable".
	const stepsPerVerdict = 4
	weight := f.Verdict().weight() * stepsPerVerdict
	switch {
	case f.Status == StatusFail && f.Severity == Warn:
		weight += 3
	case f.Status == StatusFail:
		weight += 2
	case f.Status != StatusNotApplicable:
		weight++
	}
	return weight
}

// A Position is a place in a file. Line and Column count from 1, Column in bytes; 0 is unknown.
type Position struct {
	Path   string `json:"path,omitempty"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
}

// String returns path:line:column, less what is unknown.
func (p Position) String() string {
	text := p.Path
	if p.Line > 0 {
		text += ":" + strconv.Itoa(p.Line)
		if p.Column > 0 {
			text += ":" + strconv.Itoa(p.Column)
		}
	}
	if p.Path == "" {
		return strings.TrimPrefix(text, ":")
	}
	return text
}

// Compare orders positions by path, then in file order.
func (p Position) Compare(q Position) int {
	return cmp.Or(strings.Compare(p.Path, q.Path), cmp.Compare(p.Line, q.Line), cmp.Compare(p.Column, q.Column))
}

// A Violation is one place where a rule is broken.
type Violation struct {
	Position
	// Table is the name of the source's table, in a run that compares several.
	Table    string `json:"table,omitempty"`
	Key      string `json:"key,omitempty"`
	Field    string `json:"field,omitempty"`
	Expected string `json:"expected,omitempty"`
	Observed string `json:"observed,omitempty"`
	// Message says what is wrong, or why, where the two values do not.
	Message string `json:"message,omitempty"`
	// Hint is a next step particular to this violation.
	Hint string `json:"hint,omitempty"`
	// Related is the other side of the conflict: the contract's line, or the source record.
	Related Position `json:"related,omitzero"`
	// Private is the violation with its database values. It is never stored; see Report.Revealed.
	Private *Violation `json:"-"`
}

// Redacted stands in for a value that must not be shown.
const Redacted = "(hidden)"

// Detail describes the violation on one line, without its position.
func (v Violation) Detail() string {
	var parts []string
	if v.Key != "" {
		parts = append(parts, "key "+v.Key)
	}
	if v.Field != "" {
		parts = append(parts, v.Field)
	}
	what := v.Message
	if v.Expected != "" || v.Observed != "" {
		what = "expected " + v.Expected + ", observed " + v.Observed
		if v.Message != "" {
			what += " (" + v.Message + ")"
		}
	}
	if what != "" {
		parts = append(parts, what)
	}
	return strings.Join(parts, ": ")
}

// String describes the violation on one line.
func (v Violation) String() string {
	if at := v.Position.String(); at != "" {
		return at + ": " + v.Detail()
	}
	return v.Detail()
}

// compareViolations is a total order: file order, and key order where rows have no line.
// What is stored comes first, since a merge of shards has no more than that to choose its examples by.
func compareViolations(a, b Violation) int {
	order := compareStored(a, b)
	if order == 0 && a.Private != nil && b.Private != nil {
		return compareStored(*a.Private, *b.Private)
	}
	return order
}

func compareStored(a, b Violation) int {
	if order := a.Compare(b.Position); order != 0 {
		return order
	}
	return cmp.Or(
		strings.Compare(a.Key, b.Key),
		strings.Compare(a.Field, b.Field),
		strings.Compare(a.Message, b.Message),
		strings.Compare(a.Expected, b.Expected),
		strings.Compare(a.Observed, b.Observed),
		a.Related.Compare(b.Related),
		strings.Compare(a.Hint, b.Hint),
	)
}
