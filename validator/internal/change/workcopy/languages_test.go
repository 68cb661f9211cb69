package workcopy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/validator/validator/internal/gittest"
	"github.com/validator/validator/validator/internal/change/workcopy"
	"github.com/validator/validator/validator/internal/runnertest"
)

// changeOf commits a file that says "old", has it say "new", and returns the Spec that takes this back.
func changeOf(r *gittest.Repo, name, format string) workcopy.Spec {
	r.Write(name, fmt.Sprintf(format, "old"))
	base := r.Commit("base")
	r.Write(name, fmt.Sprintf(format, "new"))
	return workcopy.Spec{Commit: base, Revert: []string{name}}
}

func TestNPMWorkspace(t *testing.T) {
	runnertest.Need(t, "npm")
	r := gittest.New(t)
	write(r, map[string]string{
		".gitignore":        "node_modules/\n",
		"package.json":      `{"workspaces": ["core"]}`,
		"core/package.json": `{"name": "@shop/core", "version": "1.0.0", "bin": {"shop": "cli.js"}}`,
		"core/cli.js":       "#!/usr/bin/env node\nconsole.log(require('.'))",
	})
	spec := changeOf(r, "core/index.js", "module.exports = %q")
	run(t, r.Dir, nil, "npm install --offline --no-audit --no-fund --cache "+t.TempDir())
	write(r, map[string]string{
		"node_modules/plain/index.js":      "module.exports = 'plain'",
		"node_modules/plugin/package.json": `{"peerDependencies": {"@shop/core": "*"}}`,
		"node_modules/plugin/index.js":     "module.exports = require('@shop/core')",
		"node_modules/preset/package.json": `{"dependencies": {"plugin": "*"}}`,
		"node_modules/preset/index.js":     "module.exports = require('plugin')",
		"node_modules/.vite/results.json":  "{}",
		"core/node_modules/inner/index.js": "module.exports = 'inner'",
	})
	got := runAlone(t, r, copyOf(t, r.Dir, spec), `
		node_modules/.bin/shop
		test -L node_modules/plain
		mkdir node_modules/.vite
		cd core
		node -p "['@shop/core', 'preset', 'plain', 'inner'].map(require).join()"`)
	same(t, got, "old\nold,old,plain,inner")
}

func TestPNPMLayout(t *testing.T) {
	runnertest.Need(t, "node")
	const store = "node_modules/.pnpm/"
	r := gittest.New(t)
	r.Write(".gitignore", "node_modules/\n")
	r.Write("app/package.json", "{}")
	spec := changeOf(r, "core/index.js", "module.exports = %q")
	write(r, map[string]string{
		store + "plain@1/node_modules/plain/index.js":         "module.exports = 'plain'",
		store + "plugin@1/node_modules/plugin/index.js":       "module.exports = require('core') + require('plain')",
		store + "@x+preset@1/node_modules/@x/preset/index.js": "module.exports = require('plugin')",
	})
	r.Link(store+"plugin@1/node_modules/core", "../../../../core")
	r.Link(store+"plugin@1/node_modules/plain", "../../plain@1/node_modules/plain")
	r.Link(store+"@x+preset@1/node_modules/plugin", "../../plugin@1/node_modules/plugin")
	r.Link("app/node_modules/core", "../../core")
	r.Link("app/node_modules/@x/preset", "../../../"+store+"@x+preset@1/node_modules/@x/preset")
	const script = `cd app; node -p "['core', '@x/preset'].map(require).join()"`
	same(t, run(t, r.Dir, nil, script), "new,newplain")
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), script), "old,oldplain")
}

