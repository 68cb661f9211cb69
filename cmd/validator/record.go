package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

func recordCommand(a *app) *cobra.Command {
	var ticket, report, producer string
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "record --ticket ID --report FILE --producer NAME",
		Short: "Write the record that ties a ticket to a report",
		Long: `Write the record that ties a ticket to a report, and print it.

This is Railyard's railyard.validator_report_reference.v1. It vouches for nothing:
verify and gate decide what it is worth. SOURCE_DATE_EPOCH sets its time.`,
		Example: `  validator record --ticket DOMAIN-007 --producer architect \
    --report evidence/DOMAIN-007.validator-report.json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			now, err := a.now()
			report = j.inRoot(report)
			switch {
			case err != nil:
				return err
			case strings.TrimSpace(ticket) == "" || report == "" || strings.TrimSpace(producer) == "":
				return usagef("--ticket, --report and --producer are all needed")
			case strings.ContainsAny(ticket, `/\`) || !fs.ValidPath(ticket):
				return usagef("%q is not a ticket id", ticket)
			}
			content, err := j.readReport(report)
			if err != nil {
				return failure{err}
			}
			j.output = cmp.Or(j.output, gate.RecordPath(ticket))
			if err := j.clearOutputs(j.isOneOf(report)); err != nil {
				return err
			}
			record, err := reports.Encode(reports.NewRecord(ticket, producer, report, content, now))
			if err == nil && j.output != "" {
				err = j.write(j.output, record)
			}
			if err != nil {
				return failure{err}
			}
			return a.printf("%s", record)
		},
	}
	flags := command.Flags()
	flags.StringVar(&ticket, "ticket", "", "the ticket's `id`")
	flags.StringVar(&report, "report", "", "the report `file`, inside the project")
	flags.StringVar(&producer, "producer", "", "the `name` of whoever made the report; not the Runner")
	flags.StringVar(&j.output, "output", "", "the `file` to write (default evidence/ID.validator-record.json)")
	j.addRootFlag(command)
	return command
}

// readReport returns a report's bytes, and warns of one that no gate will accept.
func (j *judging) readReport(name string) ([]byte, error) {
	root, err := validator.OpenRoot(j.root)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	content, err := tree.New(root, nil).ReadFile(tree.Ref{Path: name})
	if err != nil {
		return nil, err
	}
	report, err := source.ParseOne(name, content, source.As("json"), nil)
	verdict := report.Field("overall_verdict").Text()
	switch {
	case err != nil:
		return nil, err
	case verdict == "":
		problem := reports.Problemf(reports.Position{Path: name}, "this is no report: it has no overall_verdict")
		return nil, problem.WithHint("write one with `validator --input FILE --output REPORT`")
	case verdict != string(reports.Pass):
		fmt.Fprintln(j.stderr, render.Plain("warning: the report's verdict is "+verdict+", so no gate will accept it"))
	case report.Field("independent_validator_evidence").Text() == "false":
		fmt.Fprintln(j.stderr, "warning: this report is no independent evidence, so no gate will accept it")
	}
	return content, nil
}
