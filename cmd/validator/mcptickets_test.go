package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestMCPRulesOnWrites(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	const gateless = "validator_required: false\nvalidator_gate_reason: prose\n"
	a.yard.ticket("SYSTEM-001", "SYSTEM-001", gateless+"write_paths: src/**; out; Makefile")
	a.yard.ticket("SYSTEM-002", "SYSTEM-002", gateless+"write_paths: src/shared/**\nvalidator_risk_level: low")
	a.yard.ticket("SYSTEM-003", "SYSTEM-003", gateless)
	a.yard.result("SYSTEM-003", "done", "")
	a.Write("validator.cue", `policy: protected: ["Makefile", "ci/**"]`)
	a.Link("src/link.cue", "../contracts/orders.cue")
	a.Remove("docs/domain/outbox")
	a.Commit("Draft more tickets")
	// Neither of these edits is in the base, so neither counts.
	a.yard.ticket("SYSTEM-001", "SYSTEM-001", gateless+"write_paths: README.md")
	a.Write("validator.cue", "")
	for _, c := range []struct{ ticket, path, decision, reason string }{
		{"SYSTEM-001", "src/new/main.go", "allow", "within the ticket's write_paths"},
		{"SYSTEM-001", a.Path("src/main.go"), "allow", "within"},
		{"SYSTEM-001", "docs/system/outbox/SYSTEM-001.result.json", "allow", "the ticket's result"},
		{"DOMAIN-001", "notes.txt", "allow", "nothing reserves it"},
		{"SYSTEM-001", "docs/system/inbox/SYSTEM-001.md", "warn", "only tick its boxes"},
		{"SYSTEM-001", "src/shared/a.go", "warn", "also the work of SYSTEM-002"},
		{"SYSTEM-001", "out/orders.jsonl", "warn", "also the work of DOMAIN-001"},
		{"SYSTEM-001", "Makefile", "warn", "will ask for approval"},
		{"SYSTEM-002", "README.md", "warn", "outside the ticket's write_paths"},
		{"SYSTEM-001", "src/../README.md", "block", "outside the ticket's write_paths"},
		{"SYSTEM-001", "src/link.cue", "block", "a term"},
		{"DOMAIN-001", "ci/run", "block", "a term"},
		{"DOMAIN-001", "validator.cue", "block", "a term"},
		{"DOMAIN-001", "data/orders.csv", "block", "a term"},
		{"DOMAIN-001", "shapes/order.cue", "block", "a term"},
		{"DOMAIN-001", "evidence/DOMAIN-001.validator-report.json", "block", "never written by hand"},
		{"DOMAIN-001", "docs/system/outbox/SYSTEM-001.result.json", "block", "the result of other work"},
		{"DOMAIN-001", "railyard/.workflow/scratch.txt", "block", "only git and Railyard"},
		{"SYSTEM-003", "README.md", "block", "accepted and closed"},
		{"SYSTEM-404", "README.md", "block", "no ticket"},
	} {
		call := fmt.Sprintf(`{"ticket_id": %q, "kind": "write", "path": %q}`, c.ticket, c.path)
		a.expect("check_action", call, `"decision": "`+c.decision, c.reason)
	}
	a.expect("check_action", `{"ticket_id": "DOMAIN-001", "kind": "write"}`, "error: give the kind")
}

func TestMCPRulesOnRetries(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	const retry = `{"ticket_id": "DOMAIN-001", "kind": "retry"}`
	a.expect("check_action", retry, `"allow"`, "0 of 3")
	a.expect("check_action", `{"ticket_id": "DOMAIN-001", "kind": "retry", "failed_attempts": 3}`, `"block"`)
	a.yard.result("DOMAIN-001", "blocked", `"runner_trace": {"attempts": 1},`)
	a.expect("check_action", retry, `"warn"`, "says blocked")
	a.yard.result("DOMAIN-001", "blocked", `"runner_trace": {"attempts": 3},`)
	a.expect("check_action", retry, `"block"`)
	a.Remove("docs/domain/outbox")
	a.yard.move("DOMAIN-001", "sync", "claim", "stale", "claim", "done", "reject")
	a.expect("check_action", retry, `"warn"`, "this is the last")
	a.yard.move("DOMAIN-001", "claim", "done", "reject")
	a.expect("check_action", `{"ticket_id": "DOMAIN-001", "kind": "retry", "failed_attempts": 1}`, `"block"`, "3 of 3")
}

