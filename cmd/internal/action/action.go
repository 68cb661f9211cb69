// Package action is the program behind action.yml. It turns a workflow's inputs and
// event into a run of the gate or a check, and the report into what GitHub shows.
package action

import (
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"time"

	"github.com/validator/validator/cmd/internal/action/github"
	"github.com/validator/validator/cmd/internal/action/runner"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/crash"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/render"
	"github.com/validator/validator/validator"
	"github.com/validator/validator/validator/gate"
)

// Options holds what the step is handed.
type Options struct {
	Getenv func(name string) string
	// Setenv sets a variable for the programs that the step starts. It may be nil.
	Setenv func(name, value string) error
	// Backoff is the pause before a failed request to GitHub is first repeated.
	Backoff time.Duration
	// Log receives the report and the annotations.
	Log io.Writer
	// CommandOutput receives what the policy's commands print. It must make that inert.
	CommandOutput io.Writer
	// Now is when records are created.
	Now time.Time
}

// A step is one use of the action.
type step struct {
	Options
	inputs
	runner runner.Step
	event  event
	// artifact is the folder to upload. It is laid out like the project.
	artifact string
}

// Run does the step and returns its exit code. Whatever keeps it from judging gives a blocked
// report; an error means that the report could not be delivered.
func Run(ctx context.Context, options Options) (int, error) {
	in, inputErr := readInputs(options.Getenv)
	s := &step{Options: options, inputs: in, runner: runner.Step{Log: options.Log, Getenv: options.Getenv}}
	if err := s.makeArtifact(); err != nil {
		return 0, err
	}
	if inputErr != nil { // advisory or not: a step that is set up wrongly must not look green
		return reports.ExitUsage, s.deliver(ctx, s.blocked(inputErr))
	}
	report, err := s.judge(ctx)
	if ctx.Err() != nil {
		err = problemf("the run was interrupted").WithHint("run the job again")
	}
	if err != nil {
		report = s.blocked(err)
	}
	if err := s.deliver(ctx, report); err != nil || s.advisory {
		return 0, err
	}
	return report.Verdict.ExitCode(), nil
}

func (s *step) blocked(err error) *reports.Report {
	part := reports.NewPart("", "")
	kind := reports.KindGate
	if s.check != nil {
		kind = reports.KindShape
	}
	rule := validator.InputRule()
	rule.Fix = reports.Violations("", err)[0].Hint
	part.Tally.AddError(rule, reports.OutcomeBlocked, "", err)
	return reports.Assemble(reports.Draft{Kind: kind, Parts: []*reports.Part{part}})
}

func (s *step) judge(ctx context.Context) (report *reports.Report, err error) {
	defer crash.Recover(&err)
	s.event, err = readEvent(s.Getenv)
	if err != nil {
		return nil, err
	}
	if err := s.trustWorkspace(); err != nil {
		return nil, err
	}
	if s.check != nil {
		return s.runCheck(ctx)
	}
	return s.runGate(ctx)
}

func (s *step) findChange(ctx context.Context) (*change, error) {
	backoff := github.Backoff(s.Backoff)
	clone, err := openCheckout(ctx, s.dir, gitCredentials(s.Getenv, s.token), backoff)
	if err != nil {
		return nil, err
	}
	return findChange(ctx, clone, s.event, github.Client{
		URL:        s.Getenv("GITHUB_API_URL"),
		Repository: s.Getenv("GITHUB_REPOSITORY"),
		Token:      s.token,
		Backoff:    backoff,
	})
}

func (s *step) runCheck(ctx context.Context) (*reports.Report, error) {
	if s.event.privileged() && s.event.aboutPullRequest() { // the default checkout is not the pull request
		if _, err := s.findChange(ctx); err != nil {
			return nil, err
		}
	}
	root, err := validator.OpenRoot(s.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return validator.Run(ctx, *s.check, validator.Options{
		Files:   root,
		Getenv:  s.databaseAddress,
		History: validator.OpenHistory(ctx, s.dir, ""),
	})
}

func (s *step) runGate(ctx context.Context) (*reports.Report, error) {
	change, err := s.findChange(ctx)
	if err != nil {
		return nil, err
	}
	base, err := change.base(s.base)
	if err != nil {
		return nil, err
	}
	s.fetchLFS(change, base)
	request := gate.Request{Base: base.commit, BaseName: base.branch, Tickets: s.tickets, Run: s.run}
	if s.record != "" {
		request.Record = path.Clean(filepath.ToSlash(s.record))
	}
	options := gate.Options{
		Dir:           s.dir,
		Engine:        validator.Options{Getenv: s.databaseAddress},
		Output:        s.CommandOutput,
		Write:         s.keep,
		KeepsEvidence: true,
		Now:           s.Now,
		Approver: func(ctx context.Context, policy contracts.Policy) (string, error) {
			return change.approver(ctx, base.commit, policy)
		},
	}
	if !s.event.privileged() {
		options.Runner = proc.Run
	}
	return gate.Run(ctx, request, options)
}

// fetchLFS gets the base's LFS objects, which actions/checkout leaves out. A failure is only logged: if the gate
// turns out to need one of them, it says so.
func (s *step) fetchLFS(change *change, base base) {
	if err := change.FetchLFS("origin", base.commit, gitCredentials(s.Getenv, s.token)); err != nil {
		fmt.Fprintln(s.Log, render.Plain("note: the base's LFS files cannot be fetched: "+err.Error()))
	}
}

// databaseAddress keeps a contract from the variables that a command may not see, and a stranger's contract from all.
func (s *step) databaseAddress(variable string) string {
	isWithheld := len(proc.Scrub([]string{variable + "="})) == 0
	if s.event.privileged() || isWithheld {
		return ""
	}
	return s.Getenv(variable)
}
