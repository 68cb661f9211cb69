package setup

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/lazyregexp"
)

// resultsFolder is where a runner that cannot print its results writes them. Git ignores it.
const resultsFolder = ".validator"

var (
	pythonTestFile  = lazyregexp.New(`^(test_.*|.*_test)\.py$`)
	pythonManifests = []string{"pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"}
	// testGroups are the usual names for the dependencies of tests, the narrowest first.
	testGroups = []string{"test", "tests", "testing", "dev"}

	requirementFiles = []string{
		"requirements.txt",
		"requirements{-,_,/}{base,dev,test,tests,testing}.txt",
		"{dev,test}{-,_}requirements.txt",
		"{test,tests}/requirements.txt",
	}
)

// pythonSuites finds each Python project that has a test. pytest runs the tests of unittest too.
func pythonSuites(l listing) []Suite {
	tested := map[string]bool{}
	for _, name := range l.names {
		if pythonTestFile().MatchString(path.Base(name)) {
			tested[pythonProjectOf(l, path.Dir(name))] = true
		}
	}
	dirs := slices.Sorted(maps.Keys(tested))
	var suites []Suite
	for _, dir := range dirs {
		suites = append(suites, pytestSuite(l, dir, dirs))
	}
	return suites
}

// pythonProjectOf returns the folder of the project that a folder of tests belongs to.
func pythonProjectOf(l listing, tests string) string {
	if dir, found := l.nearest(tests, pythonManifests...); found {
		return dir
	}
	if slices.Contains(testGroups, path.Base(tests)) {
		tests = path.Dir(tests) // its own requirements.txt makes it no project
	}
	dir, _ := l.nearest(tests, "requirements.txt")
	return dir
}

// pytestSuite returns the suite in dir. projects lists the folders of all of them.
func pytestSuite(l listing, dir string, projects []string) Suite {
	launcher, install := pythonEnvironment(l, dir)
	results := path.Join(resultsFolder, dir, "pytest.xml")
	toRoot := ""
	if dir != "." {
		toRoot = strings.Repeat("../", strings.Count(dir, "/")+1)
	}
	// With -B no bytecode is kept, which Python could take for that of a file edited in the same second.
	run := slices.Concat(launcher, []string{"-B", "-m", "pytest", "--junitxml=" + toRoot + results})
	for _, other := range projects {
		if isBelow(other, dir) {
			run = append(run, "--ignore="+strings.TrimPrefix(other, dir+"/"))
		}
	}
	version := l.versionInput("python-version", "3.x", path.Join(dir, ".python-version"), ".python-version")
	return Suite{
		Runner:     "pytest",
		Dir:        dir,
		Run:        inFolder(dir, run),
		Tests:      results,
		Leaves:     []string{"/" + resultsFolder + "/", "__pycache__/", "*.egg-info/", ".venv/", ".coverage"},
		toolchain:  step{uses: "actions/setup-python@v7", with: []input{version}},
		install:    install,
		installDir: dir,
	}
}

// A pyproject is what is read of pyproject.toml. Only the names of its groups matter.
type pyproject struct {
	Project struct {
		Name   string              `toml:"name"`
		Extras map[string][]string `toml:"optional-dependencies"`
	} `toml:"project"`
	Groups map[string][]any `toml:"dependency-groups"`
}

// pythonEnvironment returns how to start Python with a project's dependencies, and how to install those.
func pythonEnvironment(l listing, dir string) (launcher []string, install string) {
	var manifest pyproject
	// The installer will say what is wrong.
	_ = toml.Unmarshal([]byte(l.text(path.Join(dir, "pyproject.toml"))), &manifest)
	extra := testGroupIn(manifest.Project.Extras)
	group := testGroupIn(manifest.Groups)

	if _, usesUV := l.nearest(dir, "uv.lock"); usesUV {
		launcher = []string{"uv", "run", "--frozen"}
		if group != "" {
			launcher = append(launcher, "--group", group)
		} else if extra != "" {
			launcher = append(launcher, "--extra", extra)
		}
		return append(launcher, "python"), "python3 -m pip install uv"
	}
	if l.has(path.Join(dir, "poetry.lock")) {
		return []string{"poetry", "run", "python"}, "pipx install poetry\npoetry install --all-extras --all-groups"
	}

	pip := []string{"python3", "-m", "pip", "install", "pytest"}
	for _, name := range l.names {
		inDir := strings.TrimPrefix(name, dir+"/")
		if isBelow(name, dir) && glob.MatchAny(requirementFiles, inDir) {
			pip = append(pip, "--requirement", inDir)
		}
	}
	switch {
	case extra != "":
		pip = append(pip, "--editable", ".["+extra+"]")
	case l.has(path.Join(dir, "setup.py")):
		// Only running setup.py would tell its extras. pip warns of those that it lacks, and goes on.
		pip = append(pip, "--editable", ".[test,tests,testing]")
	case manifest.Project.Name != "":
		pip = append(pip, "--editable", ".")
	}
	if group != "" {
		pip = append(pip, "--group", group)
	}
	return []string{"python3"}, shellLine(pip...)
}

// testGroupIn returns the name of the group that holds the dependencies of the tests, or "".
func testGroupIn[Member any](groups map[string][]Member) string {
	for _, name := range testGroups {
		if _, found := groups[name]; found {
			return name
		}
	}
	return ""
}
