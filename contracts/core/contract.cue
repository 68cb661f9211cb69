// Package core holds the shapes of the files that configure a run.
package core

// Text that is not blank.
#Text: =~"\\S"

#Severity: "error" | "warn" | "info"
#Risk:     "low" | "medium" | "high"

// A Validation Contract. Fields that start with x_ are free.
#Contract: {
	// For editors: where contract.schema.json is. It is never read.
	"$schema"?: string

	contract_id?: #Text
	version?:     #Text | number
	description?: string | null
	applies_to?: string | [...string] | null

	// A failed warning fails the run.
	warnings_as_errors?: bool | null
	// A data set with no records, or a rule whose path selects nothing, may pass.
	allow_empty?: bool
	// Values from a database may appear in stored reports and in CI.
	show_values?: bool

	// The files to check, where the command line and validator.cue name none.
	files?: [...#Text]
	// How those files were saved.
	#Storage
	// Several kinds of file that are judged together, by name.
	sets?: [string]: #Set
	// Patterns for files that show that a project uses the workflow. With no such file, a built-in
	// workflow is not run unless it is named, and any other contract is blocked.
	detect?: [...#Text]
	// A regular expression that one of those files must also match.
	detect_text?: #Text
	// The facts that `given.git` holds. Only CUE can declare `given`, and with it `notes`.
	git_facts?: [..."head" | "branch" | "changed"]

	// The heading of a Markdown file whose list items are criteria, or "*" for the open boxes of the format checklist.
	// Each binding among them must be able to work.
	criteria?: #Text

	// CUE constraints on each record of a table or stream, or on the whole document.
	schema?: _
	// A JSON Schema, or the path of one.
	json_schema?: #Text | {...}
	// For each remote address that it refers to, or start of addresses, the local file or folder.
	json_schema_refs?: [string]: #Text
	rules?: [...#Rule] | null
	assertions?: [...#Assertion]
	// Railyard's semantic claims. Each takes a person's judgement.
	claims?: [...{...}]
	// What those claims are bounded by. Each takes a person's judgement too.
	coherence_scope?: {...} | null
	contradiction_domain?: {...} | null
	completeness_scope?: {...} | null
	// Bounds by field. {type: "range", min: 0, max: 100} is run; any other kind takes a person's judgement.
	plausibility_rules?: {...} | null

	source?:  #Side
	derived?: #Side
	// The derived paths that identify a record.
	record_key?: [#Text, ...#Text]
	// Compare the rows as a multiset.
	keyless?: bool
	// An expression that selects the source records that must be carried over.
	where?: #Text
	field_mappings?: [...#Mapping] | null
	// Also compare the fields that have the same name on both sides. It is the default with no field_mappings.
	map_same_names?: bool
	// What a derived field with no mapping makes of the run.
	missing_mapping_policy?: "inconclusive" | "fail" | "human_review_required" | null
	// Derived fields that are not checked, such as load times. In a name, * stands for any text.
	ignore?: [...#Text]
	// Source fields that are left behind on purpose.
	dropped?: [...#Text]
	// How many records may differ in their values.
	allowed_mismatches?: int & >=0 & <=1000000000000
	// The tolerance of every number that has none of its own.
	tolerance?: #Tolerance
	// How single derived fields are compared, by their names.
	compare?: [string]: #Comparison
	// A table of known differences, with the columns key, field, expected, observed and reason.
	accepted?: #Text
	// Read every row, even where the database that holds both sides could compare them.
	stream?: bool
	// Foreign keys.
	references?: [...#Reference]
	// Compare all the tables of the two sides. An entry, by the source table's name, says what is special to one.
	tables?: [string]: #Table
	totals?: [...#Total]
	// Named transforms: expressions over `value`.
	transforms?: [string]: #Text
	lookups?: [string]:    #Lookup

	validation_scope?: "extract_only" | "transform_only" | "ingest_to_db" | null
	// The source file, in Railyard's form.
	source_path?:        string | null
	source_description?: string | null
	source_header?:      _
	// The one field that the contract is about, in Railyard's form.
	derived_field?: #Mapping | null
	// Selects the source records whose field has a value.
	record_selector?: {source_path!: #Text, expected!: _} | string | null

	[=~"^x_"]: _
}

// One table of a whole migration. It may also have any field of a contract for one table.
#Table: {
	// The derived table, where the names do not pair.
	to?: #Text
	// Why the table is not compared. It may be a table of either side.
	skip?: #Text
	// Why the derived rows are not held to the source table's foreign keys.
	skip_foreign_keys?: #Text
	...
}

// One side of a reconciliation.
#Side: {
	// A file, a pattern, `book.xlsx#Sheet`, `app.db#table` or `pg:ENV#table`; several are one data set.
	path?: #Text | [#Text, ...#Text]
	#Storage

	// The decimal mark of numbers that are stored as text.
	decimal?: "." | ","
	// The spelling of dates, such as DD/MM/YYYY.
	date_format?: #Text
	// The zone of times that have no offset, such as Europe/Berlin.
	zone?: #Text
	// Texts that mean null in every field.
	null_values?: [...string]
	// An expression that selects the records that are compared.
	where?: #Text
}

// How a data set was saved.
#Storage: {
	// The format, in place of the file's extension.
	format?: #Text
	// The encoding of text that is not Unicode, such as windows-1252.
	encoding?: #Text
	// The character that parts cells.
	separator?: =~"^[\\t -!#-~]$"
	// How a cell that holds a separator or a quote is written.
	quoting?: "double" | "backslash" | "none"
	// The line of the header, from 1.
	header_row?: int & >=1 & <=1000000000
	// How many rows at the end are not records.
	footer_rows?: int & >=0 & <=1000000000
	// The names of the columns, where there is no header. With header_row, they replace its names.
	columns?: [#Text, ...#Text]
	// The field of a document that holds its records, or "." if the document is one record.
	records?: #Text
}

// How one derived field comes from the source.
#Mapping: {
	source_path?:  string | null
	derived_path?: string | null
	// A named transform or an expression over `value`, or several to apply in order.
	transform?: string | [#Text, ...#Text] | null
	// An expression over the source record, in place of source_path.
	formula?: #Text
	// Sums up the source records that share a key.
	aggregate?: #Aggregate
	// As transform, for the derived value.
	derived_transform?: #Text | [#Text, ...#Text]

	required?:      bool | null
	preserve_sign?: bool | null
	tolerance?:     #Tolerance
	null_values?: [...string]
	// Keep the field's values out of every report.
	redact?: bool
	// What the `multiply` transform multiplies by.
	factor?: number
	// As in #Side, for this field of the source.
	decimal?: "." | ","
	format?:  #Text
	zone?:    #Text

	description?: string | null

	// Railyard's other names for the first three fields.
	source_location?: string | null
	derived_field?:   string | null
	expected_transform?: string | [#Text, ...#Text] | null
	source_description?: string | null
	source_header?:      _

	[=~"^x_"]: _
}

#Aggregate: "sum" | "count" | "count_distinct" | "min" | "max" | "avg"

// A looser way to compare one field. Every key but tolerance names a transform that both sides go through.
#Comparison: {
	tolerance?: #Tolerance

	[!~"^tolerance$"]: true
}

// A foreign key: the fields of each record of one data set are the key of a record of another.
#Reference: {
	// The data set that refers. By default it is the derived data.
	from?:   #Text
	fields!: #Text | [#Text, ...#Text]
	// The data set that is referred to. By default it is the same one.
	to?:  #Text
	key!: #Text | [#Text, ...#Text]
	// The fields that name a referring record in the report.
	record_key?: #Text | [#Text, ...#Text]
}

// The largest difference that still matches: a bare number is absolute.
#Tolerance: number & >=0 | {absolute?: number & >=0, relative?: number & >=0}

// A control total.
#Total: {
	name?:      #Text
	aggregate!: "sum" | "count" | "min" | "max"
	// A derived field, or an expression over the derived record. A count of records has none.
	derived?: #Text
	// The same for the source. By default it is the mapping of the derived field.
	source?: #Text
	// A figure from elsewhere, which both sides must also reach.
	expected?:  number | string
	tolerance?: #Tolerance
}

// A table for expressions to index: written out, or a second source.
#Lookup: {
	values?: {...}
	path?: #Text
	key?:  #Text
	// With aggregates a key may repeat, and its entry sums up the records that have it.
	aggregates?: [string]: {
		aggregate!: #Aggregate
		// An expression over a record of the lookup. A count of records has none.
		formula?: #Text
	}
	// An expression that selects the records that the aggregates sum up.
	where?: #Text
	#Storage
}

// An expression that must be true of every record.
#Assertion: {
	rule_id!:     #Text
	assert!:      #Text
	on?:          "derived" | "source"
	severity?:    #Severity
	description?: string
}

// A rule, in Railyard's form. Without `check`, rule_id names the check.
#Rule: {
	rule_id!:     #Text
	description?: string | null
	severity?:    #Severity
	// The next step when the rule fails.
	fix?: #Text
	check?: {
		type!:     #Text
		path?:     string | null
		expected?: _
		...
	}
	[=~"^x_"]: _
}

// Files of one kind.
#Set: {
	files!: [#Text, ...#Text]
	// Patterns for files to leave out.
	exclude?: [...#Text]
	// A contract that each file must meet.
	contract?: #Text
	format?:   #Text
	// In `given`, the values of fields that a document lacks or has as null.
	defaults?: {...}
	// The set may have no files.
	allow_empty?: bool
}
