package engine

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/migration"
	"github.com/validator/validator/checks/planner"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/checks/rules"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/checks/workflow"
	"github.com/validator/validator/reports"
)

// Checks lists the built-in checks. A new family takes one line here.
func Checks() []*checks.Check {
	return slices.Concat(
		engineChecks,
		[]*checks.Check{schema.Check},
		reconcile.Checks(),
		migration.Checks(),
		rules.Checks(),
		railyard.Checks(),
		planner.Checks(),
		workflow.Checks(),
	)
}

// The checks that the engine applies to what it is given.
var (
	// InputValid blocks a request or an input file that cannot be followed.
	InputValid = &checks.Check{
		ID:    "validator_input",
		Title: "the input says what to judge",
		Fix:   "correct the input",
		Doc: "Covers the input file, validator.cue and the command line. A pattern that matches no file blocks " +
			"the run, unless the contract has `allow_empty: true`.",
	}
	// ArtifactRead blocks on a file that cannot be read.
	ArtifactRead = &checks.Check{
		ID:    "artifact_read",
		Title: "every artifact can be read",
		Fix:   "fix the file, or the step that writes it",
		Doc: "A file that is missing, empty, cut short, malformed, past a limit or changed during the run " +
			"blocks it. So does a database that cannot be reached.",
	}
	// ContractValid blocks on a contract that cannot be applied.
	ContractValid = &checks.Check{
		ID:    "contract_valid",
		Title: "the contract can be applied",
		Fix:   "correct the contract",
		Doc: "A misspelt field, an expression that does not compile, an import that is not found and " +
			"a contract with no check all block the run.",
	}
	unsupportedContract = &checks.Check{
		ID:    "unsupported_contract",
		Title: "the input has a contract that can be run on its artifacts",
		Fix:   "give the input a source, a derived artifact and field_mappings, or rules",
		Doc:   "As in Railyard, an input with nothing to run gives `human_review_required`.",
	}
	allApplied = &checks.Check{
		ID:    "nothing_left_unchecked",
		Title: "everything that was asked for could be checked",
		Fix:   "turn prose into a rule, or remove it; make a file of a set meet its schema",
		Doc: "`acceptance_criteria` other than `rules` are prose, and so inconclusive; so is a contract whose root " +
			"`source_path` is not the source that it was given. Prose in the evidence pack is only a note. A file " +
			"of a set that breaks its schema is blocked here, since the rules over all files leave it out.",
	}

	engineChecks = []*checks.Check{
		InputValid,
		ArtifactRead,
		ContractValid,
		unsupportedContract,
		allApplied,
		bindingsUsable,
		checks.Describe(reports.NothingChecked,
			"A run, or one of its contracts, that applied no rule to any artifact is blocked."),
		checks.Describe(reports.WarningPolicy,
			"Under `warnings_as_errors: true`, in the contract or beside it in the input, "+
				"a failed warning fails the run."),
		checks.Describe(reports.ShardIncomplete, "The report of one shard is never a pass, and never evidence."),
	}
)
