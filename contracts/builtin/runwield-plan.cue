contract_id: "runwield-plan"
version:     "1"
description: "The front matter of one plan of RunWield."

_text:  string | null
_count: int & >=0 | null

format: "front-matter"
schema: {
	planId?:         _text
	classification?: _text
	status?:         _text
	parentPlan?:     _text
	dependencies?: [...string] | null

	executionAgent?:              "engineer" | "frontend-engineer" | null
	collaborationRecommendation?: "autonomous" | "pair" | null
	executionMode?:               "worktree" | "non_git_in_place" | null
	humanReviewMode?:             "none" | "ask" | "always" | null
	humanReviewDecision?:         "not_required" | "skipped" | "approved" | "changes_requested" | null
	epicCompletionMode?:          _text

	deliveryEvidence?: null | {
		version?:               int | null
		mode?:                  _text
		targetBranch?:          _text
		executionCommit?:       _text
		targetHeadBeforeMerge?: _text
	}
	validatedAt?:                     _text
	verifiedAt?:                      _text
	userVerifiedAt?:                  _text
	userVerificationNote?:            _text
	closedWithoutVerificationReason?: _text
	heldFromStatus?:                  _text
	heldAt?:                          _text

	objectiveChecks?: [...{id!: string, command!: string}] | null
	objectiveChecksBaseline?: null | {results!: [...{status!: "met" | "unmet" | "broken"}]}

	validationCiAttempts?:     _count
	validationSemanticRounds?: _count
	validationCheckpoint?: null | {
		reviewState?: null | {
			semanticRound?: _count
			reviewLedger?: null | {
				sequence!: int & >=0
				items!: [...{id!: string, openedInRound!: int, resolvedInRound?: int | null}]
			}
		}
	}
}
