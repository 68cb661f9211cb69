//go:build !race && unix

package action

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/validator/validator/cmd/internal/setup"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

func TestWorkflowIsTheExample(t *testing.T) {
	if readFile(t, "../../../examples/ci/github.yml") != (setup.Project{}).Workflow() {
		t.Error("the workflow that init writes differs from examples/ci/github.yml")
	}
}

func TestWorkflowsLint(t *testing.T) {
	// actionlint reads action.yml only for a workflow that uses it from the same repository.
	local := gittest.New(t)
	local.Write("action.yml", readFile(t, "../../../action.yml"))
	workflow := setup.Project{}.Workflow()
	local.Write(".github/workflows/local.yml", strings.Replace(workflow, "validator/validator@v1", "./", 1))
	output(t, local.Dir, tool(t, "actionlint"))
	for _, pattern := range []string{".github/workflows/*.yml", "examples/ci/github*.yml"} {
		files, _ := filepath.Glob("../../../" + pattern)
		if len(files) == 0 {
			t.Errorf("no workflow matches %s", pattern)
		}
		output(t, ".", append([]string{tool(t, "actionlint")}, files...)...)
	}
}

func readYAML[T any](t *testing.T, name string) (value T) {
	must(t, yaml.Unmarshal([]byte(readFile(t, "../../../"+name)), &value))
	return value
}

// runScript runs the lines of an example, less those that install the program, and requires an exit code.
func runScript(t *testing.T, want int, binary, dir string, lines []string, env ...string) {
	t.Helper()
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return strings.HasPrefix(line, "go install ")
	})
	shell := exec.CommandContext(t.Context(), "bash", "-e", "-c", strings.Join(lines, "\n"))
	shell.Dir = dir
	shell.Env = slices.Concat(os.Environ(), env, []string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")})
	out, err := shell.CombinedOutput()
	_, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && !exited || shell.ProcessState.ExitCode() != want {
		t.Fatalf("%q: %v, want exit code %d\n%s", lines, err, want, out)
	}
}

func testMatrixExample(h *hub, binary string) {
	t := h.t
	jobs := readYAML[struct {
		Jobs map[string]struct {
			If    string
			Steps []struct{ Run string }
		}
	}](t, "examples/ci/github-matrix.yml").Jobs
	if jobs["check"].If != "always()" {
		t.Error("the merging job can be skipped")
	}
	var temporary string
	run := func(want reports.Verdict, job string, env ...string) {
		t.Helper()
		var lines []string
		for _, step := range jobs[job].Steps {
			lines = append(lines, step.Run)
		}
		env = append(env, "RUNNER_TEMP="+temporary, "GITHUB_STEP_SUMMARY="+temporary+"/summary")
		runScript(t, want.ExitCode(), binary, h.Dir, lines, env...)
	}
	for _, verdict := range []reports.Verdict{reports.Pass, reports.Fail} {
		temporary = t.TempDir()
		run(reports.Pass, "shard", "SHARD=1", "SHARDS=2")
		run(reports.Blocked, "check", "RESULT=success")
		run(reports.Pass, "shard", "SHARD=2", "SHARDS=2")
		run(verdict, "check", "RESULT=success")
		run(reports.Fail, "check", "RESULT=skipped")
		if verdict == reports.Pass {
			h.doWrongWork()
		}
	}
}

func testGitLabExample(h *hub, binary string) {
	job := readYAML[map[string]struct {
		Script    []string
		After     []string `yaml:"after_script"`
		Artifacts struct{ Reports struct{ JUnit string } }
	}](h.t, "examples/ci/gitlab-ci.yml")["validator"]
	server := h.t.TempDir()
	must(h.t, os.Symlink(h.Dir, filepath.Join(server, "shop.git")))
	for i, test := range []struct {
		edit     func()
		approver string
		want     reports.Verdict
	}{
		{h.doWork, "", reports.Pass},
		{h.doWrongWork, "", reports.Fail},
		{h.moveGoalposts, "", reports.HumanReview},
		{h.moveGoalposts, "architect", reports.Pass},
	} {
		p := h.open(i, test.edit)
		// The pipeline is a fork's, whose own main holds the change already.
		fork := h.Clone(fmt.Sprint("--branch=work-", i))
		fork.Git("branch", "--force", "main", p.head)
		clone := fork.Clone()
		variables := []string{
			"CI_REPOSITORY_URL=" + server + "/fork.git",
			"CI_PROJECT_PATH=fork",
			"CI_MERGE_REQUEST_PROJECT_PATH=shop",
			"CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
			"CI_COMMIT_SHA=" + p.head,
			"APPROVED_" + p.head + "=" + test.approver,
			"APPROVED_" + h.Git("rev-parse", "main") + "=architect",
		}
		runScript(h.t, test.want.ExitCode(), binary, clone.Dir, job.Script, variables...)
		runScript(h.t, 0, binary, clone.Dir, job.After)
		if results := readFile(h.t, clone.Path(job.Artifacts.Reports.JUnit)); !strings.Contains(results, "<testsuite") {
			h.t.Errorf("no JUnit XML:\n%s", results)
		}
	}
}

