package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
)

var update = flag.Bool("update", false, "rewrite the golden files and generated docs")

func TestMain(m *testing.M) {
	proc.Supervise() // testscript would not know the supervisor's name, and would run the tests
	testscript.Main(m, map[string]func(){"validator": main})
}

// TestScripts runs every script in testdata/*/ against the real program.
// CONTRIBUTING.md lists the commands that scripts have besides testscript's own.
func TestScripts(t *testing.T) {
	scripts, err := filepath.Glob("../../testdata/*/*.txtar")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no scripts: %v", err)
	}
	testscript.Run(t, scriptParams(t, scripts))
}

func scriptParams(t *testing.T, scripts []string) testscript.Params {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Files:               scripts,
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			// What git must not see lies outside the work folder.
			scratch := t.TempDir()
			env.Vars = append(env.Vars, "REPO="+repository, "SCRATCH="+scratch,
				"REPORT="+filepath.Join(scratch, "report.json"), "TMPDIR="+t.TempDir())
			env.Values[testKey{}] = t
			env.Vars = append(env.Vars, gitEnvironment(env.WorkDir)...)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := os.Stat(filepath.Join(repository, "../shared/corpus"))
			return err == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"needs":    needs,
			"judge":    judge,
			"exits":    exits,
			"replace":  replace,
			"write":    write,
			"copydir":  copyDir,
			"commit":   commit,
			"fixture":  fixture,
			"land":     land,
			"undo":     undo,
			"seal":     seal,
			"railyard": railyardState,
			"sql":      runSQL,
		},
	}
}

// gitEnvironment keeps git in a folder apart from the user's settings and repositories.
func gitEnvironment(folder string) []string {
	return []string{
		"GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CEILING_DIRECTORIES=" + filepath.Dir(folder),
		"GIT_AUTHOR_NAME=author",
		"GIT_AUTHOR_EMAIL=author@example.com",
		"GIT_COMMITTER_NAME=author",
		"GIT_COMMITTER_EMAIL=author@example.com",
		"GORACE=atexit_sleep_ms=0", // or each run under the race detector would wait a second
	}
}

func exitCodeOf(ts *testscript.TestScript, args ...string) int {
	err := ts.Exec(args[0], args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode()
	}
	ts.Check(err)
	return 0
}

// exits CODE PROGRAM ARGS... runs a program and requires its exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if code := exitCodeOf(ts, args[1:]...); strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

// judge VERDICT[:RULE,...] ARGS... runs validator and requires its verdict, its exit code
// and the whole list of rules that did not pass, warnings too. The report is left at $REPORT.
func judge(ts *testscript.TestScript, _ bool, args []string) {
	verdict, list, _ := strings.Cut(args[0], ":")
	argv := slices.Concat([]string{"validator"}, args[1:], []string{"--output", ts.Getenv("REPORT")})
	code := exitCodeOf(ts, argv...)
	report, err := reports.Decode([]byte(ts.ReadFile(ts.Getenv("REPORT"))))
	ts.Check(err)
	var broken []string
	for _, finding := range report.Findings {
		if finding.Status != reports.StatusPass && finding.Status != reports.StatusNotApplicable {
			broken = append(broken, finding.RuleID)
		}
	}
	want := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	slices.Sort(broken)
	slices.Sort(want)
	if string(report.Verdict) != verdict || !slices.Equal(broken, want) {
		ts.Fatalf("got %s:%s, want %s", report.Verdict, strings.Join(broken, ","), args[0])
	}
	wantCode := report.Verdict.ExitCode()
	if args[1] == "--input" { // Railyard's own command line exits with 0 or 1 only
		wantCode = min(wantCode, 1)
	}
	if code != wantCode {
		ts.Fatalf("exit code %d, want %d", code, wantCode)
	}
}

// unescape reads \n, \t, \xff and the like in an argument.
func unescape(ts *testscript.TestScript, text string) string {
	text, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `"`, `\"`) + `"`)
	ts.Check(err)
	return text
}

// replace FILE OLD NEW replaces text that must be there.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	content := ts.ReadFile(args[0])
	old := unescape(ts, args[1])
	if !strings.Contains(content, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	content = strings.ReplaceAll(content, old, unescape(ts, args[2]))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(content), 0o666))
}

// write FILE TEXT writes a file, and the folders on the way.
func write(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(args[0])), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o666))
}

// copydir FROM TO copies a folder.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// commit [MESSAGE] commits the whole working tree, in a new repository on the branch main if there is none.
func commit(ts *testscript.TestScript, _ bool, args []string) {
	if ts.Exec("git", "rev-parse", "--git-dir") != nil {
		ts.Check(ts.Exec("git", "init", "--quiet", "--initial-branch", "main"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", strings.Join(append(args, "."), " ")))
}