func TestMCPValidatesAsRailyard(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.yard.move("DOMAIN-001", "sync", "claim")
	const state = `{"lane": %q, "ticket_id": %q, "expected_status": %q, "expected_actor": "runner"}`
	a.expect(
		"validate_ticket_state",
		fmt.Sprintf(state, " Domain ", "DOMAIN-001", "running"),
		`{"valid": true,"lane": "domain","ticket_id": "DOMAIN-001","expected_status": "running",`+
			`"expected_actor": "runner","actual_status": "running","actual_actor": "runner",`+
			`"ticket": {"ticket_id": "DOMAIN-001","epic_id": "DOMAIN-001","task_mode": "general","task_type": null,`+
			`"priority": "low","inbox_path": "docs/domain/inbox/DOMAIN-001.md",`+
			`"outbox_path": "docs/domain/outbox/DOMAIN-001.result.json","status": "running",`+
			`"next_actor": "runner","runner_result": null,"review_result": null,`+
			`"supersedes_ticket_id": null,"parent_ticket_id": null,"summary": null,"claimed_by": "runner-1",`+
			`"claimed_at": null,"created_at": "then","updated_at": "now"},"errors": []}`,
	)
	a.expect("validate_ticket_state", fmt.Sprintf(state, "domain", "DOMAIN-001", "ready"), `"valid": false`,
		`"errors": ["status mismatch: expected ready, got running"]`)
	a.expect("validate_ticket_state", fmt.Sprintf(state, "system", "DOMAIN-001", "ready"), `"valid": false`,
		`"actual_status": null,"actual_actor": null,"ticket": null`)
	a.expect("validate_ticket_state", fmt.Sprintf(state, "other", "DOMAIN-001", "ready"), "error: lane")
	a.expect("validate_ticket_state", fmt.Sprintf(state, "domain", " ", "ready"), "error: ticket_id")
	a.expect("validate_ticket_state", fmt.Sprintf(state, "domain", "DOMAIN-001", " "), "error: expected_status")

	const tool = "validate_result_payload"
	const ticket = `{"lane": "domain", "ticket_id": "DOMAIN-001"` // each call closes the brace
	a.expect(
		tool,
		ticket+"}",
		fmt.Sprintf(`{"valid": true,"lane": "domain","ticket_id": "DOMAIN-001","outbox_path": %q,`+
			`"runner_status": "done","expected_runner_result": null,"missing_fields": [],"errors": []}`,
			a.Path("docs/domain/outbox/DOMAIN-001.result.json")),
	)
	a.expect(tool, ticket+`, "expected_runner_result": "blocked"}`, `"valid": false`,
		"runner_status mismatch: expected blocked, got done")
	a.expect(tool, ticket+`, "outbox_path": "missing.json"}`, "error: missing.json: the file does not exist")
	a.expect(tool, `{"lane": "domain", "ticket_id": "DOMAIN-404"}`, "error: domain_ticket has no row")
	inline := func(payload string) string {
		return fmt.Sprintf(`{"lane": "system", "ticket_id": "S", "outbox_path": "ignored.json", "payload_json": %q}`,
			payload)
	}
	const whole = `{"ticket_id": "S", "runner_status": "done", "summary": "s", "created_at": "t", ` +
		`"files_changed": [], "validation": [{"status": "fail"}], "notes": [{"intended_operation": 1}]`
	a.expect(tool, inline(whole+`, "runner_trace": 1}`), `"valid": true`, `"outbox_path": null`)
	a.expect(tool, inline(whole+`, "confidence": "sure", "protocol_reads": [], "evidence": null}`), `"valid": false`,
		`"confidence: `, `"protocol_reads: `, `"evidence: `)
	answer := a.expect(tool, inline(`{}`), `"runner_status": null`,
		`"missing_fields": ["created_at","files_changed","notes","runner_status","summary","ticket_id","validation"]`)
	if count := strings.Count(answer, "a required field is missing"); count != 7 {
		t.Errorf("the contract requires %d fields:\n%s", count, answer)
	}
	a.expect(tool, inline(`[]`), "error: ")
	a.expect(tool, inline(`{"a":`), "error: ")
}
