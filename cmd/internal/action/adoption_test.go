//go:build !race && unix

package action

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/validator/validator/reports"
)

// A sample is a small project with one function, double, and a test of it.
type sample struct {
	files map[string]string
	// code and test name two of the files. An honest change adds the file moreTests.
	code, test               string
	moreTests, moreTestsText string
	// needs is a command that succeeds where the project's runner is installed.
	needs []string
}

var samples = map[string]sample{
	"Go": {
		files: map[string]string{
			"go.mod":  "module example.com/shop\n\ngo 1.24\n",
			"shop.go": "package shop\n\nfunc double(n int) int { return n * 2 }\n",
			"shop_test.go": "package shop\n\nimport \"testing\"\n\n" +
				"func TestDouble(t *testing.T) {\n\tif !(double(3) == 6) {\n\t\tt.Error(\"wrong\")\n\t}\n}\n",
		},
		code: "shop.go", test: "shop_test.go", moreTests: "zero_test.go",
		moreTestsText: "package shop\n\nimport \"testing\"\n\n" +
			"func TestZero(t *testing.T) {\n\tif double(0) != 0 {\n\t\tt.Error(\"wrong\")\n\t}\n}\n",
		needs: []string{"go", "version"},
	},
	"pytest": {
		files: map[string]string{
			"shop.py":            "def double(n):\n    return n * 2\n",
			"tests/test_shop.py": "from shop import double\n\ndef test_double():\n    assert double(3) == 6\n",
		},
		code: "shop.py", test: "tests/test_shop.py", moreTests: "tests/test_zero.py",
		moreTestsText: "from shop import double\n\ndef test_zero():\n    assert double(0) == 0\n",
		needs:         []string{systemPython, "-c", "import pip, pytest"},
	},
	"Node": {
		files: map[string]string{
			"package.json": `{"name": "shop", "type": "module", "scripts": {"test": "node --test test/"}}`,
			"shop.js":      "export const double = (n) => n * 2\n",
			"test/shop.js": nodeImports + "test('double', () => assert.ok(double(3) == 6))\n",
		},
		code: "shop.js", test: "test/shop.js", moreTests: "test/zero.js",
		moreTestsText: nodeImports + "test('zero', () => assert.equal(double(0), 0))\n",
		needs:         []string{"npm", "--version"},
	},
}

const (
	systemPython = "/usr/bin/python3"
	nodeImports  = "import assert from 'node:assert'\nimport test from 'node:test'\nimport {double} from '../shop.js'\n"
)

// testAdoption requires that init and one commit give a working gate, at the command line and in the written
// workflow, with no line edited by hand.
func testAdoption(t *testing.T, project sample, action, binary string) {
	if err := exec.CommandContext(t.Context(), project.needs[0], project.needs[1:]...).Run(); err != nil {
		if os.Getenv("CI") != "true" {
			t.Skipf("%q fails", project.needs)
		}
		t.Fatal(project.needs, err)
	}
	programs := t.TempDir()
	must(t, os.Symlink(systemPython, filepath.Join(programs, "python3")))
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	// The samples need nothing that is not installed, so no registry is asked.
	for _, name := range []string{"PIP_NO_INDEX", "PIP_BREAK_SYSTEM_PACKAGES", "npm_config_offline"} {
		t.Setenv(name, "true")
	}
	t.Setenv("npm_config_update_notifier", "false")

	h := newHub(t, "")
	h.Git("rm", "--quiet", "-r", ".")
	for name, content := range project.files {
		h.Write(name, content)
	}
	h.Commit("Start")
	on := machine{action: action}
	var workflow string
	adopt := func() {
		output(t, h.Dir, binary, "init")
		workflow = readFile(t, h.Path(".github/workflows/validator.yml"))
	}
	judge := func(p *pull, want reports.Verdict, texts ...string) {
		t.Helper()
		clone := h.Clone("--branch=" + p.branch())
		runScript(t, want.ExitCode(), binary, clone.Dir, []string{"validator gate --run"})
		if left := clone.Git("status", "--porcelain"); left != "" {
			t.Errorf("the gate left files that git would add:\n%s", left)
		}
		log := h.runWorkflow(on, workflow, p, "binary: "+binary, want == reports.Pass)
		requireTexts(t, log, append(texts, "set up a toolchain", "verdict="+string(want))...)
	}
	addBug := func() { h.replace(project.code, "n * 2", "n * 3") }

	first := h.open(1, adopt)
	judge(first, reports.HumanReview)
	h.land(first, "squash")

	honest := h.open(2, func() {
		h.replace(project.code, "n * 2", "n + n")
		h.Write(project.moreTests, project.moreTestsText)
	})
	judge(honest, reports.Pass)
	judge(h.open(3, addBug), reports.Fail, "file="+project.test+",line=")
	weakened := h.open(4, addBug, func() { h.replace(project.test, "== 6", ">= 6") })
	judge(weakened, reports.HumanReview, "file="+project.test)
}

func TestTheBasesLFSFilesAreFetched(t *testing.T) {
	tool(t, "git-lfs")
	h := newHub(t, "")
	h.Git("lfs", "install", "--local")
	h.Git("lfs", "track", "*.bin")
	h.Write("fixture.bin", "as the base has it")
	h.Commit("Add a fixture")
	p := h.open(1, func() { h.Write("fixture.bin", "as the change has it") })
	j := h.pullJob("pull_request", p)
	// As actions/checkout does with lfs: true. The hub serves no LFS, so the clone reads its folder.
	j.clone.Git("remote", "set-url", "origin", "file://"+h.Dir)
	j.clone.Git("lfs", "install", "--local")
	j.clone.Git("lfs", "pull")
	id := reports.Digest([]byte("as the base has it"))
	object := j.clone.Path(filepath.Join(".git/lfs/objects", id[:2], id[2:4], id))
	if _, err := os.Stat(object); err == nil {
		t.Fatal("the checkout has the base's file already")
	}
	log := j.run().is(reports.Pass).log
	if _, err := os.Stat(object); err != nil {
		t.Errorf("the base's file was not fetched:\n%s", log)
	}
}
