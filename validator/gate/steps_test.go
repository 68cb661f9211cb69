package gate

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/internal/proc"
)

type files = map[string]string

const (
	ticketPath = "docs/domain/inbox/DOMAIN-001.md"
	resultPath = "docs/domain/outbox/DOMAIN-001.result.json"
)

func ticketText(risk, more, criteria string) string {
	return "---\nticket_id: DOMAIN-001\nvalidator_required: false\nvalidator_gate_reason: small\n" +
		"validator_risk_level: " + risk + "\n" + more +
		"---\n\n# DOMAIN-001\n\n## Acceptance Checks\n\n" + criteria + "\n"
}

func resultText(status, filesChanged string) string {
	return `{"ticket_id": "DOMAIN-001", "runner_status": "` + status + `", "summary": "Done.", "files_changed": [` +
		filesChanged + `], "validation": [], "notes": [], "created_at": "2027-01-02T09:00:00Z"}`
}

// subjectOf returns the change that writes some files over a base. An empty file is deleted.
func subjectOf(t *testing.T, base, edits files, request Request) *subject {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("README.md", "A project.\n")
	for name, content := range base {
		repo.Write(name, content)
	}
	request.Base, request.Decision = repo.Commit("base"), Accept
	for name, content := range edits {
		if content == "" {
			repo.Remove(name)
		} else {
			repo.Write(name, content)
		}
	}
	s, err := openSubject(t.Context(), request, Options{Dir: repo.Dir, Runner: proc.Run})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.change.Close)
	return s
}

func TestMain(m *testing.M) {
	proc.Supervise()
	os.Exit(m.Run())
}

// faults lists all that a ledger holds against a change, as "outcome rule path".
func faults(out *ledger) []string {
	var found []string
	for _, part := range slices.Concat(out.gateParts(), out.runs) {
		for _, entry := range part.Tally.Entries() {
			if entry.IsFault() {
				found = append(found, fmt.Sprint(entry.Outcome, " ", entry.Rule.ID, " ", entry.Artifact))
			}
		}
	}
	slices.Sort(found)
	return found
}

// A stepCase is a change, and all that one step must find in it.
type stepCase struct {
	name        string
	base, edits files
	want        []string
}

