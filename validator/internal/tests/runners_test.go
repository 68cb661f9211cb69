package tests

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/validator/internal/runnertest"
)

var update = flag.Bool("update", false, "rewrite testdata/want from what the runners give")

const (
	pytest = "/usr/bin/python3 -m pytest -p no:cacheprovider --continue-on-collection-errors"
	maven  = "mvn -q -B -o -Dmaven.repo.local=/usr/share/maven-repo compiler:testCompile surefire:test"
	gradle = "gradle -q --offline --no-daemon --gradle-user-home .gradle-home test"
)

// TestRealRunners runs each runner on a small project in testdata/projects, and compares all that is read
// with testdata/want/NAME.txt.
func TestRealRunners(t *testing.T) {
	for _, runner := range []struct{ name, tool, project, script string }{
		{"go", "go", "go", "go test -json -vet=off -count=2 ./..."},
		{"pytest", "pytest", "python", pytest + " --junitxml=junit.xml >&2; cat junit.xml"},
		{"node", "node", "node", "node --test --test-reporter=junit"},
		{"jest", "jest", "javascript", "jest --runInBand --json"},
		{"jest-junit", "jest", "javascript", `jest --runInBand --reporters="$NODE_PATH/jest-junit"; cat junit.xml`},
		{"vitest", "vitest", "javascript", "vitest run --globals --reporter=json"},
		{"vitest-junit", "vitest", "javascript", "vitest run --globals --reporter=junit"},
		{"cargo", "cargo", "rust", "cargo test --offline --no-fail-fast -- --test-threads=1"},
		{"cargo-broken", "cargo", "rust-broken", "cargo test --offline"},
		{"nextest", "nextest", "rust", "cargo nextest run --offline --no-fail-fast; cat target/nextest/*/junit.xml"},
		{"surefire", "maven", "java", maven + " >&2; cat target/surefire-reports/*.xml"},
		{"gradle", "gradle", "java", gradle + " >&2; cat build/test-results/test/*.xml"},
	} {
		t.Run(runner.name, func(t *testing.T) {
			runnertest.Need(t, runner.tool)
			dir := runnertest.Project(t, "testdata/projects/"+runner.project+".txtar")
			reader := NewReader(dir)
			output := runnertest.Run(t, dir, runner.script, reader.Stderr())
			results, err := reader.Read(strings.NewReader(output))
			if err != nil {
				t.Fatal(err)
			}
			compareWithFile(t, filepath.Join("testdata", "want", runner.name+".txt"), describeAll(results))
		})
	}
}

// TestAdviceForRealRunners runs each runner without the flag that makes it write results.
func TestAdviceForRealRunners(t *testing.T) {
	for _, runner := range []struct{ tool, project, script, advice string }{
		{"go", "go", "go test -vet=off ./calc", "go test -json"},
		{"pytest", "python", pytest + " -q", "--junitxml"},
		{"node", "node", "node --test", "--test-reporter=junit"},
		{"jest", "javascript", "jest --runInBand todo", "add --json"},
		{"vitest", "javascript", "vitest run --globals todo", "--reporter=json"},
	} {
		t.Run(runner.tool, func(t *testing.T) {
			runnertest.Need(t, runner.tool)
			dir := runnertest.Project(t, "testdata/projects/"+runner.project+".txtar")
			var stderr strings.Builder
			stdout := runnertest.Run(t, dir, runner.script, &stderr)
			if _, advice := Recognise(stdout + stderr.String()); !strings.Contains(advice, runner.advice) {
				t.Errorf("the advice is %q, without %q", advice, runner.advice)
			}
		})
	}
}

func describeAll(results []Result) string {
	var text strings.Builder
	for _, r := range results {
		fmt.Fprintf(&text, "%s %s\n    suite %q, name %q", r.Status, r.ID, r.Suite, r.Name)
		if r.Broken {
			text.WriteString(", broken")
		}
		if r.Parent {
			text.WriteString(", parent")
		}
		if r.Uncounted {
			text.WriteString(", uncounted")
		}
		if r.File != "" {
			fmt.Fprintf(&text, ", at %s:%d", r.File, r.Line)
		}
		for line := range strings.Lines(r.Message) {
			text.WriteString("\n    | " + strings.TrimSuffix(line, "\n"))
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "%+v\n", Count(results))
	return text.String()
}

func compareWithFile(t *testing.T, name, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(name, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s (-want +got)\n%s", name, diff)
	}
}
