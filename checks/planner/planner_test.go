package planner_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/planner"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/reports"
)

type testCase struct {
	name, args, evidence string
	allowEmpty           bool
	want                 []string
}

func run(t *testing.T, check *checks.Check, defaultArgs string, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if c.args == "" {
				c.args = defaultArgs
			}
			args, err := source.ParseOne("c.json", []byte(c.args), source.Options{}, nil)
			if err != nil {
				t.Fatal(err)
			}
			evidence, err := source.ParseOne("e.json", []byte(c.evidence), source.Options{}, nil)
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			pass := &checks.Pass{
				Rule: &contracts.Rule{
					At:   reports.Position{Path: "c.json"},
					Args: args,
				},
				Scope:      &checks.Scope{},
				AllowEmpty: c.allowEmpty,
				Report: func(outcome reports.Outcome, v reports.Violation) {
					got = append(got, fmt.Sprintf("%s %s: %s", outcome, v.Path, v.Detail()))
				},
			}
			pass.Scope.AddFields(checks.Document{Path: "e.json", Value: evidence})
			if err := check.Run(pass); err != nil {
				got = append(got, "blocked "+reports.Violations("", err)[0].Message)
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCommandsPassed(t *testing.T) {
	outputs := func(list string) string { return `{"validation_command_outputs": ` + list + `}` }
	const (
		passed   = `[{"command": " make test", "status": "pass"}, {"command": "other", "status": "fail"}]`
		unlisted = "c.json: key make test: validation_command_outputs: no {command, status} entry records this command"
		unusable = "blocked required_commands must list at least one command, each as text"
	)
	run(t, planner.CommandsPassed, `{"required_commands": ["make test"]}`, []testCase{
		{name: "passed", evidence: outputs(passed)},
		{
			name:     "own path",
			args:     `{"required_commands": ["make test"], "path": "ci.runs[*]"}`,
			evidence: `{"ci": {"runs": ` + passed + `}}`,
		},
		{
			name:     "not run",
			evidence: outputs(`[{"command": "make test", "status": "missing"}]`),
			want: []string{
				"fail e.json: key make test: validation_command_outputs[0].status: expected pass, observed missing",
			},
		},
		{
			name:     "no status",
			evidence: outputs(`[{"command": "make test"}]`),
			want: []string{
				"fail e.json: key make test: validation_command_outputs[0].status: expected pass, observed (absent)",
			},
		},
		{
			name: "a pass hides no failure",
			evidence: outputs(
				`[{"command": "make test", "status": "fail"}, {"command": "make test", "status": "pass"}]`,
			),
			want: []string{
				"fail e.json: key make test: validation_command_outputs[0].status: expected pass, observed fail",
			},
		},
		{
			name:     "another command",
			evidence: outputs(`[{"command": "make test-one", "status": "pass"}]`),
			want:     []string{"fail " + unlisted},
		},
		{name: "empty", evidence: outputs(`[]`), allowEmpty: true, want: []string{"fail " + unlisted}},
		{name: "prose", evidence: outputs(`["make test: pass"]`), want: []string{"inconclusive " + unlisted}},
		{
			name:     "no list",
			evidence: outputs(`{"make test": "pass"}`),
			want:     []string{"blocked validation_command_outputs must be a list, and is object"},
		},
		{name: "no commands", args: `{"required_commands": []}`, evidence: outputs(passed), want: []string{unusable}},
		{name: "commands left out", args: `{}`, evidence: outputs(passed), want: []string{unusable}},
		{
			name:     "a command that is no text",
			args:     `{"required_commands": [1]}`,
			evidence: outputs(passed),
			want:     []string{unusable},
		},
	})
}

func TestReleaseCoverage(t *testing.T) {
	evidence := func(changed, coverage string) string {
		return `{"changed_files_summary": [` + changed + `], "release_note_coverage": [` + coverage + `]}`
	}
	const visible, covered = `{"path": "a", "user_visible": true}`, `{"path": "a", "covered": true}`
	run(t, planner.ReleaseCoverage, `{}`, []testCase{
		{
			name: "covered",
			evidence: evidence(
				visible+`, {"path": "b", "user_visible": false}`,
				covered+`, {"path": "b", "covered": false}`,
			),
		},
		{name: "named by file", evidence: evidence(`{"file": "a", "user_visible": true}`, covered)},
		{name: "not covered", evidence: evidence(visible+","+visible, covered+`, {"path": "a", "covered": false}`),
			want: []string{"fail e.json: key a: release_note_coverage[1].covered: expected true, observed false"}},
		{
			name:     "no entry",
			evidence: evidence(visible, ""),
			want: []string{
				"fail e.json: key a: changed_files_summary[0]: release_note_coverage has no entry for this file",
			},
		},
		{
			name:     "visibility not given",
			evidence: evidence(`{"path": "a"}`, covered),
			want: []string{
				"inconclusive e.json: changed_files_summary[0].user_visible: expected true or false, observed (absent)",
			},
		},
		{
			name:     "nameless",
			evidence: evidence(`{"user_visible": true}`, `{"covered": true}`),
			want: []string{
				"inconclusive e.json: changed_files_summary[0].path: expected the path of a file, observed (absent)",
			},
		},
		{
			name:     "empty",
			evidence: evidence("", ""),
			want:     []string{"inconclusive c.json: changed_files_summary: no changed file is listed"},
		},
		{name: "empty and allowed", evidence: evidence("", ""), allowEmpty: true},
		{name: "null coverage", evidence: `{"changed_files_summary": [], "release_note_coverage": null}`,
			want: []string{"blocked release_note_coverage must be a list, and is null"}},
	})
}

func TestFollowupsTracked(t *testing.T) {
	run(t, planner.FollowupsTracked, `{}`, []testCase{
		{name: "tracked", evidence: `{"followups": [{"description": "d", "tracked": true}]}`},
		{name: "none", evidence: `{"followups": []}`},
		{name: "untracked", evidence: `{"followups": [{"description": "d", "tracked": false}]}`,
			want: []string{"fail e.json: key d: followups[0].tracked: expected true, observed false"}},
		{name: "wrong shapes", evidence: `{"followups": [{"tracked": "true"}, "prose"]}`, want: []string{
			`inconclusive e.json: followups[0].tracked: expected true or false, observed "true"`,
			"inconclusive e.json: followups[1].tracked: expected true or false, observed (absent)",
		}},
		{
			name:     "path breaks off",
			args:     `{"path": "release.followups"}`,
			evidence: `{"release": {}}`,
			want:     []string{"blocked release.followups must be a list, and is absent"},
		},
		{
			name:     "path selects nothing",
			args:     `{"path": "epics[*].followups"}`,
			evidence: `{"epics": []}`,
			want:     []string{`blocked the path "epics[*].followups" leads to no list`},
		},
	})
}

func TestAbsentEvidenceIsBlocked(t *testing.T) {
	for check, slot := range map[*checks.Check]string{
		planner.CommandsPassed:   "validation_command_outputs",
		planner.ReleaseCoverage:  "changed_files_summary",
		planner.FollowupsTracked: "followups",
	} {
		want := fmt.Sprintf("blocked the path %q starts at %[1]q, which no artifact, evidence or contract has", slot)
		run(t, check, `{"required_commands": ["make"]}`,
			[]testCase{{name: check.ID, evidence: `{"other": []}`, allowEmpty: true, want: []string{want}}})
	}
}
