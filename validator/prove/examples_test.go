package prove_test

import (
	"database/sql"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/engine"
	"github.com/validator/validator/validator/prove"
)

var examples = os.DirFS("../../examples")

// eachExample visits the files and folders of the examples that are meant to pass.
func eachExample(t *testing.T, visit func(name string, isFolder bool) error) {
	t.Helper()
	err := fs.WalkDir(examples, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.Name() == "failing" || entry.Name() == "change": // a change is only half of a project
			return fs.SkipDir
		default:
			return visit(name, entry.IsDir())
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

// committed copies an example into a repository of its own, so that the state of this one does not matter.
func committed(t *testing.T, folder string) engine.Options {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("../../examples", folder))); err != nil {
		t.Fatal(err)
	}
	if folder == "migration" {
		makeDatabase(t, dir, "old.db", "old.sql")
		makeDatabase(t, dir, "new.db", "migrate.sql")
	}
	for _, args := range []string{"init -b main", "add .", "-c user.name=author -c " +
		"user.email=author@example.com commit -m example"} {
		command := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		command.Dir = dir
		command.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v\n%s", args, err, output)
		}
	}
	return engine.Options{Files: os.DirFS(dir), History: engine.OpenHistory(t.Context(), dir, "")}
}

// makeDatabase runs a script of the example in a new SQLite file, as its README does.
func makeDatabase(t *testing.T, dir, name, script string) {
	t.Helper()
	t.Chdir(dir) // a script may attach another database
	statements, err := os.ReadFile(script)
	if err != nil {
		t.Fatal(err)
	}
	db, err := sql.Open("sqlite", name)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.ExecContext(t.Context(), string(statements)); err != nil {
		t.Fatal(err)
	}
}

// TestExamples proves each project, and each contract outside one that names its own files.
func TestExamples(t *testing.T) {
	found := 0
	eachExample(t, func(name string, isFolder bool) error {
		switch name {
		case "code": // it has commands and a checklist, and no contract
			t.Run(name, func(t *testing.T) { requireEmptyProof(t, reports.Request{}, committed(t, "code/project")) })
			return fs.SkipDir
		case "migration": // its contract cannot be planned before its databases are made
			request := reports.Request{Contract: "contracts/library.cue"}
			t.Run(name, func(t *testing.T) { requireProof(t, request, committed(t, name)) })
			return fs.SkipDir
		}
		folder := name
		request := reports.Request{}
		if !isFolder {
			folder = path.Dir(name)
			request.Contract = path.Base(name)
		}
		plan := engine.NewPlan(request, engine.Options{Files: os.DirFS(filepath.Join("../../examples", folder))})
		if isFolder && len(plan.Jobs) == 0 && plan.Complete() ||
			!isFolder && (path.Ext(name) != ".cue" || !plan.Complete()) {
			return nil
		}
		found++
		t.Run(name, func(t *testing.T) { requireProof(t, request, committed(t, folder)) })
		if isFolder {
			return fs.SkipDir
		}
		return nil
	})
	if found == 0 {
		t.Fatal("no example was found")
	}
}

// TestBuiltins proves each contract of single files on the first example or specimen that it accepts.
func TestBuiltins(t *testing.T) {
	files := fstest.MapFS{}
	var names []string
	add := func(name string, content []byte) {
		files[name] = &fstest.MapFile{Data: content}
		names = append(names, name)
	}
	eachExample(t, func(name string, isFolder bool) error {
		if isFolder {
			return nil
		}
		content, err := fs.ReadFile(examples, name)
		add(name, content)
		return err
	})
	for name, content := range specimens(t) {
		add(name, []byte(content))
	}
	slices.Sort(names)
	options := engine.Options{Files: files}
	for _, builtin := range contracts.Builtins() {
		t.Run(builtin, func(t *testing.T) {
			if slices.Contains(engine.Workflows(), builtin) {
				return // TestExamples has a project of each
			}
			request := reports.Request{Contract: contracts.BuiltinPrefix + builtin}
			if builtin == "checklist" { // it only reads the boxes, whose criteria the gate judges
				request.Paths = []string{"specimens/tasks.md"}
				requireEmptyProof(t, request, options)
				return
			}
			for _, name := range names {
				request.Paths = []string{name}
				if report := proof(t, request, options); report.Verdict == reports.Pass && provesSomething(report) {
					return
				}
			}
			t.Fatal("this contract proves on no example: add one, or a specimen")
		})
	}
}

func specimens(t *testing.T) map[string]string {
	t.Helper()
	report, err := reports.Encode(
		proof(t, reports.Request{}, engine.Options{Files: os.DirFS("../../examples/railyard")}),
	)
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"specimens/report.json": string(report),
		"specimens/contract.json": `{"contract_id": "names",
			"rules": [{"rule_id": "named", "check": {"type": "non_empty", "path": "name"}}]}`,
		"specimens/tasks.md":   "- [ ] The wording is friendly.\n",
		"specimens/input.json": `{"artifacts": [{"path": "out.json", "kind": "derived"}]}`,
		"specimens/event.json": `{"type": "task.claimed", "ts": "2026-01-01T00:00:00Z",
			"task": "greet", "agent": "runner"}`,
		"specimens/queue.json": `{"items": [{"epic_id": "DOMAIN-E001", "title": "Prices", "summary": "A price list.",
			"status": "queued", "priority": "high", "done_definition": []}]}`,
		"specimens/record.json": `{"record_type": "railyard.validator_report_reference.v1", "ticket_id": "DOMAIN-001",
			"validator_role": "validator", "independence": "independent",
			"producer_identity": "ci", "report_path": "report.json", "created_at": "2026-01-01",
			"report_sha256": "` + strings.Repeat("0", 64) + `"}`,
	}
}

func proof(t *testing.T, request reports.Request, options engine.Options) *reports.Report {
	t.Helper()
	report, err := prove.Run(t.Context(), request, options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func provesSomething(report *reports.Report) bool {
	return slices.ContainsFunc(report.Findings, func(f reports.Finding) bool {
		return f.RuleID == "rule_can_fail" || f.RuleID == "corruption_caught"
	})
}

// requireEmptyProof requires a proof to be blocked because it has planted no mutant.
func requireEmptyProof(t *testing.T, request reports.Request, options engine.Options) {
	t.Helper()
	report := proof(t, request, options)
	if report.Verdict != reports.Blocked || len(report.WhatToFix) != 1 ||
		!strings.Contains(report.WhatToFix[0], "no mutant was planted") {
		t.Errorf("the proof is %s: %q", report.Verdict, report.WhatToFix)
	}
}

func requireProof(t *testing.T, request reports.Request, options engine.Options) {
	t.Helper()
	report := proof(t, request, options)
	if report.Verdict != reports.Pass || !provesSomething(report) {
		t.Errorf("the proof on %v is %s", request.Paths, report.Verdict)
		for _, finding := range report.Findings {
			for _, violation := range finding.Violations {
				t.Log(finding.RuleID, violation.String())
			}
		}
	}
}
