package change

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
)

// testCases match the files that hold tests, by their usual names.
var testCases = []string{
	"**/*_test.go",
	"**/{test_*,*_test,tests}.py",
	"**/*{.,-,_}{test,spec,test-d}.{js,jsx,mjs,cjs,ts,tsx,mts,cts}",
	"**/{test,test-*}.{js,mjs,cjs,ts,mts,cts}",
	"**/{tests,test,*_test,*_tests}.rs",
}

// testSupport match the folders of tests, and their helpers, fixtures and snapshots.
var testSupport = []string{
	"**/{test,tests,__tests__,spec,e2e,testFixtures,integrationTest,androidTest}/**",
	"**/{testdata,test_data,test-data,fixtures,__fixtures__,__mocks__,__snapshots__,snapshots,golden,goldens}/**",
	"**/{test,testing}{,-,_}{util,utils,helper,helpers,support}{/**,.*}",
	"**/{*.snap,*.golden,*.ambr}",
	"**/{setupTests,setup-tests,test-setup,test.setup,jest.setup,jest-setup,vitest.setup,vitest-setup}.*",
	"testing/**",
}

// runnerFiles match the files that configure a test runner, or that it loads unasked.
var runnerFiles = []string{
	"**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml,tox.ini,.coveragerc}",
	"**/{sitecustomize,usercustomize}.py",
	"**/*.{dist,egg}-info/entry_points.txt",
	"{pytest,unittest,pluggy}{.py,/**}",
	"**/{jest,vitest,vite,babel,ava,playwright}.config.*",
	"**/{vitest.workspace.*,vitest.projects.*,node.config.json,.mocharc*,.babelrc*,.swcrc,.nycrc*,.c8rc*}",
	"**/{.config/nextest.toml,.cargo/config,.cargo/config.toml}",
	"**/{junit-platform.properties,testng.xml,.mvn/maven.config,.mvn/jvm.config}",
	"**/go.work",
}

// prose matches the files that are neither tests nor the code that they test.
var prose = []string{
	"**/*.{md,mdx,markdown,rst,adoc,png,jpg,jpeg,gif,svg,ico}",
	"**/{LICENSE,LICENCE,NOTICE,AUTHORS,CHANGELOG,README,CODEOWNERS}{,.txt}",
	"**/{.gitignore,.gitattributes,.editorconfig}",
	".github/**",
}

// IsProse reports whether a file is documentation, a picture or a setting of the repository.
func IsProse(name string) bool { return glob.MatchAny(prose, name) }

// IsCode reports whether a file may hold code: it is neither prose nor a table, a document or a lock file.
func IsCode(name string) bool {
	isSettings := glob.Match("**/*.{yaml,yml,toml}", name)
	isData := source.ParseLocation(name).IsKnown() && !isSettings ||
		glob.Match("**/*{.lock,.sum,-lock.yaml,.txt}", name)
	return !IsProse(name) && !isData
}

// IsTestFile reports whether a file is a test of a command or belongs to one. The command's
// test_files replace the usual names of tests, and never those of a runner's configuration.
func IsTestFile(command contracts.Command, name string) bool {
	if len(command.TestFiles) > 0 {
		return glob.CoversAny(command.TestFiles, name) || glob.MatchAny(runnerFiles, name)
	}
	return glob.MatchAny(testCases, name) || glob.MatchAny(testSupport, name) || glob.MatchAny(runnerFiles, name)
}

// IsRunnerFile reports whether a file configures a test runner, in whole or in part.
func IsRunnerFile(name string) bool {
	return glob.MatchAny(runnerFiles, name) || manifests[path.Base(name)] != nil
}

// IsTestOf reports whether a file is a test that one of a policy's commands compares with the base's.
func IsTestOf(policy contracts.Policy, name string) bool {
	for _, command := range policy.Commands {
		if command.ComparesTests(true) && IsTestFile(command, name) {
			return true
		}
	}
	return false
}

// A TestSplit sorts a change's edits into those of a command's tests and those of the code under test.
type TestSplit struct {
	// Tests holds the edits of tests, their helpers and fixtures, and the runner's configuration.
	Tests []git.Change
	// Code lists every other path that the change touches.
	Code []string
	// Sources lists those of Code that a program could load, and that are there after the change.
	Sources []string
	// Spliced holds, for a manifest whose test settings were edited, the change's file with the base's settings.
	Spliced map[string][]byte
	// Inline lists the files of Code that hold tests or may decide which are run.
	Inline []string
	// AddsInline reports whether one of Code holds tests once it is changed.
	AddsInline bool
	// EditsRunner reports whether one of Tests is the runner's configuration.
	EditsRunner bool
}

