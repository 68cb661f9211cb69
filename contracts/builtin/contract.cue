import "github.com/validator/validator/contracts/core"

contract_id: "contract"
version:     "1"
description: "A Validation Contract saved as JSON or YAML."

schema: core.#Contract
