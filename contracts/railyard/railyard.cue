// Package railyard holds the shapes of Railyard's artifacts. Every definition
// tolerates fields that it does not name, so a contract can tighten one:
//
//	schema: railyard.#Ticket & {front_matter: owner!: railyard.#Text}
package railyard

// Text that is not blank.
#Text: =~"\\S"

#Lane:       "domain" | "system"
#Priority:   "high" | "medium" | "low"
#Confidence: "high" | "medium" | "low"
#EpicStatus: "queued" | "in_progress" | "partial" | "blocked" | "done" | "superseded"

// A priority or a level of risk in front matter, where case does not matter.
#Level: =~"(?i)^(high|medium|low)$"

// What stands under a ## heading.
#Section: {
	level!: 2
	...
}
