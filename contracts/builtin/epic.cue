import "github.com/validator/validator/contracts/railyard"

contract_id: "epic"
version:     "1"
description: "A Railyard epic."

format: "railyard"
schema: railyard.#Epic
rules: [
	{rule_id: "id_matches_file_name", check: {type: rule_id, path: "front_matter.epic_id", optional: true}},
	{rule_id: "title_names_id", check: {type: rule_id, path: "front_matter.epic_id", optional: true}},
]
