package evidence

import (
	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// The checks of evidence.
var (
	presentCheck = &checks.Check{
		ID:    "evidence_present",
		Title: "a required gate has a record",
		Fix:   "run `validator gate --run`, and commit what it writes under evidence/",
		Doc: "The record is `evidence/<ID>.validator-record.json` unless `--record` names another. " +
			"A ticket of high risk needs one too, unless its criteria are its evidence.",
	}
	soundCheck = &checks.Check{
		ID:    "evidence_sound",
		Title: "the record and its report are well formed, belong together and say pass",
		Fix:   "fix the work, then write the evidence again with `validator gate --run`",
		Doc: "Railyard's seven steps, and more: both files lie inside the project, the record is for this ticket, " +
			"the report is no shape report or shard, it has a finding that passed and no missing evidence, " +
			"and its producer is not the Runner.",
	}
	freshCheck = &checks.Check{
		ID:    "evidence_fresh",
		Title: "every file that the report read is still the same",
		Fix:   "write the evidence again with `validator gate --run`",
		Doc: "Each binding of the report is compared with today's file or rows. " +
			"Where only line endings differ, it says so.",
	}
	replaysCheck = &checks.Check{
		ID:    "evidence_replays",
		Title: "running the report's request again gives the same report",
		Fix:   "never edit a report: fix the work, then run `validator gate --run`",
		Doc: "Today's run must pass and read the same files. Where the same build wrote the report, it must give the " +
			"same bytes. Across builds, the counts of records and each stored rule's " +
			"status and count must be the same, " +
			"and the report may lack no warning or tolerated fault of today's run.",
	}
	coversCheck = &checks.Check{
		ID:    "evidence_covers_ticket",
		Title: "the evidence is of the ticket's own contract and all of its expected artifacts",
		Fix:   "write the evidence with `validator gate --run`",
		Doc: "What to run comes from the ticket, never from the report. A pass of another contract or of other files " +
			"fails, and so does an expected artifact that nothing read.",
	}
	assuredCheck = &checks.Check{
		ID:    "evidence_assured",
		Title: "the evidence was replayed, or policy accepts it as recorded",
		Fix:   "name a contract file in the ticket and use --run, or " + ApprovalHint,
		Doc: "A report on prose criteria, and a receipt, are `recorded`: anyone could have written them. They need " +
			"approval unless `policy: assurance` accepts them at that risk level. " +
			"A pass of low confidence always does.",
	}
	termsCheck = &checks.Check{
		ID:    "terms_unchanged",
		Title: "the change leaves the terms that it is judged by as the base has them",
		Fix:   "restore them, or " + ApprovalHint,
		Doc: "Terms are validator.cue, protected files, contracts and their imports, a ticket's gate fields, scope " +
			"and acceptance checks, and the source data of an open ticket. " +
			"Editing or deleting one, or claiming work under one that the base lacks, needs approval.",
	}
)

// Checks documents what this package reports.
func Checks() []*checks.Check {
	return []*checks.Check{termsCheck, presentCheck, soundCheck, freshCheck, replaysCheck, coversCheck, assuredCheck}
}

// TermsRule returns the rule that an edit of the terms breaks.
func TermsRule() reports.Rule { return termsCheck.Rule() }

// AssuredRule returns the rule that evidence breaks when it is only recorded.
func AssuredRule() reports.Rule { return assuredCheck.Rule() }
