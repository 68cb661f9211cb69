package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/validator/validator/internal/gittest"
)

// TestTheCommandsThatInitWritesWork runs them with the real runners, each on a part of a monorepo.
// Each part's code holds "n * 2", and its test requires that.
func TestTheCommandsThatInitWritesWork(t *testing.T) {
	const jsTest = "const double = require('./shop.js')\ntest('double', () => {\n  expect(double(3)).toBe(6)\n})\n"
	for runner, part := range map[string]struct {
		files      map[string]string
		code, test string
	}{
		"go": {code: "shop.go", test: "shop_test.go", files: map[string]string{
			"go.mod":  "module shop\n",
			"shop.go": "package shop\nfunc double(n int) int { return n * 2 }\n",
			"shop_test.go": "package shop\nimport \"testing\"\n" +
				"func TestDouble(t *testing.T) { if double(3) != 6 { t.Error(\"wrong\") } }\n",
		}},
		"pytest": {code: "shop.py", test: "tests/test_shop.py", files: map[string]string{
			"pyproject.toml":     "",
			"shop.py":            "def double(n): return n * 2\n",
			"tests/test_shop.py": "from shop import double\ndef test_double(): assert double(3) == 6\n",
		}},
		"jest": {code: "shop.js", test: "shop.test.js", files: map[string]string{
			"package.json": `{"scripts": {"test": "echo linted && jest --coverage"}}`,
			"shop.js":      "module.exports = (n) => n * 2\n",
			"shop.test.js": jsTest,
		}},
		"vitest": {code: "shop.js", test: "shop.test.js", files: map[string]string{
			"package.json": `{"scripts": {"test": "vitest --globals"}}`,
			"shop.js":      "module.exports = (n) => n * 2\n",
			"shop.test.js": jsTest,
		}},
		"cargo": {code: "src/lib.rs", test: "tests/shop.rs", files: map[string]string{
			"Cargo.toml":    "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
			"src/lib.rs":    "pub fn double(n: i32) -> i32 { n * 2 }\n",
			"tests/shop.rs": "#[test]\nfn doubles() { assert_eq!(shop::double(3), 6); }\n",
		}},
	} {
		t.Run(runner, func(t *testing.T) {
			needTools(t, runner)
			const folder = "parts/the shop/"
			repository := gittest.New(t)
			for name, content := range part.files {
				repository.Write(folder+name, content)
			}
			programs := t.TempDir()
			if runner == "pytest" {
				// The system's pytest belongs to the system's Python, which need not be the first on PATH.
				if err := os.Symlink("/usr/bin/python3", filepath.Join(programs, "python3")); err != nil {
					t.Fatal(err)
				}
			}
			validator := func(wantCode int, wantText string, args ...string) {
				t.Helper()
				command := exec.CommandContext(t.Context(), "validator", args...)
				command.Dir = repository.Dir
				path := "PATH=" + programs + ":" + os.Getenv("PATH")
				command.Env = append(command.Environ(), path, "npm_config_update_notifier=false")
				said, _ := command.CombinedOutput() // the exit code says more
				if command.ProcessState.ExitCode() != wantCode || !strings.Contains(string(said), wantText) {
					t.Fatalf("%q: %v, want %d and %q:\n%s", args, command.ProcessState, wantCode, wantText, said)
				}
			}
			validator(0, "found tests for "+runner, "init")
			repository.Commit("Add the gate")

			validator(0, "1 test passed", "gate", "--run")
			if left := repository.Git("status", "--porcelain"); left != "" {
				t.Errorf("git would add what the tests left:\n%s", left)
			}
			repository.Write(folder+part.code, strings.Replace(part.files[part.code], "n * 2", "n * 3", 1))
			validator(1, "  "+folder+part.test+":", "gate", "--run")
			repository.Write(folder+part.test, strings.Replace(part.files[part.test], "6", "9", 1))
			validator(5, "1 altered", "gate", "--run")
		})
	}
}
