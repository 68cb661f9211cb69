import "github.com/validator/validator/contracts/railyard"

contract_id: "ticket"
version:     "1"
description: "A Railyard ticket, with its gate metadata."

criteria: "Acceptance Checks"

format: "railyard"
schema: railyard.#Ticket
rules: [
	{rule_id: "id_matches_file_name", check: {type: rule_id, path: "front_matter.ticket_id", optional: true}},
	{rule_id: "title_names_id", check: {type: rule_id, path: "front_matter.ticket_id", optional: true}},
]
