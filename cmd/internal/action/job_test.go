package action

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
)

// A job is a checkout and an event, ready for the step.
type job struct {
	t       *testing.T
	clone   *gittest.Repo
	payload object
	env     map[string]string
}

func (h *hub) job(event, ref, commit string, payload object) *job {
	payload["repository"] = object{"default_branch": "main"}
	return &job{t: h.t, clone: h.checkOut(commit), payload: payload, env: map[string]string{
		"GITHUB_EVENT_NAME":                  event,
		"GITHUB_REF":                         ref,
		"GITHUB_SHA":                         commit,
		"GITHUB_JOB":                         "gate",
		"GITHUB_REPOSITORY":                  repository,
		"GITHUB_SERVER_URL":                  h.url,
		"GITHUB_API_URL":                     h.url + "/api",
		"RUNNER_TEMP":                        h.t.TempDir(),
		"VALIDATOR_ACTION_TOKEN":             token,
		"VALIDATOR_ACTION_WORKING_DIRECTORY": h.folder,
	}}
}

func (h *hub) pullJob(event string, p *pull) *job {
	return h.job(event, fmt.Sprint("refs/pull/", p.number, "/merge"), h.mergeOnto("main", p), object{
		"pull_request": p.json,
	})
}

// privilegedJob starts at the tip of main, as pull_request_target and issue_comment do.
func (h *hub) privilegedJob(event string, p *pull) *job {
	payload := object{"pull_request": p.json}
	if event == "issue_comment" {
		payload = object{"issue": object{"number": p.number, "pull_request": object{"url": "..."}}}
	}
	return h.job(event, "refs/heads/main", h.Git("rev-parse", "main"), payload)
}

func (h *hub) pushJob(branch, before string) *job {
	after := h.Git("rev-parse", branch)
	return h.job("push", "refs/heads/"+branch, after, object{"before": before, "after": after})
}

func (h *hub) queueJob(p *pull, base, head string) *job {
	ref := fmt.Sprint("refs/heads/gh-readonly-queue/main/pr-", p.number, "-", base)
	return h.job("merge_group", ref, head, object{
		"merge_group": object{"base_sha": base, "head_sha": head, "head_ref": ref},
	})
}

func (j *job) in(clone *gittest.Repo) *job {
	j.clone = clone
	return j
}

// with returns the job with more inputs, each NAME=value.
func (j *job) with(inputs ...string) *job {
	next := *j
	next.env = maps.Clone(j.env)
	for _, input := range inputs {
		name, value, _ := strings.Cut(input, "=")
		next.env["VALIDATOR_ACTION_"+name] = value
	}
	return &next
}

// An outcome is all that a step leaves behind.
type outcome struct {
	t            *testing.T
	code         int
	log, summary string
	outputs      map[string]string
	report       *reports.Report
}

// run runs the step, and requires what must hold whatever the verdict.
func (j *job) run() *outcome {
	t := j.t
	t.Helper()
	before := j.clone.Git("status", "--porcelain", "--ignored")
	o := j.start(maps.Clone(j.env), nil)
	if after := j.clone.Git("status", "--porcelain", "--ignored"); after != before {
		t.Errorf("the work tree has changed:\n%s", after)
	}
	return o
}

// start runs the step with the variables env.
func (j *job) start(env map[string]string, setenv func(name, value string) error) *outcome {
	t := j.t
	t.Helper()
	files := t.TempDir()
	for _, name := range []string{"GITHUB_EVENT_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"} {
		env[name] = filepath.Join(files, name)
	}
	if env["GITHUB_WORKSPACE"] == "" {
		env["GITHUB_WORKSPACE"] = j.clone.Dir
	}
	payload, err := json.Marshal(j.payload)
	must(t, err)
	must(t, os.WriteFile(env["GITHUB_EVENT_PATH"], payload, 0o666))
	var log strings.Builder
	code, err := Run(t.Context(), Options{
		Getenv:        func(name string) string { return env[name] },
		Setenv:        setenv,
		Log:           &log,
		CommandOutput: render.Inert(&log),
		Now:           time.Unix(1e9, 0),
	})
	must(t, err)
	o := &outcome{
		t:       t,
		code:    code,
		log:     log.String(),
		summary: readFile(t, env["GITHUB_STEP_SUMMARY"]),
		outputs: parseOutputs(t, readFile(t, env["GITHUB_OUTPUT"])),
	}
	content := readFile(t, o.outputs["report-path"])
	o.report, err = reports.Decode([]byte(content))
	must(t, err)
	if o.outputs["verdict"] != string(o.report.Verdict) ||
		o.outputs["report-sha256"] != reports.Digest([]byte(content)) ||
		!strings.HasPrefix(o.outputs["report-path"], env["RUNNER_TEMP"]) {
		t.Errorf("the outputs are not those of the report: %v", o.outputs)
	}
	if statement := readFile(t, o.outputs["statement-path"]); !strings.Contains(statement, "in-toto.io/Statement") {
		t.Errorf("this is no statement:\n%s", statement)
	}
	given := env["VALIDATOR_ACTION_TOKEN"]
	all := o.log + o.summary + content + readFile(t, j.clone.Path(".git/config"))
	if strings.Contains(all, given) || strings.Contains(all, basic(given)) {
		t.Errorf("the token was written out:\n%s", all)
	}
	return o
}

// parseOutputs reads GITHUB_OUTPUT as the runner does.
func parseOutputs(t *testing.T, text string) map[string]string {
	outputs := map[string]string{}
	for lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n"); len(lines) > 0; {
		name, delimiter, _ := strings.Cut(lines[0], "<<")
		end := slices.Index(lines, delimiter)
		if end < 1 {
			t.Fatalf("malformed outputs:\n%s", text)
		}
		outputs[name] = strings.Join(lines[1:end], "\n")
		lines = lines[end+1:]
	}
	return outputs
}

// is requires a verdict with its exit code, and texts in the log.
func (o *outcome) is(verdict reports.Verdict, texts ...string) *outcome {
	o.t.Helper()
	return o.exits(verdict.ExitCode(), verdict, texts...)
}

func (o *outcome) exits(code int, verdict reports.Verdict, texts ...string) *outcome {
	o.t.Helper()
	if o.report.Verdict != verdict || o.code != code {
		o.t.Fatalf("got %s and exit code %d, want %s and %d\n%s", o.report.Verdict, o.code, verdict, code, o.log)
	}
	for _, text := range texts {
		if !strings.Contains(o.log, text) {
			o.t.Errorf("the log lacks %q:\n%s", text, o.log)
		}
	}
	return o
}

func (o *outcome) hasBase(commit string) {
	o.t.Helper()
	if o.report.Gate.Base != commit {
		o.t.Errorf("the base is %s, want %s", o.report.Gate.Base, commit)
	}
}

// commands returns the lines of the log that the runner would obey.
func (o *outcome) commands() (lines []string) {
	for _, line := range strings.FieldsFunc(o.log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
			lines = append(lines, line)
		}
	}
	return lines
}
