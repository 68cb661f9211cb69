package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/validator/validator/checks/reconcile"
	"github.com/validator/validator/cmd/internal/difflist"
	"github.com/validator/validator/reports"
)

func (j *judging) addMismatchesFlag(command *cobra.Command) {
	const usage = "write every differing, missing and orphaned row to this CSV `file`"
	command.Flags().StringVar(&j.mismatches, "mismatches", "", usage)
	const showUsage = "print a database's values in a pipe and in CI too; the file of --output still hides them"
	command.Flags().BoolVar(&j.showValues, "show-values", false, showUsage)
	const streamUsage = "read every row, even where the database that holds both sides could compare them"
	command.Flags().BoolVar(&j.stream, "stream", false, streamUsage)
}

// differences is the file that --mismatches asks for.
type differences struct {
	*judging
	list *difflist.List
}

func (d *differences) add(kind reconcile.Difference, violation reports.Violation) {
	if d.list != nil {
		d.list.Add(kind, violation)
	}
}

// during writes the file while run runs. A run that compared nothing leaves none, since an empty list would
// read as a pass.
func (d *differences) during(ctx context.Context, run func() (*reports.Report, error)) (*reports.Report, error) {
	if d.mismatches == "" {
		return run()
	}
	file, err := d.create(d.mismatches)
	if err != nil {
		return nil, failure{unwritable(d.mismatches, err)}
	}
	defer file.Discard()
	defer context.AfterFunc(ctx, file.Discard)() // an interrupted run may not be waited for
	d.list = difflist.New(file, d.showValues || !d.inCI())
	defer d.list.Close()
	report, err := run()
	switch {
	case err != nil:
		return nil, err
	case report.Counts == nil && report.Verdict == reports.Pass:
		problem := usagef("--mismatches lists the rows of a reconciliation, and this run has none")
		return nil, problem.WithHint("leave the flag out")
	case report.Counts == nil:
		return report, nil
	}
	err = d.list.Flush()
	if err == nil {
		err = file.Commit()
	}
	if err != nil {
		return nil, failure{unwritable(d.mismatches, err)}
	}
	return report, nil
}
