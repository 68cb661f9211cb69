# Runs the gate on each merge request. Turn on "Pipelines must succeed", and protect this file with Code Owners.
# The gate reads no approvals from GitLab. A change that needs one exits with 5: its approver
# runs the job again with the variable APPROVED_BY. Nothing verifies that name, so limit who may set variables.
validator:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - go install github.com/validator/validator/cmd/validator@v1
  script:
    - git fetch --quiet origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/validator/base"
    - validator gate --run --base refs/validator/base --approved-by "${APPROVED_BY:-}" --output evidence/validator-gate.json
  after_script:
    - validator render evidence/validator-gate.json --format junit > evidence/validator-gate.xml
  artifacts:
    when: always
    paths: [evidence/]
    reports:
      junit: evidence/validator-gate.xml
