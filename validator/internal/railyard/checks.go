package railyard

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

const reviewAgain = "reset the ticket (`ticket.py sync-mailbox --ticket-id ID --reset-lifecycle`) " +
	"and take it through review again"

var (
	scopeKnown = &checks.Check{
		ID:    "scope_known",
		Title: "the epic or release has tickets, and all of them can be found",
		Fix:   "add the tickets, or correct their epic_id",
		Doc: "An epic's scope is each ticket whose file or row names it, and its linked ticket, in either lane. No " +
			"tickets, an unknown epic, a ticket that cannot be read and an open ticket whose `epic_id` looks like a " +
			"misspelling of this epic are blocked.",
	}
	ticketAccepted = &checks.Check{
		ID:    "ticket_accepted",
		Title: "each ticket is accepted, or superseded by an accepted replacement",
		Fix:   "finish the ticket; `validator status ID` gives the next step",
		Doc: "With a database, accepted means `finalised` by an accepting review. Without one, a `done` result " +
			"stands in: in git, one that the default branch holds too. A replacement names the old ticket in " +
			"`supersedes_ticket_id`, and is judged in its place.",
	}
	resultPresent = &checks.Check{
		ID:    "result_present",
		Title: "each ticket has its Runner's result",
		Fix:   "have the Runner do the work and write the result",
		Doc: "The result lies at the ticket's `outbox_result_path`, or else in its lane's outbox, and names this " +
			"ticket.",
	}
	resultComplete = &checks.Check{
		ID:       "result_complete",
		Severity: reports.Warn,
		Title:    "no result says partial",
		Fix:      "finish the work, or draft a ticket for what is left",
		Doc: "An Architect may accept a `partial` result, so this is a warning. Without a database such a result is " +
			"never taken for accepted.",
	}
	noOpenBlocker = &checks.Check{
		ID:    "no_open_blocker",
		Title: "no result or epic is blocked",
		Fix:   "clear the blocker, then remove it from the epic or run the ticket again",
		Doc: "A result that says `blocked` or `invalid`, an epic whose status is `blocked`, and each entry under " +
			"`Blocked By External`, in the file or in the row. The heading may be in any letter case, and prose with " +
			"no bullet is an entry, unless it is `None`.",
	}
	dependenciesClosed = &checks.Check{
		ID:    "dependencies_closed",
		Title: "each epic that an epic waits for is closed",
		Fix:   "finish and close the other epic first",
		Doc: "An epic under `Blocked By Epics` must exist, in either lane, and be `superseded`, or `done` with all " +
			"of its tickets accepted. Prose with no bullet must be one id, or `None`.",
	}
	databaseUsable = &checks.Check{
		ID:    "workflow_database",
		Title: "the workflow database can be found and read",
		Fix:   "name it with --db, or run Railyard's init_workflow.py again",
		Doc: "It is the file that `--db` or the authority record names, or else `railyard/.workflow/workflow.db` or " +
			"`.workflow/workflow.db`. One that is named and missing, damaged or not Railyard's is blocked. Only " +
			"`status --audit` is blocked where there is none.",
	}
	transitionsLegal = &checks.Check{
		ID:    "transitions_legal",
		Title: "each event is a transition that Railyard's scripts make, from the status that the last one left",
		Fix:   reviewAgain,
		Doc:   "Events are read in the order of their ids. A reset of the lifecycle starts the history anew.",
	}
	rowsMatchEvents = &checks.Check{
		ID:    "rows_match_events",
		Title: "each ticket's row is what its events lead to",
		Fix:   "never edit the database by hand: " + reviewAgain,
		Doc: "Compares `status`, `next_actor`, `runner_result` and `review_result`. The status `superseded` needs " +
			"no event, as no script sets it.",
	}
	rowsMatchFiles = &checks.Check{
		ID:    "rows_match_files",
		Title: "the database and the files hold the same tickets, epics and results",
		Fix: "restore the file, or bring the database up to date with `ticket.py sync-mailbox` and `epic.py " +
			"sync-docs`",
		Doc: "Each ticket has a file and a row, which agree on its epic, its paths and the result that was handed " +
			"in. An epic whose file is closed is closed in the database, and one that is `done` there has no open " +
			"ticket.",
	}
	acceptedOnReport = &checks.Check{
		ID:    "accepted_on_report",
		Title: "no required gate was accepted without a verified report",
		Fix:   "write the evidence with `validator gate --ticket ID --run`, then " + reviewAgain,
		Doc: "The accepting event must name a report that passed, unless it predates Railyard's gate, and the " +
			"evidence must verify today. Evidence that was written again since counts only if it replays.",
	}
	acceptedNotBlocked = &checks.Check{
		ID:    "accepted_not_blocked",
		Title: "no blocked or invalid result was accepted",
		Fix:   "supersede the ticket, or " + reviewAgain,
		Doc:   "Railyard's acceptance never looks at the result. This looks at both the row and the file.",
	}
	attemptsLimited = &checks.Check{
		ID:    "attempts_limited",
		Title: "no ticket was tried again after three failed attempts",
		Fix:   "stop, and have the Architect send the ticket to redesign or supersede it",
		Doc: "An attempt starts with a Runner's claim, and fails if its result is `blocked` or `invalid`, its " +
			"review rejects it or it goes stale. Only a `redesign` starts the count anew. A result whose " +
			"`runner_trace.attempts` is over 3 fails too.",
	}
	folderClean = &checks.Check{
		ID:    "workflow_folder_clean",
		Title: ".workflow/ holds nothing but the database",
		Fix:   "move the file out of .workflow/, or delete it",
		Doc: "The database's journal files, `.gitkeep` and `.gitignore` may stay. A second database in another " +
			"`.workflow/` is a stray: Railyard's scripts make one when they run without `--db`.",
	}
)

// Checks documents what ready, status and the audit report, besides the gate's checks of evidence.
func Checks() []*checks.Check {
	return []*checks.Check{
		scopeKnown,
		ticketAccepted,
		resultPresent,
		resultComplete,
		noOpenBlocker,
		dependenciesClosed,
		databaseUsable,
		transitionsLegal,
		rowsMatchEvents,
		rowsMatchFiles,
		acceptedOnReport,
		acceptedNotBlocked,
		attemptsLimited,
		folderClean,
	}
}
