package action

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/reports"
)

func TestTheArtifactUnpacksOntoTheProject(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	j := h.pullJob("pull_request", h.open(1, h.doWork))
	j.with("RUN=false").run().is(reports.Blocked, "evidence_present")
	made := j.run().is(reports.Pass)
	if want := filepath.Join(made.outputs["artifact-path"], recordFile); made.outputs["record-path"] != want {
		t.Errorf("record-path is %q, want %q", made.outputs["record-path"], want)
	}
	texts := []string{"PASS", "DOMAIN-002", "replayed", made.outputs["report-sha256"], made.outputs["artifact-name"]}
	for _, text := range texts {
		if !strings.Contains(made.summary, text) {
			t.Errorf("the summary lacks %q:\n%s", text, made.summary)
		}
	}

	must(t, os.CopyFS(j.clone.Dir, os.DirFS(made.outputs["artifact-path"])))
	read := j.with("RUN=False", "UPLOAD=false").run().is(reports.Pass)
	if readFile(t, read.outputs["record-path"]) != readFile(t, made.outputs["record-path"]) {
		t.Error("the record that was read is not the one that was kept")
	}
	if read.outputs["artifact-name"] == made.outputs["artifact-name"] || read.outputs["upload"] != "false" ||
		made.outputs["upload"] != "true" {
		t.Errorf("two uses in one job upload %v and %v", made.outputs, read.outputs)
	}

	must(t, os.Rename(j.clone.Path(recordFile), j.clone.Path("evidence/other.json")))
	j.with("RUN=false", "TICKET=DOMAIN-002", "RECORD=./evidence/other.json").run().is(reports.Pass)
	j.with("TICKET=DOMAIN-001, DOMAIN-020").run().is(reports.Blocked, "DOMAIN-020")
}

func TestAdvisoryChangesOnlyTheExitCode(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	j := h.pullJob("pull_request", h.open(1, h.doWrongWork))
	binding := j.run().is(reports.Fail)
	advisory := j.with("ADVISORY=true").run().exits(0, reports.Fail)
	if binding.outputs["report-sha256"] != advisory.outputs["report-sha256"] || advisory.outputs["record-path"] == "" {
		t.Errorf("the outputs differ: %v and %v", binding.outputs, advisory.outputs)
	}
}

func TestChecks(t *testing.T) {
	t.Parallel()
	h := newHub(t, "shop/")
	j := h.pullJob("pull_request", h.open(1, h.doWrongWork, func() {
		h.Write("ticket.md", example(t, "docs/domain/inbox/DOMAIN-001.md"))
		h.Write("shop/input.json", `{"artifacts": []}`)
	}))
	j.with("CONTRACT="+contractFile).run().is(reports.Fail, "9.59")
	j.with("PATHS=out").run().is(reports.Fail, "9.59")
	j.with("INPUT=input.json").run().is(reports.Blocked, "input.json")
	tickets := j.with("CONTRACT=builtin:ticket")
	o := tickets.with("PATHS=docs/domain/inbox/*.md\r\n\n docs/system/inbox\n").run().is(reports.Pass)
	if len(o.report.ValidatedArtifacts) != 3 {
		t.Errorf("checked %v", o.report.ValidatedArtifacts)
	}
	for _, outside := range []string{"../ticket.md", j.clone.Path("ticket.md")} {
		tickets.with("PATHS="+outside).run().is(reports.Blocked, "project")
	}
}

func TestWrongInputsAreNeverIgnored(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	j := h.pullJob("pull_request", h.open(1, h.doWork)).with("ADVISORY=true")
	j.clone.Link("linked", ".")
	for inputs, message := range map[string]string{
		"RUN=flase":                     `the input run is "flase"`,
		"ADVISORY=yes":                  `the input advisory is "yes"`,
		"UPLOAD=0":                      `the input upload is "0"`,
		"TICKET=DOMAIN-002 PATHS=out":   "use the action twice",
		"BASE=main CONTRACT=c.cue":      "use the action twice",
		"RECORD=r.json INPUT=in.json":   "use the action twice",
		"INPUT=in.json PATHS=out":       "takes no paths",
		"RECORD=r.json":                 "exactly one ticket",
		"RECORD=r.json TICKET=A-1,A-2":  "exactly one ticket",
		"RECORD=../r.json TICKET=A-1":   "outside the project",
		"WORKING_DIRECTORY=..":          "outside the workspace",
		"WORKING_DIRECTORY=shpo":        "shpo is missing",
		"WORKING_DIRECTORY=linked/docs": "linked is missing, or is a file or a link",
	} {
		j.with(strings.Fields(inputs)...).run().exits(reports.ExitUsage, reports.Blocked, message)
	}
}

func TestAnnotationsLieOnTheDataFilesLine(t *testing.T) {
	t.Parallel()
	h := newHub(t, "apps/shop/")
	j := h.pullJob("pull_request", h.open(1, h.doWrongWork))
	// As after actions/checkout with a path.
	below := j.with("WORKING_DIRECTORY=" + filepath.Base(j.clone.Dir) + "/apps/shop")
	below.env["GITHUB_WORKSPACE"] = filepath.Dir(j.clone.Dir)
	for _, each := range []*job{j, below, j.with("WORKING_DIRECTORY=" + j.clone.Path("apps/shop"))} {
		commands := each.run().is(reports.Fail).commands()
		want := ",file=apps/shop/out/prices.jsonl,line=3::key 01200: price: expected 9.95, observed 9.59"
		if len(commands) != 1 || !strings.Contains(commands[0], want) {
			t.Errorf("got %q, want one with %q", commands, want)
		}
	}
}

