package railyard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
)

// A RunnerStatus is what a Runner says became of its ticket.
type RunnerStatus string

// The statuses. A result that breaks its contract may hold any other.
const (
	StatusDone    RunnerStatus = "done"
	StatusPartial RunnerStatus = "partial"
	StatusBlocked RunnerStatus = "blocked"
	StatusInvalid RunnerStatus = "invalid"
)

// A Result is a Runner's account of its work on a ticket.
type Result struct {
	checks.Document
	// TicketID is ticket_id or, where that is blank, the file's stem.
	TicketID               string
	Status                 RunnerStatus
	FilesChanged, Evidence []string
	Validation             []Validation
	// Attempts, BlockerCategory and NextAction come from runner_trace, and are zero without it.
	Attempts                    int
	BlockerCategory, NextAction string
	// Runners holds the names that the result gives its Runner: runner, runner_name,
	// claimed_by and agent_profile, at the top or in runner_trace.
	Runners []string
}

// A Validation is a check that a Runner says it made. One written as text has only a Summary.
type Validation struct {
	Command, Status, Summary string
	At                       reports.Position
}

// Failed reports whether the entry's status, of which Railyard has no closed list, says that the check failed.
func (v Validation) Failed() bool {
	failures := []string{"fail", "failed", "failing", "failure", "error", "errored", "false"}
	return slices.Contains(failures, strings.ToLower(v.Status))
}

// ResultOf reads a Runner result from a JSON document.
func ResultOf(document checks.Document) Result {
	root := document.Value
	trace := document.Value.Field("runner_trace")
	result := Result{
		Document:        document,
		TicketID:        cmp.Or(trimmed(root.Field("ticket_id")), stem(document.Path)),
		Status:          RunnerStatus(root.Field("runner_status").Text()),
		FilesChanged:    textsOf(root.Field("files_changed")),
		Evidence:        textsOf(root.Field("evidence")),
		BlockerCategory: trace.Field("blocker_category").Text(),
		NextAction:      trimmed(trace.Field("next_action")),
	}
	// 0 for no integer, and the largest int for one past it.
	result.Attempts, _ = strconv.Atoi(trace.Field("attempts").Text())
	for _, entry := range root.Field("validation").Items() {
		result.Validation = append(result.Validation, Validation{
			Command: entry.Field("command").Text(),
			Status:  trimmed(entry.Field("status")),
			Summary: cmp.Or(entry.Field("summary").Text(), entry.Text()),
			At:      document.At(entry),
		})
	}
	for _, holder := range []data.Value{root, trace} {
		for _, field := range []string{"runner", "runner_name", "claimed_by", "agent_profile"} {
			if name := trimmed(holder.Field(field)); name != "" && !slices.Contains(result.Runners, name) {
				result.Runners = append(result.Runners, name)
			}
		}
	}
	return result
}

// FieldAt returns the position of a top-level field, or of the result if it lacks the field.
func (r *Result) FieldAt(field string) reports.Position { return r.At(r.Value.Field(field)) }
