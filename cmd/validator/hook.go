package main

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

func hookCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "hook",
		Short:   "Run as a hook of a coding agent or of git",
		Example: `  validator hook pre-push`,
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name a hook: stop, pre-commit or pre-push") },
	}
	command.AddCommand(stopCommand(a), preCommitCommand(a), prePushCommand(a))
	return command
}

func preCommitCommand(a *app) *cobra.Command {
	j := &judging{app: a, format: "text"}
	command := &cobra.Command{
		Use:   "pre-commit",
		Short: "Apply the project's contracts before a commit",
		Long: `Apply the project's contracts before a commit.

It is validator check, except that a project with a policy and no contract passes.`,
		Example: `  validator hook pre-commit`,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return j.beforeCommit(command.Context()) },
	}
	j.addRootFlag(command)
	return command
}

func (j *judging) beforeCommit(ctx context.Context) error {
	root, err := j.openRoot()
	if err != nil {
		return err
	}
	defer root.Close()
	j.limitMemory()
	options := validator.Options{Files: root, Getenv: j.getenv, History: validator.OpenHistory(ctx, j.root, "")}
	report, err := supervise(ctx, func() (*reports.Report, error) {
		return validator.Run(ctx, reports.Request{}, options)
	})
	if err != nil {
		return failure{err}
	}
	isOtherFault := func(f reports.Finding) bool { return f.Verdict() != reports.Pass && f.RuleID != "nothing_checked" }
	hasNoContract := len(report.ValidatedArtifacts) == 0 && !slices.ContainsFunc(report.Findings, isOtherFault)
	if policy, err := validator.LoadPolicy(options); err == nil && hasNoContract && len(policy.Commands) > 0 {
		return j.say("validator.cue binds no contract, so nothing was checked; the gate runs its commands")
	}
	return j.deliver(report)
}

func prePushCommand(a *app) *cobra.Command {
	var base string
	j := &judging{app: a, format: "text"}
	command := &cobra.Command{
		Use:   "pre-push",
		Short: "Run the gate before a push",
		Long: `Run the gate before a push.

It is validator gate --run, except that it writes no evidence, and lets a change
through that only needs approval: nobody can approve it until it is pushed.`,
		Example: `  validator hook pre-push`,
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return j.beforePush(command.Context(), base) },
	}
	addBaseFlag(command, &base)
	j.addRootFlag(command)
	return command
}

func (j *judging) beforePush(ctx context.Context, base string) error {
	// Git sets these for a hook. A test that runs git in a folder of its own would reach this repository by them.
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"} {
		if err := os.Unsetenv(name); err != nil {
			return failure{err}
		}
	}
	if !j.isPushOfHead(ctx) {
		return j.say("what is pushed is not what is checked out, so nothing was checked")
	}
	now, err := j.now()
	if err != nil {
		return err
	}
	err = j.judge(ctx, validator.OpenRoot, func(engine validator.Options) (*reports.Report, error) {
		options := j.gateOptions(engine, now)
		options.Write = nil
		report, err := gate.Run(ctx, gate.Request{Base: base, Run: true}, options)
		if err != nil {
			return nil, failure{err}
		}
		return report, nil
	})
	if j.exitCode == reports.HumanReview.ExitCode() {
		j.exitCode = 0
	}
	return err
}

// isPushOfHead is false only where the program pre-commit says that another commit is being pushed.
func (j *judging) isPushOfHead(ctx context.Context) bool {
	repository, err := git.Open(ctx, j.root)
	ref := j.getenv("PRE_COMMIT_TO_REF")
	if err != nil || ref == "" {
		return true
	}
	pushed, pushedErr := repository.Resolve(ref)
	head, headErr := repository.Resolve("HEAD")
	return pushedErr != nil || headErr != nil || pushed == head
}
