package core

// The shape of validator.cue.
#Project: {
	contracts?: [...#Binding]
	policy?:   #Policy
	[=~"^x_"]: _
}

// A contract and the files that it judges, or an input file that names both.
#Binding: {
	contract?: #Text
	input?:    #Text
	files?: [#Text, ...#Text]
	source?: #Text | [#Text, ...#Text]
	derived?: #Text | [#Text, ...#Text]
}

// What the gate asks of a change.
#Policy: {
	// The least assurance that evidence needs, by risk level, to pass with no approval.
	assurance?: {low?: #Assurance, medium?: #Assurance, high?: #Assurance}
	// Who may approve. With none named, anyone with write access may.
	approvers?: [...#Text]
	// A comment that names the head commit counts as an approval, even from the author.
	approve_by_comment?: bool
	// Patterns for files that are terms: a change to one needs approval.
	protected?: [...#Text]
	// Patterns for files that may not change without a ticket.
	ticket_required?: [...#Text]
	// Whether a ticket with no gate metadata may be accepted. By default it may.
	allow_legacy_tickets?: bool
	commands?: [=~"^[A-Za-z0-9][A-Za-z0-9._-]*$"]: #Command
	max_changed_files?: int & >0 & <=1000000000
	max_changed_lines?: int & >0 & <=1000000000
	// A change to one of `paths` needs a change to one of `requires`.
	touching?: [...{paths!: [#Text, ...#Text], requires!: [#Text, ...#Text]}]
	// Patterns for Markdown files in which a box that the change ticks is judged as a criterion.
	checklists?: [...#Text]
	// A line that the change adds and that matches one of these needs approval.
	added_lines?: [...#AddedLine]
}

#Assurance: "recorded" | "replayed"

// A command that must be green.
#Command: {
	// The program and its arguments. No shell reads them.
	run!: [#Text, ...string]
	// The lowest risk level of a ticket that needs it. Without it, every change does.
	risk?: #Risk
	// Patterns for the files that say what the command does. They are protected.
	defined_by?: [...#Text]
	timeout?: #Duration
	cpu?:     #Duration
	memory?:  =~"^[0-9]+ ?([KMGT]i?)?B?$" | int & >0
	// Patterns for the files whose change makes it run. Without it, every change does.
	when?: [#Text, ...#Text]
	// Patterns for those of the files named in `run` that are the work, and not the check. The others are protected.
	work?: [...#Text]
	// Where the command leaves its test results: a path, a pattern, or "stdout".
	tests?: #Text
	// Patterns for its tests and their helpers and fixtures, in place of the usual names.
	test_files?: [...#Text]
	// Whether the base's tests are run on the change's code. By default they are when the change touches a test file.
	no_fewer_tests?: bool
	// The command must be red on the base's code with the change's tests.
	red_on_base?: bool
	// The share of the added lines, in percent, that the tests must run, and the report that shows it.
	coverage?: {from!: #Text, min!: number & >=0 & <=100}
}

#AddedLine: {
	// A regular expression, in RE2's syntax.
	pattern!: #Text
	// Patterns for the files that it applies to. Without it, it applies to all.
	paths?: [#Text, ...#Text]
	// What to tell the author.
	message?: #Text
}

#Duration: =~"^([0-9]+(ms|s|m|h))+$"
