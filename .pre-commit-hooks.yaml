- id: validator-check
  name: validator check
  description: Apply the project's contracts.
  language: golang
  entry: validator check
  # A contract can break through a file that was deleted, so the whole project is checked.
  pass_filenames: false
  always_run: true

- id: validator-gate
  name: validator gate
  description: Judge the branch against the default branch, as CI will.
  language: golang
  entry: validator gate
  pass_filenames: false
  always_run: true
  stages: [pre-push]
