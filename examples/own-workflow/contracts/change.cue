contract_id: "change"

format: "front-matter"
schema: close({
	id!:     =~"^CH-[0-9]+$"
	status!: "open" | "done"
	paths!: [...string]
	after?: [...string] | null
	signed_by?: [...string] | null
	reviews?: int | null
})
