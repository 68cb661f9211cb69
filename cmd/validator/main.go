// Command validator checks that work which is claimed to be done really is.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	_ "github.com/validator/validator/internal/startup"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop)                            // a second signal ends the process at once
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a closed stdout is an error to report
	os.Exit((&app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}).run(ctx, os.Args[1:]))
}

// An app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	exitCode       int
}

// commands lists every command. A new one takes one file and one line here.
var commands = []func(*app) *cobra.Command{
	checkCommand,
	reconcileCommand,
	proveCommand,
	gateCommand,
	recordCommand,
	verifyCommand,
	runCommand,
	readyCommand,
	statusCommand,
	mergeCommand,
	renderCommand,
	initCommand,
	explainCommand,
	mcpCommand,
	actionCommand,
	versionCommand,
}

// A failure is an error after the command line was understood. Any other error is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func (a *app) commandTree() *cobra.Command {
	root := rootCommand(a)
	for _, command := range commands {
		root.AddCommand(command(a))
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	return root
}

func (a *app) run(ctx context.Context, args []string) int {
	root := a.commandTree()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.exitCode
	}
	failed, isFailure := errors.AsType[failure](err)
	if isFailure {
		err = failed.error
	}
	for _, v := range reports.Violations("", err) {
		if v.Hint == "" && !isFailure {
			v.Hint = "see `" + command.CommandPath() + " --help`"
		}
		fmt.Fprintln(a.stderr, render.Plain("validator: "+v.String()))
		if v.Hint != "" {
			fmt.Fprintln(a.stderr, render.Plain("hint: "+v.Hint))
		}
	}
	switch {
	case !isFailure:
		return reports.ExitUsage
	case command == root: // Railyard's form has one code for all but a pass
		return 1
	default:
		return reports.Blocked.ExitCode()
	}
}

// usagef returns an error in the command line.
func usagef(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}

func (a *app) printf(format string, args ...any) error {
	if _, err := fmt.Fprintf(a.stdout, format, args...); err != nil {
		return failure{err}
	}
	return nil
}
