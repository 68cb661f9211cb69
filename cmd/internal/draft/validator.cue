// What `validator check` and `validator gate` require of this project.
// Railyard's tickets, epics and results are found without being listed here.

// Each entry binds a contract to files. Paths start at the project root.
contracts: [
	// {contract: "contracts/adr.cue", files: ["docs/adr/*.md"]},
	// {contract: "contracts/orders.cue"}, // it names its own source and derived data
	// {input: "validator-input.json"},
]

// The gate reads the policy from the base, and a change to this file needs approval.
policy: {
	// Who may approve. With none named, anyone with write access but the author may.
	// approvers: ["architect"]

	// Lets a lone maintainer approve with a comment that names the head commit.
	// approve_by_comment: true

	// A change to one of these needs approval.
	// protected: [".github/**"]

	// These may change only under an open ticket that the base has.
	// ticket_required: ["src/**"]

	// Commands that must be green. `risk` limits one to tickets of at least that risk.
	// commands: tests: {run: ["go", "test", "-json", "./..."], tests: "stdout", timeout: "10m"}

	// Risk levels at which evidence that cannot be run again passes with no approval.
	// assurance: low: "recorded"

	// allow_legacy_tickets: false
	// max_changed_lines: 500
	// touching: [{paths: ["api/**"], requires: ["CHANGELOG.md"]}]
}
