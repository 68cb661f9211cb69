import "github.com/validator/validator/contracts/core"

contract_id: "input"
version:     "1"
description: "A validator input file."

schema: core.#Input
