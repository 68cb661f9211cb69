package railyard

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A Requirement says whether a ticket's acceptance needs a validator's report.
type Requirement string

// The requirements.
const (
	Required    Requirement = "required"
	NotRequired Requirement = "not_required"
	// Unknown is that of a legacy ticket, which has no gate metadata. It never means NotRequired.
	Unknown Requirement = "unknown"
	// Invalid is that of a ticket whose gate metadata is incomplete or malformed.
	Invalid Requirement = "invalid"
)

// A Ticket is a unit of work.
type Ticket struct {
	checks.Document
	// ID is ticket_id or, where that is blank, the file's stem.
	ID string
	// Lane is "domain" or "system" by the file's folder, and "" outside the layout.
	Lane string
	// EpicID, ParentID and SupersedesID are "" where the ticket names none.
	EpicID, ParentID, SupersedesID string
	// ResultPath is outbox_result_path, cleaned, or else the lane's default. It may lead out of the project.
	ResultPath string

	Requirement Requirement
	// Risk is medium where none is given, and high where the one given is no level.
	Risk                                        contracts.Risk
	GateReason, ContractSource, FailureBehavior string
	// ExpectedArtifacts, EvidencePack and WritePaths are split at semicolons, without backticks.
	ExpectedArtifacts, EvidencePack, WritePaths []string

	// Scope is the text under that heading.
	Scope      string
	Acceptance []Acceptance
}

// An Acceptance is one list item under Acceptance Checks.
type Acceptance struct {
	// Text leaves out the box, so that ticking it changes only Checked.
	Text         string
	Box, Checked bool
	At           reports.Position
}

// TicketOf reads a ticket from a document in Format.
func TicketOf(document checks.Document) Ticket {
	text := func(key string) string { return trimmed(front(document, key)) }
	ticket := Ticket{
		Document:     document,
		ID:           cmp.Or(text("ticket_id"), stem(document.Path)),
		Lane:         laneOf(document.Path),
		EpicID:       Reference(text("epic_id")),
		ParentID:     Reference(text("parent_ticket_id")),
		SupersedesID: Reference(text("supersedes_ticket_id")),

		Requirement:       requirementOf(document),
		Risk:              riskOf(text("validator_risk_level")),
		GateReason:        text("validator_gate_reason"),
		ContractSource:    text("validator_contract_source"),
		FailureBehavior:   text("validator_failure_behavior"),
		ExpectedArtifacts: split(text("validator_expected_artifacts")),
		EvidencePack:      split(text("validator_evidence_pack")),
		WritePaths:        split(listComma.ReplaceAllString(text("write_paths"), "$1;")),

		Scope:      section(document, "Scope").Field("text").Text(),
		Acceptance: acceptanceOf(document),
	}
	if ticket.EpicID == ticket.ID {
		ticket.EpicID = ""
	}
	ticket.ResultPath = path.Join(path.Dir(document.Path), "../outbox", ticket.ID+resultSuffix)
	if written := text("outbox_result_path"); written != "" {
		ticket.ResultPath = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	}
	return ticket
}

// FieldAt returns the position of a value of the front matter, or of the ticket if it lacks the key.
func (t *Ticket) FieldAt(key string) reports.Position { return t.At(front(t.Document, key)) }

// gateFields must all have a value in a ticket that requires a validator, beside its risk level.
var gateFields = []string{
	"validator_contract_source", "validator_expected_artifacts", "validator_evidence_pack",
	"validator_failure_behavior",
}

// requirementOf follows #Ticket in contracts/railyard, and a test holds the two together.
func requirementOf(ticket checks.Document) Requirement {
	required := front(ticket, "validator_required")
	reason := front(ticket, "validator_gate_reason")
	switch {
	case required.Kind() == data.Absent && reason.Kind() == data.Absent:
		return Unknown
	case trimmed(reason) == "":
		return Invalid
	case strings.EqualFold(required.Text(), "false"):
		return NotRequired
	case !strings.EqualFold(required.Text(), "true") || !isRisk(front(ticket, "validator_risk_level").Text()):
		return Invalid
	}
	for _, key := range gateFields {
		if trimmed(front(ticket, key)) == "" {
			return Invalid
		}
	}
	return Required
}

func isRisk(text string) bool { return contracts.Risk(strings.ToLower(text)).AtLeast(contracts.Low) }

func riskOf(text string) contracts.Risk {
	switch {
	case text == "":
		return contracts.Medium
	case isRisk(text):
		return contracts.Risk(strings.ToLower(text))
	default:
		return contracts.High // "critical" or "hihg" must not ask for less than "high"
	}
}

func split(list string) []string {
	var parts []string
	for part := range strings.SplitSeq(strings.ReplaceAll(list, "`", ""), ";") {
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// acceptanceOf pairs items with checkboxes, which are those of them that have a box, in the same order and places.
func acceptanceOf(ticket checks.Document) []Acceptance {
	written := section(ticket, "Acceptance Checks")
	boxes := written.Field("checkboxes").Items()
	var all []Acceptance
	for _, item := range written.Field("items").Items() {
		check := Acceptance{Text: item.Text(), At: ticket.At(item)}
		if len(boxes) > 0 && ticket.At(boxes[0]) == check.At {
			check.Text = boxes[0].Field("text").Text()
			check.Box = true
			check.Checked = boxes[0].Field("checked").Text() == "true"
			boxes = boxes[1:]
		}
		all = append(all, check)
	}
	return all
}

// listComma finds a comma that parts two patterns, as against one within {a,b}.
var listComma = regexp.MustCompile(`((?:\{[^}]*\}|[^{,])*),`)
