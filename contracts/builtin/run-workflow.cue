import "github.com/validator/validator/contracts/runworkflow"

runworkflow

contract_id: "run-workflow"
version:     "1"
description: "The work items of Run Workflow, and its release gate for those that a change delivers."

detect: [".agents/workflow.json"]
detect_text: #""gate_blocking_stages""#
