package runworkflow

import (
	"list"
	"regexp"
	"strings"
)

rules: [{
	rule_id:     "work_item_type_known"
	description: "the table of stages has the type of each work item"
	fix:         "correct the type, or .agents/workflow.json"
	check: {type: "must_hold", otherwise: "blocked", items: [for s in given.sets.states {
		at: s.at, field: "type", holds: _types[s.data.type] != _|_, expected: "a type in .agents/workflow.json"
	}]}
}, {
	rule_id:     "work_item_agrees_with_table"
	description: "each work item lies in the folder of its type, and names only stages of that type"
	fix:         "correct state.json, or move the folder"
	check: {type: "must_hold", items: list.Concat([
		[for i in _items {at: i.at, field: "type", holds: i.folder == "\(i.type.folder)/\(i.name)", message: "an item of this type belongs in \(i.type.folder)"}],
		[for i in _items {at: i.at, field: "slug", holds: i.state.slug == i.name, expected: i.name}],
		[for i in _items {at: i.at, field: "stage", holds: list.Contains(i.type.stages, i.state.stage), expected: "one of " + strings.Join(i.type.stages, ", ")}],
		[for i in _items for stage, _ in i.state.attempts {
			at: i.at, field: "attempts.\(stage)", holds: list.Contains(i.type.stages, stage), message: "this type has no such stage"
		}],
	])
	}
}, {
	rule_id:     "work_item_number_unique"
	description: "no two work items have one number"
	fix:         "give the newer item the next free number"
	// A folder with only a protocol predates state.json. It keeps its number taken, whoever else of its age has it.
	_older: {for p in given.sets.protocols if _stated[strings.TrimSuffix(p.path, "work-protocol.md")+"state.json"] == _|_ {
		(strings.Split(strings.Split(p.path, "/")[2], "-")[0]): (p.at): true
	}}
	check: {type: "unique_values", items: list.Concat([
		[for number, paths in _older {at: [for path, _ in paths {path}][0], value: number}],
		[for i in _items {at: i.at, field: "slug", value: i.number}],
	])
	}
}, {
	rule_id:     "work_item_exists"
	description: "the work that a branch names or a protocol logs has a state.json"
	fix:         "commit the item's state.json, or correct the name of the branch"
	check: {type: "must_hold", items: [
		for _, t in _types if given.git.branch =~ "^\(regexp.QuoteMeta(t.branch_prefix))/[0-9]+-" {
			let name = strings.TrimPrefix(given.git.branch, t.branch_prefix+"/")
			at: "\(t.folder)/\(name)/state.json"
			holds: len([for path, _ in _stated if strings.HasPrefix(path, "\(t.folder)/\(strings.Split(name, "-")[0])-") {path}]) > 0
			message: "the branch names this work item, and there is none"
		},
		for i in _delivered if i.state.status == "done" && !_isEdited[i.at] && len(given.git.changed) > 0 {
			at:      i.at
			field:   "slug"
			holds:   given.git.branch == "\(i.type.branch_prefix)/\(i.name)"
			message: "the branch has the number of this item, which was done before, and another name"
			hint:    "give new work the next free number and its own state.json, or log the rework in this item's protocol"
		},
		for p in given.sets.protocols if list.Contains(given.git.changed, p.path) {
			at:      strings.TrimSuffix(p.path, "work-protocol.md") + "state.json"
			holds:   _stated[at] != _|_
			message: "the change edits the protocol of this work item, which has no state"
		},
	]}
}, {
	rule_id:     "work_protocol_exists"
	description: "each work item that is released has a work-protocol.md"
	fix:         "commit the protocol beside state.json"
	check: {type: "must_hold", items: [for i in _released {
		at: i.at, holds: _protocols[i.protocol] != _|_, message: "there is no readable work-protocol.md beside this file"
	}]}
}, {
	rule_id:     "roles_logged"
	description: "every required role has an entry in the protocol"
	fix:         "run each stage listed, so that it appends its ### entry"
	check: {type: "required_set", items: _logs}
}, {
	rule_id:     "gates_decided"
	description: "no gate waits for a decision or for rework"
	fix:         "have a person decide the gate, after the rework if it was rejected"
	check: {type: "must_hold", items: [for i in _released for gate, value in i.state.gates {
		at: i.at, field: "gates.\(gate)", holds: value !~ "^(pending|rework|required)$", expected: "a gate that is decided"
	}]}
}, {
	rule_id:     "spec_approved"
	description: "the specification was approved before the work went on"
	fix:         "have a person approve the specification"
	check: {type: "must_hold", items: [for i in (_past & {gate: "spec"}).items {
		at: i.at, field: "gates.spec", holds: i.state.gates.spec == "approved", expected: "approved"
	}]}
}, {
	rule_id:     "architecture_chosen"
	description: "a contested architecture was settled before the work went on"
	fix:         "have a person choose among the architect's options"
	check: {type: "must_hold", items: [for i in (_past & {gate: "arch"}).items if i.state.arch_contested || i.state.gates.arch == "contested" {
		at: i.at, field: "gates.arch", holds: i.state.gates.arch =~ #"^(approved$|chosen:\s*\S)"#, expected: "approved, or chosen: and the option"
	}]}
}, {
	rule_id:     "uat_approved"
	description: "a change to what users see has passed UAT"
	fix:         "run the UAT stage, and have a person approve it"
	check: {type: "must_hold", items: [for i in _delivered if i.type.uat_gate_after != _|_ || list.Contains(i.type.stages, i.after.uat)
		let triggers = [for path in given.git.changed if regexp.Match(i.trigger, path) {path}] if len(triggers) > 0 {
			at:    i.at
			field: "gates.uat"
			let approved = i.state.gates.uat == "approved"
			holds: approved && _isEdited[i.at]
			if !approved {
				expected: "approved"
				message:  "UAT is due, since \(triggers[0]) changed"
			}
			if approved {
				message: "UAT is due, since \(triggers[0]) changed, and this approval is older than the change"
				hint:    "log the new UAT in the item's work-protocol.md, or give the work an item of its own"
			}
		}]}
}, {
	rule_id:     "work_item_not_blocked"
	description: "no work item is released while it is blocked"
	fix:         "have a person clear what blocks the item, and set its status back"
	check: {type: "must_hold", items: [for i in _released {
		at: i.at, field: "status", holds: i.state.status != "blocked", expected: "running or done"
	}]}
}, {
	rule_id:     "rework_cap"
	description: "no work went on after a third rework of one stage"
	fix:         "set the status to blocked; the person who lets the work go on resets the counter with the status"
	check: {type: "within_cap", items: [for i in _items if i.state.status != "blocked" for stage, n in i.state.attempts {
		at: i.at, field: "attempts.\(stage)", count: n, cap: 2
	}]}
}, {
	rule_id:     "questions_have_assumptions"
	description: "each open question says what was assumed meanwhile"
	fix:         "fill in assumed"
	check: {type: "must_hold", items: [for i in _items for n, question in i.state.open_questions {
		at: i.at, field: "open_questions[\(n)].assumed", holds: (*question.assumed | "") =~ #"\S"#, expected: "the answer that was assumed"
	}]}
}]

// The items that have a gate and are released, or at a later stage than the one that it follows.
_past: {
	gate: string
	items: [for i in _items for n, stage in i.type.stages if stage == i.after[gate]
		if list.Contains(_releasedAt, i.at) || list.Contains(list.Drop(i.type.stages, n+1), i.state.stage) {i}]
}
