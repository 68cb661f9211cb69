name: validator
description: Check that work which is claimed to be done really is
branding:
  icon: check-circle
  color: green

inputs:
  input:
    description: A Railyard validator input file to check, in place of running the gate
  contract:
    description: A contract file, or builtin:NAME, to check with, in place of running the gate
  paths:
    description: Files, folders or patterns to check, one a line, in place of running the gate
  ticket:
    description: Ids of tickets for the gate to judge, besides those that the change touches
  record:
    description: The record of the one ticket, if it is not evidence/ID.validator-record.json
  base:
    description: The branch or full commit id that sets the terms; by default it follows from the event
  run:
    description: Whether the gate makes the evidence and runs the commands that policy requires
    default: "true"
  advisory:
    description: Whether the step succeeds whatever the verdict
    default: "false"
  upload:
    description: Whether to keep the report and the records as a workflow artifact
    default: "true"
  working-directory:
    description: The project root, from the workspace
    default: .
  token:
    description: Fetches the base and reads approvals; it needs read access to contents and pull requests, and to members if an approver is a team
    default: ${{ github.token }}
  binary:
    description: A validator executable to use, in place of building one

outputs:
  verdict:
    description: pass, fail, blocked, inconclusive or human_review_required
    value: ${{ steps.judge.outputs.verdict || 'blocked' }}
  report-path:
    description: The JSON report
    value: ${{ steps.judge.outputs.report-path }}
  report-sha256:
    description: The SHA-256 of the report
    value: ${{ steps.judge.outputs.report-sha256 }}
  statement-path:
    description: The report as an in-toto Statement, ready to sign
    value: ${{ steps.judge.outputs.statement-path }}
  record-path:
    description: The record of each ticket that has one, one a line
    value: ${{ steps.judge.outputs.record-path }}

runs:
  using: composite
  steps:
    - name: Hash the source
      id: source
      if: inputs.binary == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        sources() { find . -name .git -prune -o -type f -print0 | LC_ALL=C sort -z; }
        # With no repository, git hashes the bytes as they are.
        digest=$({ sources; sources | xargs -0 git --git-dir=none hash-object --; } | git --git-dir=none hash-object --stdin)
        {
          echo "hash=$digest"
          echo "key=validator-$RUNNER_OS-$RUNNER_ARCH-$digest"
          echo "binary=$RUNNER_TEMP/validator-build/$digest/validator.exe" # Windows needs the suffix, and the others do not mind it
          echo "toolchain=${GOTOOLCHAIN:-}"
          # Go has this setting since 1.21, and with it can fetch the release that go.mod asks for.
          echo "go=$(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null)"
        } >>"$GITHUB_OUTPUT"

    - name: Restore the build
      id: cache
      if: inputs.binary == ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}

    - name: Install Go on a runner that has none
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true' && steps.source.outputs.go == ''
      uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false

    - name: Build
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        BINARY: ${{ steps.source.outputs.binary }}
        SOURCE_HASH: ${{ steps.source.outputs.hash }}
        EARLIER_TOOLCHAIN: ${{ steps.source.outputs.toolchain }}
      run: |
        # Undo what actions/setup-go has set for the caller's later steps.
        [ "${GOTOOLCHAIN:-}" = "$EARLIER_TOOLCHAIN" ] || echo "GOTOOLCHAIN=$EARLIER_TOOLCHAIN" >>"$GITHUB_ENV"
        cd "$GITHUB_ACTION_PATH"
        export GOTOOLCHAIN=auto GOWORK=off GO111MODULE=on CGO_ENABLED=0 GOFLAGS='-mod=readonly -modcacherw -buildvcs=false'
        export GOCACHE="${GOCACHE:-$RUNNER_TEMP/validator-build/cache}" GOMODCACHE="${GOMODCACHE:-$RUNNER_TEMP/validator-build/modules}"
        GOOS=$(go env GOHOSTOS) GOARCH=$(go env GOHOSTARCH) \
          go build -o "$BINARY" -ldflags "-s -X github.com/validator/validator/reports.release=action-$SOURCE_HASH" ./cmd/validator

    # Now, not at the end of the job: by then the change's own commands could have replaced it.
    - name: Save the build
      if: inputs.binary == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        key: ${{ steps.source.outputs.key }}
        path: ${{ steps.source.outputs.binary }}

    - name: Judge
      id: judge
      shell: bash
      env:
        VALIDATOR_ACTION_BINARY: ${{ inputs.binary || steps.source.outputs.binary }}
        VALIDATOR_ACTION_INPUT: ${{ inputs.input }}
        VALIDATOR_ACTION_CONTRACT: ${{ inputs.contract }}
        VALIDATOR_ACTION_PATHS: ${{ inputs.paths }}
        VALIDATOR_ACTION_TICKET: ${{ inputs.ticket }}
        VALIDATOR_ACTION_RECORD: ${{ inputs.record }}
        VALIDATOR_ACTION_BASE: ${{ inputs.base }}
        VALIDATOR_ACTION_RUN: ${{ inputs.run }}
        VALIDATOR_ACTION_ADVISORY: ${{ inputs.advisory }}
        VALIDATOR_ACTION_UPLOAD: ${{ inputs.upload }}
        VALIDATOR_ACTION_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        VALIDATOR_ACTION_TOKEN: ${{ inputs.token }}
      # With exec, no shell stays behind whose environment a command could read the token from.
      run: exec "$VALIDATOR_ACTION_BINARY" action

    - name: Upload the report and the records
      id: upload
      if: ${{ !cancelled() && steps.judge.outputs.upload == 'true' }}
      continue-on-error: true # a full quota, or Enterprise Server, is no reason to change the verdict
      uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
      with:
        name: ${{ steps.judge.outputs.artifact-name }}
        path: ${{ steps.judge.outputs.artifact-path }}
        include-hidden-files: true
        if-no-files-found: error

    - name: Warn of a failed upload
      if: ${{ !cancelled() && steps.upload.outcome == 'failure' }}
      shell: bash
      run: |
        message="The artifact could not be uploaded. The verdict stands. To skip the upload, set the input upload to false."
        echo "::warning title=validator::$message"
        echo "$message" >>"$GITHUB_STEP_SUMMARY"
