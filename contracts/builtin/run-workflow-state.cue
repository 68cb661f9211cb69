contract_id: "run-workflow-state"
version:     "1"
description: "The state.json of one work item of Run Workflow."

schema: {
	type!:   string
	slug!:   string
	stage!:  string
	status!: "running" | "blocked" | "done"
	gates!: [string]:    string
	attempts?: [string]: int & >=0
	arch_contested?: bool | null
	open_questions?: [...{assumed?: string | null}]
}
