contract_id: "xyz-forge-marathon"
version:     "1"
description: "A MARATHON.yaml of XYZ Forge."

#Phase: {
	id!:       =~"\\S" | int
	name?:     string | number | null
	reviewer!: =~"\\S"
	brief?:    string | null
	// Paths, parted by commas.
	artifact?: string | null
	// One id, and never a list.
	depends_on?:        string | int | null
	max_review_rounds?: int & >0 | null
	turn_timeout_s?:    int & >0 | null
}

schema: close({
	name?: string | number | null
	phases!: [#Phase, ...#Phase]
})