func TestEditableInstalls(t *testing.T) {
	runnertest.Need(t, "venv")
	const newVenv = "/usr/bin/python3 -m venv --without-pip --system-site-packages "
	const install = ` -m pip install --quiet --no-index --no-build-isolation --no-cache-dir --editable .`
	tests := map[string]struct {
		module  string // under src/, setuptools writes a .pth file, and otherwise a finder
		python  string
		prepare string
	}{
		"path file": {
			module:  "src/shop/__init__.py",
			python:  ".venv/bin/python",
			prepare: newVenv + ".venv; .venv/bin/python" + install,
		},
		"finder, in a virtualenv elsewhere": {
			module:  "shop/__init__.py",
			python:  "$ELSEWHERE/bin/python",
			prepare: newVenv + "$ELSEWHERE; $ELSEWHERE/bin/python" + install,
		},
		"the user's site": {
			module:  "shop/__init__.py",
			python:  "/usr/bin/python3",
			prepare: "PIP_BREAK_SYSTEM_PACKAGES=1 /usr/bin/python3" + install + " --user",
		},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Setenv("ELSEWHERE", t.TempDir())
			t.Setenv("PYTHONUSERBASE", t.TempDir())
			r := gittest.New(t)
			r.Write(".gitignore", ".venv/\n*.egg-info/\n__pycache__/\n")
			r.Write("pyproject.toml", "[project]\nname = 'shop'\nversion = '1'\n")
			spec := changeOf(r, test.module, "age = %q")
			run(t, r.Dir, nil, test.prepare)
			// Python is started with -P so that only the install can find the package.
			script := test.python + " -P -c 'import shop; print(shop.age)'; git status --short"
			made := copyOf(t, r.Dir, spec)
			same(t, runAlone(t, r, made, script), "old")
			same(t, run(t, r.Dir, nil, script), "new\n M "+test.module)
		})
	}
}

func TestStubsThatNameTheRealTree(t *testing.T) {
	runnertest.Need(t, "venv")
	r := gittest.New(t)
	spec := changeOf(r, "src/age.py", "age = %q")
	script := fmt.Sprintf(`/usr/bin/python3 -c 'if True:
		import importlib.util, sys, types
		by_path = importlib.util.spec_from_file_location("age", %q).loader.load_module()
		sys.modules["shop"] = types.ModuleType("shop")
		sys.modules["shop"].__path__ = [%q]
		from shop import age
		print(by_path.age, age.age)'`, r.Path("src/age.py"), r.Path("src"))
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), script), "old old")
}

func TestPoetryFindsItsVirtualenv(t *testing.T) {
	runnertest.Need(t, "poetry")
	t.Setenv("VIRTUAL_ENV", "")
	same(t, os.Unsetenv("VIRTUAL_ENV"), nil)
	t.Setenv("POETRY_CACHE_DIR", t.TempDir())
	t.Setenv("POETRY_VIRTUALENVS_OPTIONS_NO_PIP", "true")
	t.Setenv("POETRY_VIRTUALENVS_OPTIONS_NO_SETUPTOOLS", "true")
	r := gittest.New(t)
	r.Write("api/pyproject.toml", "[tool.poetry]\nname = 'shop'\nversion = '1'\ndescription = ''\nauthors = []\n")
	spec := changeOf(r, "api/src/shop/__init__.py", "age = %q")
	spec.Folders = []string{"api"}
	run(t, r.Dir, nil, "cd api && poetry install")
	const script = "cd api && poetry run python -c 'import shop; print(shop.age)'"
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), script), "old")
}

func TestTheProjectsOwnSiteCustomizeStillRuns(t *testing.T) {
	runnertest.Need(t, "venv")
	r := gittest.New(t)
	spec := changeOf(r, "tools/sitecustomize.py", "print(%q)")
	t.Setenv("PYTHONPATH", r.Path("tools"))
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), "/usr/bin/python3 -c '' 2>&1"), "old")
}

func TestCargoSharesNoBuild(t *testing.T) {
	runnertest.Need(t, "cargo")
	t.Setenv("CARGO_TARGET_DIR", filepath.Join(t.TempDir(), "shared"))
	r := gittest.New(t)
	r.Write("Cargo.toml", "[package]\nname = 'shop'\nversion = '0.1.0'\n")
	spec := changeOf(r, "src/main.rs", "fn main() { println!(%q); }")
	const script = "cargo run --quiet --offline"
	same(t, run(t, r.Dir, nil, script), "new")
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), script), "old")
	same(t, run(t, r.Dir, nil, script), "new")
}

func TestGoDoesNotReuseTheOtherTreesResult(t *testing.T) {
	t.Setenv("GOFLAGS", "-trimpath") // so that both trees build the same test program
	r := gittest.New(t)
	r.Write("go.mod", "module example.com/shop\n")
	r.Write("shop_test.go", `package shop
		import ("os"; "testing")
		func TestAge(t *testing.T) { age, _ := os.ReadFile("age"); t.Log("age=" + string(age)) }`)
	spec := changeOf(r, "age", "%s")
	run(t, r.Dir, nil, "touch -t 202001010000 age") // Go caches no result that rests on a new file
	const script = "go test -v -vet=off . | grep -o 'age=.*'"
	same(t, run(t, r.Dir, nil, script), "age=new")
	same(t, runAlone(t, r, copyOf(t, r.Dir, spec), script), "age=old")
}
