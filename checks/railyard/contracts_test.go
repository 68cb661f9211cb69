package railyard_test

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/checks/schema"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
)

func byField(rule string, v reports.Violation) string { return strings.TrimSpace(rule + " " + v.Field) }

// An edit changes a good file, and lists the rule and field of each violation that must follow.
type edit struct {
	pairs, want []string
}

func change(pairs ...string) edit { return edit{pairs: pairs} }

func (e edit) breaks(want ...string) edit { return edit{e.pairs, want} }

// schemaOf returns a violation of the schema for each field under a prefix.
func schemaOf(prefix, fields string) (want []string) {
	for field := range strings.FieldsSeq(fields) {
		want = append(want, "schema "+prefix+field)
	}
	return want
}

// required returns an edit for each field that renames it, which must be reported as its absence alone.
func required(prefix, fields string) (edits []edit) {
	for field := range strings.FieldsSeq(fields) {
		old := `"` + field + `":`
		if prefix == "front_matter." {
			old = "\n" + field + ":"
		}
		edits = append(edits, change(old, strings.Replace(old, field, "x_"+field, 1)).breaks("schema "+prefix+field))
	}
	return edits
}

// testEdits judges a file of the example or, where text is given, that text under the file's name.
func testEdits(t *testing.T, contract, file, text string, edits ...edit) {
	t.Helper()
	for _, e := range append(edits, change()) {
		t.Run(strings.Join(e.pairs, ">"), func(t *testing.T) {
			p := example(t)
			if text != "" {
				p.write(file, text)
			}
			p.edit(file, e.pairs...)
			wantFaults(t, p.check(reports.Request{Contract: "builtin:" + contract, Paths: []string{file}}), byField,
				e.want...)
		})
	}
}

func TestTicketContract(t *testing.T) {
	testEdits(
		t,
		"ticket",
		plainTicket,
		"",
		append(required("front_matter.", "ticket_id epic_id task_mode task_type priority"),
			change("priority: medium", "priority: HIGH\nparent_ticket_id:\nnote: Fix: retry #2"),
			change("\n", "\r\n"),
			change("priority: medium", "priority: urgent").breaks("schema front_matter.priority"),
			change("task_mode: general", "task_mode:").breaks("schema front_matter.task_mode"),
			change("## Task", "### Task").breaks("schema sections.Task.level"),
			change("## Scope", "```\n## Scope\n```").breaks("schema sections.Scope"),
			change("## Acceptance Checks", "## Acceptance checks").breaks("schema sections.Acceptance Checks"),
			change("DOMAIN-001", "DOMAIN-007").breaks("id_matches_file_name front_matter.ticket_id"),
			change("# DOMAIN-001 -", "# DOMAIN-0011 -").breaks("title_names_id title"),
			change("# DOMAIN-001 -", "# DOMAIN-001 –").breaks("title_names_id title"),
			change("- Describe the price list", "-").breaks("title_names_id title"),
			change("# DOMAIN-001 -", "DOMAIN-001 -").breaks("schema title", "title_names_id title"),
		)...)
}

