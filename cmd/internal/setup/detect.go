// Package setup looks at a project and drafts what `validator init` writes: the policy, the workflow, the
// settings of coding agents, tickets and results. It writes no file itself.
package setup

import (
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/lazyregexp"
)

// A Project is what was found in a project.
type Project struct {
	Suites []Suite
	// Checklists holds patterns for the task lists that the project keeps.
	Checklists []string
	// Folder is the project root from the top of the repository: empty, or ending in a slash.
	Folder string
	// DefaultBranch is empty if it is not known.
	DefaultBranch string

	usesLFS, hasSubmodules bool
}

// A Suite is one set of tests, and all that it takes to run them.
type Suite struct {
	// Name is that of its command in the policy.
	Name string
	// Runner is the usual name of the program that runs the tests.
	Runner string
	// Dir is its folder, from the project root.
	Dir string
	// Run and Tests are the fields of its command. Tests is empty if the results of its runner cannot be read.
	Run   []string
	Tests string
	// Leaves holds lines for .gitignore that cover what installing and running it puts on disk.
	Leaves []string

	toolchain  step   // the step of the workflow that sets up its language
	install    string // the shell commands, one a line, that install its dependencies
	installDir string // where those run
}

// detectors lists the finder of each language's suites. A new language takes one file and one line here.
var detectors = []func(listing) []Suite{goSuites, pythonSuites, nodeSuites, cargoSuites, mavenSuites, gradleSuites}

// checklists holds the places where spec-kit, OpenSpec, Kiro and Backlog.md keep their tasks.
var checklists = []string{
	"specs/**/tasks.md",
	"openspec/changes/**/tasks.md",
	".kiro/specs/**/tasks.md",
	"backlog/tasks/*.md",
}

// Detect looks at the files with these names, which are paths in files.
func Detect(files fs.FS, names []string) Project {
	own := listing{files: files, names: slices.DeleteFunc(slices.Clone(names), isForeign)}
	slices.Sort(own.names)
	project := Project{
		usesLFS:       strings.Contains(own.text(".gitattributes"), "filter=lfs"),
		hasSubmodules: own.has(".gitmodules"),
	}
	for _, detect := range detectors {
		project.Suites = append(project.Suites, detect(own)...)
	}
	nameSuites(project.Suites)
	for _, pattern := range checklists {
		if slices.ContainsFunc(names, func(name string) bool { return glob.Match(pattern, name) }) {
			project.Checklists = append(project.Checklists, pattern)
		}
	}
	return project
}

// foreignFolders hold projects that are not the project's own work: dependencies, samples and the inputs of tests.
var foreignFolders = []string{
	"node_modules", "vendor", "third_party", "site-packages",
	"testdata", "fixtures", "__fixtures__", "example", "examples", "templates",
}

func isForeign(name string) bool {
	folders := strings.Split(name, "/")
	folders = folders[:len(folders)-1]
	return slices.ContainsFunc(folders, func(folder string) bool {
		return strings.HasPrefix(folder, ".") || slices.Contains(foreignFolders, folder)
	})
}

var notInAName = lazyregexp.New(`[^A-Za-z0-9]+`)

// nameSuites calls a lone suite "tests", and each of several after its folder or, at the root, its runner.
func nameSuites(suites []Suite) {
	const longest = 56 // leaves room for a number within the 64 characters of a name
	taken := map[string]bool{}
	for i, suite := range suites {
		stem := suite.Dir
		if stem == "." {
			stem = strings.Fields(suite.Runner)[0]
		}
		stem = strings.Trim(notInAName().ReplaceAllString(stem, "-"), "-")
		stem = stem[:min(len(stem), longest)]
		if len(suites) == 1 || stem == "" {
			stem = "tests"
		}
		name := stem
		for number := 2; taken[name]; number++ {
			name = stem + "-" + strconv.Itoa(number)
		}
		taken[name] = true
		suites[i].Name = name
	}
}

// A listing is the project's own files, sorted by name.
type listing struct {
	files fs.FS
	names []string
}

func (l listing) has(name string) bool {
	_, found := slices.BinarySearch(l.names, name)
	return found
}

// text returns the content of a file, or "" if there is none to read.
func (l listing) text(name string) string {
	if !l.has(name) {
		return ""
	}
	content, _ := fs.ReadFile(l.files, name) // git lists a file that has been deleted too
	return string(content)
}

// foldersWith lists the folders that hold a file with one of these names.
func (l listing) foldersWith(names ...string) []string {
	var folders []string
	for _, name := range l.names {
		if slices.Contains(names, path.Base(name)) {
			folders = append(folders, path.Dir(name))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// nearest returns the first folder, from dir upwards, that holds a file with one of these names.
func (l listing) nearest(dir string, names ...string) (folder string, found bool) {
	for {
		if slices.ContainsFunc(names, func(name string) bool { return l.has(path.Join(dir, name)) }) {
			return dir, true
		}
		if dir == "." {
			return dir, false
		}
		dir = path.Dir(dir)
	}
}

// isBelow reports whether a folder lies inside another.
func isBelow(folder, outer string) bool {
	return folder != outer && (outer == "." || strings.HasPrefix(folder, outer+"/"))
}

// outermost drops the folders that lie inside another: those are modules, which the outer build runs.
func outermost(folders []string) []string {
	return slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		return slices.ContainsFunc(folders, func(outer string) bool { return isBelow(folder, outer) })
	})
}

// unlessRoot returns the arguments that lead a program to a folder, or none for the project root.
func unlessRoot(dir string, args ...string) []string {
	if dir == "." {
		return nil
	}
	return args
}

var gitignoreSyntax = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// anchored returns the line of .gitignore for one thing in one folder.
func anchored(dir, name string) string {
	if dir == "." {
		return "/" + name
	}
	return "/" + gitignoreSyntax.Replace(dir) + "/" + name
}

// inFolder returns a command that runs in a folder, for a program with no flag to lead it there.
func inFolder(dir string, run []string) []string {
	if dir == "." {
		return run
	}
	return []string{"sh", "-c", shellLine("cd", "./"+dir) + " && " + shellLine(run...)}
}

var plainWord = lazyregexp.New(`^[\w./=:,+-]+$`)

// shellLine joins words so that a POSIX shell reads the same words.
func shellLine(words ...string) string {
	var quoted []string
	for _, word := range words {
		if !plainWord().MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		quoted = append(quoted, word)
	}
	return strings.Join(quoted, " ")
}

// Sample returns a path that one of the suite's Leaves matches, to ask git whether it is ignored already.
func (s Suite) Sample(line string) string {
	name := strings.NewReplacer(`\`, "", "*", "x").Replace(line)
	if strings.HasSuffix(name, "/") {
		name += "x"
	}
	if fromRoot, isAnchored := strings.CutPrefix(name, "/"); isAnchored {
		return fromRoot
	}
	return path.Join(s.Dir, name)
}
