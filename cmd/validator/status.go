package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/status"
)

func statusCommand(a *app) *cobra.Command {
	var audit bool
	w := &workflow{judging: &judging{app: a}}
	command := &cobra.Command{
		Use:   "status [ID]",
		Short: "Show what blocks each ticket, and what to run next",
		Long: `Show what blocks each ticket, and what to run next.

For each ticket, or for one ticket or the tickets of one epic, it prints the
stage, the blockers in the order to fix them, who acts next and the command.
It writes text or json, and exits with 0 whatever it finds.

With --audit it judges Railyard's workflow database instead: legal transitions,
rows that agree with events and files, sound acceptances, the limit of three
failed attempts, and no stray files. It then exits by its verdict.`,
		Example: `  validator status
  validator status DOMAIN-007 --format json
  validator status --audit`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			switch {
			case audit && len(args) > 0:
				return usagef("--audit judges the whole database, so it takes no id")
			case audit:
				return w.judgeState(command.Context(), status.Audit)
			case w.format != "text" && w.format != "json":
				return usagef("without --audit, the format is text or json")
			case w.output != "" || w.advisory:
				problem := usagef("--output and --advisory need --audit")
				return problem.WithHint("to keep the status, redirect the output of --format json")
			case len(args) == 1:
				return w.printBoard(command.Context(), args[0])
			default:
				return w.printBoard(command.Context(), "")
			}
		},
	}
	command.Flags().BoolVar(&audit, "audit", false, "judge the workflow database")
	w.addStateFlags(command)
	return command
}

func (w *workflow) printBoard(ctx context.Context, id string) error {
	root, err := w.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	w.options.Dir = w.root
	w.options.Engine = validator.Options{
		Files:   root,
		Limits:  w.limits,
		Getenv:  w.getenv,
		History: validator.OpenHistory(ctx, w.root, ""),
	}
	board, err := status.Status(ctx, id, w.options)
	if err != nil {
		return failure{err}
	}
	if w.format == "text" {
		return w.printf("%s", board.Text())
	}
	content, err := reports.Encode(board)
	if err != nil {
		return failure{err}
	}
	return w.printf("%s", content)
}
