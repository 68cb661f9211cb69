package core

// Railyard's validator input. Other keys are slots that a rule's path may start at.
#Input: {
	artifacts!: [#Artifact, ...#Artifact]
	validation_contract?: #Contract | null
	acceptance_criteria?: {rules?: [...#Rule], ...} | [...] | string | null
	evidence_pack?: {...} | string | null
	risk_level?: #Risk | null
	// Listed for a person to run. They are never executed.
	allowed_read_only_commands?: [...string] | null
	...
}

#Artifact: {
	path!: #Text
	// source, derived, contract or evidence; any other kind is a file for the contract to judge.
	kind!: #Text
	...
}
