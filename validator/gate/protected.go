package gate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
)

// Protected returns the patterns of the files that a policy makes terms: those that it lists, and those that
// define its commands.
func Protected(policy contracts.Policy) []string {
	patterns := slices.Clone(policy.Protected)
	for _, command := range policy.Commands {
		patterns = append(patterns, definitionsOf(command)...)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// taskFiles holds the files in which task runners look up what a command does.
var taskFiles = map[string][]string{
	"make": {
		"GNUmakefile",
		"makefile",
		"Makefile",
		"**/*.mk",
	},
	"just": {"justfile", "Justfile", ".justfile"},
	"task": {"Taskfile.yml", "Taskfile.yaml"},
	"npm": {
		"package.json",
		".npmrc",
	},
	"pnpm": {"package.json", ".npmrc"},
	"yarn": {"package.json"},
	"tox":  {"tox.ini"},
	"nox":  {"noxfile.py"},
	"rake": {"Rakefile"},
}

var (
	interpreter = regexp.MustCompile(`^(sh|bash|dash|zsh|pwsh|python[0-9.]*|node|ruby|perl|source|\.)$`)
	script      = regexp.MustCompile(`\.(sh|bash|zsh|ps1|bat|cmd|py|js|mjs|cjs|rb|pl|mk)$`)
	// beforeProgram matches the words that can stand between the start of a command and its program.
	beforeProgram = regexp.MustCompile(`^(env|exec|timeout|time|nice|sudo|xvfb-run|-.*|\w+=.*|[0-9.]+[smh]?)$`)
	shellBreak    = strings.NewReplacer(
		"&",
		" ; ",
		"|",
		" ; ",
		";",
		" ; ",
		"(",
		" ; ",
		")",
		" ; ",
		"\n",
		" ; ",
		`"`,
		"",
		"'",
		"",
	)
)

// definitionsOf returns the files that define a command: those that policy lists, each script
// that it names, and its task runner's file. It reads through wrappers, `sh -c` and `cd`, and errs towards protecting.
func definitionsOf(command contracts.Command) []string {
	files, folders := slices.Clone(command.DefinedBy), []string{"."}
	var names []string
	words := strings.Fields(shellBreak.Replace(strings.Join(command.Run, " ")))
	atProgram, atScript := true, false
	for i, word := range words {
		previous := words[max(i-1, 0)]
		flagValue := strings.HasPrefix(previous, "-") && strings.ContainsAny(previous[len(previous)-1:], "oWXm")
		names = append(names, taskFiles[path.Base(word)]...)
		switch {
		case word == ";", strings.HasPrefix(word, "-") && strings.HasSuffix(word, "c") && atScript:
			atProgram, atScript = true, false
		case previous == "cd" || previous == "-C" || previous == "--prefix":
			folders = append(folders, path.Join(folders[len(folders)-1], word))
		case script.MatchString(word),
			previous == "-f" && slices.Contains(words, "make"),
			atProgram && strings.Contains(word, "/") && !beforeProgram.MatchString(word):
			names, atProgram, atScript = append(names, word), false, interpreter.MatchString(path.Base(word))
		case atProgram && !beforeProgram.MatchString(word):
			atProgram, atScript = false, interpreter.MatchString(word)
		case atScript && !strings.HasPrefix(word, "-"):
			atScript = flagValue && previous != "-m"
			if !flagValue {
				names = append(names, word)
			}
		}
	}
	for _, folder := range folders {
		for _, name := range names {
			files = append(files, path.Join(folder, name))
		}
	}
	return files
}