func testStep(t *testing.T, step func(*testing.T, *subject, *ledger), cases []stepCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			out := newLedger(Accept)
			step(t, subjectOf(t, c.base, c.edits, Request{Run: true}), out)
			if got := faults(out); !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func policy(text string) files { return files{contracts.ProjectFile: "policy: {" + text + "}"} }

func with(base files, name, content string) files {
	all := maps.Clone(base)
	all[name] = content
	return all
}

func TestCheckBase(t *testing.T) {
	testStep(t, func(_ *testing.T, s *subject, out *ledger) { checkBase(s, out) }, []stepCase{
		{"no policy yet", nil, policy(""), nil},
		{"one that does not load", policy("newer: 1"), policy(""), []string{"blocked base_known validator.cue"}},
	})
}

func TestCheckTerms(t *testing.T) {
	inbox := with(policy(`protected: ["docs"]`), ticketPath, ticketText("low", "", "- [ ] One."))
	bound := files{
		ticketPath: ticketText("low", "", "- Right. `contract: c.cue`"),
		"c.cue":    `source: path: "a.csv", derived: path: "b.csv", record_key: ["id"]`,
		"a.csv":    "id\n1\n",
	}
	testStep(t, func(_ *testing.T, s *subject, out *ledger) { checkTerms(s, out, nil, nil) }, []stepCase{
		{"other work", inbox, files{"a.txt": "a"}, nil},
		{"a tick", inbox, files{ticketPath: ticketText("low", "", "- [x] One.")}, nil},
		{
			"a rewording",
			inbox,
			files{ticketPath: ticketText("low", "", "- [x] Two.")},
			[]string{"review terms_unchanged " + ticketPath},
		},
		{"no policy left", inbox, files{"validator.cue": ""}, []string{"review terms_unchanged validator.cue"}},
		{"a criterion's contract", bound, files{"c.cue": "keyless: true"}, []string{"review terms_unchanged c.cue"}},
		{"that contract's source", bound, files{"a.csv": "id\n2\n"}, []string{"review terms_unchanged a.csv"}},
		{"its output", bound, files{"b.csv": "id\n1\n"}, nil},
	})
}

func TestJudgeTickets(t *testing.T) {
	base := files{ticketPath: ticketText("medium", "write_paths: src/**\n", "- One.")}
	step := func(t *testing.T, s *subject, out *ledger) {
		if _, err := judgeTickets(t.Context(), s, out); err != nil {
			t.Fatal(err)
		}
	}
	testStep(t, step, []stepCase{
		{"done", base, files{resultPath: resultText("done", "")}, nil},
		{"partial", base, files{resultPath: resultText("partial", "")}, []string{"review result_done " + resultPath}},
		{"stopped", base, files{resultPath: resultText("blocked", "")}, []string{"fail result_done " + resultPath}},
		{"work with no result", base, files{"src/a": "a"}, []string{"blocked result_done " + resultPath}},
	})
}

func TestCheckResultsAgainstDiff(t *testing.T) {
	base := files{ticketPath: ticketText("medium", "write_paths: src/**\n", "- One.")}
	listing := func(names string) files { return files{resultPath: resultText("done", names), "src/a": "a"} }
	step := func(_ *testing.T, s *subject, out *ledger) { checkResultsAgainstDiff(s, out, workEdits(s, nil), nil) }
	testStep(t, step, []stepCase{
		{"true", base, listing(`"src/a"`), nil},
		{"left out", base, listing(""), []string{"fail files_changed_match src/a"}},
		{"invented", base, listing(`"src/a", "src/b"`), []string{"fail files_changed_match " + resultPath}},
		{"astray", base, with(listing(`"src/a", "b"`), "b", "b"), []string{"fail within_write_paths b"}},
	})
}

func TestCheckDiffRules(t *testing.T) {
	coupling := policy(`touching: [{paths: ["api"], requires: ["CHANGES"]}]`)
	testStep(t, func(_ *testing.T, s *subject, out *ledger) { checkDiffRules(s, out, workEdits(s, nil)) }, []stepCase{
		{"small", policy("max_changed_lines: 2"), files{"a": "1\n2\n"}, nil},
		{"large", policy("max_changed_lines: 2"), files{"a": "1\n2\n3\n"}, []string{"fail change_size validator.cue"}},
		{"together", coupling, files{"api/a": "a", "CHANGES": "a"}, nil},
		{"alone", coupling, files{"api/a": "a"}, []string{"fail changed_together api/a"}},
		{"no ticket", policy(`ticket_required: ["src"]`), files{"src/a": "a"}, []string{"fail ticket_required src/a"}},
	})
}

func TestBuiltinLineRules(t *testing.T) {
	for line, want := range map[string]bool{
		"x := f() //nolint:errcheck": true, "import os  # noqa: F401": true, "y = 1  # type: ignore[misc]": true,
		"// @ts-expect-error": true, "/* eslint-disable no-eval */": true, "#[allow(dead_code)]": true,
		`@SuppressWarnings("all")`: true, "describe.only('a', () => {": true, "fit('a', () => {": true,
		"# TODO later": true, "raise NotImplementedError": true, "todo!()": true, `panic("not implemented")`: true,
		"ctx := context.TODO()": false, "return NotImplemented": false,
		"model.fit('a')": false, "todos.add(todo)": false,
	} {
		got := slices.ContainsFunc(builtinLineRules, func(rule contracts.LineRule) bool {
			return rule.Pattern.MatchString(line)
		})
		if got != want {
			t.Errorf("%s: got %v", line, got)
		}
	}
}

func TestCommandsAndCriteria(t *testing.T) {
	commands := policy(`commands: {red: {run: ["false"], when: ["*.go"]}, green: {run: ["true"], risk: "high"}}`)
	claiming := func(risk, criteria string) files { return with(commands, ticketPath, ticketText(risk, "", criteria)) }
	done := files{resultPath: resultText("done", `"a"`), "a": "a"}
	red := "fail command_green validator.cue"
	step := func(t *testing.T, s *subject, out *ledger) {
		proofs, ticketsErr := judgeTickets(t.Context(), s, out)
		claims, claimsErr := findClaims(t.Context(), s, out)
		if err := cmp.Or(ticketsErr, claimsErr); err != nil {
			t.Fatal(err)
		}
		work := workEdits(s, proofs)
		weighCriteria(
			s,
			out,
			proofs,
			judgeCriteria(t.Context(), out, claims, runCommands(t.Context(), s, out, work)),
			work,
		)
	}
	testStep(t, step, []stepCase{
		{"not its files", commands, files{"a": "a"}, nil},
		{"its files", commands, files{"a.go": "a"}, []string{red}},
		{
			"named by a criterion",
			claiming("low", "- `command: red`"),
			done,
			[]string{red, "fail criteria_hold " + ticketPath},
		},
		{"verified at high risk", claiming("high", "- `command: green`"), done, nil},
		{"prose at high risk", claiming("high", "- Nice."), done, []string{"review criteria_hold " + ticketPath}},
		{"none at high risk", claiming("high", "None."), done, []string{"review evidence_assured " + ticketPath}},
		{"text is never run", claiming("low", "- `command: true`"), done, []string{"fail criteria_hold " + ticketPath}},
		{
			"no work",
			claiming("low", "- Nice."),
			files{resultPath: resultText("done", "")},
			[]string{"review work_shown " + resultPath},
		},
		{
			"no work, and verified",
			claiming("low", "- `command: green`"),
			files{resultPath: resultText("done", "")},
			nil,
		},
	})
}

func TestApprovalComesFromTheBase(t *testing.T) {
	for name, approves := range map[string]bool{"@Architect": true, "intruder": false, "": false} {
		s := subjectOf(t, policy(`approvers: ["architect"]`), policy(`approvers: ["intruder"]`), Request{
			ApprovedBy: name,
		})
		out := newLedger(Accept)
		checkTerms(s, out, nil, nil)
		seekApproval(t.Context(), s, out)
		if got := len(faults(out)) == 0; got != approves {
			t.Errorf("%q: approved is %v", name, got)
		}
	}
}

func TestLineRanges(t *testing.T) {
	if got := lineRanges([]int{3, 4, 5, 9, 11, 12}); got != "3-5, 9, 11-12" {
		t.Error(got)
	}
}
