package change

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/reports"
)

// A Definition is what says what a command does. Editing it changes the terms.
type Definition struct {
	// Files holds patterns for the files that are protected whole.
	Files []string
	// Arguments holds those of Files that are protected only because the command names them.
	Arguments []string
	// Scripts lists the scripts of package.json that the command runs. The rest of that file is no term.
	Scripts []string
}

// taskFiles holds the files in which task runners look up what a command does.
var taskFiles = map[string][]string{
	"make": {"GNUmakefile", "makefile", "Makefile", "**/*.mk"},
	"just": {"justfile", "Justfile", ".justfile"},
	"task": {"Taskfile.yml", "Taskfile.yaml"},
	"npm":  {".npmrc"},
	"npx":  {".npmrc"},
	"pnpm": {".npmrc", "pnpm-workspace.yaml"},
	"yarn": {".yarnrc", ".yarnrc.yml", ".env.yarn", ".yarn/releases/*", ".yarn/plugins/**"},
	"tox":  {"tox.ini", "tox.toml"},
	"nox":  {"noxfile.py"},
	"rake": {"Rakefile"},

	"gradlew": {"gradle/wrapper/*"},
	"mvnw":    {".mvn/wrapper/*"},
}

// scriptRunners are the programs that run the scripts of package.json.
var scriptRunners = []string{"npm", "pnpm", "yarn", "bun", "turbo", "--run"}

// folderFlags are the words after which a command names the folder that it goes on in.
var folderFlags = []string{"cd", "pushd", "-C", "--prefix", "--dir", "--cwd", "--directory"}

// wordsOf splits a command at all that can part two names in it, also inside `sh -c` and --flag=value.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n;&|()<>=,\"'`", r) })
}

// DefinitionOf returns what defines a command: the files that policy lists, its task runner's files, and
// every argument that is a file. It errs towards protecting, since an argument may be the check itself.
func (c *Change) DefinitionOf(command contracts.Command) Definition {
	words := wordsOf(strings.Join(command.Run, " "))
	folders := foldersOf(words)
	definition := Definition{Files: slices.Clone(command.DefinedBy)}
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(scriptRunners, path.Base(word)) }) {
		definition.Scripts, words = c.followScripts(words, folders)
	}
	for _, folder := range folders {
		for _, word := range words {
			for _, name := range taskFiles[path.Base(word)] {
				definition.Files = append(definition.Files, path.Join(folder, name))
			}
		}
		for _, word := range slices.Concat(command.Run, fileNamesIn(words)) {
			name := path.Join(folder, word)
			if (IsFile(c.Before, name) || IsFile(c.After, name)) && !isWork(command, name) {
				definition.Arguments = append(definition.Arguments, name)
			}
		}
	}
	definition.Files = append(definition.Files, definition.Arguments...)
	return definition
}

// FoldersEntered returns the folders that a command changes to.
func FoldersEntered(command contracts.Command) []string {
	return foldersOf(wordsOf(strings.Join(command.Run, " ")))[1:]
}

// foldersOf returns the project root, and each folder that a command changes to.
func foldersOf(words []string) []string {
	folders := []string{"."}
	for i := 1; i < len(words); i++ {
		if slices.Contains(folderFlags, words[i-1]) {
			last := folders[len(folders)-1]
			folders = append(folders, path.Join(".", words[i]), path.Join(last, words[i]))
		}
	}
	return slices.Compact(folders)
}

// fileNamesIn returns the words of a command, and the other names that they can stand for.
func fileNamesIn(words []string) []string {
	var names []string
	for i, word := range words {
		names = append(names, strings.TrimPrefix(word, "$PWD/"))
		switch {
		case i > 0 && words[i-1] == "-m":
			module := strings.ReplaceAll(word, ".", "/")
			names = append(names, module+".py", module+"/__main__.py")
		case i > 0 && path.Base(words[i-1]) == "node":
			names = append(names, word+".js")
		case len(word) > 2 && word[0] == '-' && word[1] != '-':
			names = append(names, word[2:]) // as in -fcheck.awk
		}
	}
	return names
}

