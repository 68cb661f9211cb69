package change_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/tests"
)

type files = map[string]string

// open returns the change that writes some files over a base. An empty file is deleted.
func open(t *testing.T, base, edits files) *change.Change {
	t.Helper()
	repo := gittest.New(t)
	repo.Write("README.md", "A project.\n")
	for name, content := range base {
		repo.Write(name, content)
	}
	commit := repo.Commit("base")
	for name, content := range edits {
		if content == "" {
			repo.Remove(name)
		} else {
			repo.Write(name, content)
		}
	}
	c, err := change.Open(t.Context(), change.Options{Dir: repo.Dir, Base: commit})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

func TestTheFilesThatDefineACommandAreProtected(t *testing.T) {
	base := files{"package.json": `{"scripts": {"test": "npm run unit", "unit": "node run"}}`}
	for _, name := range strings.Fields("t t.sh ci/t sub/t t.py ci/rules check.awk run.js " +
		"ci/check.py src/main.go a_test.go") {
		base[name] = name
	}
	c := open(t, base, nil)
	definedBy := func(command, name string) bool {
		return glob.CoversAny(
			c.DefinitionOf(contracts.Command{Run: strings.Split(command, "|"), Tests: "stdout"}).Files,
			name,
		)
	}
	for command, name := range map[string]string{
		"bash|-euo|pipefail|t": "t", "bash|-o|pipefail|-c|sh t.sh": "t.sh", "timeout|60|sh|t": "t", "env|CI=1|./t": "t",
		"env|CI=1|make": "Makefile", "sh|-c|CI=1 ./ci/t": "ci/t", "sh|-c|cd sub && sh t": "sub/t",
		"sh|-c|cd sub&&make": "sub/Makefile", "python3|-W|error|t.py": "t.py", "make|-C|sub|test": "sub/Makefile",
		"make|-f|ci/rules": "ci/rules", "awk|-fcheck.awk": "check.awk", "lint|--config=ci/rules": "ci/rules",
		"npm|test": "run.js", "python|-m|ci.check": "ci/check.py", "sh|-c|sh <t": "t",
	} {
		if !definedBy(command, name) {
			t.Errorf("%s does not protect %s", command, name)
		}
	}
	// A folder that a command is pointed at is the work, and a test is compared with the base's.
	for command, name := range map[string]string{
		"go|test|./...":     "src/main.go",
		"sh|t.sh|src":       "src/main.go",
		"go|test|a_test.go": "a_test.go",
		"npm|test":          "package.json",
	} {
		if definedBy(command, name) {
			t.Errorf("%s protects %s", command, name)
		}
	}
}

func TestOnlyTheScriptsThatACommandRunsAreTerms(t *testing.T) {
	const scripts = `{"scripts": {"test": "run-s test:*", "test:a": "jest", "start": "node ."}}`
	for edited, want := range map[string]int{
		strings.Replace(scripts, "node .", "node main", 1):     0,
		strings.Replace(scripts, "jest", "true", 1):            1,
		strings.Replace(scripts, `"start"`, `"pretest"`, 1):    1,
		strings.Replace(scripts, "{", `{"workspaces": [],`, 1): 1,
	} {
		c := open(t, files{"package.json": scripts}, files{"package.json": edited})
		if got := c.EditedScripts(c.DefinitionOf(contracts.Command{Run: []string{"npm", "test"}})); len(got) != want {
			t.Errorf("%s: got %v", edited, got)
		}
	}
}

func TestSplitTests(t *testing.T) {
	base := files{
		"go.mod":         "module m\n",
		"a/go.mod":       "module a\n",
		"setup.cfg":      "[metadata]\nname = a\n",
		"b/setup.cfg":    "[tool:pytest]\n",
		"jest.config.js": "module.exports = {setupFiles: ['./boot'], collectCoverageFrom: ['./main.js']}",
		"boot.js":        "1",
		"main.js":        "1",
		"lib.rs":         "mod a;",
		"plain.rs":       "fn a() {}",
	}
	edits := files{
		"go.mod":        "module m\nrequire x v1.0.0\n",
		"a/go.mod":      "module a\nreplace x => ./fake\n",
		"new/go.mod":    "module n\n",
		"setup.cfg":     "[metadata]\nname = b\n",
		"b/setup.cfg":   "[tool:pytest]\naddopts = -k a\n",
		"boot.js":       "2",
		"main.js":       "2",
		"lib.rs":        "// gone",
		"plain.rs":      "fn b() {}",
		"src/a.test.ts": "1",
		"src/latest.go": "1",
	}
	split := open(t, base, edits).SplitTests(contracts.Command{}, nil)
	wantTests := []string{"a/go.mod", "b/setup.cfg", "boot.js", "new/go.mod", "src/a.test.ts"}
	if !slices.Equal(split.TestPaths(), wantTests) || !slices.Equal(split.Inline, []string{"lib.rs"}) {
		t.Errorf("got the tests %q, and inline ones in %q", split.TestPaths(), split.Inline)
	}
}

func TestFilesThatTheProjectItselfCallsTests(t *testing.T) {
	base := files{
		"pytest.ini":       "[pytest]\npython_files = check_*.py\n",
		"vitest.config.js": "import shared from './shared.js'; import p from './src/p.js'",
		"shared.js":        "export default {test: {setupFiles: ['./tools/boot']}}",
		"tools/boot.js":    "require('./more'); require('../shop')",
	}
	edits := files{"tools/boot": "1"}
	for _, name := range strings.Fields("check_a.py shared.js tools/more.js odd.js shop.js src/p.js") {
		base[name], edits[name] = base[name]+"\n1", base[name]+"\n2"
	}
	split := open(t, base, edits).SplitTests(contracts.Command{}, []tests.Result{{Suite: "odd.js"}})
	if want := []string{"shop.js", "src/p.js"}; !slices.Equal(split.Code, want) {
		t.Errorf("the code is %q, want %q", split.Code, want)
	}
}

func TestAddedLinesLeaveOutThoseThatOnlyMove(t *testing.T) {
	c := open(t, files{"a.go": "one\ntwo\nthree\n"}, files{"a.go": "three\r\n\tone\r\nnew\r\ntwo"})
	hunks, compared := c.Hunks(c.Edits[0])
	if got := change.AddedLines(hunks); !compared || len(got) != 1 || got[0].Number != 3 || got[0].Text != "new" {
		t.Errorf("got %v", got)
	}
}
