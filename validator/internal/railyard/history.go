package railyard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/validator/internal/ticket"
)

// maxFailedAttempts is how often a ticket may fail before a person must look at it.
const maxFailedAttempts = 3

// A Stage is how far a ticket has come.
type Stage string

// The stages are Railyard's statuses. A row that was edited by hand may hold any other.
const (
	Drafted        Stage = "drafted"
	Ready          Stage = "ready"
	Running        Stage = "running"
	AwaitingReview Stage = "awaiting_review"
	InReview       Stage = "in_review"
	Finalised      Stage = "finalised"
	Superseded     Stage = "superseded"
)

// actor returns whose turn it is at a stage, if nothing is wrong.
func (s Stage) actor() Actor {
	switch s {
	case Ready, Running:
		return Runner
	case Finalised, Superseded:
		return Nobody
	default:
		return Architect
	}
}

const (
	markRunnerResult = "mark-runner-result"
	markReviewResult = "mark-review-result"
	recoverStale     = "recover-stale-running"
)

// An event is one row of workflow_event.
type event struct {
	id            int64
	actor, action string
	from, to      Stage
	payload       payload
	garbled       bool // its payload is not JSON of Railyard's shape
}

type payload struct {
	PreserveLifecycle *bool              `json:"preserve_lifecycle"`
	RunnerResult      model.RunnerStatus `json:"runner_result"`
	ReviewResult      ticket.Decision    `json:"review_result"`
	SupersedesID      string             `json:"supersedes_ticket_id"`
	// Gate is empty in an event from before Railyard had one.
	Gate   jsontext.Value `json:"validator_gate"`
	Report *struct {
		RecordPath string `json:"record_path"`
		SHA256     string `json:"report_sha256"`
		Verdict    string `json:"overall_verdict"`
	} `json:"validator_report"`
}

// reviewStages gives the stage that each review result leads to.
var reviewStages = map[ticket.Decision]Stage{
	ticket.Accept:            Finalised,
	ticket.AcceptWithChanges: Finalised,
	ticket.Reject:            Ready,
	ticket.Redesign:          Drafted,
}

func (e *event) isSync() bool { return e.action == "draft-ticket" || e.action == "sync-mailbox" }

// resets reports whether the event starts the ticket's life again.
func (e *event) resets() bool {
	return e.isSync() && e.payload.PreserveLifecycle != nil && !*e.payload.PreserveLifecycle
}

func (e *event) legal() bool {
	takenUp := (e.from == AwaitingReview || e.from == Drafted) && e.to == InReview
	switch {
	case e.isSync() && (e.from == "" || e.resets()):
		return e.to == Ready || e.to == AwaitingReview
	case e.isSync():
		return e.from == e.to
	case e.action == "claim":
		return e.from == Ready && e.to == Running || takenUp
	case e.action == "start-review":
		return takenUp
	case e.action == recoverStale:
		return e.from == Running && e.to == Ready
	case e.action == markRunnerResult:
		return e.from == Running && e.to == AwaitingReview &&
			slices.Contains(
				[]model.RunnerStatus{
					model.StatusDone,
					model.StatusPartial,
					model.StatusBlocked,
					model.StatusInvalid,
				},
				e.payload.RunnerResult,
			)
	case e.action == markReviewResult:
		return (e.from == AwaitingReview || e.from == InReview) && e.to != "" &&
			e.to == reviewStages[e.payload.ReviewResult]
	default:
		return false
	}
}

// A history is what a ticket's events lead to.
type history struct {
	stage Stage
	// result is "" unless a Runner's result has been marked since the last reset.
	result model.RunnerStatus
	// review is the last one, unless a later event has cleared it.
	review     event
	supersedes string
	// illegal describes the events since the last reset that no script writes.
	illegal []string
	// failures counts the failed attempts since the last redesign, and excess the claims made past the limit.
	failures, excess int
	attempting       bool
}

func replay(events []event) history {
	var h history
	for _, e := range events {
		if e.resets() {
			h.illegal, h.result, h.review = nil, "", event{}
		}
		switch {
		case e.garbled:
			h.illegal = append(
				h.illegal,
				fmt.Sprintf("event %d (%s) has a payload that cannot be read", e.id, e.action),
			)
		case !e.legal():
			h.illegal = append(
				h.illegal,
				fmt.Sprintf(
					"event %d: %s does not lead from %s to %s",
					e.id,
					e.describe(),
					e.from.spoken(),
					e.to.spoken(),
				),
			)
		case e.from != h.stage && !e.resets():
			h.illegal = append(
				h.illegal,
				fmt.Sprintf(
					"event %d (%s) starts from %s, and the events before it lead to %s",
					e.id,
					e.action,
					e.from.spoken(),
					h.stage.spoken(),
				),
			)
		}
		h.apply(e)
	}
	return h
}

func (s Stage) spoken() string { return cmp.Or(string(s), "nothing") }

func (e *event) describe() string {
	if outcome := cmp.Or(string(e.payload.ReviewResult), string(e.payload.RunnerResult)); outcome != "" {
		return e.action + " " + outcome
	}
	return e.action
}

func (h *history) apply(e event) {
	h.stage = e.to
	switch {
	case e.to == Running && e.from != Running:
		h.attempting = true
		if h.failures >= maxFailedAttempts {
			h.excess++
		}
	case e.action == recoverStale:
		h.result, h.review = "", event{}
		h.failAttempt()
	case e.action == markRunnerResult:
		h.result, h.review = e.payload.RunnerResult, (event{})
		if isStopped(h.result) {
			h.failAttempt()
		}
	case e.action == markReviewResult:
		h.review, h.supersedes = e, cmp.Or(e.payload.SupersedesID, h.supersedes)
		switch e.to {
		case Ready:
			h.failAttempt()
		case Drafted:
			h.failures, h.excess, h.attempting = 0, 0, false
		}
	case e.resets() && e.to == Ready:
		h.failAttempt()
	}
}

// failAttempt counts an attempt once, although both its result and its review may say that it failed.
func (h *history) failAttempt() {
	if h.attempting {
		h.failures, h.attempting = h.failures+1, false
	}
}

// isStopped reports whether a result holds no work to accept.
func isStopped(status model.RunnerStatus) bool {
	return status == model.StatusBlocked || status == model.StatusInvalid
}
