// Command validator checks that work which is claimed to be done really is.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
)

func main() {
	proc.Supervise()
	if os.Getenv("GOGC") == "" {
		putOffCollecting()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// After the first signal, a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	// With SIGPIPE caught, a closed stdout is an error that can be reported.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	program := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv}
	os.Exit(program.run(ctx, os.Args[1:]))
}

// An app is one run of the program.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	exitCode       int

	line commandLine
	// outputKind is what the command writes to --output.
	outputKind fileKind
	// readsEvidence is set for the commands that find the reports of tickets by themselves.
	readsEvidence bool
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
	hookCommand,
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

// run runs a command line and returns the exit code.
func (a *app) run(ctx context.Context, args []string) int {
	root := a.commandTree()
	command, rest, _ := root.Find(args) // executing it reports what is wrong
	root.SetArgs(withoutPasswords(command, args))
	a.line = readCommandLine(command, rest)
	a.outputKind = outputKindOf(command.Name())
	a.readsEvidence = slices.Contains([]string{"gate", "verify", "ready", "status"}, command.Name())
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		return a.line.refuseIgnoredValues(command)
	}

	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.exitCode
	}
	if failed, ok := errors.AsType[failure](err); ok {
		a.printError(failed.error, "")
		if command == root {
			return 1 // Railyard's form has one code for all but a pass
		}
		return reports.Blocked.ExitCode()
	}
	a.printError(err, "see `"+command.CommandPath()+" --help`")
	if _, refused := errors.AsType[refusal](err); !refused {
		a.printError(a.clearAfterWrongUsage(), "")
	}
	if command.Name() == "stop" {
		return 1 // an agent takes 2 for an order to go on, and would never stop
	}
	return reports.ExitUsage
}

// printError prints an error, if there is one. usualHint stands in where it brings no hint.
func (a *app) printError(err error, usualHint string) {
	if err == nil {
		return
	}
	for _, violation := range reports.Violations("", err) {
		fmt.Fprintln(a.stderr, render.Plain("validator: "+violation.String()))
		if hint := cmp.Or(violation.Hint, usualHint); hint != "" {
			fmt.Fprintln(a.stderr, render.Plain("hint: "+hint))
		}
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
