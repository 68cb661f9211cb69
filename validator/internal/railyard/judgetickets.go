package railyard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/internal/ticket"
)

// judgeTickets finds all that is wrong with tickets, but for their being open. The only error is that of ctx.
func (p *project) judgeTickets(ctx context.Context, tickets []*workItem) error {
	ticketFiles, resultFiles := map[string]*reports.Part{}, map[string]*reports.Part{}
	for _, t := range tickets {
		p.checkFile(t)
		if t.replacement != nil {
			continue
		}
		if t.hasFile() {
			ticketFiles[t.Path] = t.part
			t.checkResult()
		}
		if t.result != nil {
			resultFiles[t.ResultPath] = t.part
			// A review that accepted the ticket has already looked at its boxes.
			if t.row == nil || !t.accepted {
				ticket.CheckBoxes(t.part, t.neutral(), t.neutralResult())
			}
		}
		if err := p.weigh(ctx, t); err != nil {
			return err
		}
		t.checkAttempts()
		if p.db != nil {
			p.auditTicket(t)
		}
	}
	if err := p.checkShapes(ctx, "ticket", ticketFiles); err != nil {
		return err
	}
	return p.checkShapes(ctx, "result", resultFiles)
}

func (p *project) checkFile(t *workItem) {
	if t.fileErr != nil {
		t.part.Unreadable(scopeKnown.Rule(), t.Path, "ticket", t.fileErr)
	}
	if t.twin != nil {
		t.part.Tally.Add(scopeKnown.Rule(), reports.OutcomeBlocked, reports.Violation{
			Position: p.rowAt(t.Path),
			Key:      t.ID,
			Message:  "both lanes have a ticket of this id",
			Hint:     "rename one of them",
		})
	}
}

// checkShapes holds files to a built-in contract in one run, and gives each file's findings to its part.
func (p *project) checkShapes(ctx context.Context, contract string, parts map[string]*reports.Part) error {
	if len(parts) == 0 {
		return nil
	}
	request := reports.Request{Contract: contracts.BuiltinPrefix + contract, Paths: slices.Sorted(maps.Keys(parts))}
	plan := engine.NewPlan(request, p.Engine)
	found, err := plan.Parts(ctx)
	for _, part := range found {
		for _, entry := range part.Tally.Entries() {
			cmp.Or(parts[entry.Artifact], p.own).Tally.Merge(entry)
		}
		for name, summary := range part.Artifacts {
			p.own.Read(name, summary)
		}
	}
	for _, binding := range plan.Bindings() {
		if err := p.files.Bind(binding); err != nil {
			p.own.Tally.AddError(scopeKnown.Rule(), reports.OutcomeBlocked, binding.Path, err)
		}
	}
	return err
}

func (t *workItem) checkResult() {
	t.part.Tally.Checked(resultPresent.Rule(), t.Path)
	switch {
	case errors.Is(t.resultErr, fs.ErrNotExist):
		fail(t.part, resultPresent, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  "there is no result at " + t.ResultPath,
		})
		return
	case t.resultErr != nil:
		t.part.Tally.AddError(resultPresent.Rule(), reports.OutcomeBlocked, t.ResultPath, t.resultErr)
		return
	case t.result.TicketID != t.ID:
		fail(t.part, resultPresent, reports.Violation{
			Position: t.result.FieldAt("ticket_id"),
			Field:    "ticket_id",
			Expected: t.ID,
			Observed: t.result.TicketID,
		})
	}
	t.part.Tally.Checked(noOpenBlocker.Rule(), t.ResultPath)
	t.part.Tally.Checked(resultComplete.Rule(), t.ResultPath)
	v := reports.Violation{
		Position: t.result.FieldAt("runner_status"),
		Key:      t.ID,
		Message:  "the result says " + string(t.result.Status),
		Hint:     t.runnersRequest(),
	}
	if t.result.BlockerCategory != "" {
		v.Message += " (" + t.result.BlockerCategory + ")"
	}
	if isStopped(t.result.Status) {
		fail(t.part, noOpenBlocker, v)
	} else if t.says(model.StatusPartial) {
		fail(t.part, resultComplete, v)
	}
}

// runnersRequest returns what the result says must happen next, or "". The first note that asks for a person wins.
func (t *workItem) runnersRequest() string {
	action := t.result.NextAction
	for _, note := range slices.Backward(t.result.Value.Field("notes").Items()) {
		action = cmp.Or(note.Field("required_human_action").Text(), action)
	}
	if action == "" {
		return ""
	}
	return "the Runner asks: " + reports.Clip(action, 400)
}

// failures returns how many attempts at the ticket have failed. The database counts claims, and a result counts
// the tries within one claim. The larger count holds.
func (t *workItem) failures() int {
	// Once a ticket is back with its Runner or Architect, its result is that of an earlier attempt.
	sentBack := t.stage == Drafted || t.stage == Ready && t.row != nil
	if t.result == nil || sentBack {
		return t.history.failures
	}
	failedTries := t.result.Attempts
	if !isStopped(t.result.Status) {
		failedTries-- // the last try gave work to hand in
	}
	return max(t.history.failures, failedTries)
}

func (t *workItem) checkAttempts() {
	if t.Path == "" {
		return
	}
	t.part.Tally.Checked(attemptsLimited.Rule(), t.Path)
	if t.history.excess > 0 {
		fail(t.part, attemptsLimited, reports.Violation{
			Position: at(t.Path),
			Key:      t.ID,
			Message:  fmt.Sprintf("it was claimed again after %d failed attempts", maxFailedAttempts),
		})
	}
	if t.failures() >= maxFailedAttempts && t.result != nil && t.result.Attempts > maxFailedAttempts {
		fail(t.part, attemptsLimited, reports.Violation{
			Position: t.result.FieldAt("runner_trace"),
			Key:      t.ID,
			Field:    "runner_trace.attempts",
			Expected: fmt.Sprint("at most ", maxFailedAttempts),
			Observed: fmt.Sprint(t.result.Attempts),
		})
	}
}
