package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

func verifyCommand(a *app) *cobra.Command {
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "verify RECORD",
		Short: "Check a record and its report, and run the report again",
		Long: `Check a record and its report, and run the report again.

It passes only if the report says pass, every file that it read is unchanged,
and today's run agrees. Whether that was the right run for a ticket is for gate to say.`,
		Example: `  validator verify evidence/DOMAIN-007.validator-record.json`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			return j.judge(ctx, validator.OpenRootForCaller, func(options validator.Options) (*reports.Report, error) {
				return j.replacing(reports.KindVerify, func() (*reports.Report, error) {
					return gate.Verify(ctx, args[0], options)
				})
			})
		},
	}
	j.addFlags(command, "text")
	return command
}
