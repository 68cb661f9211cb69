package main

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/atomicfile"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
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
			if err := checkGateRequest(command, request); err != nil {
				return err
			}
			request.Record = j.inRoot(request.Record)
			return j.runGate(command.Context(), request)
		},
	}
	flags := command.Flags()
	addBaseFlag(command, &request.Base)
	flags.StringArrayVar(&request.Tickets, "ticket", nil,
		"the `id` of a ticket to judge, besides those that the change touches; may be repeated")
	flags.StringVar(&request.Record, "record", "",
		"the ticket's record `file` (default evidence/ID.validator-record.json)")
	flags.BoolVar(&request.Run, "run", false, "make the evidence, and run the commands that policy requires")
	flags.StringVar(&request.ApprovedBy, "approved-by", "",
		"the `name` of whoever accepts changed terms and recorded evidence")
	flags.StringVar((*string)(&request.Decision), "decision", string(gate.Accept),
		"the review `result`: accept, accept_with_changes, reject or redesign")
	flags.StringVar(&request.Producer, "producer", "",
		"the `name` in the records that --run writes (default validator-gate)")
	j.addFlags(command, "text")
	return command
}

func addBaseFlag(command *cobra.Command, base *string) {
	const usage = "the git `ref` that sets the terms (default: the tip of the default branch)"
	command.Flags().StringVar(base, "base", "", usage)
}

func checkGateRequest(command *cobra.Command, request gate.Request) error {
	accepting := []string{string(gate.Accept), string(gate.AcceptWithChanges)}
	declining := []string{string(gate.Reject), string(gate.Redesign)}
	decisions := slices.Concat(accepting, declining)
	decision := string(request.Decision)
	declines := slices.Contains(declining, decision)
	switch {
	case !slices.Contains(decisions, decision):
		return usagef("unknown decision %q", decision).WithHint(suggest.Hint(decision, decisions))
	case declines && len(request.Tickets) == 0:
		return usagef("--decision %s needs --ticket", decision)
	case declines:
		why := "cannot go with --decision " + decision + ", which judges nothing"
		return refuseFlags(command, why, "run", "record", "producer", "approved-by")
	case request.Record != "" && len(request.Tickets) != 1:
		return usagef("--record needs exactly one --ticket")
	case !request.Run:
		return refuseFlags(command, "needs --run, which writes the records", "producer")
	}
	return nil
}

func (j *judging) runGate(ctx context.Context, request gate.Request) error {
	now, err := j.now()
	if err != nil {
		return err
	}
	return j.judge(ctx, validator.OpenRoot, func(engine validator.Options) (*reports.Report, error) {
		options := j.gateOptions(engine, now)
		return j.replacing(reports.KindGate, func() (*reports.Report, error) {
			report, err := gate.Run(ctx, request, options)
			if err != nil {
				return nil, failure{err}
			}
			return report, nil
		})
	})
}

func (j *judging) gateOptions(engine validator.Options, now time.Time) gate.Options {
	return gate.Options{
		Dir:     j.root,
		Engine:  engine,
		Runner:  gate.ProcessRunner(),
		Output:  j.commandOutput(),
		Now:     now,
		Outputs: []string{j.inRoot(j.output)},
		Write: func(name string, content []byte) error {
			return unwritable(name, atomicfile.Write(j.root, name, content))
		},
	}
}

// now honours SOURCE_DATE_EPOCH, so that a record can be written twice with the same bytes.
func (a *app) now() (time.Time, error) {
	epoch := a.getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		return time.Now(), nil
	}
	const bits = 37 // with more, the year could have five digits
	seconds, err := strconv.ParseUint(epoch, 10, bits)
	if err != nil {
		problem := usagef("SOURCE_DATE_EPOCH is not a number of seconds")
		return time.Time{}, problem.WithHint("unset it, or set it as `date +%s` would")
	}
	return time.Unix(int64(seconds), 0), nil
}
