package change

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/validator/internal/tests"
)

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
	// Inline lists the files, other than test files, that hold tests or may decide which are run.
	Inline []string
	// Moved reports whether Code holds a test file that has moved, unedited, with its package.
	Moved bool
	// AddsInline reports whether one of Code holds tests once it is changed.
	AddsInline bool
	// EditsRunner reports whether one of Tests is the runner's configuration.
	EditsRunner bool
	// LacksBasePackages reports whether the base has tests, and the change edits which packages are installed.
	// A copy has the change's packages, so the base's tests may fail there for that reason alone.
	LacksBasePackages bool
}

// NeedsBaseRun reports whether some of the base's tests go with the code, so that only a run of the base has them.
func (s TestSplit) NeedsBaseRun() bool { return len(s.Inline) > 0 || s.Moved }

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

// SplitTests sorts the change's edits for one command. results are those of its own run, if it has had one.
func (c *Change) SplitTests(command contracts.Command, results []tests.Result) TestSplit {
	split := TestSplit{Spliced: map[string][]byte{}}
	finder := c.newTestFinder(command, results)
	edits := Files(c.Edits)
	for _, edit := range edits {
		switch {
		case edit.Kind == git.Renamed && finder.isTest(edit.Path) != finder.isTest(edit.OldPath):
			// The file crosses the border, so each of its names goes its own way.
			c.sortEdit(&split, git.Change{Path: edit.OldPath, Kind: git.Deleted}, finder)
			c.sortEdit(&split, git.Change{Path: edit.Path, Kind: git.Added}, finder)
		case finder.isTest(edit.Path) && movesWithItsCode(edit, edits, finder):
			// It is as the base wrote it, and would not build where it was.
			split.Code = append(split.Code, Names(edit)...)
			split.Moved = true
		default:
			c.sortEdit(&split, edit, finder)
		}
	}
	split.LacksBasePackages = len(split.Tests) > 0 && c.editsPackages() && c.baseHasTests(finder)
	return split
}

// packageLists match the files that say which packages and interpreter are installed before a command runs.
// Go, Cargo, Maven and Gradle are not among them, since they fetch what each copy asks for.
var packageLists = []string{
	"**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-lock.yaml,pnpm-workspace.yaml,yarn.lock,bun.lock*}",
	"**/{pyproject.toml,setup.py,setup.cfg,Pipfile,Pipfile.lock,poetry.lock,uv.lock,pdm.lock,environment.y*ml}",
	"**/{*requirements*,*constraints*,requirements/*}.{txt,in}",
	"**/{.nvmrc,.node-version,.python-version,.tool-versions}",
}

// editsPackages reports whether the change edits a list of packages, in the project or in a workspace around it.
func (c *Change) editsPackages() bool {
	return slices.ContainsFunc(slices.Concat(Files(c.Edits), c.Outside), func(edit git.Change) bool {
		return slices.ContainsFunc(Names(edit), func(name string) bool {
			return glob.MatchAny(packageLists, strings.ReplaceAll(name, "../", ""))
		})
	})
}

// baseHasTests reports whether the base has a script that is a test or belongs to one.
func (c *Change) baseHasTests(finder *testFinder) bool {
	found := false
	// A commit can always be listed.
	_ = fs.WalkDir(c.Fork, ".", func(name string, _ fs.DirEntry, err error) error {
		if isScript(name) && !IsRunnerFile(name) && finder.isTest(name) {
			found = true
			return fs.SkipAll
		}
		return err
	})
	return found
}

// movesWithItsCode reports whether a test file goes unedited to another folder, along with a source file beside
// or above it.
func movesWithItsCode(test git.Change, edits []git.Change, finder *testFinder) bool {
	if test.Kind != git.Renamed || test.Added+test.Deleted > 0 || IsRunnerFile(test.Path) {
		return false
	}
	return slices.ContainsFunc(edits, func(code git.Change) bool {
		from, to := path.Dir(code.OldPath), path.Dir(code.Path)
		if code.Kind != git.Renamed || from == to || !glob.Covers(from, test.OldPath) || finder.isTest(code.Path) {
			return false
		}
		return path.Join(to, strings.TrimPrefix(test.OldPath, from+"/")) == test.Path
	})
}

func (c *Change) sortEdit(split *TestSplit, edit git.Change, finder *testFinder) {
	if finder.isTest(edit.Path) {
		split.Tests = append(split.Tests, edit)
		split.EditsRunner = split.EditsRunner || glob.MatchAny(runnerFiles, edit.Path)
		return
	}
	if c.holdsTests(edit) || edit.Kind != git.Added && finder.mayHaveBeenTest(edit) {
		split.Inline = append(split.Inline, edit.Path)
	}
	if spliced, edited := c.baseTestSettings(edit, finder); edited {
		split.Tests = append(split.Tests, edit)
		split.EditsRunner = true
		if spliced != nil {
			split.Spliced[edit.Path] = spliced
		}
		return
	}
	split.Code = append(split.Code, Names(edit)...)
	if edit.Kind != git.Deleted && !edit.Submodule && isLoadable(edit.Path) {
		split.Sources = append(split.Sources, edit.Path)
	}
	split.AddsInline = split.AddsInline || edit.Kind != git.Deleted && hasInlineTests(c.After, edit.Path)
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
