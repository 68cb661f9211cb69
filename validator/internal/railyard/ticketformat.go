package railyard

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/ticket"
)

// A format is Railyard's layout, as the gate sees it.
type format struct {
	options  Options
	database func() *Database
}

// NewFormat returns Railyard's tickets and results as a ticket.Format. It reads the
// workflow database when it first needs it. Where there is none that can be read, it knows no Runner.
func NewFormat(ctx context.Context, options Options) ticket.Format {
	database := sync.OnceValue(func() *Database {
		database, _ := OpenDatabase(ctx, options)
		return database
	})
	return format{options: options, database: database}
}

func (format) List(files *tree.Tree) []string {
	// The project's own checks report a folder that cannot be listed.
	names, _ := files.Glob(tree.Ref{Path: "docs/{domain,system}/inbox/*.md"})
	return names
}

func (format) IDOf(name string) string {
	if kind, id := model.Classify(name); kind == model.KindTicket || kind == model.KindResult {
		return id
	}
	return ""
}

func (f format) Read(files *tree.Tree, name string) (*ticket.Ticket, error) {
	document, err := readDocument(files, name, reports.RoleArtifact, model.Format)
	if err != nil {
		return nil, err
	}
	t := neutralTicket(new(model.TicketOf(document)))
	t.ID = f.IDOf(name)
	return t, nil
}

func (format) ReadResult(files *tree.Tree, name string) (*ticket.Result, error) {
	document, err := readDocument(files, name, reports.RoleArtifact, "json")
	if err != nil {
		return nil, err
	}
	return neutralResult(new(model.ResultOf(document))), nil
}

var databaseFile = lazyregexp.New(`^([^/]+/)?\.workflow/workflow\.db(-wal|-shm|-journal)?$`)

// IsStateFile reports whether a file is a ticket, an epic, a result or the workflow database.
func IsStateFile(name string) bool {
	kind, _ := model.Classify(name)
	return kind != model.KindNone || databaseFile().MatchString(name)
}

func (format) IsResultName(name string) bool { return strings.HasSuffix(name, ".result.json") }

func (format) Contracts() (ofTicket, ofResult string) {
	return contracts.BuiltinPrefix + "ticket", contracts.BuiltinPrefix + "result"
}

func (format) Whereabouts() string { return "tickets lie in docs/domain/inbox and docs/system/inbox" }

func (f format) Runners(ticketID string) []string { return f.database().runners(ticketID) }

// ReviewCommand returns the command of Railyard's that records a decision. It returns "" in a project that only
// borrows Railyard's layout, and has neither its scripts nor its database.
func (f format) ReviewCommand(t *ticket.Ticket, decision ticket.Decision, recordPath string) string {
	found, _ := locate(f.options) // with no database that can be named, the script's own default stands
	if found.database == "" && !change.Exists(f.options.Engine.Files, found.root) {
		return ""
	}
	lane := path.Base(path.Dir(path.Dir(t.Path))) // the path is docs/LANE/inbox/ID.md
	words := []string{"--lane", lane, markReviewResult, "--ticket-id", t.ID, "--review-result", string(decision)}
	if recordPath != "" {
		words = append(words, "--validator-report-record", recordPath)
	}
	return found.program() + " " + shell.Join(words)
}

const criteriaHeading = "Acceptance Checks"

// neutralTicket returns what the gate needs of a ticket.
func neutralTicket(t *model.Ticket) *ticket.Ticket {
	field := func(name string) ticket.Field { return ticket.Field{Name: name, At: t.FieldAt(name)} }
	term := func(name string, values ...string) ticket.Term {
		return ticket.Term{Field: field(name), Value: strings.Join(values, "; ")}
	}
	section := t.Value.Field("sections").Field(criteriaHeading)
	criteriaText := ticket.WithoutTicks(section.Field("text").Text())
	if boxes := section.Field("checkboxes").Len(); boxes > 0 {
		criteriaText += fmt.Sprintf(" (%d boxes)", boxes) // spacing alone can turn a box into prose
	}
	return &ticket.Ticket{
		ID:                t.ID,
		Path:              t.Path,
		Requirement:       ticket.Requirement(t.Requirement),
		Risk:              t.Risk,
		ResultPath:        t.ResultPath,
		SupersedesID:      t.SupersedesID,
		WritePaths:        t.WritePaths,
		ContractSource:    t.ContractSource,
		ExpectedArtifacts: t.ExpectedArtifacts,
		EvidencePack:      t.EvidencePack,
		Criteria:          ticket.CriteriaOf(section, t.Path),
		CriteriaText:      term(criteriaHeading, criteriaText),
		Terms: []ticket.Term{
			term("validator_required", string(t.Requirement)),
			term("validator_gate_reason", t.GateReason),
			term("validator_risk_level", string(t.Risk)),
			term("validator_contract_source", t.ContractSource),
			term("validator_expected_artifacts", t.ExpectedArtifacts...),
			term("validator_evidence_pack", t.EvidencePack...),
			term("validator_failure_behavior", t.FailureBehavior),
			term("write_paths", t.WritePaths...),
			term("supersedes_ticket_id", t.SupersedesID),
			term("epic_id", t.EpicID),
			term("outbox_result_path", t.ResultPath),
			term("Scope", ticket.WithoutTicks(t.Scope)),
		},
		Fields: ticket.Fields{
			Requirement:       field("validator_required"),
			ExpectedArtifacts: field("validator_expected_artifacts"),
			WritePaths:        field("write_paths"),
			Supersedes:        field("supersedes_ticket_id"),
		},
	}
}

// neutralResult returns what the gate needs of a Runner's result.
func neutralResult(r *model.Result) *ticket.Result {
	field := func(name string) ticket.Field { return ticket.Field{Name: name, At: r.FieldAt(name)} }
	result := &ticket.Result{
		Path:            r.Path,
		TicketID:        r.TicketID,
		Status:          ticket.Status(r.Status),
		StatusAsWritten: r.Value.Field("runner_status").String(),
		Evidence:        r.Evidence,
		Runners:         r.Runners,
		Fields: ticket.ResultFields{
			TicketID:     field("ticket_id"),
			Status:       field("runner_status"),
			FilesChanged: field("files_changed"),
			Evidence:     field("evidence"),
		},
	}
	for _, name := range r.FilesChanged {
		result.FilesChanged = append(result.FilesChanged, slashed(strings.Trim(name, "`")))
	}
	for _, v := range r.Validation {
		said := slices.DeleteFunc([]string{v.Command, v.Status, v.Summary}, func(text string) bool {
			return text == ""
		})
		result.Claims = append(result.Claims, ticket.Claim{Text: strings.Join(said, ": "), At: v.At})
	}
	return result
}
