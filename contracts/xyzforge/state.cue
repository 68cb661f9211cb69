// Package xyzforge holds the rules of XYZ Forge, from HiQS-Labs/XYZ-forge. A
// contract that embeds the package has them all, and may tighten its sets.
package xyzforge

import (
	"list"
	"regexp"
	"strings"
)

given: _
git_facts: ["head", "changed"]

sets: [string]: allow_empty: *true | bool
sets: {
	marathons: {
		files: ["**/MARATHON.yaml", "**/MARATHON-*.yaml"]
		exclude: [".xyz/**", "**/{node_modules,fixtures,testdata}/**"]
		contract: "builtin:xyz-forge-marathon"
	}
	relays: {files: ["{marathon-system,phases}/*/RELAY.md"], format: "text"}
	escalations: {files: ["{marathon-system,phases}/*/ESCALATION.md"], format: "text"}
	gate: {files: ["validate.sh"], format: "text"}
	tests: {files: ["test/*.sh"], format: "text"}

	// Git ignores these, so CI has them only if they are handed over.
	receipts: {files: [".xyz/receipts/*.json"], defaults: {sha: "", exit_code: "", gate: "", scope: "", mode: ""}}
	text_receipts: {files: [".gate-evidence/*.txt"], format: "text"}
	events: {files: [".tick/events/*.jsonl"], contract: "builtin:xyz-forge-event", defaults: {task: "", epoch: 0, force: false, paths: []}}
}

// The first group of the first match of a pattern in a text, or "".
_first: {
	pattern: string
	text:    string
	out: [if text =~ pattern {regexp.FindSubmatch(pattern, text)[1]}, ""][0]
}

// XYZ Forge cuts each value of a plan at " #", even inside quotes.
_phases: [for m in given.sets.marathons for n, phase in m.data.phases {
	at:    m.at
	field: "phases[\(n)]"
	data:  phase
	id:    "\(phase.id)"

	// Phase ids repeat between plans, so the folder of a phase's relay starts with its plan's name.
	let plan = "\(*m.data.name | "")"
	lane: [if plan != "" {"\(plan)--\(phase.id)"}, "\(phase.id)"][0]
	artifacts: [for path in strings.Split(strings.Split(*phase.artifact | "", " #")[0], ",") if path =~ #"\S"# {strings.TrimSpace(path)}]
}]

_relays: [for r in given.sets.relays {
	at:     r.at
	folder: strings.TrimSuffix(r.path, "/RELAY.md")
	lane:   strings.Split(r.path, "/")[1]
	task: (_first & {pattern: #"marathon-drive:.*?\btask=([A-Za-z0-9._-]+)"#, text: r.data}).out
	status: (_first & {pattern: #"(?m)^STATUS:[ \t]*(.*?)[ \t]*$"#, text: r.data}).out
}]

_allEscalations: [for e in given.sets.escalations {
	at:     e.at
	folder: strings.TrimSuffix(e.path, "/ESCALATION.md")
	task: (_first & {pattern: #"(?m)^task:[ \t]*(\S+)"#, text: e.data}).out
	reason: (_first & {pattern: #"(?m)^reason:[ \t]*(\S+)"#, text: e.data}).out
}]

// The folders that use each task. A task is named after its phase's id, so it repeats between plans too.
_foldersOf: {for user in list.Concat([_relays, _allEscalations]) if user.task != "" {(user.task): (user.folder): true}}

// The folders whose phase an event approves. An event names only a task. Where several folders use that task,
// it approves the one whose relay the task's last claim before it held.
_approved: {for e in given.sets.events if e.data.type == "marathon.phase.approved"
	let task = "\(e.data.task)" if _foldersOf[task] != _|_
	let claims = [if _byTask[task] != _|_ for c in _byTask[task] if c.type == "task.claimed" if c.ts <= e.data.ts {c.paths}]
	let held = [for n, paths in claims if n == len(claims)-1 for path in paths {path}]
	for folder, _ in _foldersOf[task] if len(_foldersOf[task]) == 1 || list.Contains(held, "\(folder)/RELAY.md") {
		(folder): true
	}
}

// The escalations of phases that were not approved afterwards.
_escalations: [for e in _allEscalations if _approved[e.folder] == _|_ {e}]

// A change runs the phases whose relay it edits. Early versions named the folder after the phase's id alone.
_editedRelays: [for r in _relays if list.Contains(given.git.changed, r.at) {
	r
	let byLane = [for p in _phases if p.lane == r.lane {p}]
	phases: [if len(byLane) > 0 {byLane}, [for p in _phases if p.id == r.lane {p}]][0]

	// Plans with one name are one plan: a retry repeats a phase of it. Plans with none are told apart by their files.
	plans: {for p in phases {"\([if p.lane == p.id {p.at}, p.lane][0])": true}}
}]
_running: [for r in _editedRelays if len(r.plans) == 1 for p in r.phases {p}]

_hasReceipts: len(given.sets.receipts)+len(given.sets.text_receipts) > 0
_receipt: [for r in given.sets.receipts if r.path == ".xyz/receipts/\(given.git.head).json" {r}]
_textReceipt: [if len(_receipt) == 0 for r in given.sets.text_receipts if r.path == ".gate-evidence/\(given.git.head).txt" {r}]

// The exit code of a gate that was killed at a cap.
_killed: 108

// The scripts in the TESTS array of validate.sh, each with its gate-evidence comments outside heredocs.
_scripts: {for t in given.sets.tests {(t.path): t.data}}
_tests: [for g in given.sets.gate
	let array = (_first & {pattern: #"(?m)^[ \t]*TESTS=\(([^)]*)\)"#, text: regexp.ReplaceAll(#"(?m)(^|[ \t])#.*$"#, g.data, "")}).out
	for word in strings.Fields(array) {
		gate: g.at
		name: strings.Trim(word, #""'"#)
		path: "test/" + strings.TrimPrefix(name, "test/")
		let text = *_scripts[path] | ""
		let opener = #"<<-?[ \t]*['"\\]?"#
		let heredocs = [if text =~ opener+#"[A-Za-z_]"# for match in regexp.FindAllSubmatch(opener+#"([A-Za-z_]\w*)"#, text, -1) {
			#"\#(opener)\#(match[1])\b(?s:.*?)\n\t*\#(match[1])$"#
		}]
		let code = [if len(heredocs) > 0 {regexp.ReplaceAll("(?m)"+strings.Join(heredocs, "|"), text, "")}, text][0]
		let comment = #"(?m)^[ \t]*#[ \t]*gate-evidence:(.*)$"#
		claims: [if code =~ comment for match in regexp.FindAllSubmatch(comment, code, -1) {match[1]}]
	}]

notes: [
	if !_hasReceipts {"XYZ Forge: .xyz/receipts and .gate-evidence were not handed over, so the gate's result for the head commit was not checked."},
	if len(given.sets.events) == 0 {"XYZ Forge: .tick/events was not handed over, so owners and overlapping claims were not checked."},
	for r in _editedRelays if len(r.plans) == 0 if len(_running) > 0 {"XYZ Forge: no plan has the phase of \(r.at), so it adds nothing to the path allowlist."},
	if len(_running) == 0 {"XYZ Forge: this change edits the relay of no phase in a plan, so the path allowlist was not checked."},
]