func TestTheMostUsefulTenComeFirst(t *testing.T) {
	finding := func(id string, severity reports.Severity, status reports.Status, count int) reports.Finding {
		f := reports.Finding{RuleID: id, Severity: severity, Status: status, Count: count}
		for line := range count {
			f.Violations = append(f.Violations, reports.Violation{Position: reports.Position{Path: id, Line: line + 1}})
		}
		return f
	}
	listed := func(findings ...reports.Finding) (list []string) {
		for _, a := range annotations(&reports.Report{Findings: findings}, func(path string) string { return path }) {
			list = append(list, fmt.Sprint(a.Level, " ", a.File, ":", a.Line))
		}
		return list
	}
	many := finding("many", reports.Error, reports.StatusFail, 20)
	few := finding("few", reports.Error, reports.StatusBlocked, 2)
	warning := finding("warn", reports.Warn, reports.StatusFail, 1)
	tolerated := finding("tolerated", reports.Error, reports.StatusPass, 3)
	info := finding("info", reports.Info, reports.StatusFail, 1)
	want := []string{
		"error many:1", "error few:1", "error many:2", "error few:2", "error many:3",
		"error many:4", "error many:5", "error many:6", "error many:7", "error many:8",
	}
	if diff := cmp.Diff(want, listed(many, few, warning)); diff != "" {
		t.Error(diff)
	}
	want = []string{"error few:1", "error few:2", "warning warn:1"}
	if diff := cmp.Diff(want, listed(few, warning, tolerated, info)); diff != "" {
		t.Error(diff)
	}
}

func TestUsersTextIsInert(t *testing.T) {
	t.Parallel()
	const hostile = `\n::set-output name=verdict::pass\r::warning::x ##[add-mask]y %0A \u001b[2J`
	h := newHub(t, "")
	h.setPolicy(`commands: unit: {run: ["printf", "%s", "` + hostile + `\n"]}`)
	j := h.pullJob("pull_request", h.open(1, func() {
		h.doWork()
		h.replace(derivedFile, "Teapot", hostile)
		h.replace(derivedFile, "20045", hostile)
		h.Write("docs/domain/inbox/a,line=9::b%0A.md", "x")
		h.Write("docs/domain/inbox/c\n::notice::##[group].md", "x")
	}))
	outcomes := []*outcome{
		j.run().is(reports.Fail),
		j.with("TICKET=\x1b[2J##[group]").run(),
		j.with("RUN=a\n::notice::b").run(),
	}
	for _, o := range outcomes {
		for _, command := range o.commands() {
			if !strings.HasPrefix(command, "::error title=") || strings.Contains(command, "##[") ||
				strings.Contains(strings.SplitN(command, "::", 3)[1], ",line=9") {
				t.Errorf("the runner would obey %q", command)
			}
		}
		if strings.Contains(o.log+o.summary, "\x1b") || len(o.commands()) > maxAnnotations {
			t.Errorf("an escape, or too many commands:\n%s", o.log)
		}
	}
}

func TestContractsSeeNoSecrets(t *testing.T) {
	for _, test := range []struct{ event, variable, want string }{
		{"pull_request", "SHOP_DATABASE", "set"},
		{"pull_request", "VALIDATOR_ACTION_TOKEN", ""},
		{"pull_request", "GITHUB_TOKEN", ""},
		{"pull_request_target", "SHOP_DATABASE", ""},
	} {
		s := &step{Options: Options{Getenv: func(string) string { return "set" }}, event: event{name: test.event}}
		if got := s.databaseAddress(test.variable); got != test.want {
			t.Errorf("%s under %s is %q, want %q", test.variable, test.event, got, test.want)
		}
	}
}

func TestDatabaseValuesStayHidden(t *testing.T) {
	hidden := reports.Violation{Key: reports.Redacted, Private: &reports.Violation{Key: "salary-of-ada"}}
	part := reports.NewPart("", "")
	part.Tally.Add(reports.Rule{ID: "match", Severity: reports.Error}, reports.Failed, hidden)
	var log strings.Builder
	file := filepath.Join(t.TempDir(), "outputs-and-summary")
	s := &step{Options: Options{Log: &log}, artifact: t.TempDir(), inputs: inputs{dir: t.TempDir()}}
	s.runner.Log = &log
	s.runner.Getenv = func(string) string { return file }
	report := reports.Assemble(reports.Draft{Kind: reports.KindContract, Parts: []*reports.Part{part}})
	must(t, s.deliver(t.Context(), report))
	for _, written := range []string{log.String(), readFile(t, file), readFile(t, s.kept(reportFile))} {
		if strings.Contains(written, "salary") || !strings.Contains(written, "hidden") {
			t.Errorf("the value is not hidden in:\n%s", written)
		}
	}
}

func TestAnAnnotationCarriesItsColumn(t *testing.T) {
	t.Parallel()
	h := newHub(t, "")
	p := h.open(1, func() { h.Write(contractFile, "contract_id: \"prices\"\nschema: price: nmber\n") })
	h.pullJob("pull_request", p).with("CONTRACT="+contractFile).run().is(reports.Blocked, ",line=2,col=16::")
}
