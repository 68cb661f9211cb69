package main

import (
	"os"
	"slices"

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
			return j.judge(
				command.Context(),
				validator.OpenRootForCaller,
				func(options validator.Options) (*reports.Report, error) {
					if err := j.clearOutputs(j.isOneOf(paths...)); err != nil {
						return nil, err
					}
					return validator.Merge(paths, options), nil
				},
			)
		},
	}
	j.addFlags(command, "text")
	return command
}

// isOneOf returns a test of whether a path leads to one of these files, by any spelling or link.
func (j *judging) isOneOf(paths ...string) func(string) bool {
	return func(name string) bool {
		target, err := os.Stat(j.onDisk(name))
		return err == nil && slices.ContainsFunc(paths, func(path string) bool {
			info, err := os.Stat(j.onDisk(path))
			return err == nil && os.SameFile(info, target)
		})
	}
}
