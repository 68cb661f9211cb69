//go:build !race

package schema_test

import (
	"testing"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

// A run judges thousands of these, and CUE's evaluator would allocate. So does the race detector.
func TestRailyardShapesAreNative(t *testing.T) {
	for definition, text := range map[string]string{
		"#Ticket": `{"title": "t",
			"sections": {"Task": {"level": 2}, "Scope": {"level": 2}, "Acceptance Checks": {"level": 2}},
			"front_matter": {"ticket_id": "a", "epic_id": "a", "task_mode": "a", "task_type": "a", "priority": "low",
			"validator_required": "false", "validator_gate_reason": "a"}}`,
		"#Result": `{"ticket_id": "a", "runner_status": "done", "summary": "a", "created_at": "a",
			"files_changed": [], "validation": [], "notes": ["a", {"b": 1}],
			"runner_trace": {"platform_name": null, "agent_profile": "a", "attempts": 1, "commands": [],
			"blocker_category": null, "next_action": null, "more": 1}}`,
	} {
		compiled, err := schema.FromCUE(embedded(t, "railyard", definition), &contracts.Guard{})
		if err != nil {
			t.Fatal(err)
		}
		v := parse(t, text)
		entry := &reports.Entry{}
		judge := compiled.Judge("d.json", entry, checks.Screen{})
		allocations := testing.AllocsPerRun(200, func() { err = judge.Document(v) })
		if allocations > 20 || err != nil || entry.Count > 0 {
			t.Errorf("%s: %v allocations, %v\n%s", definition, allocations, err, describe(entry))
		}
	}
}
