package change

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/validator/internal/tests"
)

// A testFinder says which files belong to a command's tests: those with the usual names, and
// those that the base's own configuration, its links or the command's results show to be such.
type testFinder struct {
	command contracts.Command
	// suites holds the files, of no usual name, that the results give as holding tests.
	suites map[string]bool
	// configured returns what the base's configuration names: scripts without their extensions, and patterns.
	configured func() (scripts, patterns []string)
	// linked returns the targets of the base's test files that are links.
	linked func() []string
	// imports returns what the base's test files import by name.
	imports func() []scriptImport
}

func (c *Change) newTestFinder(command contracts.Command, results []tests.Result) *testFinder {
	f := &testFinder{command: command, suites: map[string]bool{}, configured: sync.OnceValues(c.configuredTests)}
	f.linked = sync.OnceValue(func() []string { return c.linkTargets(command) })
	f.imports = sync.OnceValue(func() []scriptImport { return c.testImports(f.isTest) })
	seen := map[string]bool{}
	for _, result := range results {
		if seen[result.Suite] || len(command.TestFiles) > 0 {
			continue
		}
		seen[result.Suite] = true
		for _, name := range []string{result.Suite, strings.ReplaceAll(result.Suite, ".", "/") + ".py"} {
			if isScript(name) && !IsTestFile(command, name) && IsFile(c.After, name) && !hasInlineTests(c.After, name) {
				f.suites[name] = true
			}
		}
	}
	return f
}

func (f *testFinder) isTest(name string) bool {
	if IsTestFile(f.command, name) || f.suites[name] {
		return true
	}
	if IsProse(name) {
		return false
	}
	scripts, patterns := f.configured()
	stem := strings.TrimSuffix(withoutExtension(name), "/index")
	// A link to source code is how some tests reach the code that they test.
	return slices.Contains(scripts, stem) || glob.MatchAny(patterns, name) ||
		!isLoadable(name) && glob.CoversAny(f.linked(), name)
}

// mayHaveBeenTest reports whether a file could have held tests that the change's results no longer show.
// That is so of any script in a project whose tests have names of its own.
func (f *testFinder) mayHaveBeenTest(edit git.Change) bool {
	return len(f.suites) > 0 && isScript(edit.Path)
}

// linkTargets returns what the links among the base's test files lead to.
func (c *Change) linkTargets(command contracts.Command) []string {
	var targets []string
	// A commit can always be listed.
	_ = fs.WalkDir(c.Fork, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type() != fs.ModeSymlink ||
			!IsTestFile(command, name) && !IsTestFile(command, name+"/x") {
			return err
		}
		if target, err := fs.ReadLink(
			c.Fork,
			name,
		); err == nil &&
			!glob.Covers(path.Join(path.Dir(name), target), name) {
			targets = append(targets, path.Join(path.Dir(name), target))
		}
		return nil
	})
	return targets
}

var (
	// setupSetting matches a setting of a JavaScript runner that loads code of the project, and its value.
	setupSetting = lazyregexp.New(
		`(?i)\b(?:\w*setup\w*|\w*teardown|\w*environment|\w*runner|\w*sequencer|reporters|` +
			`\w*processor|transform|snapshotSerializers|\w*resolver|preset|require|filter)["']?\s*:\s*` +
			`(\[[^\]]*\]|\{[^}]*\}|[^,\n]*)`,
	)
	quoted = lazyregexp.New("[\"'`](?:<rootDir>/)?([^\"'`]+)[\"'`]")
	// relativeImport matches a file of the project that a script imports.
	relativeImport = lazyregexp.New(`(?:\bfrom|\bimport|\brequire)\s*\(?\s*["'](\.\.?/[^"']+)["']`)
	// pythonFiles matches pytest's setting for the names of test files, and its value.
	pythonFiles   = lazyregexp.New(`python_files"?\s*[=:]\s*(\[[^\]]*\]|[^\n]*(?:\n[ \t]+\S+\.py)*)`)
	pythonPattern = lazyregexp.New(`[\w*?/-]+\.py`)
	// pytestPlugins matches the modules that pytest is told to load.
	pytestPlugins = lazyregexp.New(`pytest_plugins\s*=\s*([\[(][^\])]*|.*)|-p["', ]+([\w.]+)`)
)

