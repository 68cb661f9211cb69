import "regexp"

contract_id: "run-workflow-table"
version:     "1"
description: "Run Workflow's table of stages, .agents/workflow.json."

schema: {
	types!: [string]: {
		// Only folders of this form are searched for work items.
		folder!:        =~"^docs/[^/]+$"
		branch_prefix!: =~"\\S"
		stages!: [string, ...string]
		gate_blocking_stages!: [...string]
		uat_gate_after?: string | null
	}
	gates!: {
		spec!: after_stage!: string
		arch!: after_stage!: string
		uat!: after_stage!:  string
	}
	uat_trigger_paths!: =~"\\S" & regexp.Valid
}
