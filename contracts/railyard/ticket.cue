package railyard

// A ticket, read with format: "railyard". Every value of its front matter is text.
#Ticket: {
	front_matter!: {
		ticket_id!: #Text
		// The ticket's own id means that it has no epic.
		epic_id!:   #Text
		task_mode!: #Text
		task_type!: #Text
		priority!:  #Level

		outbox_result_path?:   string
		parent_ticket_id?:     string
		supersedes_ticket_id?: string
		// Patterns for the files that the work may change, parted by semicolons.
		write_paths?: string

		// A legacy ticket has neither of these two, and its gate is unknown.
		validator_required?:    =~"(?i)^(true|false)$"
		validator_gate_reason?: #Text

		if validator_gate_reason != _|_ {
			validator_required!: _
		}
		if validator_required != _|_ {
			validator_gate_reason!: _

			if validator_required =~ "(?i)^true$" {
				validator_risk_level!:         #Level
				validator_contract_source!:    #Text
				validator_expected_artifacts!: #Text
				validator_evidence_pack!:      #Text
				validator_failure_behavior!:   #Text
			}
		}
		...
	}
	title!: #Text
	sections!: {
		Task!:                #Section
		Scope!:               #Section
		"Acceptance Checks"!: #Section
		...
	}
	...
}
