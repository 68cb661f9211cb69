package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/status"
)

// The two tools in this file have the arguments and results of Railyard's own.

// A ticketName is the two arguments that both tools take.
type ticketName struct {
	Lane     string `json:"lane" jsonschema:"domain or system"`
	TicketID string `json:"ticket_id"`
}

func (n *ticketName) tidy() error {
	n.Lane = strings.ToLower(strings.TrimSpace(n.Lane))
	n.TicketID = strings.TrimSpace(n.TicketID)
	switch {
	case !slices.Contains(status.Lanes(), n.Lane):
		return errors.New("lane must be domain or system")
	case n.TicketID == "":
		return errors.New("ticket_id is required")
	}
	return nil
}

// row returns nil for a ticket that the database lacks.
func (p *project) row(ctx context.Context, name ticketName) (*status.Row, error) {
	database, err := status.OpenDatabase(ctx, p.Options)
	if err == nil && database == nil {
		problem := reports.Problemf(reports.Position{}, "the project has no workflow database")
		err = problem.WithHint("start the server with --db; for what the files say, use the tools status and check")
	}
	return database.Row(name.Lane, name.TicketID), err
}

// orNull clips a text, and turns an empty one into JSON's null.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return new(clip(text))
}

type stateArguments struct {
	ticketName
	ExpectedStatus string `json:"expected_status"`
	ExpectedActor  string `json:"expected_actor"`
}

type stateAnswer struct {
	Valid          bool        `json:"valid"`
	Lane           string      `json:"lane"`
	TicketID       string      `json:"ticket_id"`
	ExpectedStatus string      `json:"expected_status"`
	ExpectedActor  string      `json:"expected_actor"`
	ActualStatus   *string     `json:"actual_status"`
	ActualActor    *string     `json:"actual_actor"`
	Ticket         *status.Row `json:"ticket"`
	Errors         []string    `json:"errors"`
}

func (p *project) validateTicketState(ctx context.Context, in stateArguments) (*stateAnswer, error) {
	if err := in.tidy(); err != nil {
		return nil, err
	}
	wantStatus := strings.TrimSpace(in.ExpectedStatus)
	wantActor := strings.TrimSpace(in.ExpectedActor)
	if wantStatus == "" || wantActor == "" {
		return nil, errors.New("expected_status and expected_actor are required")
	}
	row, err := p.row(ctx, in.ticketName)
	if err != nil {
		return nil, err
	}
	answer := &stateAnswer{
		Lane:           in.Lane,
		TicketID:       clip(in.TicketID),
		ExpectedStatus: clip(wantStatus),
		ExpectedActor:  clip(wantActor),
		Ticket:         row,
	}
	if row == nil {
		answer.Errors = []string{in.Lane + "_ticket has no row for " + answer.TicketID}
		return answer, nil
	}
	faults := slices.Concat(mismatch("status", wantStatus, row.Status),
		mismatch("next_actor", wantActor, row.NextActor))
	for _, column := range []*string{
		&row.TicketID, &row.EpicID, &row.TaskMode, row.TaskType, &row.Priority, &row.InboxPath, row.OutboxPath,
		&row.Status, &row.NextActor, row.RunnerResult, row.ReviewResult, row.SupersedesID, row.ParentID,
		row.Summary, row.ClaimedBy, row.ClaimedAt, &row.CreatedAt, &row.UpdatedAt,
	} {
		if column != nil {
			*column = reports.Clip(*column, 4*textBytes)
		}
	}
	answer.Valid = len(faults) == 0
	answer.ActualStatus = &row.Status
	answer.ActualActor = &row.NextActor
	answer.Errors = few(faults, listed)
	return answer, nil
}

func mismatch(field, want, got string) []string {
	if want == got {
		return nil
	}
	return []string{fmt.Sprintf("%s mismatch: expected %s, got %s", field, want, cmp.Or(got, "nothing"))}
}

type payloadArguments struct {
	ticketName
	OutboxPath           string `json:"outbox_path,omitempty" jsonschema:"the result file, inside the project"`
	PayloadJSON          string `json:"payload_json,omitempty" jsonschema:"the result, as a string of JSON"`
	ExpectedRunnerResult string `json:"expected_runner_result,omitempty" jsonschema:"the runner_status to expect"`
}

