package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/internal/pgtest"
)

// An agent is the SDK's client, talking to the real program about the project in testdata/fixtures/migration.
type agent struct {
	*gittest.Repo
	t       *testing.T
	yard    *yard
	session *sdk.ClientSession
}

func newAgent(t *testing.T, flags ...string) *agent {
	a := &agent{Repo: gittest.New(t), t: t}
	a.yard = &yard{dir: a.Dir, check: a.must}
	t.Cleanup(a.yard.close)
	a.must(os.CopyFS(a.Dir, os.DirFS("../../testdata/fixtures/migration/base")))
	a.Write(".gitignore", "railyard\n")
	a.Commit("Draft the ticket")
	a.must(os.CopyFS(a.Dir, os.DirFS("../../testdata/fixtures/migration/work")))
	server := exec.Command("validator", append([]string{"mcp", "--project-root", a.Dir}, flags...)...)
	server.Stderr = t.Output()
	var err error
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	a.session, err = client.Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	a.must(err)
	t.Cleanup(func() { a.must(a.session.Close()) })
	return a
}

func (a *agent) must(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// call returns a tool's answer on one line, or its error after "error: ".
func (a *agent) call(tool, arguments string) string {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{
		Name:      tool,
		Arguments: json.RawMessage(arguments),
	})
	a.must(err)
	text := result.Content[0].(*sdk.TextContent).Text
	if len(text) > 48<<10 {
		a.t.Errorf("%s answered with %d bytes", tool, len(text))
	}
	if result.IsError {
		return "error: " + text
	}
	if result.StructuredContent == nil {
		a.t.Errorf("%s gave no structured content", tool)
	}
	endsInWhatToFix := regexp.MustCompile(`(?s)\n  "what_to_fix": \[(\n    "[^\n]*)*\s*\]\n}\n$`)
	if !strings.HasPrefix(tool, "validate_") && !endsInWhatToFix.MatchString(text) {
		a.t.Errorf("%s does not end in what to fix:\n%s", tool, text)
	}
	return regexp.MustCompile(`\n *`).ReplaceAllString(text, "")
}

func (a *agent) expect(tool, arguments string, parts ...string) string {
	a.t.Helper()
	answer := a.call(tool, arguments)
	for _, part := range parts {
		if !strings.Contains(answer, part) {
			a.t.Errorf("%s %.200s lacks %q:\n%.3000s", tool, arguments, part, answer)
		}
	}
	return answer
}

func (a *agent) hides(answer string, secrets ...string) {
	a.t.Helper()
	for _, secret := range secrets {
		if strings.Contains(answer, secret) {
			a.t.Errorf("the answer shows %q:\n%s", secret, answer)
		}
	}
}

const (
	passes = `"verdict": "pass"`
	fails  = `"verdict": "fail"`
	blocks = `"verdict": "blocked"`
)

