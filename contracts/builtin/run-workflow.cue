import "github.com/validator/validator/contracts/runworkflow"

runworkflow

contract_id: "run-workflow"
version:     "1"
description: "The work items of Run Workflow, and its release gate for those that a change delivers."

// Either is enough, so that damage to the table does not hide the work items.
detect: [".agents/workflow.json", "docs/*/[0-9]*-*/state.json"]
detect_text: #"(?s)"gate_blocking_stages"|"slug".*"gates"|"gates".*"slug""#
