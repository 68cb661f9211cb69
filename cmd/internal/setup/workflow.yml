# Make the job "validator" a required check, and protect .github/ with CODEOWNERS:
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

  # The run from before an approval stays red, and blocks the merge. This job runs it again.
  rerun:
    needs: validator
    if: github.event_name == 'pull_request_review'
    runs-on: ubuntu-latest
    permissions:
      actions: write
    steps:
      - env:
          TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        run: |
          runs="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/actions/runs"
          api() { curl --silent --show-error --fail --retry 3 --header "Authorization: Bearer $TOKEN" "$@"; }
          failed='[.workflow_runs[] | select(.name == env.GITHUB_WORKFLOW)][0] | select(.conclusion == "failure").id'
          list=$(api "$runs?event=pull_request&head_sha=$HEAD_SHA&per_page=100")
          run=$(jq "$failed" <<<"$list")
          if [ -n "$run" ] && ! api --request POST "$runs/$run/rerun-failed-jobs"; then
            # For a fork's pull request, GitHub gives the job no right to write.
            page="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$run"
            echo "To turn the check green, open $page and press **Re-run jobs**." | tee -a "$GITHUB_STEP_SUMMARY"
          fi
