package railyard_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

func parse(t *testing.T, path, text string) checks.Document {
	t.Helper()
	var options source.Options
	if strings.HasSuffix(path, ".md") {
		options.Format = railyard.Format
	}
	value, err := source.ParseOne(path, []byte(text), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	return checks.Document{Path: path, Value: value}
}

func wantModel[T any](t *testing.T, got, want T) {
	t.Helper()
	line := cmp.Comparer(func(a, b reports.Position) bool { return a.Line == b.Line })
	if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(checks.Document{}), line); diff != "" {
		t.Error(diff)
	}
}

func line(n int) reports.Position { return reports.Position{Line: n} }

func TestClassify(t *testing.T) {
	for path, want := range map[string]string{
		"docs/system/inbox/SYSTEM-001.md":           "ticket SYSTEM-001",
		"docs/domain/epics/DOMAIN-E1.2.md":          "epic DOMAIN-E1.2",
		"docs/domain/outbox/DOMAIN-001.result.json": "result DOMAIN-001",
		"docs/domain/outbox/DOMAIN-001.json":        " ",
		"docs/domain/inbox/old/DOMAIN-001.md":       " ",
		"docs/templates/inbox/DOMAIN-001.md":        " ",
		"vendor/docs/system/inbox/SYSTEM-001.md":    " ",
	} {
		if kind, id := railyard.Classify(path); string(kind)+" "+id != want {
			t.Errorf("%s is %q %q, want %q", path, kind, id, want)
		}
	}
}

func TestTicketOf(t *testing.T) {
	text := strings.Join([]string{
		"---",
		"ticket_id: SYSTEM-002",
		"epic_id: `DOMAIN-E001`",
		"parent_ticket_id: SYSTEM-001",
		"supersedes_ticket_id: None",
		`outbox_result_path: .\results\2.json`,
		"validator_required: True",
		"validator_gate_reason: Money: cents #1",
		"validator_risk_level: LOW",
		"validator_contract_source: Acceptance Checks and `c.json`",
		"validator_expected_artifacts: `a.csv`; b c.json;",
		"validator_evidence_pack: the log",
		"validator_failure_behavior: reject",
		"write_paths: `src/**`;docs/*.md",
		"---",
		"## Scope",
		"Only this.",
		"## Acceptance Checks",
		"- [ ] open",
		"- plain",
		"  - [X] nested",
		"```",
		"- [ ] fenced",
		"```",
	}, "\n")
	wantModel(t, railyard.TicketOf(parse(t, "docs/system/inbox/other.md", text)), railyard.Ticket{
		ID:              "SYSTEM-002",
		Lane:            "system",
		EpicID:          "DOMAIN-E001",
		ParentID:        "SYSTEM-001",
		ResultPath:      "results/2.json",
		Requirement:     railyard.Required,
		Risk:            contracts.Low,
		GateReason:      "Money: cents #1",
		ContractSource:  "Acceptance Checks and `c.json`",
		FailureBehavior: "reject",
		ExpectedArtifacts: []string{
			"a.csv",
			"b c.json",
		},
		EvidencePack: []string{"the log"},
		WritePaths:   []string{"src/**", "docs/*.md"},
		Scope:        "Only this.",
		Acceptance: []railyard.Acceptance{
			{Text: "open", Box: true, At: line(19)},
			{Text: "plain", At: line(20)},
			{Text: "nested", Box: true, Checked: true, At: line(21)},
		},
	})
}

func TestTicketDefaults(t *testing.T) {
	wantModel(
		t,
		railyard.TicketOf(
			parse(t, "docs/domain/inbox/DOMAIN-007.md", "---\nepic_id: DOMAIN-007\noutbox_result_path:\n---\n"),
		),
		railyard.Ticket{
			ID:          "DOMAIN-007",
			Lane:        "domain",
			ResultPath:  "docs/domain/outbox/DOMAIN-007.result.json",
			Requirement: railyard.Unknown,
			Risk:        contracts.Medium,
		},
	)
}

func TestRiskIsReadWhateverTheGate(t *testing.T) {
	for written, want := range map[string]contracts.Risk{
		"": contracts.Medium, "Low": contracts.Low, "HIGH": contracts.High, "critical": contracts.High,
	} {
		text := "---\nvalidator_required: false\nvalidator_gate_reason: r\nvalidator_risk_level: " + written + "\n---\n"
		if got := railyard.TicketOf(parse(t, "t.md", text)).Risk; got != want {
			t.Errorf("%q is %s, want %s", written, got, want)
		}
	}
}

func TestEpicOf(t *testing.T) {
	const text = "---\nstatus: Done\nlane: system\nlinked_ticket_id: DOMAIN-001\n" +
		"---\n## Done Definition\n1. Shipped\n" +
		"## Blocked By Epics\n- `None`.\n- `SYSTEM-E001`\n  for its schema\n" +
		"## Blocked By External\n- none\n- A contract is signed\n"
	epic := railyard.EpicOf(parse(t, "docs/domain/epics/DOMAIN-E001.md", text))
	wantModel(t, epic, railyard.Epic{
		ID:             "DOMAIN-E001",
		Lane:           "domain",
		Status:         "done",
		LinkedTicketID: "DOMAIN-001",
		DoneDefinition: []railyard.Item{{Text: "Shipped", At: line(7)}},
		BlockedByEpics: []railyard.Item{
			{Text: "SYSTEM-E001", At: line(10)},
		},
		BlockedByExternal: []railyard.Item{{Text: "A contract is signed", At: line(14)}},
	})
	bare := railyard.EpicOf(parse(t, "e.md", "---\n---\n"))
	if !epic.Closed() || bare.Closed() || bare.Status != "queued" {
		t.Errorf("a done epic is closed: %t; one with no status is %s", epic.Closed(), bare.Status)
	}
}

func TestResultOf(t *testing.T) {
	const text = `{"runner_status": "blocked", "files_changed": ["a b.go", {"path": "c"}], "evidence": ["log"],
		"runner": "ada", "validation": ["looked",
			{"command": "make", "status": "fail", "summary": "red"}],
		"runner_trace": {"agent_profile": "coder", "runner": "ada", "attempts": 3,
			"blocker_category": "command_failed", "next_action": "retry"}}`
	wantModel(t, railyard.ResultOf(parse(t, "docs/system/outbox/SYSTEM-001.result.json", text)), railyard.Result{
		TicketID:     "SYSTEM-001",
		Status:       railyard.StatusBlocked,
		FilesChanged: []string{"a b.go", `{"path":"c"}`},
		Evidence:     []string{"log"},
		Validation: []railyard.Validation{
			{Summary: "looked", At: line(2)},
			{Command: "make", Status: "fail", Summary: "red", At: line(3)},
		},
		Attempts:        3,
		BlockerCategory: "command_failed",
		NextAction:      "retry",
		Runners:         []string{"ada", "coder"},
	})
}
