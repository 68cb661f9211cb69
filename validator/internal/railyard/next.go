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

// program names the database, or the script would make a new one.
func (p place) program() string {
	line := "python " + shell.Quote(path.Join(p.root, "scripts/ticket.py"))
	if p.database != scriptDatabase && p.database != "" {
		line += " --db " + shell.Quote(p.database)
	}
	return line
}

// script returns a command of Railyard's ticket.py. flags are already quoted.
func (p *project) script(t *workItem, verb string, flags ...string) string {
	return strings.Join(
		append([]string{p.program(), "--lane", t.Lane, verb, "--ticket-id", shell.Quote(t.ID)}, flags...),
		" ",
	)
}

func (p *project) review(t *workItem, decision ticket.Decision) string {
	flags := []string{"--review-result", string(decision)}
	if decision == ticket.Accept && t.evidence.ReportPath != "" {
		flags = append(flags, "--validator-report-record", shell.Quote(t.recordPath))
	}
	return p.script(t, markReviewResult, flags...)
}

func (p *project) nextStep(t *workItem, blockers []Blocker) Step {
	has := func(in layer) bool {
		return slices.ContainsFunc(blockers, func(b Blocker) bool { return b.layer == in })
	}
	again, reviewing := command("status", t), t.row != nil && (t.stage == AwaitingReview || t.stage == InReview)
	switch {
	case has(ticketLayer):
		return Step{
			Architect,
			"corrects the ticket",
			"validator check --contract builtin:ticket " + shell.Quote(t.Path),
		}
	case p.db != nil && t.row == nil:
		return Step{Architect, "adds the ticket to the database", p.script(t, "sync-mailbox")}
	case has(databaseLayer):
		return p.repairStep(t, blockers)
	case t.stage == Superseded:
		return Step{Architect, "sees a replacement through, whose supersedes_ticket_id names this ticket", again}
	case has(attemptsLayer) && reviewing:
		return Step{Human, "decides how to go on after three failed attempts", p.review(t, ticket.Redesign)}
	case has(attemptsLayer):
		return Step{
			Human,
			"decides how to go on after three failed attempts, and has a new ticket supersede this one",
			again,
		}
	case has(epicLayer) && t.stage == Ready:
		return Step{Planner, "clears what blocks the epic", again}
	case t.row == nil:
		return stepFromFiles(t, has)
	case t.stage == Drafted:
		return Step{Architect, "redesigns the ticket", p.script(t, "start-review", "--claimed-by", "NAME")}
	case t.stage == Ready:
		return Step{Runner, "claims the ticket", p.script(t, "claim", "--actor", "runner", "--claimed-by", "NAME")}
	case t.stage == Running:
		return p.runnerStep(t, has)
	case reviewing:
		return p.reviewStep(t, has)
	case slices.ContainsFunc(blockers, func(b Blocker) bool { return b.RuleID == acceptedOnReport.ID }):
		return Step{
			Architect,
			"takes the ticket through review again",
			p.script(t, "sync-mailbox", "--reset-lifecycle"),
		}
	default:
		return stepFromFiles(t, has)
	}
}

func (p *project) repairStep(t *workItem, blockers []Blocker) Step {
	resultDiffers := t.result == nil || string(t.result.Status) != orEmpty(t.row.RunnerResult)
	switch {
	case t.Path == "":
		return Step{Architect, "restores the ticket's file", command("status", t)}
	case slices.ContainsFunc(blockers, func(b Blocker) bool { return b.layer == databaseLayer && b.RuleID != rowsMatchFiles.ID }),
		t.stage != Ready && t.stage != Running && resultDiffers:
		return Step{
			Architect,
			"finds out what happened, and takes the ticket through review again",
			p.script(t, "sync-mailbox", "--reset-lifecycle"),
		}
	default:
		return Step{Architect, "brings the row up to date", p.script(t, "sync-mailbox")}
	}
}

func (p *project) runnerStep(t *workItem, has func(layer) bool) Step {
	mark := func(status model.RunnerStatus) string {
		return p.script(t, markRunnerResult, "--runner-result", shell.Quote(string(status)))
	}
	switch {
	case t.result == nil:
		return Step{Runner, "does the work and writes " + shown(t.ResultPath), mark(model.StatusDone)}
	case t.history.review.to == Ready && orEmpty(t.row.RunnerResult) == string(t.result.Status) && !has(workLayer):
		return Step{Runner, "reworks what the review rejected and writes the result again", mark(model.StatusDone)}
	case isStopped(t.result.Status) || !has(resultLayer) && !has(workLayer):
		return Step{Runner, "hands in the result", mark(t.result.Status)}
	default:
		return stepFromFiles(t, has)
	}
}

func (p *project) reviewStep(t *workItem, has func(layer) bool) Step {
	switch {
	case t.history.review.to == Drafted:
		return Step{Architect, "hands the redesigned ticket back to a Runner", p.review(t, ticket.Reject)}
	case t.says(model.StatusBlocked):
		return Step{Human, "clears the blocker, and has the ticket sent back to a Runner", p.review(t, ticket.Reject)}
	case has(resultLayer) || has(workLayer):
		return Step{Architect, "sends the work back", p.review(t, ticket.Reject)}
	case t.stage == AwaitingReview:
		return Step{Architect, "starts the review", p.script(t, "start-review", "--claimed-by", "NAME")}
	case has(evidenceLayer):
		return evidenceStep(t)
	default:
		return Step{Architect, "accepts the work, if it meets the ticket", p.review(t, ticket.Accept)}
	}
}

// stepFromFiles returns a step that needs no database.
func stepFromFiles(t *workItem, has func(layer) bool) Step {
	judge := command("gate --ticket", t)
	switch {
	case t.says(model.StatusBlocked):
		return Step{Human, "clears the blocker, and has the ticket run again", judge}
	case t.result == nil || t.says(model.StatusInvalid):
		return Step{Runner, "does the work and writes " + shown(t.ResultPath), judge}
	case has(resultLayer):
		return Step{
			Runner,
			"corrects the result",
			"validator check --contract builtin:result " + shell.Quote(t.ResultPath),
		}
	case has(workLayer):
		return Step{Runner, "fixes the work", command("status", t)}
	case has(evidenceLayer):
		return evidenceStep(t)
	case !t.accepted:
		return Step{Architect, "reviews the work and merges it", judge}
	default:
		return Step{Actor: Nobody}
	}
}

func evidenceStep(t *workItem) Step {
	switch {
	case t.runs != nil:
		return Step{Architect, "writes the evidence", command("gate --ticket", t) + " --run"}
	case t.evidence.Assurance == reports.Recorded:
		return Step{Human, "judges the recorded evidence", command("status", t) + " --approved-by NAME"}
	default:
		return Step{
			Architect,
			"has a validator write a report",
			command("record --ticket", t) + " --report FILE --producer NAME",
		}
	}
}
