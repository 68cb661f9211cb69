package railyard

import (
	"path"
	"slices"
	"strings"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/ticket"
)

// An Actor is a role in the workflow.
type Actor string

// The actors. The first three are those that Railyard's rows name.
const (
	Runner    Actor = "runner"
	Architect Actor = "architect"
	Nobody    Actor = "none"
	Planner   Actor = "planner"
	Human     Actor = "human"
)

// A Step is what happens next to a ticket. Where nobody acts, the rest is empty.
type Step struct {
	Actor  Actor  `json:"next_actor"`
	Action string `json:"next_action,omitempty"`
	// Command is for a POSIX shell at the project root, once Action is done. NAME stands for the actor's own name.
	Command string `json:"next_command,omitempty"`
}

// program returns the command line that starts ticket.py. It names the database, or the script would make a new one.
func (p place) program() string {
	line := "python " + shell.Quote(path.Join(p.root, "scripts/ticket.py"))
	if p.database != scriptDatabase && p.database != "" {
		line += " --db " + shell.Quote(p.database)
	}
	return line
}

// script returns a command of Railyard's ticket.py. flags are already quoted.
func (p *project) script(t *workItem, verb string, flags ...string) string {
	words := []string{p.program(), "--lane", t.Lane, verb, "--ticket-id", shell.Quote(t.ID)}
	return strings.Join(append(words, flags...), " ")
}

// review returns the command that records a review's decision.
func (p *project) review(t *workItem, decision ticket.Decision) string {
	flags := []string{"--review-result", string(decision)}
	if decision == ticket.Accept && t.evidence.ReportPath != "" {
		flags = append(flags, "--validator-report-record", shell.Quote(t.recordPath))
	}
	return p.script(t, markReviewResult, flags...)
}

// nextStep says who does what next. The first case that applies wins, so the order is that of the layers.
func (p *project) nextStep(t *workItem, blockers []Blocker) Step {
	has := func(in layer) bool { return hasLayer(blockers, in) }
	again := command("status", t)
	reviewing := t.row != nil && t.stage.isReview()
	switch {
	case has(ticketLayer):
		return Step{
			Actor:   Architect,
			Action:  "corrects the ticket",
			Command: "validator check --contract builtin:ticket " + shell.Quote(t.Path),
		}
	case p.db != nil && t.row == nil:
		return Step{Actor: Architect, Action: "adds the ticket to the database", Command: p.script(t, "sync-mailbox")}
	case has(databaseLayer):
		return p.repairStep(t, blockers)
	case t.stage == Superseded:
		return Step{
			Actor:   Architect,
			Action:  "sees a replacement through, whose supersedes_ticket_id names this ticket",
			Command: again,
		}
	case has(attemptsLayer) && reviewing:
		return Step{
			Actor:   Human,
			Action:  "decides how to go on after three failed attempts",
			Command: p.review(t, ticket.Redesign),
		}
	case has(attemptsLayer):
		return Step{
			Actor:   Human,
			Action:  "decides how to go on after three failed attempts, and has a new ticket supersede this one",
			Command: again,
		}
	case has(epicLayer) && t.stage == Ready:
		return Step{Actor: Planner, Action: "clears what blocks the epic", Command: again}
	case t.row == nil:
		return stepFromFiles(t, has)
	case t.stage == Drafted:
		return Step{
			Actor:   Architect,
			Action:  "redesigns the ticket",
			Command: p.script(t, "start-review", "--claimed-by", "NAME"),
		}
	case t.stage == Ready:
		return Step{
			Actor:   Runner,
			Action:  "claims the ticket",
			Command: p.script(t, "claim", "--actor", "runner", "--claimed-by", "NAME"),
		}
	case t.stage == Running:
		return p.runnerStep(t, has)
	case reviewing:
		return p.reviewStep(t, has)
	case slices.ContainsFunc(blockers, func(b Blocker) bool { return b.RuleID == acceptedOnReport.ID }):
		return Step{
			Actor:   Architect,
			Action:  "takes the ticket through review again",
			Command: p.script(t, "sync-mailbox", "--reset-lifecycle"),
		}
	default:
		return stepFromFiles(t, has)
	}
}

