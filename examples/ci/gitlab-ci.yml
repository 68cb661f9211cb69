# Runs the gate on each merge request. Turn on "Pipelines must succeed", and protect this file with Code Owners.
#
# The gate reads no approvals from GitLab. A change that needs one exits with 5, and its log names a variable.
# A maintainer adds that under Settings > CI/CD > Variables, unprotected, with their name as its value, and
# retries the job. It approves that one commit. Nothing verifies the name, so let nobody else set variables,
# in the project or for a pipeline. For a fork's merge request, count only a pipeline that runs in this project.
validator:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  before_script:
    - go install github.com/validator/validator/cmd/validator@v1
  script:
    # In a fork's pipeline, origin is the fork. The terms come from the project that is merged into.
    - target="${CI_REPOSITORY_URL%"$CI_PROJECT_PATH.git"}$CI_MERGE_REQUEST_PROJECT_PATH.git"
    - git fetch --quiet "$target" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/validator/base"
    - approval="APPROVED_${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}"
    - echo "If this needs approval, the variable to set is $approval"
    - validator gate --run --base refs/validator/base --approved-by "${!approval:-}" --output evidence/validator-gate.json
  after_script:
    - validator render evidence/validator-gate.json --format junit > evidence/validator-gate.xml
  artifacts:
    when: always
    paths: [evidence/]
    reports:
      junit: evidence/validator-gate.xml
