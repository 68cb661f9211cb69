package setup

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/internal/lazyregexp"
)

// A nodeRunner is a test runner for JavaScript.
type nodeRunner struct {
	name string
	// starts matches a command that starts it, perhaps under a wrapper such as c8 or cross-env.
	starts lazyregexp.Regexp
	// unfit matches the options with which it never ends, rewrites its snapshots, or ignores our reporter.
	unfit lazyregexp.Regexp
	// args make it run once and print its results.
	args []string
}

const nodeOwnReporter = "--test-reporter=junit"

var nodeRunners = []nodeRunner{
	{
		name:   "vitest",
		starts: lazyregexp.New(`(^|[\s/])vitest(\s|$)`),
		unfit:  lazyregexp.New(`(\s+(--watch|-w|watch|--ui|-u|--update))+(\s|$)`),
		args:   []string{"--run", "--reporter=json"},
	},
	{
		name:   "jest",
		starts: lazyregexp.New(`(^|[\s/])(jest(\.js)?|react-scripts test)(\s|$)`),
		unfit:  lazyregexp.New(`(\s+(--watch(All)?|-u|--update\S*))+(\s|$)`),
		args:   jestArgs,
	},
	{
		name:   "mocha",
		starts: lazyregexp.New(`(^|[\s/])(_|ts-)?mocha(\s|$)`),
		unfit:  lazyregexp.New(`(\s+(--watch|-w))+(\s|$)`),
		args:   []string{"--reporter=xunit"},
	},
	{
		name:   "node --test",
		starts: lazyregexp.New(`(^|\s)(node|tsx)\s(.*\s)?--test(\s|$)`),
		unfit:  lazyregexp.New(`(\s+(--watch|--test-update-snapshots|--test-reporter[\w-]*[=\s]\S+))+(\s|$)`),
	},
}

var jestArgs = []string{"--ci", "--json", "--watchAll=false", "--testLocationInResults"}

// A packageFile is what is read of package.json.
type packageFile struct {
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

var (
	// commandSeparator parts a script into its commands.
	commandSeparator = lazyregexp.New(`&&|\|\|?|;`)
	nodeTestFile     = lazyregexp.New(`(\.(test|spec)|(^|/)(test|tests|__tests__|spec)(/.*)?)\.[cm]?[jt]sx?$`)
	usesCoverage     = lazyregexp.New(`coverage|\bc8\b|\bnyc\b`)
)

// nodeSuites finds each package that has tests and a runner for them.
func nodeSuites(l listing) []Suite {
	hasTests := map[string]bool{}
	for _, name := range l.names {
		if nodeTestFile().MatchString(name) {
			dir, _ := l.nearest(path.Dir(name), "package.json")
			hasTests[dir] = true
		}
	}
	var suites []Suite
	for _, dir := range l.foldersWith("package.json") {
		if suite, found := nodeSuite(l, dir, hasTests); found {
			suites = append(suites, suite)
		}
	}
	return suites
}

// nodeSuite returns the suite of the package in dir. hasTests holds the packages that have test files.
func nodeSuite(l listing, dir string, hasTests map[string]bool) (suite Suite, found bool) {
	text := l.text(path.Join(dir, "package.json"))
	var manifest packageFile
	if json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &manifest) != nil {
		return Suite{}, false
	}
	version := l.versionInput("node-version", "lts/*", path.Join(dir, ".nvmrc"), ".nvmrc", ".node-version")
	suite = Suite{
		Dir:       dir,
		Tests:     "stdout",
		Leaves:    []string{"node_modules/"},
		toolchain: step{uses: "actions/setup-node@v7", with: []input{version}},
	}
	suite.installDir, suite.install = nodeInstall(l, dir)
	if usesModernYarn(l, dir) {
		suite.Leaves = append(suite.Leaves, ".pnp.*", "**/.yarn/install-state.gz", "**/.yarn/unplugged/")
	}
	if usesCoverage().MatchString(text) {
		suite.Leaves = append(suite.Leaves, anchored(dir, "coverage/"), ".nyc_output/")
	}
	if run, runner, found := manifest.testCommand(l, dir); found {
		suite.Runner = runner.name
		suite.Run = run
		// The script of a workspace's root may run the tests of its packages.
		isInside := func(other string) bool { return other == dir || isBelow(other, dir) }
		return suite, slices.ContainsFunc(slices.Collect(maps.Keys(hasTests)), isInside)
	}
	if runner, found := manifest.installedRunner(); found {
		suite.Runner = runner.name
		suite.Run = runDirectly(l, dir, runner)
		return suite, hasTests[dir]
	}
	// Of any other runner, only the exit code is known.
	suite.Runner = "npm test"
	suite.Run = slices.Concat([]string{"npm"}, unlessRoot(dir, "--prefix", dir), []string{"test"})
	if usesModernYarn(l, dir) {
		suite.Run = yarnIn(dir, "run", "test")
	}
	suite.Tests = ""
	return suite, hasTests[dir] && manifest.Scripts["test"] != ""
}

// testCommand starts the runner as a script of the package does. That keeps the variables and options that the
// project gives it, without which it may find only some of the tests.
func (p packageFile) testCommand(l listing, dir string) (run []string, runner nodeRunner, found bool) {
	names := p.testScripts()
	for _, name := range names {
		// More arguments reach the runner only if it comes last.
		if line, runner, found := upToRunner(p.Scripts[name]); found && line == strings.TrimSpace(p.Scripts[name]) {
			return runScript(l, dir, name, runner), runner, true
		}
	}
	for _, name := range names {
		if line, runner, found := upToRunner(p.Scripts[name]); found {
			if before := p.Scripts["pre"+name]; before != "" && !usesModernYarn(l, dir) {
				line = before + " && " + line // npm would have run it first
			}
			return runPartOfScript(l, dir, line, runner), runner, true
		}
	}
	return nil, nodeRunner{}, false
}