// TestGateMetadata holds #Ticket and Ticket.Requirement to the same table.
func TestGateMetadata(t *testing.T) {
	const details = "risk_level contract_source expected_artifacts evidence_pack failure_behavior"
	type gateCase struct {
		metadata    string
		requirement railyard.Requirement
		faults      string
	}
	complete := "required: TRUE|gate_reason: r|risk_level: High|contract_source: " +
		"c|expected_artifacts: a|evidence_pack: e|failure_behavior: f"
	cases := []gateCase{
		{"risk_level: unheard of", railyard.Unknown, ""},
		{"required: False|gate_reason: r|risk_level:|contract_source:", railyard.NotRequired, ""},
		{complete, railyard.Required, ""},
		{"required: false", railyard.Invalid, "gate_reason"},
		{"gate_reason: r", railyard.Invalid, "required"},
		{"required: false|gate_reason:", railyard.Invalid, "gate_reason"},
		{"required:|gate_reason:", railyard.Invalid, "required gate_reason"},
		{"required: no|gate_reason: r", railyard.Invalid, "required"},
		{"required: true|gate_reason: r", railyard.Invalid, details},
		{strings.Replace(complete, "High", "severe", 1), railyard.Invalid, "risk_level"},
	}
	for field := range strings.FieldsSeq(details) {
		cases = append(cases,
			gateCase{regexp.MustCompile(field+`: \w+`).ReplaceAllString(complete, field+":"), railyard.Invalid, field})
	}
	for _, c := range cases {
		t.Run(c.metadata, func(t *testing.T) {
			p := example(t)
			metadata := "validator_" + strings.ReplaceAll(c.metadata, "|", "\nvalidator_") + "\n"
			p.write(
				plainTicket,
				regexp.MustCompile(`(validator_.*\n)+`).ReplaceAllString(p.read(plainTicket), metadata),
			)
			wantFaults(t, p.check(reports.Request{Contract: "builtin:ticket", Paths: []string{plainTicket}}), byField,
				schemaOf("front_matter.validator_", c.faults)...)
			if got := railyard.TicketOf(parse(t, plainTicket, p.read(plainTicket))).Requirement; got != c.requirement {
				t.Errorf("the requirement is %s, want %s", got, c.requirement)
			}
		})
	}
}

func TestEpicContract(t *testing.T) {
	testEdits(t, "epic", epicFile, "", append(
		required("front_matter.", "epic_id lane status priority"),
		change("in_progress", "Superseded", "lane: domain", "lane: system"),
		change("lane: domain", "lane: Domain").breaks("schema front_matter.lane"),
		change("in_progress", "open").breaks("schema front_matter.status"),
		change("## Summary", "## About", "## Done Definition", "## Done").
			breaks("schema sections.Summary", "schema sections.Done Definition"),
		change("epic_id: DOMAIN-E001", "epic_id: DOMAIN-E002").
			breaks("id_matches_file_name front_matter.epic_id", "title_names_id title"),
	)...)
}

func TestResultContract(t *testing.T) {
	testEdits(
		t,
		"result",
		oldResult,
		"",
		append(
			required("", "ticket_id runner_status summary files_changed validation notes created_at"),
			change(
				`"notes": []`,
				`"notes": ["a", 1, null, [], {"category": "style"}], "extra": true, `+
					`"protocol_reads": ["SKILL.md"], "evidence": []`,
			),
			change(`"done"`, `"blocked"`),
			change(`"done"`, `"Done"`).breaks("schema runner_status"),
			change(`"notes": []`, `"notes": "none"`).breaks("schema notes"),
			change(
				`"notes"`,
				`"confidence": null, "evidence": [" "], "protocol_reads": [], "runner_trace": null, "notes"`,
			).
				breaks(schemaOf("", "confidence evidence[0] protocol_reads runner_trace")...),
			change("DOMAIN-001", "DOMAIN-002").breaks("id_matches_file_name ticket_id"),
		)...)
	testEdits(
		t,
		"result",
		doneResult,
		"",
		append(
			required("runner_trace.", "platform_name agent_profile attempts commands blocker_category next_action"),
			change(`"pass"`, `"not_run"`),
			change(`"pass"`, `"fail"`).breaks("done_has_no_failed_validation validation"),
			change(`"pass"`, `" FAILED"`).breaks("done_has_no_failed_validation validation"),
			change(`"attempts": 1`, `"attempts": 0`).breaks("schema runner_trace.attempts"),
			change(`"attempts": 1`, `"attempts": true`).breaks("schema runner_trace.attempts"),
			change(`"blocker_category": null`, `"blocker_category": "command_failed"`).
				breaks("schema runner_trace.blocker_category"),
			change(`"done"`, `"partial"`).breaks("schema runner_trace.next_action"),
			change(`"done"`, `"partial"`, `"next_action": null`, `"next_action": "finish"`, `"pass"`, `"fail"`),
			change(`"done"`, `"blocked"`).breaks(schemaOf("runner_trace.", "blocker_category next_action")...),
		)...)
	testEdits(t, "result", blockedResult, "", append(
		required(
			"notes[0].",
			"category lane intended_operation commands_attempted exact_errors current_ticket_state "+
				"outbox_exists required_human_action recommended_next_action",
		),
		change("authorization_required", "bad_luck").
			breaks("schema notes[0].category", "schema runner_trace.blocker_category"),
		change(`"outbox_exists": true`, `"outbox_exists": "yes"`).breaks("schema notes[0].outbox_exists"),
	)...)
	testEdits(t, "result", "named-freely.json", example(t).read(oldResult))
}

