package runwield

import (
	"list"
	"regexp"
	"strconv"
)

_ledgerItems: "validationCheckpoint.reviewState.reviewLedger.items"

// What each status must come with.
_companions: {
	user_verified: ["userVerifiedAt", "userVerificationNote"]
	closed_without_verification: ["closedWithoutVerificationReason"]
	on_hold: ["heldFromStatus", "heldAt"]
}

rules: [{
	rule_id:     "plan_id_unique"
	description: "no two plans have one planId, archive included"
	fix:         "give the copy a planId of its own"
	check: {type: "unique_values", items: [for p in _plans if p.data.planId != _|_ {at: p.at, field: "planId", value: p.data.planId}]}
}, {
	rule_id:     "plan_status_known"
	severity:    "warn"
	description: "each plan has a status that RunWield knows"
	fix:         "correct the status; RunWield reads this one as draft"
	check: {type: "must_hold", items: [for p in _plans {at: p.at, field: "status", holds: p.data.status =~ _statuses, expected: "a status of RunWield"}]}
}, {
	rule_id:     "status_is_explained"
	description: "a plan that is user-verified, closed or on hold says when and why"
	fix:         "fill in each field listed"
	check: {type: "must_hold", items: [for p in _plans if _companions[p.data.status] != _|_ for name in _companions[p.data.status] {
		at: p.at, field: name, holds: (*p.data[name] | "") =~ _filled, expected: "a value, since the status is \(p.data.status)"
	}]}
}, {
	rule_id:     "delivery_evidence"
	description: "each verified plan has its execution mode, a time and evidence that matches"
	fix:         "let RunWield verify the plan, or mark it user_verified with a note; --base lets a plan that predates evidence stand, if the base has it as it is"
	check: {type: "must_hold", items: [for p in _claimed let e = p.data.deliveryEvidence for item in [
		if p.data.validatedAt == _|_ if p.data.verifiedAt == _|_ {field: "validatedAt", holds: false, expected: "the time of validation"},
		if p.data.executionMode == _|_ {field: "executionMode", holds: false, expected: "worktree or non_git_in_place"},
		if e == _|_ {field: "deliveryEvidence", holds: false, expected: "evidence of delivery"},
		if e != _|_ {field: "deliveryEvidence.version", holds: (*e.version | 0) == 1, expected: "1"},
		if e != _|_ if p.data.executionMode != _|_ {
			let mode = {worktree: "worktree_merge", non_git_in_place: "non_git_in_place"}[p.data.executionMode]
			field: "deliveryEvidence.mode", holds: (*e.mode | "") == mode, expected: mode
		},
		if e != _|_ if p.data.executionMode != _|_ if p.data.executionMode == "worktree"
		for name, pattern in {executionCommit: _commit, targetHeadBeforeMerge: _commit, targetBranch: _filled} if (*e[name] | "") !~ pattern {
			field: "deliveryEvidence.\(name)", holds: false, expected: [if pattern == _commit {"40 hex digits"}, "the name of a branch"][0]
		},
	] {item, at: p.at}]}
}, {
	rule_id:     "commit_reached_target"
	description: "the commit of each verified plan is on its target branch"
	fix:         "merge the work into the target branch, or set the status back to implemented"
	check: {type: "git_ancestor", items: [for m in _merges {at: m.at, field: "deliveryEvidence.executionCommit", commit: m.commit, branch: m.branch}]}
}, {
	rule_id:     "plan_published"
	description: "the target branch holds each verified plan with its evidence"
	fix:         "publish the plan's front matter to the target branch, as RunWield does when it merges"
	check: {type: "git_published", items: [for m in _merges {
		at: m.at, field: "deliveryEvidence.executionCommit", branch: m.branch, files: "docs/plans/**/*.md", text: m.commit
	}]}
}, {
	rule_id:     "delivery_not_empty"
	description: "each verified plan delivered more than plans"
	fix:         "record the commit that holds the work, or close the plan without verification"
	check: {type: "git_delivered", items: [for m in _merges if m.since =~ _commit {
		at: m.at, field: "deliveryEvidence", commit: m.commit, since: m.since, besides: ["docs/plans"]
	}]}
}, {
	rule_id:     "parent_is_epic"
	description: "each parentPlan names an epic"
	fix:         "name a plan whose classification is PROJECT, by its path below docs/plans without .md"
	check: {
		type: "reference_graph"
		noun: "epic"
		ids: list.Concat([[for p in _epics {_name[p.at]}], _leftOut])
		items: [for p in _plans if p.data.parentPlan != "" {at: p.at, field: "parentPlan", from: _name[p.at], to: p.data.parentPlan}]
	}
}, {
	rule_id:     "dependencies_resolve"
	description: "each dependency names one plan, and none leads back to itself"
	fix:         "name a sibling in full, or remove the dependency"
	check: {
		type: "reference_graph"
		noun: "plan"
		ids: [for name, _ in _byName {name}]
		items: [for d in _dependencies {at: d.at, field: d.field, from: _name[d.at], to: d.to}]
	}
}, {
	rule_id:     "dependencies_finished"
	severity:    "warn"
	description: "no plan was started before its dependencies were verified"
	fix:         "finish the dependency first, or remove it"
	check: {type: "must_hold", items: [for d in _dependencies if d.started if _byName[d.to] != _|_ {
		let statuses = [for status in _byName[d.to] {status}]
		at:    d.at
		field: d.field
		key:   d.to
		holds: len([for status in statuses if status =~ _finished {status}]) > 0
		expected: "verified or user_verified"
		observed: statuses[0]
	}]}
}, {
	rule_id:     "epic_is_not_executed"
	description: "an epic has no agent, recommendation or evidence of its own, and says how it was completed"
	fix:         "move the field to the epic's children; let RunWield complete the epic"
	check: {type: "must_hold", items: [
		for p in _epics for name in ["executionAgent", "collaborationRecommendation", "deliveryEvidence"] {
			at: p.at, field: name, holds: p.data[name] == _|_, message: "an epic cannot have this"
		},
		for p in _epics if p.data.status =~ _proven {
			at: p.at, field: "epicCompletionMode", holds: (*p.data.epicCompletionMode | "") == "done_enough", expected: "done_enough"
		},
	]}
}, {
	rule_id:     "epic_children_finished"
	severity:    "warn"
	description: "each verified epic has children, and all are verified"
	fix:         "finish the children; only a person may end an epic without them"
	check: {type: "must_hold", items: [for epic in _epics if epic.data.status =~ _proven
		let name = _name[epic.at]
		let children = [for p in _plans if p.data.parentPlan == name {at: p.at, status: p.data.status}] for item in [
			if len(children) == 0 {holds: false, message: "the epic has no children"},
			for child in children {key: _name[child.at], holds: child.status =~ _finished, expected: "a verified child", observed: child.status},
		] {item, at: epic.at, field: "status"}]}
}, {
	rule_id:     "ledger_ids_well_formed"
	description: "each id in a review ledger is R, its round, a dash and a number that the ledger has issued"
	fix:         "restore the ledger as RunWield wrote it"
	check: {type: "must_hold", items: [for l in _ledgers for n, item in l.ledger.items {
		at:    l.at
		field: "\(_ledgerItems)[\(n)].id"
		holds: [if item.id =~ "^R\(item.openedInRound)-[0-9]{1,9}$" {strconv.Atoi(regexp.Find("[0-9]+$", item.id)) <= l.ledger.sequence}, false][0]
		expected: "R\(item.openedInRound)-N, with N at most \(l.ledger.sequence)"
	}]}
}, {
	rule_id:     "ledger_ids_unique"
	description: "no id in a review ledger is used twice"
	fix:         "restore the ledger as RunWield wrote it"
	check: {type: "unique_values", items: [for l in _ledgers for n, item in l.ledger.items {
		at: l.at, field: "\(_ledgerItems)[\(n)].id", group: l.at, value: item.id
	}]}
}, {
	rule_id:     "review_is_settled"
	description: "no plan passed review with an item open or changes requested, unless a person approved it at the limit"
	fix:         "resolve what the review asks for, and have it reviewed again"
	check: {type: "must_hold", items: [
		for l in _ledgers if l.data.status =~ _reviewed
		let round = list.Max([*l.data.validationSemanticRounds | 0, *l.data.validationCheckpoint.reviewState.semanticRound | 0])
		if l.data.humanReviewDecision != "approved" || round < 3 for n, item in l.ledger.items {
			at: l.at, field: "\(_ledgerItems)[\(n)]", key: item.id, holds: item.resolvedInRound != _|_, message: "this item is still open"
		},
		for p in _claimed if p.data.humanReviewDecision != "" {
			at: p.at, field: "humanReviewDecision", holds: p.data.humanReviewDecision != "changes_requested", expected: "a final decision"
		},
	]}
}, {
	rule_id:     "validation_rounds_capped"
	description: "CI repairs and review rounds stopped at three, unless a person approved"
	fix:         "have a person review the plan"
	check: {type: "within_cap", items: [for p in _plans if p.data.humanReviewDecision != "approved"
		for name in ["validationCiAttempts", "validationSemanticRounds"] if p.data[name] != _|_ {
			at: p.at, field: name, count: p.data[name], cap: 3
		}]}
}, {
	rule_id:     "objectives_unmet_at_start"
	description: "every objective check was unmet before the work started"
	fix:         "write a check that fails until the work is done, and record the baseline again"
	check: {type: "must_hold", items: [for p in _plans if p.data.objectiveChecksBaseline != _|_ if p.data.status =~ _started
		for n, result in p.data.objectiveChecksBaseline.results {
			at: p.at, field: "objectiveChecksBaseline.results[\(n)].status", holds: result.status == "unmet", expected: "unmet"
		}]}
}, {
	rule_id:     "objectives_have_baseline"
	severity:    "warn"
	description: "the objective checks of each plan in progress were run before the work"
	fix:         "let RunWield record the baseline before the work starts"
	// RunWield clears the baseline when it verifies a plan.
	check: {type: "must_hold", items: [for p in _plans if p.data.objectiveChecks != _|_
		if p.data.status =~ _started if p.data.status !~ _finished {
		at:    p.at
		field: "objectiveChecks"
		holds: len(*p.data.objectiveChecksBaseline.results | []) >= len(p.data.objectiveChecks)
		message: "objectiveChecksBaseline lacks a result for some of these"
	}]}
}]
