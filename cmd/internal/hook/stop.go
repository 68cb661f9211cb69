// Package hook answers the stop event of a coding agent: it keeps the agent at work while the gate fails.
// Claude Code, Codex and Cursor are known. The answer is advice to the agent, and the gate in CI is what binds.
package hook

import (
	"context"
	"fmt"

	"github.com/validator/validator/reports"
)

// maxBlocks is how many times in a row an agent is sent back to work.
const maxBlocks = 5

// A Project is what the hook needs of the project in which the agent works.
type Project struct {
	// Work returns an id that differs whenever the files do, or "" if they do not differ from the base.
	Work func(context.Context) (id string, err error)
	// Gate runs the gate with its commands.
	Gate func(context.Context) (*reports.Report, error)
	// MemoryFile is where the hook remembers the last stop.
	MemoryFile string
}

// An Answer keeps the agent at work, or lets it stop.
type Answer struct {
	// Reason is what the agent must fix. With none, it may stop.
	Reason string
	// Message is for the person who runs the agent.
	Message string
}

// NotJudged lets the agent stop after trouble that is not of its making.
func NotJudged(err error) Answer {
	problem := reports.Violations("", err)[0]
	return Answer{Message: "validator could not judge the work: " + describe(problem, problem.Hint)}
}

// Stop answers a stop event. It never blocks twice on the same files, nor more than maxBlocks times in a row.
func Stop(ctx context.Context, project Project) Answer {
	work, err := project.Work(ctx)
	if err != nil {
		return NotJudged(err)
	}
	last := recall(project.MemoryFile)
	next := memory{Work: work}
	var answer Answer
	switch {
	case work == "":
	case work == last.Work && last.Blocks > 0:
		answer.Message = "validator: the gate still fails, and nothing has changed since it last ran. " + seeWhy
	case work == last.Work:
	default:
		report, err := project.Gate(ctx)
		if err != nil {
			return NotJudged(err)
		}
		answer = answerTo(report)
	}
	if answer.Reason != "" && last.Blocks >= maxBlocks {
		answer = Answer{Message: fmt.Sprintf("validator: the gate still fails after %d tries. %s", maxBlocks, seeWhy)}
	}
	if answer.Reason != "" {
		next.Blocks = last.Blocks + 1
	}
	// A block that is not counted could be repeated for ever.
	if err := next.store(project.MemoryFile); err != nil && answer.Reason != "" {
		return Answer{
			Message: fmt.Sprintf("validator: the gate fails, and its hook cannot count tries (%v). %s", err, seeWhy),
		}
	}
	return answer
}

const seeWhy = "`validator gate --run` shows why."
