package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func mergeCommand(a *app) *cobra.Command {
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "merge REPORT...",
		Short: "Combine the reports of shards, or of several contracts",
		Long: `Combine the reports of shards, or of several contracts.

All the shards of one run give the report that the run would have given whole.
Other reports give the worst of their verdicts, and must cover every contract
that validator.cue binds.`,
		Example: `  validator merge shards/*.json --output report.json`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			merge := func(options validator.Options) (*reports.Report, error) {
				if err := j.clearOutputs(j.isOneOf(paths...)); err != nil {
					return nil, err
				}
				return validator.Merge(paths, options), nil
			}
			return j.judge(command.Context(), validator.OpenRootForCaller, merge)
		},
	}
	j.addFlags(command, "text")
	return command
}
