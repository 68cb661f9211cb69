package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/status"
)

func readyCommand(a *app) *cobra.Command {
	var epic string
	var release bool
	w := &workflow{judging: &judging{app: a}}
	command := &cobra.Command{
		Use:   "ready (--epic ID | --release)",
		Short: "Decide whether an epic may close, or the project be released",
		Long: `Decide whether an epic may close, or the project be released.

Each ticket must be accepted, or superseded by an accepted replacement. Its
result must be there and its evidence must verify today. Dependencies must be
closed, nothing may be blocked, and the workflow database must pass its audit.
With no database, a done result that the default branch holds counts as accepted.

A done definition is prose: it is listed for the Planner, and never checked.`,
		Example: `  validator ready --epic DOMAIN-E001
  validator ready --release --output readiness.json
  validator ready --release --db ../control/workflow.db`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if release == (epic != "") {
				return usagef("give one of --epic ID and --release")
			}
			if release {
				return w.judgeState(command.Context(), status.ReleaseReady)
			}
			epicReady := func(ctx context.Context, options status.Options) (*reports.Report, error) {
				return status.EpicReady(ctx, epic, options)
			}
			return w.judgeState(command.Context(), epicReady)
		},
	}
	command.Flags().StringVar(&epic, "epic", "", "the `id` of the epic")
	command.Flags().BoolVar(&release, "release", false, "judge every ticket and epic")
	w.addStateFlags(command)
	return command
}

// workflow holds what the commands that read Railyard's state have in common.
type workflow struct {
	*judging
	options status.Options
}

func (w *workflow) addStateFlags(command *cobra.Command) {
	addDatabaseFlag(command, &w.options.Database)
	flags := command.Flags()
	flags.StringVar(&w.options.Base, "base", "",
		"with no database, the git `ref` whose done results count as accepted (default: the default branch)")
	flags.StringVar(&w.options.ApprovedBy, "approved-by", "", "the `name` of whoever accepts recorded evidence")
	w.addFlags(command, "text")
}

func addDatabaseFlag(command *cobra.Command, name *string) {
	const usage = "Railyard's workflow database `file` (default: the one that its authority record names)"
	command.Flags().StringVar(name, "db", "", usage)
}

func (w *workflow) judgeState(
	ctx context.Context,
	job func(context.Context, status.Options) (*reports.Report, error),
) error {
	return w.judge(ctx, validator.OpenRoot, func(engine validator.Options) (*reports.Report, error) {
		w.options.Dir = w.root
		w.options.Engine = engine
		return w.replacing(reports.KindReadiness, func() (*reports.Report, error) { return job(ctx, w.options) })
	})
}
