# Splits the project's checks over four jobs. Make "check" the required check.
# This runs no gate: use it beside github.yml, or where only the data is in question.
name: validator shards

on:
  pull_request:
  merge_group:

permissions:
  contents: read

env:
  VALIDATOR: github.com/validator/validator/cmd/validator@v1 # name one release: every job needs the same build

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go install "$VALIDATOR"
      # A shard alone never passes, so it is advisory. The merge gives the verdict.
      - run: validator check --shard "$SHARD/$SHARDS" --advisory --output "$RUNNER_TEMP/shards/$SHARD.json"
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shards
          if-no-files-found: error
          overwrite: true

  check:
    needs: shard
    if: always() # else a failed shard would skip this job, and a skipped job counts as passing
    runs-on: ubuntu-latest
    steps:
      - name: Require that every shard ran
        run: test "$RESULT" = success
        env:
          RESULT: ${{ needs.shard.result }}
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false
      - run: go install "$VALIDATOR"
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
          merge-multiple: true
      - run: validator merge "$RUNNER_TEMP"/shards/*.json --format markdown >>"$GITHUB_STEP_SUMMARY"
