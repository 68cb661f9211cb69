package railyard

#RunnerStatus: "done" | "partial" | "blocked" | "invalid"

// The failure taxonomy: why a Runner could not go on.
#BlockerCategory: "permission_denied" | "command_failed" | "sandbox_boundary" |
	"authorization_required" | "environment_issue" | "unresolved_dependency"

// A Runner result.
#Result: {
	ticket_id!:     #Text
	runner_status!: #RunnerStatus
	summary!:       #Text
	created_at!:    #Text
	files_changed!: [...]
	// Each entry is text, or {command, status, summary}.
	validation!: [...]
	notes!: [...#Note]

	protocol_reads?: [#Text, ...#Text]
	evidence?: [...#Text]
	confidence?:   #Confidence
	runner_trace?: #RunnerTrace

	if runner_status != _|_ {
		if runner_status == "blocked" {
			runner_trace?: {blocker_category!: #BlockerCategory, next_action!: #Text, ...}
		}
		if runner_status != "blocked" {
			runner_trace?: {blocker_category!: null, ...}
		}
		if runner_status == "partial" {
			runner_trace?: {next_action!: #Text, ...}
		}
	}
	...
}

#RunnerTrace: {
	platform_name!: #Text | null
	agent_profile!: #Text | null
	attempts!:      int & >=1
	commands!: [...#Text]
	blocker_category!: #BlockerCategory | null
	next_action!:      #Text | null
	...
}

// A note is free, unless one of two fields marks it as a #HumanBlocker.
#Note: string | number | bool | null | [...] | {...} & {
	required_human_action?: _
	intended_operation?:    _
	if required_human_action != _|_ || intended_operation != _|_ {
		#HumanBlocker
	}
	...
}

// A blocker that only a person can clear.
#HumanBlocker: {
	category!:           #BlockerCategory
	ticket_id!:          #Text
	lane!:               #Lane
	intended_operation!: #Text
	commands_attempted!: [...]
	exact_errors!: [...]
	current_ticket_state!:    _
	outbox_exists!:           bool
	required_human_action!:   #Text
	recommended_next_action!: #Text
	...
}