// testHooks runs the shipped hooks with the real pre-commit, on a real commit and a real push.
// Only their language is changed, so that pre-commit uses this build and does not make another.
func testHooks(h *hub, binary string) {
	t := h.t
	hooks := gittest.New(t)
	shipped := readFile(t, "../../../.pre-commit-hooks.yaml")
	hooks.Write(".pre-commit-hooks.yaml", strings.ReplaceAll(shipped, "language: golang", "language: system"))
	config := fmt.Sprintf("repos: [{repo: %q, rev: %q, hooks: [{id: validator-check}, {id: validator-gate}]}]\n",
		hooks.Dir, hooks.Commit("Publish"))
	version := output(t, ".", tool(t, "pre-commit"), "--version")
	if version < "pre-commit 3.2" && os.Getenv("CI") != "true" {
		t.Skip("the hooks need pre-commit 3.2 or later")
	}
	install := "pre-commit install --hook-type pre-commit --hook-type pre-push"
	env := []string{
		"PRE_COMMIT_HOME=" + t.TempDir(),
		"GIT_CONFIG_GLOBAL=/dev/null",
		"GIT_AUTHOR_NAME=a",
		"GIT_AUTHOR_EMAIL=a@example.com",
		"GIT_COMMITTER_NAME=a",
		"GIT_COMMITTER_EMAIL=a@example.com",
	}
	const commit, push = "git commit --quiet --all --message Work", "git push --quiet origin HEAD:refs/heads/work"

	// A policy with commands and no contract.
	origin := gittest.New(t)
	origin.Write(".pre-commit-config.yaml", config)
	origin.Write("validator.cue", `policy: commands: tests: run: ["sh", "test.sh"]`)
	origin.Write("test.sh", "grep -q Shop README.md")
	origin.Write("README.md", "Shop")
	origin.Commit("Start")
	clone := origin.Clone()
	clone.Write("README.md", "The Shop")
	runScript(t, 0, binary, clone.Dir, []string{install, commit, push}, env...)
	clone.Write("README.md", "The Store")
	runScript(t, 0, binary, clone.Dir, []string{commit}, env...)
	runScript(t, 1, binary, clone.Dir, []string{push}, env...)
	// What needs approval must be pushed before anyone can approve it.
	clone.Write("test.sh", "grep -q Store README.md")
	runScript(t, 0, binary, clone.Dir, []string{commit, push}, env...)
	if left := clone.Git("status", "--porcelain"); left != "" {
		t.Errorf("the hooks left files:\n%s", left)
	}

	// A project with contracts.
	h.Write(".pre-commit-config.yaml", config)
	h.Commit("Add the hooks")
	h.doWrongWork()
	runScript(t, 1, binary, h.Dir, []string{install, commit}, env...)
	h.replace(derivedFile, "9.59", "9.95")
	runScript(t, 0, binary, h.Dir, []string{commit}, env...)
}

// TestTheRerunJob runs the script of the workflow's second job against a stand-in for GitHub's API.
func TestTheRerunJob(t *testing.T) {
	tool(t, "jq")
	tool(t, "curl")
	type workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	script := readYAML[workflow](t, "examples/ci/github.yml").Jobs["rerun"].Steps[0].Run
	for name, test := range map[string]struct {
		newest      string // the conclusion of this workflow's newest run
		status      int    // of the answer to a request to run it again
		reruns      int32
		wantSummary string
	}{
		"failed":      {"failure", http.StatusCreated, 1, ""},
		"green":       {"success", http.StatusCreated, 0, ""},
		"from a fork": {"failure", http.StatusForbidden, 1, "/shop/prices/actions/runs/8 and press **Re-run jobs**"},
	} {
		var reruns atomic.Int32
		api := http.NewServeMux()
		api.HandleFunc("GET /repos/shop/prices/actions/runs", func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("head_sha") != "abc" || r.Header.Get("Authorization") != "Bearer "+token {
				t.Errorf("%s: a wrong request, %s", name, r.URL)
			}
			fmt.Fprintf(w, `{"workflow_runs": [{"id": 9, "name": "lint", "conclusion": "failure"},
				{"id": 8, "name": "validator", "conclusion": %q},
				{"id": 7, "name": "validator", "conclusion": "failure"}]}`, test.newest)
		})
		api.HandleFunc(
			"POST /repos/shop/prices/actions/runs/8/rerun-failed-jobs",
			func(w http.ResponseWriter, _ *http.Request) {
				reruns.Add(1)
				w.WriteHeader(test.status)
			},
		)
		server := httptest.NewServer(api)
		summary := filepath.Join(t.TempDir(), "summary")
		must(t, os.WriteFile(summary, nil, 0o666))
		runScript(t, 0, "/bin/sh", t.TempDir(), []string{script},
			"TOKEN="+token, "HEAD_SHA=abc", "GITHUB_WORKFLOW=validator", "GITHUB_REPOSITORY="+repository,
			"GITHUB_API_URL="+server.URL, "GITHUB_SERVER_URL="+server.URL, "GITHUB_STEP_SUMMARY="+summary)
		server.Close()
		said := readFile(t, summary)
		if reruns.Load() != test.reruns || !strings.Contains(said, test.wantSummary) ||
			(said == "") != (test.wantSummary == "") {
			t.Errorf("%s: %d runs, and the summary %q", name, reruns.Load(), said)
		}
	}
}

func TestNestedActionsArePinnedByCommit(t *testing.T) {
	uses := regexp.MustCompile(`uses: \S+@(\S+)`).FindAllStringSubmatch(readFile(t, "../../../action.yml"), -1)
	for _, use := range uses {
		if !commitID().MatchString(use[1]) {
			t.Errorf("%s is not pinned by commit", use[0])
		}
	}
	if len(uses) == 0 {
		t.Error("action.yml uses no action")
	}
}
