package reports

// Gate is the audit trail of one run of the gate.
type Gate struct {
	// Base is the commit that set the terms; it is empty outside git, where the working tree did.
	Base string `json:"base,omitempty"`
	// BaseName is the branch or ref that Base was found by.
	BaseName  string `json:"base_name,omitempty"`
	MergeBase string `json:"merge_base,omitempty"`
	// Head is the commit that was judged. It is empty if the working tree differed from every commit.
	Head string `json:"head,omitempty"`
	// Uncommitted lists the first files in which the working tree differed from the commit that was checked out.
	Uncommitted []string `json:"uncommitted,omitempty"`
	Decision    string   `json:"decision"`
	// ApprovedBy is whose approval was accepted, if one was needed.
	ApprovedBy string        `json:"approved_by,omitempty"`
	Tickets    []GateTicket  `json:"tickets"`
	Commands   []GateCommand `json:"commands,omitempty"`
	Criteria   []Criterion   `json:"criteria,omitempty"`
	// NotChecked lists what the verdict says nothing about, besides unchecked criteria and commands that did not run.
	NotChecked []Remark `json:"not_checked,omitempty"`
	// LookAt lists the parts of the change that a reviewer should read first.
	LookAt []Remark `json:"look_at,omitempty"`
	// Next lists the commands to run once the gate has passed.
	Next []string `json:"next,omitempty"`
}

// Declines reports whether the decision sends the work back. Such a report judges no work.
func (g *Gate) Declines() bool {
	return g != nil && (g.Decision == "reject" || g.Decision == "redesign")
}

// Assurance says how far evidence can be trusted.
type Assurance string

// The levels of assurance.
const (
	NoAssurance Assurance = "none"     // no evidence was needed, or none was good
	Recorded    Assurance = "recorded" // well formed, but anyone could have written it
	Replayed    Assurance = "replayed" // the gate ran it again and got the same
)

// A GateTicket is a ticket that was in play.
type GateTicket struct {
	ID   string `json:"ticket_id"`
	Path string `json:"path"`
	Open bool   `json:"open"`
	// Requirement is "required", "not_required" or, for a legacy ticket, "unknown".
	Requirement string    `json:"validator_gate"`
	Risk        string    `json:"risk_level"`
	Assurance   Assurance `json:"assurance"`
	Verdict     Verdict   `json:"verdict"`
	Record      string    `json:"record_path,omitempty"`
	Report      string    `json:"report_path,omitempty"`
	// Unchecked is the prose in the ticket's contract source that nothing ran.
	Unchecked string `json:"unchecked,omitempty"`
}

// A Standing says what a run showed of a criterion or a command.
type Standing string

// The standings.
const (
	Verified  Standing = "verified"  // it ran, and passed
	Refuted   Standing = "failed"    // it failed, or does not exist
	Unchecked Standing = "unchecked" // nothing that ran shows that it holds
)

// A Criterion is one acceptance check of a ticket, or one ticked box of a checklist.
type Criterion struct {
	// Ticket is the ticket's id. It is empty for a checklist.
	Ticket string   `json:"ticket"`
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Text   string   `json:"text"`
	Status Standing `json:"status"`
	Detail string   `json:"detail"`
}

// A GateCommand is what became of one command of the policy.
type GateCommand struct {
	Name   string   `json:"name"`
	Run    string   `json:"run"`
	Status Standing `json:"status"`
	// Detail says why the command was not run or failed.
	Detail string `json:"detail,omitempty"`
	// Tests counts the change's own run.
	Tests *TestCounts `json:"tests,omitzero"`
	// Base is set if the base's tests were run on the change's code.
	Base     *BaseTests `json:"base_tests,omitzero"`
	Coverage *Coverage  `json:"coverage,omitzero"`
}

// TestCounts counts the tests of one run.
type TestCounts struct {
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Skipped int `json:"skipped"`
}

// BaseTests says what became of the base's tests under a change.
type BaseTests struct {
	// Kept counts those that pass on the new code as the base wrote them, and in the change's own run.
	Kept int `json:"kept"`
	// Altered counts those that the change removes, skips or makes expect something else.
	Altered int `json:"altered"`
	// Added counts the tests of the change that the base lacks.
	Added int `json:"added"`
}

// Coverage counts the executable lines that a change adds, and those of them that the tests ran.
type Coverage struct {
	Added   int `json:"added"`
	Covered int `json:"covered"`
}

// A Remark points a reviewer at something.
type Remark struct {
	Position
	Text string `json:"text"`
}

// String gives the remark on one line.
func (r Remark) String() string { return Violation{Position: r.Position, Message: r.Text}.String() }
