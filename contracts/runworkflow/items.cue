// Package runworkflow holds the rules of Run Workflow, from oocx/tfplan2md. A
// contract that embeds the package has them all, and may tighten its sets.
package runworkflow

import (
	"list"
	"regexp"
	"strings"
)

given: _
git_facts: ["branch", "changed"]

sets: {
	table: {files: [".agents/workflow.json"], contract: "builtin:run-workflow-table"}
	roles: {files: [".agents/roles/*.md"], format: "front-matter", allow_empty: *true | bool}
	protocols: {files: ["docs/*/[0-9]*-*/work-protocol.md"], format: "text", allow_empty: *true | bool}
	states: {
		files: ["docs/*/[0-9]*-*/state.json"]
		contract:    "builtin:run-workflow-state"
		allow_empty: *true | bool
		defaults: {gates: {spec: "n/a", arch: "n/a", uat: "n/a"}, attempts: {}, arch_contested: false, open_questions: []}
	}
}

_types: {for table in given.sets.table {table.data.types}}
_stated: {for s in given.sets.states {(s.path): true}, for path in given.left_out {(path): true}}
_protocols: {for p in given.sets.protocols {(p.path): p.data}}
_roles: {for r in given.sets.roles if r.data.name != _|_ {(r.path): "\(r.data.name)"}}

// The work items whose type the table has.
_items: [for table in given.sets.table for s in given.sets.states if _types[s.data.type] != _|_ {
	at:       s.at
	state:    s.data
	type:     _types[s.data.type]
	folder:   strings.TrimSuffix(s.path, "/state.json")
	name:     strings.Split(s.path, "/")[2]
	number:   strings.Split(name, "-")[0]
	protocol: folder + "/work-protocol.md"
	after: {for gate in ["spec", "arch", "uat"] {(gate): table.data.gates[gate].after_stage}}
	trigger: table.data.uat_trigger_paths
}]

// A change delivers the item that its branch names, and any whose state or protocol it edits.
_delivered: [for i in _items
	if strings.HasPrefix(given.git.branch, "\(i.type.branch_prefix)/\(i.number)-") || list.Contains(given.git.changed, i.at) || list.Contains(given.git.changed, i.protocol) {i}]
_isEdited: {for i in _delivered {(i.at): list.Contains(given.git.changed, i.at) || list.Contains(given.git.changed, i.protocol)}}
_isDelivered: {for i in _delivered {(i.at): true}}

// The items that must pass the release gate.
_released: list.Concat([_delivered, [for i in _items if i.state.status == "done" if _isDelivered[i.at] == _|_ {i}]])
_releasedAt: [for i in _released {i.at}]

// Code fences and comments, in which a heading is none. A fence ends at one that is as long, so the longest are tried first.
_quoted: "(?ms)^ {0,3}(?:" + strings.Join([
	for length in [6, 5, 4, 3] for mark in ["`", "~"] {#"\#(mark){\#(length),}[^`\n]*\n.*?(?:^ {0,3}\#(mark){\#(length),}[ \t\r]*$|\z)"#},
	#"<!--.*?(?:-->|\z)"#,
], "|") + ")"

// The roles that an item's protocol must log, and those that it does.
_logs: [for i in _released if _protocols[i.protocol] != _|_ {
	let heading = #"(?m)^#{2,4}[ \t]+(.*?)(?:[ \t]*\(.*\))?[ \t]*$"#
	let text = regexp.ReplaceAll(_quoted, _protocols[i.protocol], "")
	at: i.protocol
	required: [for stage in i.type.gate_blocking_stages {*_roles[".agents/roles/\(stage).md"] | strings.ToTitle(strings.Replace(stage, "-", " ", -1))}]
	found: [if text =~ heading for match in regexp.FindAllSubmatch(heading, text, -1) {match[1]}]
	ignore_case: true
	message:     "this role has no entry"
}]

notes: [
	if len(_delivered) == 0 {"Run Workflow: this change delivers no work item, so whether UAT is due was not checked."},
	for i in _delivered {"Run Workflow: the release gate was applied to \(i.folder)."},
]
