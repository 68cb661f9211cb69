package gate

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/evidence/receipt"
	"github.com/validator/validator/validator/internal/ticket"
)

var (
	baseKnown = &checks.Check{
		ID:    "base_known",
		Title: "the base can be read, and the project has something to judge",
		Fix:   "fetch the base, or name another with --base",
		Doc: "The base is `--base` or the tip of the default branch. A shallow clone that lacks it, a base whose " +
			"policy does not load, and a project with no tickets and nothing configured are blocked.",
	}
	ticketUsable = &checks.Check{
		ID:    "ticket_usable",
		Title: "each ticket in play exists, and says whether it needs a validator",
		Fix:   "correct the ticket's front matter",
		Doc: "A legacy ticket, which has no gate metadata, is allowed and reported as unknown unless " +
			"policy sets `allow_legacy_tickets: false`.",
	}
	resultDone = &checks.Check{
		ID:    "result_done",
		Title: "each open ticket in play has a valid result that says done",
		Fix:   "finish the work, and write the ticket's result",
		Doc:   "No result blocks, `blocked` and `invalid` fail, and `partial` needs approval.",
	}
	ticketRequired = &checks.Check{
		ID:    "ticket_required",
		Title: "paths that policy reserves change only under an open ticket that the base has",
		Fix:   "land a ticket for this work first, then add its result to this change",
		Doc:   "`policy: ticket_required` lists the paths. If the ticket has `write_paths`, they must cover the file.",
	}
	filesClaimed = &checks.Check{
		ID:    "files_changed_match",
		Title: "the results list exactly the files that changed",
		Fix:   "correct files_changed in the result, or undo the change to the file",
		Doc: "From medium risk up. Tickets, epics, results, evidence and terms under review need not be listed. " +
			"A rename may be listed by its new name, or by both.",
	}
	citationsExist = &checks.Check{
		ID:    "cited_files_exist",
		Title: "each file that a result cites as evidence exists",
		Fix:   "add the file to the change, or remove the citation",
		Doc: "From medium risk up. A citation is an entry of `evidence` that is one file name, or " +
			"a word in it with a slash and an extension.",
	}
	withinScope = &checks.Check{
		ID:    "within_write_paths",
		Title: "the change stays inside its ticket's write_paths",
		Fix:   "undo the change to the file, or have the ticket's write_paths widened",
		Doc:   "From medium risk up. `write_paths` holds `;`-separated patterns; a folder covers all that is in it.",
	}
	scopesApart = &checks.Check{
		ID: "write_paths_apart", Severity: reports.Warn,
		Title: "no other open ticket may write the same files",
		Fix:   "finish one of the two tickets first, or narrow their write_paths",
		Doc:   "Compares each open ticket in play with every other open ticket.",
	}
	changeSize = &checks.Check{
		ID:    "change_size",
		Title: "the change is no larger than policy allows",
		Fix:   "split the change",
		Doc: "`policy: max_changed_files` and `max_changed_lines` (added plus " +
			"deleted), with workflow files left out.",
	}
	coupled = &checks.Check{
		ID:    "changed_together",
		Title: "files that must change together do",
		Fix:   "make the change that policy asks for as well",
		Doc: "`policy: touching: [{paths, requires}]`: a change to one of `paths` " +
			"needs a change to one of `requires`.",
	}
	commandRan = &checks.Check{
		ID:    "command_ran",
		Title: "each command that policy requires ran on this very tree",
		Fix:   "run `validator gate --run`",
		Doc: "Without `--run` the gate looks for `evidence/<NAME>.receipt.json`, and for the receipt of the last " +
			"local run. None is blocked; one of another command or tree fails.",
	}
	commandOnBase = &checks.Check{
		ID:    "command_against_base",
		Title: "the change gets past no test of the base",
		Fix:   "restore the test and make the code pass it, or " + evidence.ApprovalHint,
		Doc: "When a change touches test files, the command runs again on the " +
			"change's code with the base's test files. " +
			"A test that then fails, or that the change removes or skips, needs approval. " +
			"With `red_on_base`, so does a change whose tests pass on the base's code.",
	}
	criteriaHold = &checks.Check{
		ID:    "criteria_hold",
		Title: "what each claimed criterion names has passed in this run",
		Fix:   "make it pass; a criterion that is wrong is corrected in a change of its own",
		Doc: "A code span binds a criterion: `test: NAME`, `command: NAME` or `contract: FILE`. One that failed, was " +
			"skipped or does not exist fails. At high risk an unchecked criterion needs approval.",
	}
	workShown = &checks.Check{
		ID:    "work_shown",
		Title: "a claim of done comes with a change or a verified criterion",
		Fix:   "do the work, or " + evidence.ApprovalHint,
		Doc:   "At any risk, for a ticket's result and for the boxes that a change ticks in a checklist.",
	}
	addedLines = &checks.Check{
		ID:    "added_lines",
		Title: "the change adds no line that needs approval",
		Fix:   "take the line out, or " + evidence.ApprovalHint,
		Doc: "A line that matches one of `policy: added_lines` needs approval. Suppressed checks, focused tests and " +
			"stubs are always listed for the reviewer, and need approval under a ticket of high risk.",
	}
	addedLinesCovered = &checks.Check{
		ID:    "added_lines_covered",
		Title: "the tests run enough of the lines that the change adds",
		Fix:   "add tests that run these lines, or " + evidence.ApprovalHint,
		Doc: "`coverage: {from, min}` of a command reads a Go profile, LCOV or Cobertura that this run wrote. " +
			"Less than `min` percent needs approval.",
	}
)

// Checks documents what the gate and verify report.
func Checks() []*checks.Check {
	return slices.Concat([]*checks.Check{baseKnown, ticketUsable, resultDone}, evidence.Checks(), []*checks.Check{
		ticketRequired, filesClaimed, citationsExist, withinScope, scopesApart, ticket.BoxesCheck(),
		criteriaHold, workShown, changeSize, coupled, addedLines, commandRan, commandOnBase, addedLinesCovered,
		checks.Describe(receipt.RuleFinished, "A command that cannot start, or is killed at a cap, is blocked."),
		checks.Describe(receipt.RuleGreen, "A command that exits with a code other than 0 fails."),
		checks.Describe(receipt.RuleTests, "Where a command says where its results are, a failed test fails, "+
			"and no tests or only skipped ones is inconclusive."),
	})
}
