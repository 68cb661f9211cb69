package main

import (
	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
)

func renderCommand(a *app) *cobra.Command {
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "render REPORT",
		Short: "Print a saved report in another format",
		Long: `Print a saved report in another format.

It judges nothing and exits with 0 whatever the verdict; see verify for that.`,
		Example: `  validator render report.json --format html > report.html`,
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if err := j.checkFormat(); err != nil {
				return err
			}
			root, err := validator.OpenRootForCaller(j.root)
			if err != nil {
				return failure{err}
			}
			defer root.Close()
			content, err := tree.New(root, j.limits).ReadFile(tree.Ref{Path: args[0], Typed: true})
			if err != nil {
				return failure{err}
			}
			report, err := reports.Decode(content)
			if err != nil {
				return failure{reports.InFile(args[0], err)}
			}
			return j.print(report)
		},
	}
	j.addRootFlag(command)
	j.addFormatFlag(command, "text")
	return command
}
