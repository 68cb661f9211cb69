package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/validator/validator/internal/source"
)

// A commandLine says which files the arguments name. It is read apart from the flag parser, which stops at the
// first mistake, because the outputs must be known after wrong usage too.
type commandLine struct {
	root, output, mismatches string
	// inputs holds every other word that could be a path.
	inputs []string
	// values holds, for each flag that takes a value, all that it was given.
	values map[string][]string
}

func readCommandLine(command *cobra.Command, args []string) commandLine {
	line := commandLine{root: ".", values: map[string][]string{}}
	for len(args) > 0 {
		word := args[0]
		args = args[1:]
		if word == "--" {
			line.inputs = append(line.inputs, args...)
			break
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		flag := command.Flags().Lookup(name)
		if !strings.HasPrefix(word, "--") || flag == nil {
			line.inputs = append(line.inputs, word, value)
			continue
		}
		takesValue := flag.NoOptDefVal == ""
		if takesValue && !hasValue && len(args) > 0 {
			value = args[0]
			args = args[1:]
		}
		if takesValue {
			line.add(name, value)
		}
	}
	return line
}

func (l *commandLine) add(flag, value string) {
	l.values[flag] = append(l.values[flag], value)
	switch flag {
	case "project-root":
		l.root = value
	case "output":
		l.output = value
	case "mismatches":
		l.mismatches = value
	}
	if slices.Contains(inputFlags, flag) {
		l.inputs = append(l.inputs, value)
	}
}

// inputFlags are the flags whose value is a file to read.
var inputFlags = []string{"contract", "schema", "input", "record", "report", "db"}

// withoutPasswords hides each server's address that was typed by mistake, before any message can quote it.
// The words after -- are another program's, and stay.
func withoutPasswords(command *cobra.Command, args []string) []string {
	hidden := slices.Clone(args)
	awaited := "" // the flag whose value comes next
	for i, word := range args {
		name, value, hasValue := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		switch {
		case awaited != "":
			hidden[i] = valueWithoutPassword(awaited, word)
			awaited = ""
		case word == "--":
			return hidden
		case !strings.HasPrefix(word, "--"):
			hidden[i] = source.WithoutAddress(word)
		case hasValue:
			hidden[i] = "--" + name + "=" + valueWithoutPassword(name, value)
		default:
			if flag := command.Flags().Lookup(name); flag != nil && flag.NoOptDefVal == "" {
				awaited = name
			}
		}
	}
	return hidden
}

func valueWithoutPassword(flag, value string) string {
	if flag == "project-root" || slices.Contains(inputFlags, flag) {
		return source.WithoutAddress(value)
	}
	return source.WithoutPassword(value)
}

// refuseIgnoredValues refuses the values that the flag parser would drop in silence.
func (l *commandLine) refuseIgnoredValues(command *cobra.Command) (err error) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if err == nil {
			err = checkValues(flag, l.values[flag.Name])
		}
	})
	return err
}

func checkValues(flag *pflag.Flag, values []string) error {
	_, isList := flag.Value.(pflag.SliceValue)
	_, isLimit := flag.Value.(limitFlag)
	for _, value := range values {
		// An empty --approved-by means what it says: nobody has approved.
		if value == "" && flag.Name != "approved-by" {
			problem := usagef("--%s is empty", flag.Name)
			return problem.WithHint("if it comes from a variable, check that the variable is set")
		}
		if value != values[0] && !isList && !isLimit {
			return usagef("--%s is given twice, and takes one value", flag.Name).WithHint("leave one of them out")
		}
	}
	return nil
}

// refuseFlags refuses flags that would have no effect. why completes the sentence that starts with the flag.
func refuseFlags(command *cobra.Command, why string, names ...string) error {
	for _, name := range names {
		flag := command.Flags().Lookup(name)
		if flag.Changed && flag.Value.String() != "false" {
			return usagef("--%s %s", name, why)
		}
	}
	return nil
}