func TestMCPJudges(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	tools, err := a.session.ListTools(t.Context(), nil)
	a.must(err)
	var names []string
	for _, tool := range tools.Tools {
		names = append(names, tool.Name)
		if !tool.Annotations.ReadOnlyHint {
			t.Errorf("%s is not marked read-only", tool.Name)
		}
	}
	slices.Sort(names)
	const want = "check check_action explain gate reconcile status validate_result_payload validate_ticket_state"
	if diff := cmp.Diff(strings.Fields(want), names); diff != "" {
		t.Error(diff)
	}
	if _, err := a.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "run"}); err == nil {
		t.Error("an unknown tool was called")
	}
	result, err := a.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "check"})
	if err != nil || result.IsError {
		t.Errorf("check with no arguments: %v, %v", result, err)
	}

	a.expect("check", `{"contract": "contracts/orders.cue"}`, passes, `"what_to_fix": []`)
	a.expect("check", fmt.Sprintf(`{"contract": "builtin:ticket", "paths": [%q]}`, a.Path("docs/domain/inbox")), passes)
	a.expect("check", `{"input": "in.json", "paths": ["a"]}`, "error: an input file names its own artifacts")
	a.expect(
		"reconcile",
		`{"source": "data/orders.csv", "derived": "out/orders.jsonl", "key": ["id"],
		"ignore": ["quantity", "price", "total"]}`,
		`"matched": 2`,
	)
	a.expect("reconcile", `{"source": "data/orders.csv", "derived": "out/orders.jsonl"}`, "needs a contract or a key")
	a.expect("status", `{}`, `"stage": "awaiting_review"`, `"next_command": "validator gate --ticket DOMAIN-001 --run"`,
		"[evidence_present]")
	a.expect("status", `{"id": "DOMAIN-01"}`, "error: there is no ticket", `hint: did you mean "DOMAIN-001"`)
	a.expect("explain", `{}`, `"record_identity_preservation"`, `"evidence_replays"`, `"attempts_limited"`)
	a.expect("explain", `{"rule": "ticket_accepted"}`, "superseded by an accepted replacement")
	a.expect("explain", `{"rule": "ticket_acepted"}`, "error: ", "ticket_accepted")

	a.Write("railyard/scripts/ticket.py", "") // the next command is given only where Railyard is installed
	a.expect("gate", `{}`, blocks, "[evidence_present]")
	a.must(exec.Command("validator", "gate", "--run", "--project-root", a.Dir).Run())
	a.expect("gate", `{"tickets": ["DOMAIN-001"]}`, passes, "DOMAIN-001: pass (assurance replayed)",
		"mark-review-result")
	a.Write("out/orders.jsonl", `{"id":"A","total":3}`+"\n"+`{"id":"B","total":13}`)
	a.expect("gate", `{}`, fails)
	a.expect("reconcile",
		`{"source": "data/orders.csv", "derived": "out/orders.jsonl", "contract": "contracts/orders.cue"}`, fails,
		"out/orders.jsonl:2: key B: total: expected 12, observed 13")
}

func TestMCPTakesTheSettingsThatHintsName(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.Write("bank.csv", "Account;12345\nid;amount\n1;10\n(1 row)\n")
	a.Write("page.json", `{"data": [{"id": 1, "amount": 10.004}], "next": null}`)
	a.Write("row.schema.json", `{"$ref": "https://example.com/row.json"}`)
	a.Write("vendor/row.json", `{"type": "object", "required": ["id", "amount"]}`)
	const table = `"table": {"header_row": 2, "footer_rows": 1}`

	const sides = `"source": "bank.csv", "derived": "page.json", "key": ["id"], "tolerance": "0.005"`
	a.expect("reconcile", `{`+sides+`}`, `"verdict": "blocked"`, "header_row: 2")
	a.expect("reconcile", `{`+sides+`, `+table+`}`, `"verdict": "blocked"`, "lies beside the records")
	a.expect("reconcile", `{`+sides+`, `+table+`, "derived_table": {"records": "data"}}`, passes)

	const schema = `"schema": "row.schema.json", "schema_refs": {"https://example.com/": "vendor"}`
	a.expect("check", `{"paths": ["bank.csv"], `+schema+`}`, `"verdict": "blocked"`, "header_row: 2")
	a.expect("check", `{"paths": ["bank.csv"], `+schema+`, `+table+`}`, passes)
}

func TestMCPOnlyReads(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.Write("validator.cue", `policy: commands: mark: run: ["git", "init", "ran"]`)
	before := a.Git("status", "--porcelain", "--ignored", "--untracked-files=all")
	a.expect("gate", `{}`, blocks, "[command_ran]", "[terms_unchanged]")
	a.expect("gate", `{"run": true}`, "error: ", "run")
	a.expect("gate", `{"approved_by": "architect"}`, "error: ", "approved_by")
	a.expect("validate_ticket_state",
		`{"lane": "domain", "ticket_id": "DOMAIN-001", "expected_status": "ready", "expected_actor": "runner"}`,
		"error: the project has no workflow database")
	if after := a.Git("status", "--porcelain", "--ignored", "--untracked-files=all"); after != before {
		t.Errorf("the project was\n%s\nand is\n%s", before, after)
	}

	outside := filepath.Join(t.TempDir(), "outside.json")
	a.must(os.WriteFile(outside, []byte(`{"ticket_id": "x", "runner_status": "private-text"}`), 0o666))
	relative, err := filepath.Rel(a.Dir, outside)
	a.must(err)
	a.Link("link.json", outside)
	a.yard.move("DOMAIN-001", "sync")
	for _, name := range []string{outside, relative, "link.json"} {
		for _, call := range [][2]string{
			{"check", `{"contract": "builtin:result", "paths": [%q]}`},
			{"check", `{"contract": %q}`},
			{"check", `{"input": %q}`},
			{"reconcile", `{"source": %q, "derived": "out/orders.jsonl", "keyless": true}`},
			{"validate_result_payload", `{"lane": "domain", "ticket_id": "DOMAIN-001", "outbox_path": %q}`},
			{"check_action", `{"ticket_id": "DOMAIN-001", "kind": "write", "path": %q}`},
		} {
			a.hides(a.expect(call[0], fmt.Sprintf(call[1], name), "leads outside the project"), "private-text")
		}
	}
}