type payloadAnswer struct {
	Valid                bool     `json:"valid"`
	Lane                 string   `json:"lane"`
	TicketID             string   `json:"ticket_id"`
	OutboxPath           *string  `json:"outbox_path"`
	RunnerStatus         *string  `json:"runner_status"`
	ExpectedRunnerResult *string  `json:"expected_runner_result"`
	MissingFields        []string `json:"missing_fields"`
	Errors               []string `json:"errors"`
}

// requiredFields is sorted. A test holds it to the contract.
var requiredFields = []string{
	"created_at",
	"files_changed",
	"notes",
	"runner_status",
	"summary",
	"ticket_id",
	"validation",
}

func (p *project) validateResultPayload(ctx context.Context, in payloadArguments) (*payloadAnswer, error) {
	if err := in.tidy(); err != nil {
		return nil, err
	}
	expected := strings.TrimSpace(in.ExpectedRunnerResult)
	answer := &payloadAnswer{Lane: in.Lane, TicketID: clip(in.TicketID), ExpectedRunnerResult: orNull(expected)}
	name := "payload_json"
	content := []byte(in.PayloadJSON)
	var err error
	if strings.TrimSpace(in.PayloadJSON) == "" {
		name, content, err = p.readResult(ctx, in)
		if err != nil {
			return nil, err
		}
		absolute, _ := filepath.Abs(filepath.Join(p.Dir, name)) // the project has been opened by this path
		answer.OutboxPath = &absolute
	}
	result, err := source.ParseOne(name, content, source.As("json"), p.Engine.Limits)
	if err == nil && result.Kind() != data.Object {
		err = reports.Problemf(reports.Position{Path: name}, "a result is a JSON object")
	}
	if err != nil {
		return nil, err
	}
	faults, err := p.shapeFaults(ctx, result)
	answer.MissingFields = slices.DeleteFunc(slices.Clone(requiredFields), func(field string) bool {
		return result.Field(field).Kind() != data.Absent
	})
	faults = append(faults, mismatch("ticket_id", in.TicketID, result.Field("ticket_id").Text())...)
	runnerStatus := result.Field("runner_status")
	if runnerStatus.IsText() {
		answer.RunnerStatus = new(clip(runnerStatus.Text()))
	}
	if expected != "" {
		faults = append(faults, mismatch("runner_status", expected, runnerStatus.Text())...)
	}
	const mismatches = 2 // of the id and the status, which come after the faults of shape
	answer.Valid = len(faults) == 0
	answer.Errors = few(faults, reports.Shown+mismatches)
	return answer, err
}

func (p *project) readResult(ctx context.Context, in payloadArguments) (name string, content []byte, err error) {
	row, err := p.row(ctx, in.ticketName)
	if err != nil {
		return "", nil, err
	} else if row == nil {
		return "", nil, fmt.Errorf("%s_ticket has no row for %s", in.Lane, in.TicketID)
	}
	name = cmp.Or(strings.TrimSpace(in.OutboxPath), *cmp.Or(row.OutboxPath, new("")))
	if name == "" {
		return "", nil, errors.New("the ticket's row has no outbox path, so outbox_path is required")
	}
	name = p.inRoot(name)[0]
	content, err = tree.New(p.Engine.Files, p.Engine.Limits).ReadFile(tree.Ref{Path: name})
	return name, content, err
}

// shapeFaults applies the built-in contract, less what Railyard's tool does not look at: runner_trace, and what
// is inside a note.
func (p *project) shapeFaults(ctx context.Context, result data.Value) (faults []string, _ error) {
	var names []string
	var values []data.Value
	for i, name := range result.Names() {
		value := result.Items()[i]
		if name == "notes" && value.Kind() == data.List {
			value = data.NewList()
		}
		if name != "runner_trace" {
			names = append(names, name)
			values = append(values, value)
		}
	}
	const copied = "result.json"
	options := validator.Options{
		Files:  fstest.MapFS{copied: {Data: data.NewObject(names, values).AppendJSON(nil)}},
		Limits: p.Engine.Limits,
	}
	report, err := validator.Run(ctx,
		reports.Request{Contract: contracts.BuiltinPrefix + "result", Paths: []string{copied}}, options)
	if err != nil {
		return nil, err
	}
	for _, f := range report.Findings {
		if f.RuleID == schema.Check.ID || f.Status == reports.StatusBlocked {
			for _, v := range f.Violations {
				faults = append(faults, v.Detail())
			}
		}
	}
	return faults, nil
}
