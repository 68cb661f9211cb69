package gate

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence/receipt"
)

const approve = "have an approver review the change (on your own machine: --approved-by NAME)"

var (
	baseKnown = &checks.Check{
		ID:    "base_known",
		Title: "the base can be read, and the project has something to judge",
		Fix:   "fetch the base, or name another with --base",
		Doc: "The base is `--base` or the tip of the default branch. A shallow clone that lacks it, and a " +
			"project with no tickets and nothing configured, are blocked.",
	}
	termsKept = &checks.Check{
		ID:    "terms_unchanged",
		Title: "the change leaves the terms that it is judged by as the base has them",
		Fix:   "restore them, or " + approve,
		Doc: "Terms are validator.cue, protected files, contracts and their imports, a ticket's gate fields, scope " +
			"and acceptance checks, and the source data of an open ticket. " +
			"Editing or deleting one, or claiming work under one that the base lacks, needs approval.",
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
	evidencePresent = &checks.Check{
		ID:    "evidence_present",
		Title: "a required gate has a record",
		Fix:   "run `validator gate --run`, and commit what it writes under evidence/",
		Doc: "The record is `evidence/<ID>.validator-record.json` unless `--record` names " +
			"another. A ticket of high risk always needs one.",
	}
	evidenceSound = &checks.Check{
		ID:    "evidence_sound",
		Title: "the record and its report are well formed, belong together and say pass",
		Fix:   "fix the work, then write the evidence again with `validator gate --run`",
		Doc: "Railyard's seven steps, and more: both files lie inside the project, the record is for this " +
			"ticket, the report is no shape report or shard, " +
			"it has a finding that passed and no missing evidence, and its producer is not the Runner.",
	}
	evidenceFresh = &checks.Check{
		ID:    "evidence_fresh",
		Title: "every file that the report read is still the same",
		Fix:   "write the evidence again with `validator gate --run`",
		Doc: "Each binding of the report is compared with today's file or rows. " +
			"Where only line endings differ, it says so.",
	}
	evidenceReplays = &checks.Check{
		ID:    "evidence_replays",
		Title: "running the report's request again gives the same report",
		Fix:   "never edit a report: fix the work, then run `validator gate --run`",
		Doc: "Today's run must pass and read the same files. Where the same build wrote " +
			"the report, it must give the same bytes.",
	}
	evidenceCovers = &checks.Check{
		ID:    "evidence_covers_ticket",
		Title: "the evidence is of the ticket's own contract and all of its expected artifacts",
		Fix:   "write the evidence with `validator gate --run`",
		Doc: "What to run comes from the ticket, never from the report. A pass of another contract or of other " +
			"files fails, and so does an expected artifact that nothing read.",
	}
	assured = &checks.Check{
		ID:    "evidence_assured",
		Title: "the evidence was replayed, or policy accepts it as recorded",
		Fix:   "name a contract file in the ticket and use --run, or " + approve,
		Doc: "A report on prose criteria, and a receipt, are `recorded`: anyone could have " +
			"written them. They need approval unless " +
			"`policy: assurance` accepts them at that risk level. A pass of low confidence always does.",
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
	boxesTicked = &checks.Check{
		ID:    "acceptance_ticked",
		Title: "a ticket that is done has no unticked acceptance box",
		Fix:   "meet the check and tick its box, or set runner_status to partial",
		Doc:   "From medium risk up. A check that was removed since the base is an edit of the terms.",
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
		Doc: "Without `--run` the gate looks for `evidence/<NAME>.receipt.json`. " +
			"None is blocked; one of another command or tree fails.",
	}
	commandOnBase = &checks.Check{
		ID:    "command_against_base",
		Title: "the command compares with its run on the base as policy asks",
		Fix:   "add a test that fails without the change, and remove none",
		Doc: "`red_on_base` and `no_fewer_tests` run the command on the merge base too, in a temporary " +
			"folder; the first adds the change's `test_files`. " +
			"If it is red there, the whole change must be green in such a folder, or the run is blocked.",
	}
)

// Checks documents what the gate and verify report.
var Checks = []*checks.Check{
	baseKnown,
	termsKept,
	ticketUsable,
	resultDone,
	evidencePresent,
	evidenceSound,
	evidenceFresh,
	evidenceReplays,
	evidenceCovers,
	assured,
	ticketRequired,
	filesClaimed,
	citationsExist,
	withinScope,
	scopesApart,
	boxesTicked,
	changeSize,
	coupled,
	commandRan,
	commandOnBase,
	checks.Describe(receipt.RuleFinished, "A command that cannot start, or is killed at a cap, is blocked."),
	checks.Describe(receipt.RuleGreen, "A command that exits with a code other than 0 fails."),
	checks.Describe(
		receipt.RuleTests,
		"Where a command says where its results are, a failed test fails, and no "+
			"tests or only skipped ones is inconclusive.",
	),
}