func TestMCPGuardsDatabases(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address,
		"CREATE TABLE people (id text, name text); INSERT INTO people VALUES ('id-1', 'private-name')")
	t.Setenv("SHOP_DB", address)
	t.Setenv("OTHER_DB", address)
	a := newAgent(t)
	a.Write("people.csv", "id,name\nid-1,Ann\n")
	const contract = `source: path: "%s", derived: path: "people.csv", record_key: ["id"], show_values: true`
	a.Write("people.cue", fmt.Sprintf(contract, "pg:SHOP_DB#people"))
	a.Write("scratch.cue", fmt.Sprintf(contract, "pg:OTHER_DB#people"))
	a.Write("validator.cue", `contracts: [{contract: "people.cue"}]`)
	a.hides(a.expect("check", `{}`, fails, `"mismatched": 1`), "private-name", "id-1", address)

	const reconcile = `{"source": %q, "derived": "people.csv", "key": ["id"]}`
	const refused = "no contract of the project names this"
	a.hides(a.expect("reconcile", fmt.Sprintf(reconcile, "pg:SHOP_DB#people"), fails), "private-name")
	a.yard.exec("CREATE TABLE people (id, name); INSERT INTO people VALUES ('id-1', 'private-name')")
	a.hides(a.expect("reconcile", fmt.Sprintf(reconcile, "railyard/.workflow/workflow.db#people"), fails),
		"private-name")
	for _, source := range []string{
		"pg:OTHER_DB#people", "pg:SHOP_DB#select * from people", "railyard/.workflow/workflow.db#select * from people",
	} {
		a.expect("reconcile", fmt.Sprintf(reconcile, source), "error: ", refused)
	}
	a.expect("check", `{"contract": "scratch.cue"}`, "error: ", refused)
	a.Write("export/people.csv", "id,name\nid-1,Ann\n")
	a.expect("reconcile", `{"source": "pg:SHOP_DB", "derived": "export"}`, "error: ", refused)
	a.Write("tables.cue", `source: path: "export", derived: path: "export", `+
		`tables: people: references: [{fields: "id", to: "pg:SHOP_DB#other", key: "id"}]`)
	a.expect("check", `{"contract": "tables.cue"}`, "error: ", refused)
	a.expect("check", `{"contract": "builtin:result", "paths": ["pg:OTHER_DB#people"]}`, "error: ", refused)
}

func TestMCPBoundsAnswers(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	long := strings.Repeat("x", 100_000)
	var rules []string
	for i := range 40 {
		id := fmt.Sprint("SYSTEM-", 100+i)
		a.yard.ticket(id, long, "validator_required: "+long)
		a.yard.result(id, long, "")
		const check = `{type: "enum_value", path: "runner_status", expected: ["done"]}`
		rules = append(rules, fmt.Sprintf(`{rule_id: "r%d", fix: "%s", check: %s}`, i, long[:5000], check))
	}
	a.Write("many.cue", "rules: ["+strings.Join(rules, ",")+"]")
	a.expect("check", `{"contract": "many.cue", "paths": ["docs/system/outbox"]}`, fails, `"more_findings": 30`)
	a.expect("gate", `{}`, fails, "and 31 more")
	a.expect("status", `{}`, `"more_tickets": 31`)
	a.expect("status", `{"skip": 40}`, "SYSTEM-139")
	a.expect("check", `{"paths": "`+long+`"}`, "error: ")
	a.expect("check", `{"contract": "`+long+`"}`, blocks)
}

