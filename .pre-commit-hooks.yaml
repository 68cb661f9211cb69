- id: validator-check
  name: validator check
  description: Apply the project's contracts.
  language: golang
  entry: validator hook pre-commit
  # A contract can break through a file that was deleted, so the whole project is checked.
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: validator-gate
  name: validator gate
  description: Run the gate with its commands, as CI will. What only needs approval may be pushed.
  language: golang
  entry: validator hook pre-push
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
