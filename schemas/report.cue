import "github.com/validator/validator/contracts/railyard"

contract_id: "validator-report"
version:     "1"
description: "A Validation Report as validator writes it."

schema: #FullReport

// Railyard's two report shapes in one, with what binds the report to the files that it judged.
// A later release may add fields without changing report_format.
#FullReport: railyard.#Report & {
	artifact_summary!: [string]: #Summary
	findings!: [...#FullFinding]
	missing_evidence!: [...{expected!: string, impact!: string, ...}]

	report_format!: 1
	// The release that wrote the report.
	validator_version!: railyard.#Text
	validation_kind!:   "contract" | "artifact_shape" | "merged" | "gate" | "verify" | "proof" | "readiness" | "command" | "criteria"
	// False for a report that can never satisfy a gate.
	independent_validator_evidence!: bool
	request?:                        #Request
	// A short list to hand back to whoever did the work.
	what_to_fix?: [...string]
	counts?: #Counts
	reconciliations?: [...#Reconciliation]
	references?: [...#Reference]
	// The tables of a migration that are in none of the reconciliations.
	tables_left_out?: [...#TableLeftOut]
	gate?: #Gate
	// Those of the tickets that a report of readiness or of criteria is about.
	criteria?: [...#Criterion]
	bindings!: [...#Binding]
	results!: [...railyard.#ArtifactResult & {findings!: [...#FullFinding], ...}]
	// A shard's unjudged tallies, which only `validator merge` reads.
	shard_parts?: [...{...}]
	...
}

#Count: int & >=0

// One artifact that was read, or could not be.
#Summary: {
	kind!:    string
	status!:  "read" | "blocked"
	records?: #Count
	fields?: [...string]
	// Rows that are not records. Those that held something are also counted as title or footer rows.
	skipped_rows?: #Count
	title_rows?:   #Count
	footer_rows?:  #Count
	// Prose, such as a README, beside the only table of an archive.
	skipped_files?: [...string]
	// The fields of a document that lie beside its records.
	skipped_fields?: [...string]
	// A setting that the table may need.
	hint?: string
	top_level_fields?: [...string]
	json_type?: string
	error?:     string
	...
}

// The worst result of one rule.
#FullFinding: railyard.#Finding & {
	// Only a person can settle this inconclusive finding.
	needs_review?: bool
	// The rule alone, where the message says more.
	title?: string
	// The next step.
	fix?: string
	// The exact number of violations.
	count!: #Count
	// The first few, in file order.
	violations!: [...#Violation]
	...
}

// A place in a file. Lines and byte columns count from 1.
#Position: {
	path?:   string
	line?:   int & >=1
	column?: int & >=1
	...
}

// One place where a rule is broken.
#Violation: #Position & {
	// The source's table, in a run that compares several.
	table?:    string
	key?:      string
	field?:    string
	expected?: string
	observed?: string
	message?:  string
	hint?:     string
	// The other side of the conflict: the contract's line, or the source record.
	related?: #Position
	...
}

// The bytes of one file that was read, or the rows of one table.
#Binding: {
	path!: railyard.#Text
	role!: "input" | "contract" | "import" | "policy" | "source" | "derived" | "evidence" |
			"artifact" | "record" | "report" | "receipt"
	// Rows that a server has joined have a checksum instead, which is not cryptographic. All else has this.
	sha256?:   =~"^[0-9a-f]{64}$"
	checksum?: =~"^[a-z0-9-]+:[0-9a-f]+$"
	// It came from standard input or a pipe, so the report cannot be replayed.
	piped?: bool
	...
}

// How a table was saved.
#Storage: {
	format?:      string
	encoding?:    string
	separator?:   string
	quoting?:     string
	header_row?:  #Count
	footer_rows?: #Count
	columns?: [...string]
	records?: string
	...
}

// What was asked for, so that the report can be replayed.
#Request: {
	input?:    string
	contract?: string
	schema?:   string
	schema_refs?: [string]: string
	paths?: [...string]
	workflow?: string
	source?: [...string]
	derived?: [...string]
	also?: [...{...}] // each is a #Request
	key?: [...string]
	map?: [...string]
	keyless?: bool
	ignore?: [...string]
	tolerance?:        string
	encoding?:         string
	decimal?:          string
	date_format?:      string
	zone?:             string
	derived_encoding?: string
	// How the source or the checked files, and the derived data, were saved.
	storage?:         #Storage
	derived_storage?: #Storage
	shard?: {index!: int, count!: int, ...}
	...
}