func TestMCPOutlivesEndlessContract(t *testing.T) {
	t.Parallel()
	const endless = `import "list"
_n: list.Range(0, 2000, 1)
x_all: [for a in _n for b in _n for c in _n if a+b+c < 0 {a}]
schema: id!: string
`
	const call = `{"contract": "endless.cue", "paths": ["out/orders.jsonl"]}`
	for flag, want := range map[string]string{
		"--limit=cue-seconds=2": "does not finish evaluating",
		"--timeout=3s":          "error: the call took longer than 3s",
	} {
		a := newAgent(t, flag)
		a.Write("endless.cue", endless)
		a.expect("check", call, want)
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		_, err := a.session.CallTool(ctx, &sdk.CallToolParams{Name: "check", Arguments: json.RawMessage(call)})
		if err == nil {
			t.Error("a cancelled call was answered")
		}
		a.expect("check", `{"contract": "contracts/orders.cue"}`, passes)
	}
}

func TestMCPComparesWholeDatabases(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, "CREATE TABLE people AS SELECT 1 AS id, 'private-name' AS name; CREATE TABLE pets (id int)")
	t.Setenv("SHOP_DB", address)
	a := newAgent(t)
	a.Write("export/people.csv", "id,name\n1,Ann\n")
	a.Write("move.cue", `source: path: "pg:SHOP_DB", derived: path: "export", show_values: true, tables: {}`)
	a.Write("validator.cue", `contracts: [{contract: "move.cue"}]`)
	a.hides(a.expect("check", `{}`, fails, "the table is lost"), "private-name")
	a.hides(a.expect("reconcile", `{"source": "pg:SHOP_DB", "derived": "export"}`, fails, "pets"), "private-name")
}

// newCodeAgent is an agent in a project with one command, and no ticket.
func newCodeAgent(t *testing.T, flags ...string) *agent {
	a := newAgent(t, flags...)
	for _, folder := range []string{"docs", "out", "evidence"} {
		a.must(os.RemoveAll(a.Path(folder)))
	}
	a.Write("validator.cue", `policy: commands: tests: run: ["sh", "test.sh"]`)
	a.Write("test.sh", "grep -q Shop README.md")
	a.Commit("Require the tests")
	a.Write("README.md", "The Shop")
	return a
}

func TestMCPGateEndsInAStep(t *testing.T) {
	t.Parallel()
	a := newCodeAgent(t)
	runGate := func() { _ = exec.Command("validator", "gate", "--run", "--project-root", a.Dir).Run() }
	a.expect("gate", `{}`, blocks, "Run `validator gate --run` in a shell")
	runGate()
	a.expect("gate", `{}`, "hand the work over", `"what_to_fix": []`)
	a.Write("README.md", "The Store")
	a.expect("gate", `{}`, "have not run on these files")
	runGate()
	a.expect("gate", `{}`, fails, "Fix what what_to_fix lists")
	a.Write("test.sh", "true")
	runGate()
	a.expect("gate", `{}`, "a person must approve", `"what_to_fix": ["[terms_unchanged] test.sh`)
}

func TestMCPGateMayRunCommands(t *testing.T) {
	t.Parallel()
	a := newCodeAgent(t, "--run")
	a.expect("gate", `{}`, passes, "Hand the work over")
	a.Write("README.md", "The Store")
	a.expect("gate", `{}`, fails, "Fix what what_to_fix lists")
	if changed := a.Git("status", "--porcelain"); strings.TrimSpace(changed) != "M README.md" {
		t.Errorf("the gate has left files:\n%s", changed)
	}
}

func TestMCPRulesOnWritesWithNoTicket(t *testing.T) {
	t.Parallel()
	a := newCodeAgent(t)
	a.expect("check_action", `{"kind": "write", "path": "README.md"}`, `"decision": "allow"`)
	for _, term := range []string{"test.sh", "validator.cue"} {
		a.expect("check_action", `{"kind": "write", "path": "`+term+`"}`, `"decision": "block"`, "a term")
	}
	a.expect("check_action", `{"kind": "retry"}`, "error: ", "ticket_id")
}

func TestMCPChecksByAJSONSchema(t *testing.T) {
	t.Parallel()
	a := newAgent(t)
	a.Write("order.schema.json", `{"required": ["customer"]}`)
	a.expect("check", `{"schema": "order.schema.json", "paths": ["out/orders.jsonl"]}`, fails, "customer")
}
