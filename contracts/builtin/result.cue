import "github.com/validator/validator/contracts/railyard"

contract_id: "result"
version:     "1"
description: "A Railyard Runner result."

schema: railyard.#Result
rules: [
	{rule_id: "id_matches_file_name", check: {type: rule_id, path: "ticket_id", optional: true, suffix: ".result.json"}},
	{rule_id: "done_has_no_failed_validation"},
]
