contract_id: "xyz-forge-event"
version:     "1"
description: "One event in XYZ Forge's .tick/events."

format: "json"
schema: {
	type!: string
	ts!:   string
	if type != _|_ if type =~ "^task\\." {
		task!:  =~"^[A-Za-z0-9._-]+$"
		agent!: =~"^[A-Za-z0-9._-]+$"
		epoch?: int | null
		force?: bool | null
		paths?: [...string] | null
	}
}
