contract_id: "railyard"
version:     "1"
description: "Every artifact in Railyard's layout, and the references between them."

_tickets: "docs/{domain,system}/inbox/*.md"
_epics:   "docs/{domain,system}/epics/*.md"
_results: "docs/{domain,system}/outbox/*.result.json"
_inputs:  "examples/*/{validator-input,planner-validator-input}.json"

detect: [_tickets, _epics, _results, _inputs]

sets: [string]: allow_empty: true
sets: {
	tickets: {files: [_tickets], contract: "builtin:ticket"}
	epics: {files: [_epics], contract: "builtin:epic"}
	results: {files: [_results], contract: "builtin:result"}

	// Examples are held to their shape, and are no part of the project's references.
	example_tickets: {files: ["examples/**/{DOMAIN,SYSTEM}-*.md"], exclude: ["examples/**/epics/*.md"], contract: "builtin:ticket"}
	queues: {files: ["examples/**/queue.json"], contract: "builtin:queue"}
	contracts: {files: ["examples/**/contract.json"], contract: "builtin:contract"}
	inputs: {files: [_inputs], contract: "builtin:input"}
	reports: {files: ["examples/**/report.json", "examples/*/validation-report.json"], contract: "builtin:report"}
}

rules: [
	{rule_id: "ids_unique"},
	{rule_id: "result_has_ticket"},
	{rule_id: "references_resolve"},
	{rule_id: "references_have_no_cycle"},
]