// isWork reports whether a file that a command names is something other than its check:
// what policy says is the work, what the command writes, or a test, which is compared with the base's.
func isWork(command contracts.Command, name string) bool {
	comparedWithBase := command.ComparesTests(true) && glob.MatchAny(testCases, name) && IsTestFile(command, name)
	return comparedWithBase || glob.CoversAny(command.Work, name) || glob.CoversAny(command.Outputs(), name) ||
		strings.HasPrefix(name, "node_modules/") || strings.Contains(name, "venv/")
}

// followScripts returns the scripts of the base's package.json files that some words run, directly or
// through each other, and the words with those of the scripts added.
func (c *Change) followScripts(words, folders []string) (names, all []string) {
	all = slices.Clone(words)
	names = slices.Clone(words) // any word may name a script, in this package or in one of its workspaces
	if slices.Contains(words, "t") {
		names = append(names, "test")
	}
	for i := 0; i < len(names); i++ {
		for _, folder := range folders {
			scripts := parseFile(c.Before, path.Join(folder, "package.json")).Field("scripts")
			for n, script := range scripts.Names() {
				if !runsScript(names[i], script) {
					continue
				}
				for _, word := range wordsOf(scripts.Items()[n].Text()) {
					all = append(all, word)
					if !slices.Contains(names, word) {
						names = append(names, word)
					}
				}
			}
		}
	}
	return names, all
}

// runsScript reports whether asking for a name runs a script of package.json. npm runs pretest and posttest with
// test, and other runners take patterns such as test:*.
func runsScript(name, script string) bool {
	name = strings.TrimPrefix(name, "npm:")
	isPattern := strings.Contains(name, ":") && glob.Match(name, script)
	return script == name || script == "pre"+name || script == "post"+name || isPattern
}

// A ScriptEdit is a script of a package.json that the change adds, edits or removes.
type ScriptEdit struct {
	At            reports.Position
	Name          string
	Before, After string
}

// EditedScripts returns the edits of the scripts that a definition runs. A new package brings its own.
func (c *Change) EditedScripts(definition Definition) []ScriptEdit {
	if len(definition.Scripts) == 0 {
		return nil
	}
	var edits []ScriptEdit
	for _, name := range c.Touched("**/package.json") {
		if name == "package.json" || Exists(c.Before, name) {
			edits = append(edits, definition.compareScripts(name, c.Before, c.After)...)
		}
	}
	return edits
}

// BehindOn returns a file that defines a command and that the base has changed since the branch started, or "".
func (c *Change) BehindOn(definition Definition) string {
	for _, name := range c.Behind {
		scriptsDiffer := path.Base(name) == "package.json" && len(definition.compareScripts(name, c.Fork, c.Before)) > 0
		if scriptsDiffer || glob.CoversAny(definition.Files, name) {
			return name
		}
	}
	return ""
}

func (d Definition) compareScripts(name string, oldFiles, newFiles fs.FS) []ScriptEdit {
	oldPackage, newPackage := parseFile(oldFiles, name), parseFile(newFiles, name)
	before, after := oldPackage.Field("scripts"), newPackage.Field("scripts")
	scripts := slices.Concat(before.Names(), after.Names())
	slices.Sort(scripts)
	var edits []ScriptEdit
	for _, script := range slices.Compact(scripts) {
		isRun := slices.ContainsFunc(d.Scripts, func(asked string) bool { return runsScript(asked, script) })
		if old, now := before.Field(script), after.Field(script); isRun && old.Text() != now.Text() {
			edits = append(edits, ScriptEdit{now.Position(name), "scripts." + script, old.Text(), now.Text()})
		}
	}
	// These say in which packages the scripts run, and with which variables.
	for _, field := range []string{"workspaces", "config"} {
		old, now := oldPackage.Field(field), newPackage.Field(field)
		if len(d.Scripts) > 0 && !bytes.Equal(old.AppendJSON(nil), now.AppendJSON(nil)) {
			edits = append(edits, ScriptEdit{now.Position(name), field, old.String(), now.String()})
		}
	}
	return edits
}

// Protected returns patterns for the files that a policy makes terms:
// those that it lists, and those that define its commands.
func (c *Change) Protected(policy contracts.Policy) []string {
	patterns := slices.Clone(policy.Protected)
	for _, command := range policy.Commands {
		patterns = append(patterns, c.DefinitionOf(command).Files...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}
