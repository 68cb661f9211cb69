// Package ticket describes a unit of work, its criteria and its result, whatever format they were written in.
package ticket

import (
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
)

// A Requirement says whether a ticket's acceptance needs a validator's report.
type Requirement string

// The requirements.
const (
	Required    Requirement = "required"
	NotRequired Requirement = "not_required"
	// Unknown is that of a legacy ticket, which says nothing on it. It never means NotRequired.
	Unknown Requirement = "unknown"
	// Invalid is that of a ticket whose gate fields are incomplete or malformed.
	Invalid Requirement = "invalid"
)

// A Field is where a file states something, and the name that it goes by there. Messages point at it.
type Field struct {
	Name string
	At   reports.Position
}

// A Term is a field that says what a ticket requires. Editing its value needs approval.
type Term struct {
	Field
	Value string
}

// A Ticket is a unit of work.
type Ticket struct {
	// ID comes from the file's name, which nothing in the file can bend.
	ID, Path    string
	Requirement Requirement
	Risk        contracts.Risk
	// ResultPath is where the work's result belongs. It may lead out of the project.
	ResultPath string
	// SupersedesID names the ticket whose terms this one lifts, or is "".
	SupersedesID string
	// WritePaths are patterns for the files that the work may change. With none, it may change any.
	WritePaths []string
	// ContractSource names the contracts and inputs to run, perhaps among prose.
	ContractSource                  string
	ExpectedArtifacts, EvidencePack []string
	Criteria                        []Criterion

	// Terms lists the same fields in the same order for every ticket of one format.
	Terms []Term
	// CriteriaText is all that stands under the heading of the criteria, as WithoutTicks gives it.
	CriteriaText Term
	Fields       Fields
}

// Fields says where a ticket states the things that messages point at.
type Fields struct {
	Requirement, ExpectedArtifacts, WritePaths, Supersedes Field
}

// NeedsEvidence reports whether the ticket is accepted only on independent evidence. High risk always asks for it.
func (t *Ticket) NeedsEvidence() bool { return t.Requirement == Required || t.Risk == contracts.High }

// MayWrite reports whether the ticket lets its work change a file.
func (t *Ticket) MayWrite(name string) bool {
	return len(t.WritePaths) == 0 || glob.CoversAny(t.WritePaths, name)
}

// A Status is what a result says became of its ticket. A malformed result may hold any text.
type Status string

// The statuses that can lead to acceptance.
const (
	Done    Status = "done"
	Partial Status = "partial"
)

// A Result is the account that whoever did the work gives of it. Nothing in it is believed.
type Result struct {
	Path, TicketID string
	Status         Status
	// StatusAsWritten quotes the status for a message.
	StatusAsWritten string
	// FilesChanged holds clean paths from the project root.
	FilesChanged []string
	// Evidence holds prose that may cite files.
	Evidence []string
	// Claims are the checks that the result says were made.
	Claims []Claim
	// Runners holds the names by which the result calls its author.
	Runners []string
	Fields  ResultFields
}

// ResultFields says where a result states the things that messages point at.
type ResultFields struct {
	TicketID, Status, FilesChanged, Evidence Field
}

// A Claim is a check that a result says was made.
type Claim struct {
	Text string
	At   reports.Position
}

// IsDone reports whether there is a result, and it says done.
func (r *Result) IsDone() bool { return r != nil && r.Status == Done }

// A Decision is what a reviewer means to record.
type Decision string

// The decisions.
const (
	Accept            Decision = "accept"
	AcceptWithChanges Decision = "accept_with_changes"
	Reject            Decision = "reject"
	Redesign          Decision = "redesign"
)

// Accepts reports whether the decision accepts work, and so needs evidence.
func (d Decision) Accepts() bool { return d != Reject && d != Redesign }

// SameName reports whether two names are one person's, whatever their letter case or a leading @.
func SameName(a, b string) bool {
	plain := func(name string) string { return strings.TrimLeft(strings.TrimSpace(name), "@") }
	return strings.EqualFold(plain(a), plain(b))
}