// isScript reports whether a runner's configuration could load a file.
func isScript(name string) bool {
	return glob.Match("**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts,py}", name)
}

func withoutExtension(name string) string {
	if isScript(name) {
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// configuredTests reads the base's runner configuration in the folders that hold an edit. It returns the scripts
// which that loads, since one can weaken every assertion whatever it is called, and its patterns for test files.
func (c *Change) configuredTests() (scripts, patterns []string) {
	for _, folder := range append(slices.Collect(maps.Keys(c.folders)), ".") {
		entries, _ := fs.ReadDir(c.Fork, folder) // a new folder has no configuration in the base
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			if !IsRunnerFile(name) {
				continue
			}
			settings := c.settingsIn(name)
			scripts = append(scripts, c.loadedBy(name, settings)...)
			for _, setting := range pythonFiles().FindAllStringSubmatch(settings, -1) {
				patterns = append(patterns, testPatterns(folder, setting[1])...)
			}
		}
	}
	return scripts, patterns
}

// testPatterns returns the patterns in a value of python_files. One for all files would leave no code.
func testPatterns(folder, value string) []string {
	var patterns []string
	for _, pattern := range pythonPattern().FindAllString(value, -1) {
		if pattern != "*.py" {
			patterns = append(patterns, path.Join(folder, "**", pattern))
		}
	}
	return patterns
}

// settingsIn returns the test settings in one file of the base.
func (c *Change) settingsIn(name string) string {
	if manifests[path.Base(name)] != nil {
		return settingsOf(c.Fork, name)
	}
	text, _ := Text(c.Fork, name)
	return text
}

// loadedBy returns the scripts that one file of a runner's configuration names or imports.
func (c *Change) loadedBy(name, settings string) []string {
	// What the configuration imports is more configuration.
	scripts := c.importsOf(withoutExtension(name), func(string) bool { return true })
	for _, imported := range scripts {
		settings += c.scriptText(imported)
	}
	var named []string
	for _, setting := range setupSetting().FindAllStringSubmatch(settings, -1) {
		for _, value := range quoted().FindAllStringSubmatch(setting[1], -1) {
			named = append(named, value[1])
		}
	}
	for _, plugins := range pytestPlugins().FindAllStringSubmatch(settings, -1) {
		for _, module := range quoted().FindAllStringSubmatch(plugins[1]+`"`+plugins[2]+`"`, -1) {
			named = append(named, strings.ReplaceAll(module[1], ".", "/"))
		}
	}
	for _, written := range named {
		script := withoutExtension(path.Join(path.Dir(name), written))
		// A set-up script also imports the code under test, so only what lies in a folder of its own counts.
		folder := path.Dir(script)
		hasOwnFolder := folder != path.Dir(name) && !slices.Contains([]string{"src", "lib", "app"}, path.Base(folder))
		beside := c.importsOf(script, func(other string) bool { return hasOwnFolder && glob.Within(folder, other) })
		scripts = append(append(scripts, script), beside...)
	}
	return scripts
}

// importsOf returns the scripts that one imports, directly or through each other, as far as follows allows.
func (c *Change) importsOf(script string, follows func(script string) bool) []string {
	found := []string{script}
	for i := 0; i < len(found); i++ {
		for _, match := range relativeImport().FindAllStringSubmatch(c.scriptText(found[i]), -1) {
			imported := withoutExtension(path.Join(path.Dir(found[i]), match[1]))
			// The configuration of a bundler may import the product itself, and often its package.json.
			isProduct := glob.Match("**/{src,lib,app}/**", imported) || path.Ext(imported) == ".json"
			if !isProduct && follows(imported) && !slices.Contains(found, imported) {
				found = append(found, imported)
			}
		}
	}
	return found[1:]
}

// scriptText returns the base's text of a JavaScript or TypeScript file that is named without its extension.
func (c *Change) scriptText(script string) string {
	for _, ending := range []string{".js", ".ts", ".mjs", ".cjs", ".mts", ".cts", "/index.js", "/index.ts"} {
		if text, ok := Text(c.Fork, script+ending); ok {
			return text
		}
	}
	return ""
}
