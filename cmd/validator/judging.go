package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/git"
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
	showValues           bool
	stream               bool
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
	j.addLimitFlag(command)
	setMemory := func(size string) error { return limitFlag(j.limits).Set(string(data.Memory) + "=" + size) }
	flags.Func("memory-limit", "the `size` past which a reconciliation uses temporary files (default 1GiB)", setMemory)
}

func (j *judging) addLimitFlag(command *cobra.Command) {
	names := strings.Join(data.LimitNames(), ", ")
	command.Flags().Var(limitFlag(j.limits), "limit", "raise or lower a limit on input: "+names)
}

func (j *judging) addRootFlag(command *cobra.Command) {
	command.Flags().StringVar(&j.root, "project-root", ".", "the `folder` that relative paths start at")
}

func (j *judging) addAdvisoryFlag(command *cobra.Command) {
	command.Flags().BoolVar(&j.advisory, "advisory", false, "exit with 0 whatever the verdict; the report is the same")
}

func (j *judging) addFormatFlag(command *cobra.Command, format string) {
	formats := render.Formats()
	command.Flags().StringVar(&j.format, "format", format,
		"the `format` of standard output: "+strings.Join(formats, ", "))
	completions := cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("format", completions) // it fails only for an unknown flag
}

func (j *judging) checkFormat() error {
	if !slices.Contains(render.Formats(), j.format) {
		return usagef("unknown format %q", j.format).WithHint(suggest.Hint(j.format, render.Formats()))
	}
	return nil
}

// limitMemory has the collector work harder near the limit on memory. GOMEMLIMIT wins, unless a flag sets one.
func (j *judging) limitMemory() {
	_, isSet := j.limits[data.Memory]
	if isSet || j.getenv("GOMEMLIMIT") == "" {
		nineTenths := int64(j.limits.Of(data.Memory)) / 10 * 9
		debug.SetMemoryLimit(nineTenths)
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
	if err := j.checkOutputs(); err != nil {
		return err
	}
	j.limitMemory()
	root, err := open(j.root)
	if err != nil {
		if !filepath.IsAbs(j.output) {
			j.output = "" // it would lie in the root that is not there
		}
		return j.deliverBlocked(noRoot(err))
	}
	defer root.Close()
	progress := j.startProgress()
	report, err := supervise(ctx, func() (*reports.Report, error) {
		return job(validator.Options{
			Files:         root,
			Limits:        j.limits,
			Getenv:        j.getenv,
			Stream:        j.stream,
			History:       validator.OpenHistory(ctx, j.root, ""),
			Progress:      progress.counter(),
			TableProgress: progress.tableCounter(),
		})
	})
	progress.stop()
	failed, isFailure := errors.AsType[failure](err)
	switch {
	case ctx.Err() != nil:
		problem := reports.Problemf(reports.Position{}, "the run was interrupted")
		return j.deliverBlocked(problem.WithHint("run it again"))
	case isFailure:
		return j.deliverBlocked(failed.error)
	case err != nil:
		return err
	}
	return j.deliver(report)
}

// deliverBlocked delivers the report of a run that ended early. An old list of mismatches must not stay beside it.
func (j *judging) deliverBlocked(err error) error {
	if j.exists(j.mismatches) {
		err = errors.Join(err, unwritable(j.mismatches, os.Remove(j.onDisk(j.mismatches))))
	}
	return j.deliver(validator.Blocked(err))
}

// runPlan judges a request with the engine. adjust, if not nil, completes its options.
func (j *judging) runPlan(
	ctx context.Context,
	request reports.Request,
	adjust func(*validator.Options) (release func(), err error),
) error {
	if err := validator.ValidateRequest(request); err != nil {
		return err
	}
	return j.judge(ctx, validator.OpenRootForCaller, func(options validator.Options) (*reports.Report, error) {
		pipes, err := j.spoolPipes(request, options.Files)
		if err != nil {
			return nil, failure{err}
		}
		defer pipes.Release()
		options.Files = pipes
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
		plan, err := j.plan(request, options)
		if err != nil {
			return nil, err
		}
		return list.during(ctx, func() (*reports.Report, error) { return plan.Run(ctx) })
	})
}

// plan loads what a request needs, and clears the outputs.
func (j *judging) plan(request reports.Request, options validator.Options) (plan *validator.Plan, err error) {
	err = j.clearOutputsAround(func() func(string) bool {
		plan = validator.NewPlan(request, options)
		return plan.Reads
	})
	return plan, err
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
	return j.print(report)
}

func (j *judging) print(report *reports.Report) error {
	onTerminal := isTerminal(j.stdout)
	if j.showValues || onTerminal && j.format == "text" && !j.inCI() {
		report = report.Revealed()
	}
	options := render.Options{Color: onTerminal && j.getenv("NO_COLOR") == "" && j.getenv("TERM") != "dumb"}
	if j.format == "sarif" {
		options.Folder = j.folderInRepository()
	}
	if err := render.Write(j.stdout, j.format, report, options); err != nil {
		return failure{err}
	}
	return nil
}

// folderInRepository returns the project root from the top of its repository, or "" if it lies in none.
func (j *judging) folderInRepository() string {
	// The report of an interrupted run is printed too, so the run's context will not do.
	repository, err := git.Open(context.Background(), j.root)
	if err != nil {
		return ""
	}
	return repository.Prefix()
}

func (a *app) inCI() bool { return a.getenv("CI") != "" || a.getenv("GITHUB_ACTIONS") != "" }

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
