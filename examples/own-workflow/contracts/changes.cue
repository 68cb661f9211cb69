import "list"

contract_id: "changes"

sets: changes: {
	files: ["changes/*.md"]
	contract: "contracts/change.cue"
	defaults: {after: [], signed_by: [], reviews: 0}
}
git_facts: ["changed"]

given: _ // the engine fills this in

_changes: given.sets.changes
_edited: [for c in _changes if list.Contains(given.git.changed, c.path) {c}]

rules: [{
	rule_id: "one_file_for_each_id"
	check: type: "unique_values"
	check: items: [for c in _changes {at: c.at, field: "id", value: c.data.id}]
}, {
	rule_id: "order_is_sound"
	check: {
		type: "reference_graph"
		noun: "change"
		ids: [for c in _changes {c.data.id}]
		items: [for c in _changes for n, id in c.data.after {at: c.at, field: "after[\(n)]", from: c.data.id, to: id}]
	}
}, {
	rule_id: "signed_off"
	fix:     "ask each team listed to sign"
	check: type: "required_set"
	check: items: [for c in _changes if c.data.status == "done" {
		at: c.at, field: "signed_by", required: ["qa", "security"], found: c.data.signed_by
	}]
}, {
	rule_id: "three_reviews_at_most"
	check: type: "within_cap"
	check: items: [for c in _changes {at: c.at, field: "reviews", count: c.data.reviews, cap: 3}]
}, {
	rule_id: "stays_in_scope"
	check: type: "paths_allowed"
	check: items: [if len(_edited) > 0 {
		at:    _edited[0].at
		field: "paths"
		paths: given.git.changed
		allowed: ["changes", for c in _edited for path in c.data.paths {path}]
	}]
}]

notes: ["Open changes: \(len([for c in _changes if c.data.status == "open" {c}]))."]
