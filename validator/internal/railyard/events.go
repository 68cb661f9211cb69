package railyard

import (
	"cmp"
	"fmt"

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

// isReview reports whether the work is with its reviewer.
func (s Stage) isReview() bool { return s == AwaitingReview || s == InReview }

// isWork reports whether the work is with its Runner.
func (s Stage) isWork() bool { return s == Ready || s == Running }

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

// The actions of events that this package names more than once.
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

// A payload is the part of an event's payload_json that matters here.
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

// isLegal reports whether one of Railyard's scripts writes such an event.
func (e *event) isLegal() bool {
	startsReview := (e.from == AwaitingReview || e.from == Drafted) && e.to == InReview
	switch {
	case e.isSync() && (e.from == "" || e.resets()):
		return e.to == Ready || e.to == AwaitingReview
	case e.isSync():
		return e.from == e.to
	case e.action == "claim":
		return e.from == Ready && e.to == Running || startsReview
	case e.action == "start-review":
		return startsReview
	case e.action == recoverStale:
		return e.from == Running && e.to == Ready
	case e.action == markRunnerResult:
		result := e.payload.RunnerResult
		known := result == model.StatusDone || result == model.StatusPartial || isStopped(result)
		return e.from == Running && e.to == AwaitingReview && known
	case e.action == markReviewResult:
		return e.from.isReview() && e.to != "" && e.to == reviewStages[e.payload.ReviewResult]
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
	review event
	// supersedes is the ticket that a review said this one replaces.
	supersedes string
	// illegal describes the events since the last reset that no script writes.
	illegal []string
	// failures counts the failed attempts since the last redesign.
	failures int
	// excess counts the claims that were made after too many failures.
	excess int
	// attempting is set from a Runner's claim until that attempt is counted as failed.
	attempting bool
}

// historyOf goes through a ticket's events in order.
func historyOf(events []event) history {
	var h history
	for _, e := range events {
		if e.resets() {
			h.illegal = nil
			h.result = ""
			h.review = event{}
		}
		if fault := e.faultAfter(h.stage); fault != "" {
			h.illegal = append(h.illegal, fault)
		}
		h.apply(e)
	}
	return h
}

// faultAfter says why no script writes this event for a ticket at a stage, or returns "".
func (e *event) faultAfter(stage Stage) string {
	from, to := e.from.orNothing(), e.to.orNothing()
	switch {
	case e.garbled:
		return fmt.Sprintf("event %d (%s) has a payload that cannot be read", e.id, e.action)
	case !e.isLegal():
		return fmt.Sprintf("event %d: %s does not lead from %s to %s", e.id, e.describe(), from, to)
	case e.from != stage && !e.resets():
		const message = "event %d (%s) starts from %s, and the events before it lead to %s"
		return fmt.Sprintf(message, e.id, e.action, from, stage.orNothing())
	default:
		return ""
	}
}

// orNothing returns the stage as a message shows it.
func (s Stage) orNothing() string { return cmp.Or(string(s), "nothing") }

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
		h.result = ""
		h.review = event{}
		h.failAttempt()
	case e.action == markRunnerResult:
		h.result = e.payload.RunnerResult
		h.review = event{}
		if isStopped(h.result) {
			h.failAttempt()
		}
	case e.action == markReviewResult:
		h.review = e
		h.supersedes = cmp.Or(e.payload.SupersedesID, h.supersedes)
		switch e.to {
		case Ready:
			h.failAttempt()
		case Drafted:
			h.failures = 0
			h.excess = 0
			h.attempting = false
		}
	case e.resets() && e.to == Ready:
		h.failAttempt()
	}
}

// failAttempt counts an attempt once, although both its result and its review may say that it failed.
func (h *history) failAttempt() {
	if h.attempting {
		h.failures++
		h.attempting = false
	}
}

// isStopped reports whether a result holds no work to accept.
func isStopped(status model.RunnerStatus) bool {
	return status == model.StatusBlocked || status == model.StatusInvalid
}
