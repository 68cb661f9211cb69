package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

func rootCommand(a *app) *cobra.Command {
	var request reports.Request
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "validator",
		Short: "Check that work which is claimed to be done really is",
		Long: `Check that work which is claimed to be done really is.

With --input, this is a drop-in for Railyard's validator.py: it prints the JSON
report, and exits with 0 for a pass and 1 for any other verdict.

The commands that judge exit with 0 pass, 1 fail, 2 wrong usage, 3 blocked,
4 inconclusive or 5 human_review_required.`,
		Example: `  validator --input validator-input.json --output report.json
  validator reconcile orders.csv orders.jsonl --key id
  validator check
  validator gate --base origin/main`,
		SilenceErrors: true,
		SilenceUsage:  true,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			var names []string
			for _, each := range command.Commands() {
				if each.IsAvailableCommand() {
					names = append(names, each.Name())
				}
			}
			return usagef("unknown command %q", args[0]).WithHint(suggest.Hint(args[0], names))
		},
		RunE: func(command *cobra.Command, _ []string) error {
			if request.Input == "" {
				return usagef("name a command, or an input file with --input")
			}
			err := j.runPlan(command.Context(), request, nil)
			a.exitCode = min(a.exitCode, 1)
			return err
		},
	}
	command.Flags().StringVar(&request.Input, "input", "", "a Railyard validator input `file`")
	j.addFlags(command, "json")
	j.addMismatchesFlag(command)
	return command
}
