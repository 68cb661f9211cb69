import "github.com/validator/validator/contracts/railyard"

contract_id: "report"
version:     "1"
description: "A Validation Report, in the protocol's shape or the per-artifact one."

schema: railyard.#AnyReport
rules: [{rule_id: "verdict_agrees_with_findings"}]
