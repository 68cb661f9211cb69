import "github.com/validator/validator/contracts/railyard"

contract_id: "record"
version:     "1"
description: "The reference record that ties a ticket to a report."

schema: railyard.#Record
