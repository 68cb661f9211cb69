package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
	"github.com/validator/validator/validator/status"
)

func gateCommand(a *app) *cobra.Command {
	var request gate.Request
	j := &judging{app: a}
	command := &cobra.Command{
		Use:   "gate",
		Short: "Decide whether a change may be accepted",
		Long: `Decide whether a change may be accepted.

The change is the working tree against its merge base. The base sets the terms:
policy, contracts, tickets and their source data. Evidence counts once the gate
has run it again. With --run the gate makes the evidence itself, writes it under
evidence/, and runs the commands that policy requires.`,
		Example: `  validator gate
  validator gate --ticket DOMAIN-007 --run
  validator gate --base origin/main --approved-by architect`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			now, err := a.now()
			if err != nil {
				return err
			}
			if err := checkGateRequest(command, request); err != nil {
				return err
			}
			request.Record = j.inRoot(request.Record)
			return j.judge(
				command.Context(),
				validator.OpenRoot,
				func(engine validator.Options) (*reports.Report, error) {
					return j.replacing(reports.KindGate, func() (*reports.Report, error) {
						railyard := status.Options{Dir: j.root, Engine: engine}
						report, err := gate.Run(command.Context(), request, gate.Options{
							Dir:     j.root,
							Engine:  engine,
							Runner:  proc.Run,
							Output:  a.commandOutput(),
							Now:     now,
							Outputs: []string{j.inRoot(j.output)},
							Runners: status.Runners(command.Context(), railyard),
							Script:  status.Script(railyard),
							Write: func(name string, content []byte) error {
								return unwritable(name, atomicfile.Write(j.root, name, content))
							},
						})
						if err != nil {
							return nil, failure{err}
						}
						return report, nil
					})
				},
			)
		},
	}
	flags := command.Flags()
	flags.StringVar(
		&request.Base,
		"base",
		"",
		"the git `ref` that sets the terms (default: the tip of the default branch)",
	)
	flags.StringArrayVar(
		&request.Tickets,
		"ticket",
		nil,
		"the `id` of a ticket to judge, besides those that the change touches; may be repeated",
	)
	flags.StringVar(
		&request.Record,
		"record",
		"",
		"the ticket's record `file` (default evidence/ID.validator-record.json)",
	)
	flags.BoolVar(&request.Run, "run", false, "make the evidence, and run the commands that policy requires")
	flags.StringVar(
		&request.ApprovedBy,
		"approved-by",
		"",
		"the `name` of whoever accepts changed terms and recorded evidence",
	)
	flags.StringVar(
		(*string)(&request.Decision),
		"decision",
		string(gate.Accept),
		"the review `result`: accept, accept_with_changes, reject or redesign",
	)
	flags.StringVar(
		&request.Producer,
		"producer",
		"",
		"the `name` in the records that --run writes (default validator-gate)",
	)
	j.addFlags(command, "text")
	return command
}

func checkGateRequest(command *cobra.Command, request gate.Request) error {
	decisions := []string{
		string(gate.Accept),
		string(gate.AcceptWithChanges),
		string(gate.Reject),
		string(gate.Redesign),
	}
	switch decision := string(request.Decision); {
	case !slices.Contains(decisions, decision):
		return usagef("unknown decision %q", decision).WithHint(suggest.Hint(decision, decisions))
	case slices.Contains(decisions[2:], decision) && len(request.Tickets) == 0:
		return usagef("--decision %s needs --ticket", decision)
	case request.Record != "" && len(request.Tickets) != 1:
		return usagef("--record needs exactly one --ticket")
	}
	return refuseEmpty(command, "base", "record")
}

// inRoot returns a typed path from the project root, if it lies inside.
func (j *judging) inRoot(name string) string {
	if root, err := filepath.Abs(j.root); err == nil && filepath.IsAbs(name) {
		if relative, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(relative) {
			name = relative
		}
	}
	if name == "" {
		return ""
	}
	return filepath.ToSlash(filepath.Clean(name))
}

// replacing guards --output for a run whose inputs are known only once it has ended. An earlier
// report of the same kind is no input, and goes first; any other file stays until it is known to be none.
func (j *judging) replacing(kind reports.Kind, run func() (*reports.Report, error)) (*reports.Report, error) {
	if old := j.earlierReport(); old != nil && old.Kind == kind {
		if err := j.clearOutputs(j.isOneOf()); err != nil {
			return nil, err
		}
	}
	report, err := run()
	var inputs []string
	for i := 0; err == nil && i < len(report.Bindings); i++ {
		inputs = append(inputs, report.Bindings[i].Path)
	}
	if clearErr := j.clearOutputs(j.isOneOf(inputs...)); clearErr != nil {
		return nil, clearErr
	}
	return report, err
}

// now honours SOURCE_DATE_EPOCH, so that a record can be written twice with the same bytes.
func (a *app) now() (time.Time, error) {
	epoch := a.getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now(), nil
	}
	seconds, err := strconv.ParseUint(epoch, 10, 37)
	if err != nil {
		return time.Time{}, usagef(
			"SOURCE_DATE_EPOCH is not a number of seconds",
		).WithHint(
			"unset it, or set it as `date +%s` would",
		)
	}
	return time.Unix(int64(seconds), 0), nil
}
