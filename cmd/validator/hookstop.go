package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/validator/validator/cmd/internal/hook"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

func stopCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "stop",
		Short:   "Answer a coding agent that is about to stop",
		Example: `  echo '{}' | validator hook stop`,
		Long: `Answer a coding agent that is about to stop.

It reads the agent's stop event on standard input, and runs the gate with its
commands. For work that fails it prints {"decision": "block", "reason": ...},
which sends the agent back to work. It lets the agent stop on a pass, on files
that have not changed, on what only a person can settle, and after five tries.
It writes nothing to the project, and exits with 0 whatever the verdict.`,
		Args: cobra.NoArgs,
	}
	var base string
	j := &judging{app: a}
	command.RunE = func(command *cobra.Command, _ []string) error {
		event, err := hook.ReadEvent(a.stdin)
		if err != nil {
			return failure{err}
		}
		if !command.Flags().Changed("project-root") {
			j.root = findProject(command.Context(), cmp.Or(event.Dir(), "."))
		}
		var answer hook.Answer
		if !event.WasInterrupted() {
			answer = j.answerStop(command.Context(), base)
		}
		if answer.Message != "" {
			fmt.Fprintln(a.stderr, answer.Message) // Cursor has no other place for it
		}
		reply, err := event.Reply(answer)
		if err != nil {
			return failure{err}
		}
		return a.printf("%s", reply)
	}
	addBaseFlag(command, &base)
	j.addRootFlag(command)
	return command
}

// findProject returns the project that holds a folder: the outermost folder of its repository that has a policy.
// One further in is more likely a sample, into which the agent has stepped.
func findProject(ctx context.Context, dir string) string {
	repository, err := git.Open(ctx, dir)
	if err != nil {
		return dir
	}
	dir, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return dir
	}
	found := ""
	for inner := filepath.Clean(repository.Prefix()); ; inner = filepath.Dir(inner) {
		if _, err := os.Stat(filepath.Join(dir, contracts.ProjectFile)); err == nil {
			found = dir
		}
		if inner == "." {
			return cmp.Or(found, dir)
		}
		dir = filepath.Join(dir, "..")
	}
}

func (j *judging) answerStop(ctx context.Context, base string) hook.Answer {
	root, err := j.openRoot()
	if err != nil {
		return hook.NotJudged(err)
	}
	defer root.Close()
	now, nowErr := j.now()
	absolute, absErr := filepath.Abs(j.root)
	cache, cacheErr := os.UserCacheDir()
	if err := errors.Join(nowErr, absErr, cacheErr); err != nil {
		return hook.NotJudged(err)
	}
	j.limitMemory()
	options := j.gateOptions(validator.Options{Files: root, Getenv: j.getenv}, now)
	options.Write = nil
	options.Output = nil
	return hook.Stop(ctx, hook.Project{
		Work: func(ctx context.Context) (string, error) { return j.workID(ctx, base) },
		Gate: func(ctx context.Context) (*reports.Report, error) {
			return supervise(ctx, func() (*reports.Report, error) {
				return gate.Run(ctx, gate.Request{Base: base, Run: true}, options)
			})
		},
		MemoryFile: filepath.Join(cache, "validator", "hook", reports.Digest([]byte(absolute))+".json"),
	})
}

// workID returns the git tree of the files as they are, or "" if they do not differ from the base.
func (j *judging) workID(ctx context.Context, base string) (string, error) {
	repository, err := git.Open(ctx, j.root)
	if err != nil {
		return "", err
	}
	if base == "" {
		base, err = repository.DefaultBranch()
		if err != nil {
			return "", err
		}
	}
	fork, err := repository.MergeBase(base, "HEAD")
	if err != nil {
		return "", err
	}
	// gate.Changed will not do: it leaves out a result, which alone can claim that work is done.
	changes, err := repository.Changes(fork)
	if err != nil || len(changes) == 0 {
		return "", err
	}
	return repository.WorkTreeID(func(string) bool { return false })
}
