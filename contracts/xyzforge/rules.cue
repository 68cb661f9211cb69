package xyzforge

import (
	"encoding/json"
	"list"
	"strings"
)

rules: [{
	rule_id:     "phase_ids_unique"
	description: "no two phases of a plan have one id"
	fix:         "give each phase an id of its own"
	check: {type: "unique_values", items: [for p in _phases {at: p.at, field: p.field + ".id", group: p.at, value: p.id}]}
}, {
	rule_id:     "phase_dependencies_resolve"
	description: "each depends_on names another phase of the plan, and none leads back to itself"
	fix:         "name the one phase that must be approved first"
	check: {
		type: "reference_graph"
		noun: "phase"
		ids: {for m in given.sets.marathons {(m.at): [for phase in m.data.phases {"\(phase.id)"}]}}
		items: [for p in _phases if p.data.depends_on != _|_ if "\(p.data.depends_on)" != "" {
			at: p.at, field: p.field + ".depends_on", group: p.at, from: p.id, to: "\(p.data.depends_on)"
		}]
	}
}, {
	rule_id:     "phase_can_run"
	description: "each phase has a brief, and no value that XYZ Forge would cut short"
	fix:         "give the phase a brief, and keep \" #\" out of its values"
	check: {type: "must_hold", items: [
		for p in _phases {at: p.at, field: p.field + ".brief", holds: (*p.data.brief | "") =~ #"\S"#, expected: "the path of a brief"},
		for p in _phases for name in ["id", "brief", "artifact", "depends_on"] if p.data[name] != _|_ if strings.Contains("\(p.data[name])", " #") {
			at: p.at, field: "\(p.field).\(name)", holds: false, message: "XYZ Forge drops what follows \" #\", even inside quotes"
		},
	]}
}, {
	rule_id:     "receipt_for_head"
	description: "the gate was run on the head commit"
	fix:         "run the gate on this commit, and hand over its receipt"
	check: {type: "must_hold", items: [
		if _hasReceipts if len(_receipt)+len(_textReceipt) == 0 {
			at: ".xyz/receipts/\(given.git.head).json", holds: false, message: "the receipts that were handed over are for other commits"
		},
		for r in _receipt {at: r.at, field: "sha", holds: r.data.sha == given.git.head, expected: given.git.head},
		for r in _textReceipt {
			at: r.at, find: "commit:", holds: r.data =~ #"(?m)^commit:[ \t]*\#(given.git.head)[ \t]*$"#, message: "no line names the head commit"
		},
	]}
}, {
	rule_id:     "gate_green"
	description: "the gate passed"
	fix:         "fix what the gate found, and run it again; delete an ESCALATION.md that is settled"
	check: {type: "must_hold", items: [
		for r in _receipt if r.data.exit_code != _killed {at: r.at, field: "exit_code", holds: r.data.exit_code == 0, expected: "0"},
		for r in _textReceipt {at: r.at, find: "result:", holds: r.data =~ #"(?m)^result:[ \t]*green[ \t]*$"#, message: "the result is not green"},
		for e in _escalations if e.reason == "pre-advance-failed" {at: e.at, find: "reason:", holds: false, message: "the phase stopped at a red gate"},
	]}
}, {
	rule_id:     "gate_not_killed"
	description: "the gate ran to its end"
	fix:         "run the gate again, with higher caps or fewer tests: a killed gate says nothing of the work"
	check: {type: "must_hold", otherwise: "blocked", items: [
		for r in _receipt {at: r.at, field: "exit_code", holds: r.data.exit_code != _killed, message: "the gate was killed at a cap"},
		for e in _escalations if e.reason == "gate-killed" {at: e.at, find: "reason:", holds: false, message: "the gate was killed at a cap"},
	]}
}, {
	rule_id:     "phase_not_escalated"
	description: "no phase waits for a person"
	fix:         "settle what stopped the phase and run it again, or delete its ESCALATION.md"
	check: {type: "must_hold", items: [for e in _escalations if e.reason != "gate-killed" if e.reason != "pre-advance-failed" {
		at: e.at, find: "reason:", key: e.reason, holds: false, message: "the phase was escalated, and not approved since"
	}]}
}, {
	rule_id:     "receipt_is_full"
	severity:    "warn"
	description: "the receipt is for the whole of validate.sh"
	fix:         "run validate.sh in full, outside a marathon"
	check: {type: "must_hold", items: [
		for r in _receipt {at: r.at, field: "gate", holds: r.data.gate == "validate.sh", expected: "validate.sh"},
		for r in _receipt {at: r.at, field: "scope", holds: r.data.scope == "full", expected: "full"},
		for r in _receipt {at: r.at, field: "mode", holds: r.data.mode != "marathon", expected: "sequential or parallel"},
		for r in _textReceipt {at: r.at, holds: false, message: "a text receipt does not say how much was run"},
	]}
}, {
	rule_id:     "relay_has_one_plan"
	description: "each relay that the change edits is of one plan"
	fix:         "give each plan a name of its own, and name the relay's folder NAME--ID"
	check: {type: "must_hold", otherwise: "blocked", items: [for r in _editedRelays if len(r.plans) > 0 {
		at: r.at, key: r.lane, holds: len(r.plans) == 1, message: "several plans have this phase, so its allowlist is not known"
	}]}
}, {
	rule_id:     "changes_on_allowlist"
	description: "a change that runs phases touches only their artifacts"
	fix:         "undo the change to each path listed, or move it to a change of its own"
	check: {type: "paths_allowed", items: [if len(_running) > 0 {
		at:    _running[0].at
		field: _running[0].field + ".artifact"
		paths: given.git.changed
		allowed: [
			for p in _running for path in p.artifacts {path},
			// What the driver, the planner and the orchestrator write, beside the turns.
			for r in _editedRelays for name in ["RELAY.md", "ESCALATION.md"] {"\(r.folder)/\(name)"},
			for p in _running {p.at},
			for p in _running for other in _phases if other.at == p.at if other.data.brief != _|_ {other.data.brief},
			"CHANGELOG.md", "relay-system",
			".xyz", ".tick", ".gate-evidence", ".codebase-memory", "node_modules/.cache",
		]
		patterns: [".aider*", ".aider*/**"]
	}]}
}, {
	rule_id:     "events_by_owner"
	severity:    "warn"
	description: "only the owner of a task ended it or changed its scope"
	fix:         "claim the task first; XYZ Forge ignores these events, so the task is as it was"
	check: {type: "must_hold", items: [for t in _tasks for e in t.acts {
		at:    e.at
		key:   t.task
		holds: e.accepted
		message: [for c in e.owner if c.agent != e.agent {"non-owner-agent"}, for c in e.owner {"stale-epoch"}, "no-live-owner"][0]
	}]}
}, {
	rule_id:     "claims_disjoint"
	description: "no two live claims overlap, unless the later was forced"
	fix:         "narrow or release one of the two claims"
	check: {type: "paths_disjoint", items: [for c in _live {at: c.at, field: "paths", owner: c.task, paths: c.paths, forced: c.force}]}
}, {
	rule_id:     "claims_per_agent"
	description: "no agent holds more than two live claims"
	fix:         "finish or release one of the agent's tasks"
	check: {type: "within_cap", items: [for agent, claims in _liveByAgent {
		at: [for path, _ in claims {path}][len(claims)-1], key: agent, count: len(claims), cap: 2
	}]}
}, {
	rule_id:     "no_ungated_commit"
	description: "no commit of a phase is in the history before the phase is approved"
	fix:         "finish the phase's review, or hand over the .tick/events that approve it"
	check: {type: "git_subjects_lack", items: [for r in _relays if r.status !~ "^(Approved|Closed)$" if _approved[r.folder] == _|_ {
		at:   r.at
		find: "STATUS:"
		texts: [if r.task != "" {"relay(\(r.task)): "}, "marathon: phase \(r.lane) "]
		message: "the phase is not approved"
	}]}
}, {
	rule_id:     "tests_seen_to_fail"
	severity:    "warn"
	description: "each test of the gate declares how it was seen to fail"
	fix:         #"break the code, see the test go red, and add # gate-evidence: {"form":"deliberate-mutation","observed":true,"result":"what happened"}"#
	check: {type: "must_hold", items: [
		for t in _tests if _scripts[t.path] == _|_ {at: t.gate, find: t.name, key: t.name, holds: false, message: "test/ has no such script"},
		for t in _tests if _scripts[t.path] != _|_ if len(t.claims) != 1 {
			at: t.path, find: "gate-evidence:", holds: false, expected: "one gate-evidence comment outside heredocs", observed: "\(len(t.claims))"
		},
		for t in _tests if len(t.claims) == 1 {
			let claim = [if json.Valid(t.claims[0]) {json.Unmarshal(t.claims[0])}, {}][0]
			at:   t.path
			find: t.claims[0]
			holds: list.Contains(["deliberate-mutation", "pre-fix-replay", "controlled-bad-fixture"], *claim.form | "") &&
				(*claim.observed | false) == true && (*(claim.result & string) | "") =~ #"\S"#
			message: "the comment must be JSON with a known form, observed: true and a result"
		},
	]}
}]
