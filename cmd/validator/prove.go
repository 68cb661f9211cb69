package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/prove"
)

func proveCommand(a *app) *cobra.Command {
	var request reports.Request
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "prove [PATH...]",
		Short: "Show that each rule can fail",
		Long: `Show that each rule can fail.

It runs what check would run. If that passes, it corrupts a sample of the
artifacts in memory, and requires the contracts to catch each corruption.
No file is changed.`,
		Example: `  validator prove
  validator prove --contract orders.cue
  validator prove --contract adr.cue docs/adr`,
		RunE: func(command *cobra.Command, paths []string) error {
			request.Paths = paths
			if err := validator.ValidateRequest(request); err != nil {
				return err
			}
			ctx := command.Context()
			return j.judge(ctx, validator.OpenRootForCaller, func(options validator.Options) (*reports.Report, error) {
				plan, err := j.plan(request, options)
				if err != nil {
					return nil, err
				}
				return prove.Report(ctx, plan)
			})
		},
	}
	addRequestFlags(command, &request)
	j.addFlags(command, "text")
	return command
}