// testScripts lists the scripts that may run the tests: those of the usual names, then those that `test` calls.
func (p packageFile) testScripts() []string {
	usual := []string{"test", "test:ci", "test:unit", "unit", "jest", "vitest", "mocha"}
	return slices.Concat(usual, strings.Fields(commandSeparator().ReplaceAllString(p.Scripts["test"], " ")))
}

// upToRunner returns a script as far as the last command in it that starts a runner, less any unfit options.
func upToRunner(script string) (line string, runner nodeRunner, found bool) {
	starts := []int{0}
	for _, separator := range commandSeparator().FindAllStringIndex(script, -1) {
		starts = append(starts, separator[1])
	}
	for i, command := range slices.Backward(commandSeparator().Split(script, -1)) {
		for _, runner := range nodeRunners {
			if runner.starts().MatchString(command) {
				fit := runner.unfit().ReplaceAllString(command, " ")
				return strings.TrimSpace(script[:starts[i]] + fit), runner, true
			}
		}
	}
	return "", nodeRunner{}, false
}

// runPartOfScript runs a line as a script would be run, with the package's programs on the path.
func runPartOfScript(l listing, dir, line string, runner nodeRunner) []string {
	line = strings.Join(append([]string{line}, runner.args...), " ")
	run := []string{"npx", "--no", "--call", line}
	if usesModernYarn(l, dir) {
		run = []string{"yarn", "exec", line}
	}
	if runner.args == nil {
		run = append([]string{"env", "NODE_OPTIONS=" + nodeOwnReporter}, run...)
	}
	return inFolder(dir, run)
}

// installedRunner returns a runner that the package depends on, or that any of its scripts starts.
func (p packageFile) installedRunner() (runner nodeRunner, found bool) {
	scripts := slices.Collect(maps.Values(p.Scripts))
	for _, runner := range nodeRunners {
		isDependency := p.Dependencies[runner.name] != "" || p.DevDependencies[runner.name] != ""
		if isDependency || slices.ContainsFunc(scripts, runner.starts().MatchString) {
			return runner, true
		}
	}
	return nodeRunner{}, false
}

// usesModernYarn reports whether a package is installed by Yarn 2 or later, which may keep its
// dependencies where only Yarn can see them. That Yarn needs no .yarnrc.yml, and marks its lock file.
func usesModernYarn(l listing, dir string) bool {
	folder, _ := l.nearest(dir, "yarn.lock")
	_, isConfigured := l.nearest(dir, ".yarnrc.yml")
	return isConfigured || strings.Contains(l.text(path.Join(folder, "yarn.lock")), "__metadata:")
}

func yarnIn(dir string, args ...string) []string {
	return slices.Concat([]string{"yarn"}, unlessRoot(dir, "--cwd", dir), args)
}

// runScript uses npm, whichever program installs the packages, unless that is a modern Yarn.
func runScript(l listing, dir, script string, runner nodeRunner) []string {
	npm := slices.Concat([]string{"npm"}, unlessRoot(dir, "--prefix", dir), []string{"run", script, "--silent"})
	yarn := yarnIn(dir, "run", script)
	isNodeItself := runner.args == nil
	// Node's reporter is passed as NODE_OPTIONS, because Node reads no option that comes after a path.
	switch isYarn := usesModernYarn(l, dir); {
	case isYarn && isNodeItself:
		return slices.Concat([]string{"env", "NODE_OPTIONS=" + nodeOwnReporter}, yarn)
	case isYarn:
		return slices.Concat(yarn, runner.args)
	case isNodeItself:
		return append(npm, "--node-options="+nodeOwnReporter)
	default:
		return slices.Concat(npm, []string{"--"}, runner.args)
	}
}

// runDirectly starts a runner that no script of the tests starts.
func runDirectly(l listing, dir string, runner nodeRunner) []string {
	isNodeItself := runner.args == nil
	switch isYarn := usesModernYarn(l, dir); {
	case isYarn && isNodeItself:
		return yarnIn(dir, "node", "--test", nodeOwnReporter)
	case isYarn:
		return slices.Concat(yarnIn(dir, "run", "--binaries-only", runner.name), runner.args)
	case isNodeItself:
		return inFolder(dir, []string{"node", "--test", nodeOwnReporter})
	default:
		return inFolder(dir, slices.Concat([]string{"npx", "--no", "--", runner.name}, runner.args))
	}
}

// nodeInstall returns where and how a package's dependencies are installed. A workspace has one lock file.
func nodeInstall(l listing, dir string) (folder, install string) {
	folder, isLocked := l.nearest(dir, "package-lock.json", "pnpm-lock.yaml", "yarn.lock")
	switch {
	case !isLocked:
		return dir, "npm install --no-package-lock"
	case l.has(path.Join(folder, "package-lock.json")):
		return folder, "npm ci"
	case l.has(path.Join(folder, "pnpm-lock.yaml")):
		return folder, "npm install --global --force corepack\ncorepack enable\npnpm install --frozen-lockfile"
	case usesModernYarn(l, dir):
		return folder, "npm install --global --force corepack\ncorepack enable\nyarn install --immutable"
	default:
		return folder, "yarn install --frozen-lockfile"
	}
}
