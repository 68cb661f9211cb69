package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/gate"
	"github.com/validator/validator/validator/receipt"
)

func runCommand(a *app) *cobra.Command {
	var wanted receipt.Command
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
			wanted.Name, wanted.Argv, wanted.Dir = args[0], args[1:], j.root
			usual, err := receipt.Path(wanted.Name)
			if err = cmp.Or(err, j.checkFormat()); err != nil {
				return err
			}
			j.output = cmp.Or(j.output, usual)
			return j.runAndRecord(command.Context(), wanted)
		},
	}
	flags := command.Flags()
	flags.DurationVar(&wanted.Caps.Timeout, "timeout", 0, "the cap on wall time, such as 10m")
	flags.DurationVar(&wanted.Caps.CPU, "cpu", 0, "the cap on CPU time")
	flags.Func("memory", "the cap on memory: a `size` such as 2GiB", func(size string) (err error) {
		wanted.Caps.Memory, err = parseSize(size)
		return err
	})
	flags.StringVar(
		&wanted.Tests,
		"tests",
		"",
		"`where` the command leaves JUnit XML or go test -json output: a pattern, or stdout",
	)
	flags.StringVar(&j.output, "output", "", "the receipt's `file` (default evidence/NAME.receipt.json)")
	j.addRootFlag(command)
	j.addFormatFlag(command, "text")
	j.addAdvisoryFlag(command)
	return command
}

func (j *judging) runAndRecord(ctx context.Context, command receipt.Command) error {
	if err := j.clearOutputs(j.isOneOf(command.Argv...)); err != nil {
		return err
	}
	treeID, err := j.treeID(ctx)
	if err != nil {
		return failure{err}
	}
	command.Output = j.commandOutput()
	ran, err := receipt.Run(ctx, proc.Run, command, treeID)
	if err != nil {
		return err
	}
	content, err := reports.Encode(ran)
	if err == nil && j.output != "" {
		err = j.write(j.output, content)
	}
	if err != nil {
		return failure{err}
	}
	name, part := j.inRoot(j.output), reports.NewPart("", "")
	part.Read(name, reports.Summary{Kind: "receipt"})
	part.Commands = []string{fmt.Sprintf("%q", command.Argv)}
	receipt.Judge(&part.Tally, ran, name)
	j.output = "" // it holds the receipt, not the report
	return j.deliver(reports.Assemble(reports.Draft{
		Kind: reports.KindCommand, Parts: []*reports.Part{part},
		Bindings: []reports.Binding{{Path: name, Role: reports.RoleReceipt, SHA256: reports.Digest(content)}},
	}))
}

// treeID returns the git tree of the work as it is now, or "" outside git.
func (j *judging) treeID(ctx context.Context) (string, error) {
	repository, err := git.Open(ctx, j.root)
	if errors.Is(err, git.ErrNoRepository) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return repository.WorkTreeID(gate.IsWorkflowFile)
}
