name: greeting
phases:
  - id: greet
    reviewer: codex
    brief: briefs/greet.md
    artifact: src/greet.sh, test/
  - id: manual
    reviewer: agy
    brief: briefs/manual.md
    artifact: docs
    depends_on: greet
