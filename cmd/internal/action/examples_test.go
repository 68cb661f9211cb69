//go:build !race && unix

package action

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/reports"
)

func TestWorkflowIsTheExample(t *testing.T) {
	if readFile(t, "../../../examples/ci/github.yml") != Workflow {
		t.Error("Workflow differs from examples/ci/github.yml")
	}
}

func TestWorkflowsLint(t *testing.T) {
	// actionlint reads action.yml only for a workflow that uses it from the same repository.
	local := gittest.New(t)
	local.Write("action.yml", readFile(t, "../../../action.yml"))
	local.Write(".github/workflows/local.yml", strings.Replace(Workflow, "validator/validator@v1", "./", 1))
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
	shell.Dir, shell.Env = dir, slices.Concat(
		os.Environ(),
		env,
		[]string{"PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")},
	)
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
		runScript(
			t,
			want.ExitCode(),
			binary,
			h.Dir,
			lines,
			append(env, "RUNNER_TEMP="+temporary, "GITHUB_STEP_SUMMARY="+temporary+"/summary")...)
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

func testHooks(h *hub, binary string) {
	hooks := readYAML[[]struct{ Entry string }](h.t, ".pre-commit-hooks.yaml")
	for _, hook := range hooks {
		runScript(h.t, 0, binary, h.Dir, []string{hook.Entry})
	}
	h.doWrongWork()
	for _, hook := range hooks {
		runScript(h.t, reports.Fail.ExitCode(), binary, h.Dir, []string{hook.Entry})
	}
}

func TestNestedActionsArePinnedByCommit(t *testing.T) {
	uses := regexp.MustCompile(`uses: \S+@(\S+)`).FindAllStringSubmatch(readFile(t, "../../../action.yml"), -1)
	for _, use := range uses {
		if !commitID.MatchString(use[1]) {
			t.Errorf("%s is not pinned by commit", use[0])
		}
	}
	if len(uses) == 0 {
		t.Error("action.yml uses no action")
	}
}
