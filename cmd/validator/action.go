package main

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/validator/validator/cmd/internal/action"
)

func actionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:    "action",
		Short:  "Run as the GitHub Action; action.yml starts this",
		Hidden: true,
		Args:   cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			now, err := a.now()
			if err != nil {
				return err
			}
			(&judging{app: a}).limitMemory()
			a.exitCode, err = action.Run(command.Context(), action.Options{
				Getenv:        a.getenv,
				Setenv:        os.Setenv,
				Backoff:       time.Second,
				Log:           a.stdout,
				CommandOutput: a.commandOutput(),
				Now:           now,
			})
			if err != nil {
				return failure{err}
			}
			return nil
		},
	}
}
