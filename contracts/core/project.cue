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
	// Where the command leaves JUnit XML or `go test -json` output: a pattern, or "stdout".
	tests?: #Text
	// The command must be red on the base commit.
	red_on_base?: bool
	// Patterns for the change's tests, which red_on_base runs on the base's code.
	test_files?: [...#Text]
	// The command must run at least as many tests as on the base commit.
	no_fewer_tests?: bool
}

#Duration: =~"^([0-9]+(ms|s|m|h))+$"
