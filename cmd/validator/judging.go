package main

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/reports/suggest"
	"github.com/validator/validator/validator"
)

// judging holds what every command that ends in a report has in common.
type judging struct {
	*app
	root, output, format string
	mismatches           string
	advisory             bool
	limits               data.Limits
}

func (j *judging) addFlags(command *cobra.Command, format string) {
	j.limits = data.Limits{}
	flags := command.Flags()
	j.addRootFlag(command)
	j.addFormatFlag(command, format)
	j.addAdvisoryFlag(command)
	flags.StringVar(&j.output, "output", "", "also write the JSON report to this `file`")
	flags.Var(limitFlag(j.limits), "limit", "raise or lower a limit on input: "+strings.Join(data.LimitNames(), ", "))
	flags.Func(
		"memory-limit",
		"the `size` past which a reconciliation uses temporary files (default 1GiB)",
		func(size string) error {
			return limitFlag(j.limits).Set(string(data.Memory) + "=" + size)
		},
	)
}

func (j *judging) addRootFlag(command *cobra.Command) {
	command.Flags().StringVar(&j.root, "project-root", ".", "the `folder` that relative paths start at")
}

func (j *judging) addAdvisoryFlag(command *cobra.Command) {
	command.Flags().BoolVar(&j.advisory, "advisory", false, "exit with 0 whatever the verdict; the report is the same")
}

func (j *judging) addFormatFlag(command *cobra.Command, format string) {
	command.Flags().StringVar(
		&j.format,
		"format",
		format,
		"the `format` of standard output: "+strings.Join(render.Formats(), ", "),
	)
	// The flag exists.
	_ = command.RegisterFlagCompletionFunc(
		"format",
		cobra.FixedCompletions(render.Formats(), cobra.ShellCompDirectiveNoFileComp),
	)
}

func (j *judging) checkFormat() error {
	if !slices.Contains(render.Formats(), j.format) {
		return usagef("unknown format %q", j.format).WithHint(suggest.Hint(j.format, render.Formats()))
	}
	return nil
}

func (j *judging) limitMemory() {
	if _, set := j.limits[data.Memory]; set || j.getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(j.limits.Of(data.Memory)) / 10 * 9)
	}
}

// judge runs a job on the project, and delivers its report. Whatever keeps the job from
// giving a report, but for wrong usage, gives a blocked one.
func (j *judging) judge(
	ctx context.Context,
	open func(string) (validator.Root, error),
	job func(validator.Options) (*reports.Report, error),
) error {
	if err := j.checkFormat(); err != nil {
		return err
	}
	j.limitMemory()
	root, err := open(j.root)
	if err != nil {
		j.output = j.outputIfPlaced()
		return j.deliverBlocked(
			reports.Problemf(
				reports.Position{},
				"the project root cannot be opened: %v",
				err,
			).WithHint(
				"check --project-root",
			),
		)
	}
	defer root.Close()
	progress := j.startProgress()
	report, err := supervise(ctx, func() (*reports.Report, error) {
		return job(validator.Options{
			Files:    root,
			Limits:   j.limits,
			Getenv:   j.getenv,
			History:  validator.OpenHistory(ctx, j.root, ""),
			Progress: progress.counter(),
		})
	})
	progress.stop()
	failed, isFailure := errors.AsType[failure](err)
	switch {
	case ctx.Err() != nil:
		return j.deliverBlocked(
			reports.Problemf(reports.Position{}, "the run was interrupted").WithHint("run it again"),
		)
	case isFailure:
		return j.deliverBlocked(failed.error)
	case err != nil:
		return err
	}
	return j.deliver(report)
}

// deliverBlocked delivers the report of a run that may have ended before its inputs were
// known. So that it replaces none of them, it replaces nothing but a report.
func (j *judging) deliverBlocked(err error) error {
	if _, statErr := os.Lstat(j.onDisk(j.output)); statErr == nil && j.earlierReport() == nil {
		j.output = ""
	}
	return j.deliver(validator.Blocked(err))
}

// runPlan judges a request with the engine. adjust, if not nil, completes its options.
func (j *judging) runPlan(
	ctx context.Context,
	request reports.Request,
	adjust func(*validator.Options) (release func(), err error),
) error {
	return j.judge(ctx, validator.OpenRootForCaller, func(options validator.Options) (*reports.Report, error) {
		if adjust != nil {
			release, err := adjust(&options)
			if err != nil {
				return nil, failure{err}
			}
			defer release()
		}
		list := &differences{judging: j}
		if j.mismatches != "" {
			options.Differences = list.add
		}
		plan := validator.NewPlan(request, options)
		if err := j.clearOutputs(plan.Reads); err != nil {
			return nil, err
		}
		return list.during(ctx, func() (*reports.Report, error) { return plan.Run(ctx) })
	})
}

// deliver stores the report before it prints it, so that a closed stdout loses nothing.
func (j *judging) deliver(report *reports.Report) error {
	if !j.advisory {
		j.exitCode = report.Verdict.ExitCode()
	}
	if j.output != "" {
		content, err := reports.Encode(report)
		if err == nil {
			err = j.write(j.output, content)
		}
		if err != nil {
			return failure{err}
		}
	}
	return j.print(report, j.format)
}

func (a *app) print(report *reports.Report, format string) error {
	own := isTerminal(a.stdout)
	if own && format == "text" && !a.inCI() {
		report = report.Revealed()
	}
	color := own && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
	if err := render.Write(a.stdout, format, report, render.Options{Color: color}); err != nil {
		return failure{err}
	}
	return nil
}

func (a *app) inCI() bool { return a.getenv("CI") != "" || a.getenv("GITHUB_ACTIONS") != "" }

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
