package railyard

// An epic, read with format: "railyard".
#Epic: {
	front_matter!: {
		epic_id!:  #Text
		lane!:     #Lane
		status!:   =~"(?i)^(queued|in_progress|partial|blocked|done|superseded)$"
		priority!: #Level

		source?:           string
		linked_ticket_id?: string
		...
	}
	title!: #Text
	sections!: {
		Summary!:           #Section
		"Done Definition"!: #Section
		...
	}
	...
}

// A list of epics for Railyard to import.
#Queue: {
	items!: [#QueueItem, ...#QueueItem]
	...
}

#QueueItem: {
	epic_id!:  #Text
	title!:    #Text
	summary!:  #Text
	status!:   #EpicStatus
	priority!: #Priority
	done_definition!: [...#Text]
	preferred_entrypoints?: [...#Text]
	notes?: [...#Text]
	...
}