func TestQueueContract(t *testing.T) {
	const item = `{"epic_id": "E1", "title": "t", "summary": "s", "status": "queued", "priority": "low", ` +
		`"done_definition": [], "notes": ["n"]}`
	testEdits(
		t,
		"queue",
		"queue.json",
		`{"items": [`+item+`]}`,
		append(
			required("items[0].", "epic_id title summary status priority done_definition"),
			change(item, "").breaks("schema items"),
			change(`"queued"`, `"Queued"`, `"low"`, `"LOW"`, `"n"`, `""`).
				breaks(schemaOf("items[0].", "status priority notes[0]")...),
			change(item, item+","+item).breaks("ids_unique"),
		)...)
}

func TestRecordContract(t *testing.T) {
	record := `{"record_type": "railyard.validator_report_reference.v1", "ticket_id": "T",
		"validator_role": "validator", "independence": "independent",
		"producer_identity": "ci", "report_path": "r.json", "created_at": "today",
		"report_sha256": "` + strings.Repeat("aB", 32) + `"}`
	testEdits(t, "record", "record.json", record, append(
		required(
			"",
			"record_type ticket_id validator_role independence producer_identity report_path report_sha256 created_at",
		),
		change(".v1", ".v2", `"validator"`, `"runner"`, `"independent"`, `"self"`, `"ci"`, `" "`).
			breaks(schemaOf("", "record_type validator_role independence producer_identity")...),
		change(`"aB`, `"sha256:aB`).breaks("schema report_sha256"),
		change(`"aB`, `"a`).breaks("schema report_sha256"),
	)...)
}

const (
	finding = `{"rule_id": "r", "severity": "error", "status": "pass", "message": "m", "evidence": null}`
	results = `"results": [{"artifact_path": "a", "artifact_kind": "k", "overall_verdict": "pass", ` +
		`"findings": [` + finding + `]}]`
	disagrees      = "verdict_agrees_with_findings"
	wrongVerdict   = disagrees + " overall_verdict"
	protocolReport = `{"validator_role": "validator", "contract_id": "c", "contract_version": "1",
		"overall_verdict": "pass", "confidence": "high", "artifact_summary": {},
		"findings": [` + finding + `], "missing_evidence": [], "recommended_next_action": "go on",
		"validated_artifacts": ["a"], "commands_run": [], "notes": null}`
)

func judged(verdict, severity, status string) edit {
	return change(
		`"overall_verdict": "pass"`,
		`"overall_verdict": "`+verdict+`"`,
		`"error"`,
		`"`+severity+`"`,
		`"status": "pass"`,
		`"status": "`+status+`"`,
	)
}

var verdictEdits = []edit{
	judged("pass", "warn", "fail"),
	judged("pass", "error", "not_applicable"),
	judged("fail", "error", "fail"),
	judged("blocked", "info", "blocked"),
	judged("inconclusive", "warn", "inconclusive"),
	judged("human_review_required", "warn", "fail"),
	judged("pass", "error", "fail").
		breaks(disagrees),
	judged("pass", "info", "blocked").breaks(disagrees),
	judged("pass", "warn", "inconclusive").breaks(disagrees),
	judged("fail", "warn", "fail").
		breaks(wrongVerdict),
	judged("blocked", "error", "fail").breaks(wrongVerdict),
	judged("inconclusive", "error", "pass").breaks(wrongVerdict),
}