// Every record of a reconciliation, counted once.
#Counts: {
	source_records!:  #Count
	derived_records!: #Count
	matched!:         #Count
	mismatched!:      #Count
	missing!:         #Count
	orphaned!:        #Count
	duplicates!:      #Count
	filtered!:        #Count
	// Derived records that the derived side's own filter left out.
	filtered_derived?: #Count
	// Pairs and single records whose every difference is an accepted one.
	accepted?: #Count
	...
}

// The comparison of one derived data set with its source.
#Reconciliation: {
	contract_id!: string
	source!: [...string]
	derived!: [...string]
	// Empty when rows were compared as a multiset.
	key!: [...string]
	counts!: #Counts
	fields!: [...{field!: string, mismatches!: #Count, ...}]
	// Derived fields that were left unchecked on purpose.
	ignored?: [...string]
	allowed_mismatches?: #Count
	// The contract's own names for the rule that the budget covers.
	budgeted_rules?: [...string]
	totals?: [...{name!: string, source!: string, derived!: string, equal!: bool, tolerance?: string, difference?: string, ...}]
	// The source's table, in a run that compares several.
	table?: string
	causes?: [...#Cause]
	// The tolerance of every number that has none of its own.
	tolerance?: string
	allowances?: [...#Allowance]
	// How two sides that are in one database were compared: by the server, or else streamed.
	server_join?: {ran!: bool, identical?: #Count, why_not?: string, ...}
	accepted?: [...#Violation & {reason!: string, occurs!: bool, ...}]
	...
}

// A foreign key that was checked.
#Reference: {
	table?: string
	from!: [...string]
	fields!: [...string]
	to!: [...string]
	key!: [...string]
	// The records that refer to something, and those that have null in one of the fields.
	checked!: #Count
	"null"!:  #Count
	...
}

// The differences of one field that have one explanation. Whole records have the field "".
#Cause: {
	field!: string
	cause!: string
	count!: #Count
	// Exact decimals with no sign.
	smallest_difference?: string
	largest_difference?:  string
	unit?:                "seconds"
	examples!: [...#Violation]
	// The line of a contract that would allow these differences.
	accept?: string
	...
}

// A field that is compared loosely, and what its tolerance let pass.
#Allowance: {
	field!:              string
	tolerance?:          string
	absorbed?:           #Count
	largest_difference?: string
	derived_transforms?: [...string]
	...
}

// The audit trail of one run of the gate.
#Gate: {
	// The commit that set the terms. Outside git there is none.
	base?:        string
	merge_base?:  string
	// The branch or ref that the base was found by.
	base_name?: string
	// The commit that was judged. There is none if some files were uncommitted.
	head?: string
	uncommitted?: [...string]
	decision!:    string
	approved_by?: string
	tickets!: [...#GateTicket]
	commands?: [...#GateCommand]
	criteria?: [...#Criterion]
	not_checked?: [...#Remark]
	look_at?: [...#Remark]
	// The commands to run once the gate has passed.
	next?: [...string]
	...
}

#Standing: "verified" | "failed" | "unchecked"

// An acceptance check of a ticket, or a ticked box of a checklist, which has no ticket.
#Criterion: {ticket!: string, path!: string, line!: int, text!: string, status!: #Standing, detail!: string, ...}

// What became of one command of the policy.
#GateCommand: {
	name!:   string
	run!:    string
	status!: #Standing
	detail?: string
	tests?: {passed!: #Count, failed!: #Count, skipped!: #Count, ...}
	// The base's tests, if they were run on the change's code.
	base_tests?: {kept!: #Count, altered!: #Count, added!: #Count, ...}
	// The executable lines that the change adds.
	coverage?: {added!: #Count, covered!: #Count, ...}
	...
}

#Remark: {path?: string, line?: int, column?: int, text!: string, ...}

// A ticket that was in play.
#GateTicket: {
	ticket_id!: string
	path!:      string
	open!:      bool
	// "unknown" is a legacy ticket's.
	validator_gate!: "required" | "not_required" | "unknown" | "invalid"
	risk_level!:     "low" | "medium" | "high"
	assurance!:      "none" | "recorded" | "replayed"
	verdict!:        railyard.#Verdict
	record_path?:    string
	report_path?:    string
	// The prose in the ticket's contract source that nothing ran.
	unchecked?: string
	...
}

#TableLeftOut: {
	table!: string
	path!:  string
	// "stopped" means that a finding says what kept it from being compared.
	why!: "lost" | "added" | "stopped" | "skipped" | "view"
	// The contract's reason, for a table that it skips.
	reason?: string
	...
}