// TestPaths returns the paths to take from the base, for a run with exactly the base's test files.
func (s TestSplit) TestPaths() []string {
	var names []string
	for _, edit := range s.Tests {
		if s.Spliced[edit.Path] == nil {
			names = append(names, Names(edit)...)
		}
	}
	return names
}

// SplitTests sorts the change's edits for one command.
func (c *Change) SplitTests(command contracts.Command) TestSplit {
	split := TestSplit{Spliced: map[string][]byte{}}
	setupFiles := sync.OnceValue(c.setupFiles)
	isTest := func(name string) bool {
		return IsTestFile(command, name) || isScript(name) && slices.Contains(setupFiles(), withoutExtension(name))
	}
	for _, edit := range Files(c.Edits) {
		if edit.Kind == git.Renamed && isTest(edit.Path) != isTest(edit.OldPath) {
			// The file crosses the border, so each of its names goes its own way.
			c.sortEdit(&split, git.Change{Path: edit.OldPath, Kind: git.Deleted}, isTest)
			c.sortEdit(&split, git.Change{Path: edit.Path, Kind: git.Added}, isTest)
		} else {
			c.sortEdit(&split, edit, isTest)
		}
	}
	return split
}

func (c *Change) sortEdit(split *TestSplit, edit git.Change, isTest func(string) bool) {
	switch {
	case isTest(edit.Path):
		split.Tests = append(split.Tests, edit)
		split.EditsRunner = split.EditsRunner || glob.MatchAny(runnerFiles, edit.Path)
	case c.editsTestSettings(edit):
		split.Tests = append(split.Tests, edit)
		split.EditsRunner = true
		if spliced := c.withBaseTestSettings(edit); spliced != nil {
			split.Spliced[edit.Path] = spliced
		}
	default:
		split.Code = append(split.Code, Names(edit)...)
		if edit.Kind != git.Deleted && !edit.Submodule && isLoadable(edit.Path) {
			split.Sources = append(split.Sources, edit.Path)
		}
		if c.holdsTests(edit) {
			split.Inline = append(split.Inline, edit.Path)
		}
		split.AddsInline = split.AddsInline || edit.Kind != git.Deleted && hasInlineTests(c.After, edit.Path)
	}
}

// isLoadable reports whether a file is source code, as against the settings of a build.
func isLoadable(name string) bool {
	isSettings := IsRunnerFile(name) || glob.MatchAny(buildFiles, name) || source.ParseLocation(name).IsKnown()
	return IsCode(name) && !isSettings && path.Ext(name) != "" && path.Ext(name) != ".cue"
}

// IgnoredTests returns the tests and the runner's configuration among the files that git ignores. The base has no
// such file, and the change's own run may have written one for a later run to find.
func (c *Change) IgnoredTests() ([]string, error) {
	ignored, err := c.Work.Ignored()
	var names []string
	for _, fromTop := range ignored {
		name, inside := strings.CutPrefix(fromTop, c.Repo.Prefix())
		if inside && (glob.MatchAny(testCases, name) || glob.MatchAny(runnerFiles, name)) {
			names = append(names, name)
		}
	}
	return names, err
}

// inlineTests gives, by extension, what shows that a source file holds tests. In
// Rust that includes a module's declaration, since the module's tests go with it.
var inlineTests = map[string]*regexp.Regexp{
	".rs": regexp.MustCompile("\\btest\\b|```|\\bmod\\s"),
	".py": regexp.MustCompile(`(?m)^\s*>>> `),
	".js": regexp.MustCompile(`import\.meta\.vitest`),
	".ts": regexp.MustCompile(`import\.meta\.vitest`),
}

// buildFiles match the manifests in which test settings cannot be told from the rest without running the build.
var buildFiles = []string{"**/{Cargo.toml,pom.xml,*.gradle,*.gradle.kts,gradle.properties}"}

// holdsTests reports whether an edit of a file that is no test file may still take tests away.
func (c *Change) holdsTests(edit git.Change) bool {
	if glob.MatchAny(buildFiles, edit.Path) {
		return true
	}
	return edit.Kind != git.Added && hasInlineTests(c.Fork, cmp.Or(edit.OldPath, edit.Path))
}

func hasInlineTests(files fs.FS, name string) bool {
	marker := inlineTests[path.Ext(name)]
	if marker == nil {
		return false
	}
	text, readable := Text(files, name)
	return !readable || marker.MatchString(text)
}
