package action

// Workflow is the workflow that runs the gate, ready to copy. examples/ci/github.yml holds the same text.
const Workflow = `# Make the job "validator" a required check, and protect .github/ with CODEOWNERS:
# https://github.com/validator/validator/blob/main/docs/action.md
name: validator

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # edited: the base branch may have changed
  pull_request_review: # an approval, or its withdrawal, changes the verdict
  merge_group:
  push:
    branches: [main, master]
  workflow_dispatch:

permissions:
  contents: read
  pull-requests: read

jobs:
  validator: # give it no "if": a skipped job counts as passing
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Install here what the commands in validator.cue need.
      - uses: validator/validator@v1
`
