package reports

// Gate is the audit trail of one run of the gate.
type Gate struct {
	// Base is the commit that set the terms; it is empty outside git, where the working tree did.
	Base      string `json:"base,omitempty"`
	MergeBase string `json:"merge_base,omitempty"`
	Head      string `json:"head,omitempty"`
	Decision  string `json:"decision"`
	// ApprovedBy is whose approval was accepted, if one was needed.
	ApprovedBy string       `json:"approved_by,omitempty"`
	Tickets    []GateTicket `json:"tickets"`
	// Next lists the commands to run once the gate has passed.
	Next []string `json:"next,omitempty"`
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
