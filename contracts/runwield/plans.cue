// Package runwield holds the rules of RunWield, from gandazgul/runwield. A
// contract that embeds the package has them all, and may tighten its sets.
package runwield

import (
	"regexp"
	"strings"
)

given: _

sets: plans: {
	files: ["docs/plans/**/*.md"]
	exclude: ["docs/plans/*/**/manual-qa.md"]
	contract: "builtin:runwield-plan"
	defaults: {status: "draft", classification: "PLANNED_CHANGE", parentPlan: "", humanReviewDecision: ""}
}

// Statuses, as patterns. `completed` is an old name of `verified`.
_proven:   "^(validated|verified|completed)$"
_finished: "^(validated|verified|completed|user_verified)$"
_reviewed: "^(validated_reviewer|reviewed|validated|verified|completed)$"
_started:  "^(in_progress|failed|implemented|validated_ci|validated_reviewer|reviewed|validated|verified|completed|user_verified)$"
_statuses: "\(_started)|^(draft|feedback|in_review|approved|ready_for_decomposition|ready_for_work|closed_without_verification|on_hold)$"

_filled: #"\S"#
_commit: "^[0-9a-fA-F]{40}$"

// A plan keeps its name when it is archived.
_affixes: #"^docs/plans/(archived/)?|\.md$"#

_plans: given.sets.plans
_name: {for p in _plans {(p.at): regexp.ReplaceAll(_affixes, p.path, "")}}
_leftOut: [for path in given.left_out {regexp.ReplaceAll(_affixes, path, "")}]

_epics: [for p in _plans if p.data.classification == "PROJECT" {at: p.at, data: p.data}]
_claimed: [for p in _plans if p.data.status =~ _proven if p.data.classification != "PROJECT" {at: p.at, data: p.data}]

// The evidence that git can be asked about. delivery_evidence reports what is malformed.
_merges: [for p in _claimed let e = p.data.deliveryEvidence
	if e.executionCommit != _|_ if e.targetBranch != _|_ if e.executionCommit =~ _commit if e.targetBranch =~ _filled {
		at:     p.at
		commit: e.executionCommit
		branch: e.targetBranch
		since:  *e.targetHeadBeforeMerge | ""
	}]

// The plans that go by each name, by each name less its NN- prefix, and by each planId.
_byName: {for p in _plans {(_name[p.at]): (p.at): p.data.status}, for name in _leftOut {(name): unreadable: "unknown"}}
_byShortName: {for name, _ in _byName {(regexp.ReplaceAll("(^|/)[0-9]+-([^/]*)$", name, "$1$2")): (name): true}}
_byID: {for p in _plans if p.data.planId != _|_ {(p.data.planId): (_name[p.at]): true}}

_dependencies: [for p in _plans if p.data.dependencies != _|_ for n, written in p.data.dependencies {
	let full = [if strings.Contains(written, "/") || p.data.parentPlan == "" {written}, "\(p.data.parentPlan)/\(written)"][0]

	// An archived folder may have been renamed, while its plans still name their old parent.
	let beside = regexp.ReplaceAll("[^/]*$", _name[p.at], "") + written
	at:      p.at
	field:   "dependencies[\(n)]"
	started: p.data.status =~ _started
	to: [
		if _byName[full] != _|_ {full},
		if _byShortName[full] != _|_ if len(_byShortName[full]) == 1 for name, _ in _byShortName[full] {name},
		if _byID[written] != _|_ for name, _ in _byID[written] {name},
		if strings.HasPrefix(p.path, "docs/plans/archived/") if _byName[beside] != _|_ {beside},
		full,
	][0]
}]

_ledgers: [for p in _plans if p.data.validationCheckpoint.reviewState.reviewLedger != _|_ {
	at:     p.at
	data:   p.data
	ledger: p.data.validationCheckpoint.reviewState.reviewLedger
}]

_byUser: [for p in _plans if p.data.status == "user_verified" {_name[p.at]}]

notes: [
	"RunWield: \(len(_plans)) plans, of which \(len(_claimed)) claim to be verified: \(len(_merges)) by a commit, and \(len(_claimed)-len(_merges)) by nothing that git can check.",
	if len(_byUser) > 0 {"RunWield: \(len(_byUser)) user_verified, on a person's word alone and counted apart: \(strings.Join(_byUser, ", "))."},
]