// repairStep returns the step for a ticket whose row does not agree with its events or its files.
func (p *project) repairStep(t *workItem, blockers []Blocker) Step {
	resultDiffers := t.result == nil || string(t.result.Status) != orEmpty(t.row.RunnerResult)
	// A sync only copies from the files to the row, so it mends no other fault of the database.
	beyondSync := slices.ContainsFunc(blockers, func(b Blocker) bool {
		return b.layer == databaseLayer && b.RuleID != rowsMatchFiles.ID
	})
	switch {
	case t.Path == "":
		return Step{Actor: Architect, Action: "restores the ticket's file", Command: command("status", t)}
	case beyondSync, resultDiffers && !t.stage.isWork():
		return Step{
			Actor:   Architect,
			Action:  "finds out what happened, and takes the ticket through review again",
			Command: p.script(t, "sync-mailbox", "--reset-lifecycle"),
		}
	default:
		return Step{Actor: Architect, Action: "brings the row up to date", Command: p.script(t, "sync-mailbox")}
	}
}

func (p *project) runnerStep(t *workItem, has func(layer) bool) Step {
	mark := func(status model.RunnerStatus) string {
		return p.script(t, markRunnerResult, "--runner-result", shell.Quote(string(status)))
	}
	switch {
	case t.result == nil:
		return Step{
			Actor:   Runner,
			Action:  "does the work and writes " + shown(t.ResultPath),
			Command: mark(model.StatusDone),
		}
	case t.history.review.to == Ready && orEmpty(t.row.RunnerResult) == string(t.result.Status) && !has(workLayer):
		return Step{
			Actor:   Runner,
			Action:  "reworks what the review rejected and writes the result again",
			Command: mark(model.StatusDone),
		}
	case isStopped(t.result.Status) || !has(resultLayer) && !has(workLayer):
		return Step{Actor: Runner, Action: "hands in the result", Command: mark(t.result.Status)}
	default:
		return stepFromFiles(t, has)
	}
}

func (p *project) reviewStep(t *workItem, has func(layer) bool) Step {
	switch {
	case t.history.review.to == Drafted:
		return Step{
			Actor:   Architect,
			Action:  "hands the redesigned ticket back to a Runner",
			Command: p.review(t, ticket.Reject),
		}
	case t.says(model.StatusBlocked):
		return Step{
			Actor:   Human,
			Action:  "clears the blocker, and has the ticket sent back to a Runner",
			Command: p.review(t, ticket.Reject),
		}
	case has(resultLayer) || has(workLayer):
		return Step{Actor: Architect, Action: "sends the work back", Command: p.review(t, ticket.Reject)}
	case t.stage == AwaitingReview:
		return Step{
			Actor:   Architect,
			Action:  "starts the review",
			Command: p.script(t, "start-review", "--claimed-by", "NAME"),
		}
	case has(evidenceLayer):
		return evidenceStep(t)
	default:
		return Step{
			Actor:   Architect,
			Action:  "accepts the work, if it meets the ticket",
			Command: p.review(t, ticket.Accept),
		}
	}
}

// stepFromFiles returns a step that needs no database.
func stepFromFiles(t *workItem, has func(layer) bool) Step {
	judge := command("gate --ticket", t)
	switch {
	case t.says(model.StatusBlocked):
		return Step{Actor: Human, Action: "clears the blocker, and has the ticket run again", Command: judge}
	case t.result == nil || t.says(model.StatusInvalid):
		return Step{Actor: Runner, Action: "does the work and writes " + shown(t.ResultPath), Command: judge}
	case has(resultLayer):
		return Step{
			Actor:   Runner,
			Action:  "corrects the result",
			Command: "validator check --contract builtin:result " + shell.Quote(t.ResultPath),
		}
	case has(workLayer):
		return Step{Actor: Runner, Action: "fixes the work", Command: command("status", t)}
	case has(evidenceLayer):
		return evidenceStep(t)
	case !t.accepted:
		return Step{Actor: Architect, Action: "reviews the work and merges it", Command: judge}
	default:
		return Step{Actor: Nobody}
	}
}

func evidenceStep(t *workItem) Step {
	switch {
	case t.runs != nil:
		return Step{Actor: Architect, Action: "writes the evidence", Command: command("gate --ticket", t) + " --run"}
	case t.evidence.Assurance == reports.Recorded:
		return Step{
			Actor:   Human,
			Action:  "judges the recorded evidence",
			Command: command("status", t) + " --approved-by NAME",
		}
	default:
		return Step{
			Actor:   Architect,
			Action:  "has a validator write a report",
			Command: command("record --ticket", t) + " --report FILE --producer NAME",
		}
	}
}
