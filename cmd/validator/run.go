package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/validator/validator/validator/gate"
)

func runCommand(a *app) *cobra.Command {
	var wanted gate.CommandRequest
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "run NAME [flags] -- COMMAND...",
		Short: "Run a command under caps, and write a receipt",
		Long: `Run a command under caps, and write a receipt.

The caps cover every process that the command starts. The receipt names the
command, its outcome and the git tree that was tested. The command's output goes
to standard error. A command that cannot start or is killed is blocked; a red one fails.`,
		Example: `  validator run tests --timeout 10m --memory 2GiB --tests stdout -- go test -json ./...`,
		RunE: func(command *cobra.Command, args []string) error {
			if command.ArgsLenAtDash() != 1 || len(args) < 2 {
				return usagef("write a name, then --, then the command")
			}
			wanted.Name = args[0]
			wanted.Argv = args[1:]
			wanted.Dir = j.root
			usual, err := gate.ReceiptPath(wanted.Name)
			if err = cmp.Or(err, j.checkFormat()); err != nil {
				return err
			}
			j.output = cmp.Or(j.output, usual)
			return j.runAndRecord(command.Context(), wanted)
		},
	}
	flags := command.Flags()
	flags.DurationVar(&wanted.Timeout, "timeout", 0, "the cap on wall time, such as 10m")
	flags.DurationVar(&wanted.CPU, "cpu", 0, "the cap on CPU time")
	flags.Func("memory", "the cap on memory: a `size` such as 2GiB", func(size string) (err error) {
		wanted.Memory, err = parseSize(size)
		return err
	})
	flags.StringVar(&wanted.Tests, "tests", "",
		"`where` the command leaves its test results: a path, a pattern, or stdout")
	flags.StringVar(&j.output, "output", "", "the receipt's `file` (default evidence/NAME.receipt.json)")
	j.addRootFlag(command)
	j.addFormatFlag(command, "text")
	j.addAdvisoryFlag(command)
	return command
}

func (j *judging) runAndRecord(ctx context.Context, request gate.CommandRequest) error {
	if err := j.clearOutputs(j.isOneOf(request.Argv...)); err != nil {
		return err
	}
	request.Output = j.commandOutput()
	request.Receipt = j.inRoot(j.output)
	report, receipt, err := gate.RunCommand(ctx, request)
	if unusable, ok := errors.AsType[gate.CommandError](err); ok {
		return unusable.Unwrap()
	}
	if err == nil && j.output != "" {
		err = j.write(j.output, receipt)
	}
	if err != nil {
		return failure{err}
	}
	j.output = "" // it holds the receipt, not the report
	return j.deliver(report)
}
