import "github.com/validator/validator/contracts/railyard"

contract_id: "queue"
version:     "1"
description: "A queue of epics for Railyard to import."

schema: railyard.#Queue
rules: [{rule_id: "ids_unique", check: {type: rule_id, path: "items[*].epic_id", optional: true}}]