func TestProtocolReportContract(t *testing.T) {
	testEdits(t, "report", "r.json", protocolReport, verdictEdits...)
	testEdits(t, "report", "r.json", protocolReport, required("findings[0].", "rule_id severity message evidence")...)
	testEdits(t, "report", "r.json", protocolReport, append(
		required(
			"",
			"validator_role contract_id contract_version overall_verdict confidence artifact_summary findings "+
				"missing_evidence recommended_next_action commands_run notes",
		),
		change(`"notes"`, results+`, "notes"`),
		change(`"notes": null`, results).breaks("schema notes"),
		change(finding, finding+","+finding),
		change(`"validator"`, `"runner"`, `"high"`, `"sure"`).breaks("schema validator_role", "schema confidence"),
		change(`["a"]`, `[]`).breaks(wrongVerdict),
	)...)
}

func TestArtifactReportContract(t *testing.T) {
	const report = `{"contract_id": "c", "contract_version": "1", ` + results + `}`
	review := judged("human_review_required", "error", "pass")
	testEdits(t, "report", "report.json", report, verdictEdits...)
	testEdits(t, "report", "other.json", report, review, change(finding, finding+","+finding))
	testEdits(
		t,
		"report",
		"report.json",
		report,
		append(required("results[0].", "artifact_path artifact_kind overall_verdict findings"),
			change(`, "evidence": null`, ""),
			change(finding, "").breaks("schema results[0].findings"),
			change(finding, finding+","+finding).breaks(disagrees),
			review.breaks(wrongVerdict),
			change(append([]string{`"findings"`, `"notes": "ask the owner", "findings"`}, review.pairs...)...),
		)...)
}

func TestInputAndContractContracts(t *testing.T) {
	testEdits(
		t,
		"input",
		"in.json",
		`{"artifacts": [{"path": "a", "kind": "source"}], "risk_level": "low", "own_slot": 1}`,
		append(required("artifacts[0].", "path kind"), change(`"low"`, `"none"`).breaks("schema risk_level"))...)
	testEdits(t, "contract", "c.json", `{"$schema": "contract.schema.json", "rules": [{"rule_id": "r"}]}`,
		change(`"rules"`, `"rule"`).breaks("schema rule"))
}

// The loader trusts a built-in contract, and holds a copy of one to #Contract.
func TestBuiltinsAreContracts(t *testing.T) {
	loader := contracts.Loader{Guard: &contracts.Guard{}}
	loader.Conform = func(name string, document data.Value, path string) error {
		definition, err := (&contracts.Loader{Guard: loader.Guard}).Definition(name)
		if err != nil {
			return err
		}
		return schema.Conform(definition, document, path, loader.Guard)
	}
	loader.Read = func(name string, _ reports.Role) ([]byte, error) {
		if name == "misspelt.cue" {
			return []byte(`sets: a: {files: ["a"], contrat: "c.cue"}`), nil
		}
		return os.ReadFile("../../contracts/builtin/" + name)
	}
	for _, name := range contracts.Builtins() {
		if contract, err := loader.Contract(name + ".cue"); err != nil || !contract.HasCheck() {
			t.Errorf("%s is no contract with a check: %v", name, err)
		}
	}
	if _, err := loader.Contract("misspelt.cue"); err == nil {
		t.Error("a misspelt field was accepted")
	}
}

func TestCorpus(t *testing.T) {
	const root = "../../../shared/corpus/railyard"
	if _, err := os.Stat(root); err != nil {
		t.Skip("Railyard's own examples are not beside the repository")
	}
	for pattern, contract := range map[string]string{
		"b-example.json": "result", "queue.json": "queue", "*contract.json": "contract",
		"report.json": "report", "*-input.json": "input",
	} {
		request := reports.Request{Contract: "builtin:" + contract, Paths: []string{path.Join("examples/*", pattern)}}
		wantFaults(t, run(t, os.DirFS(root), request), inFull)
	}
	wantFaults(t, run(t, os.DirFS(root), reports.Request{}), inFull)
}
