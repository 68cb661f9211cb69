package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
)

func versionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version of this build",
		Example: "  validator version",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.printf("validator %s\n", reports.Version())
		},
	}
}
