package coverage

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/validator/internal/runnertest"
)

func TestRealTools(t *testing.T) {
	const (
		pytest = "cd py && /usr/bin/python3 -m pytest -p no:cacheprovider --cov=shop --cov-report="
		jest   = "cd js && jest --runInBand --coverage --coverageReporters="
	)
	python := Lines{1: true, 2: true, 3: false, 4: true}
	javascript := Lines{1: true, 2: true, 3: false, 5: true}
	for _, test := range []struct {
		tool, script, report, file string
		want                       Lines
	}{
		{
			"go", "cd go && go test -vet=off -coverpkg=./... -coverprofile=cover.out ./...",
			"go/cover.out", "go/calc/calc.go", Lines{3: true, 4: true, 6: false, 8: true},
		},
		{"pytest", pytest + "xml", "py/coverage.xml", "py/shop/calc.py", python},
		{"pytest", pytest + "lcov", "py/coverage.lcov", "py/shop/calc.py", python},
		{"jest", jest + "lcovonly", "js/coverage/lcov.info", "js/src/calc.js", javascript},
		{"jest", jest + "cobertura", "js/coverage/cobertura-coverage.xml", "js/src/calc.js", javascript},
	} {
		t.Run(test.report, func(t *testing.T) {
			runnertest.Need(t, test.tool)
			dir := runnertest.Project(t, "testdata/monorepo.txtar")
			runnertest.Run(t, dir, test.script, io.Discard)
			content, err := os.Open(filepath.Join(dir, test.report))
			if err != nil {
				t.Fatal(err)
			}
			defer content.Close()
			report, err := Read(dir, test.report, content)
			if err != nil {
				t.Fatal(err)
			}
			got, _ := report.Lines(test.file)
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestNamesAndMerging(t *testing.T) {
	dir := runnertest.Project(t, "testdata/monorepo.txtar")
	read := func(content string) *Report {
		report, err := Read(dir, "lcov.info", strings.NewReader(content))
		if err != nil {
			t.Fatal(err)
		}
		return report
	}
	report := read("\ufeffSF:" + dir + "/js/src/calc.js\r\nDA:1,0\r\nDA:2,1e+21,sum\r\nend_of_record\r\n" +
		"SF:/usr/lib/calc.js\nDA:3,1\nend_of_record\nSF:../calc.js\nDA:4,1\nend_of_record\n")
	report.Merge(read("SF:js\\src\\calc.js\nDA:1,1\nDA:2,0\nDA:3,0\nend_of_record\n"))
	got, _ := report.Lines("js/src/calc.js")
	if diff := cmp.Diff(Lines{1: true, 2: true, 3: false}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if diff := cmp.Diff([]string{"../calc.js", "/usr/lib/calc.js"}, report.Foreign); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
	if _, known := report.Lines("src/calc.js"); known {
		t.Error("a namesake in another folder is covered")
	}
}

func TestRefusals(t *testing.T) {
	dir := runnertest.Project(t, "testdata/monorepo.txtar")
	const twoRoots = `<coverage><sources><source>.</source><source>js</source></sources><packages><package>` +
		`<classes><class filename="src/calc.js"/></classes></package></packages></coverage>`
	for content, want := range map[string]string{
		"":                                    "no Go profile, LCOV or Cobertura",
		`<report name="jacoco"/>`:             "no Go profile, LCOV or Cobertura",
		"<coverage><project/></coverage>":     "no Go profile, LCOV or Cobertura",
		"<coverage><packages>":                "cannot be read",
		"mode: set\n":                         "covers no file",
		"mode: set\na.go:1.1,2":               "out:2: this is not a line of a Go profile",
		"mode: set\na.go:1.1,999999999.1 1 1": "out:2: this is not a line of a Go profile",
		"mode: set\nother/a.go:1.1,2.1 1 1":   "its first is other/a.go",
		"SF:src/calc.js\nDA:1,1\n":            "cut off",
		"SF:src/calc.js\nDA:one,1\n":          "out:2: this is not a line of LCOV",
		twoRoots:                              "covers no file of the project",
	} {
		if _, err := Read(dir, "out", strings.NewReader(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}
