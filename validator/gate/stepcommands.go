package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/internal/shell"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/basetests"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/change/workcopy"
	"github.com/validator/validator/validator/internal/evidence/receipt"
	"github.com/validator/validator/validator/internal/tests"
)

// defaultTimeout keeps a command that policy gives no cap from hanging the gate.
const defaultTimeout = "1h"

// A commandSet runs the policy's commands, each at most once, or weighs their receipts.
type commandSet struct {
	*subject
	out  *ledger
	work []git.Change
	// treeID is the git tree of the work before any command ran.
	treeID string
	// untracked lists the files that git neither tracked nor ignored then.
	untracked []string
	outcomes  map[string]*commandOutcome
	// unknownTests counts the names in criteria that no test has.
	unknownTests int
}

// A commandOutcome is what became of one command.
type commandOutcome struct {
	reports.GateCommand
	// trials is set if the command ran to its end.
	trials *basetests.Trials
	// index finds the tests of its own run. It is made when a criterion first names one.
	index *tests.Index
}

// runCommands runs the commands that policy requires of this change. Criteria may ask the set for more.
func runCommands(ctx context.Context, s *subject, out *ledger, work []git.Change) *commandSet {
	set := &commandSet{subject: s, out: out, work: work, outcomes: map[string]*commandOutcome{}}
	if s.change.InGit() && len(s.policy.Commands) > 0 {
		set.treeID = s.change.Work.ID(func(name string) bool {
			isOutput := slices.Contains(s.options.Outputs, name) || glob.MatchAny(outputsOf(s.policy), name)
			return isWorkflowFile(name) || isOutput && !s.change.Has(name) && !change.Exists(s.change.Fork, name)
		})
		set.untracked = s.change.Work.Untracked()
	}
	listEditedTests(s, out)
	for _, name := range s.policy.CommandNames() {
		if set.whyNotNeeded(s.policy.Commands[name]) == "" {
			set.outcomeOf(ctx, name)
		}
	}
	return set
}

// whyNotNeeded says why policy does not require a command of this change, or returns "".
func (set *commandSet) whyNotNeeded(command contracts.Command) string {
	if !set.risk().AtLeast(command.Risk) {
		return "it runs only under a ticket of " + string(command.Risk) + " risk or more"
	}
	if len(command.When) == 0 || !set.change.InGit() {
		return ""
	}
	// A change to the command itself is tried, whatever `when` says.
	definition := set.change.DefinitionOf(command)
	triggers := slices.Concat(command.When, definition.Files, []string{contracts.ProjectFile})
	touchesOutside := slices.ContainsFunc(set.change.Outside, func(edit git.Change) bool {
		return glob.MatchAny(command.When, edit.Path)
	})
	if set.change.Touches(triggers...) || touchesOutside || len(set.change.EditedScripts(definition)) > 0 {
		return ""
	}
	return "the change touches none of " + strings.Join(command.When, ", ")
}

// outcomeOf runs a command of the policy or weighs its receipt, if that has not been done.
func (set *commandSet) outcomeOf(ctx context.Context, name string) *commandOutcome {
	if outcome := set.outcomes[name]; outcome != nil {
		return outcome
	}
	command := set.policy.Commands[name]
	outcome := &commandOutcome{
		GateCommand: reports.GateCommand{Name: name, Run: shell.Join(command.Run), Status: reports.Unchecked},
	}
	set.outcomes[name] = outcome
	if err := set.judgeCommand(ctx, name, outcome); err != nil {
		err = fmt.Errorf("the command %s: %w", name, err)
		set.out.own.Tally.AddError(commandRan.Rule(), reports.OutcomeBlocked, contracts.ProjectFile, err)
		outcome.Status = reports.Unchecked
		outcome.Detail = reports.Violations("", err)[0].Message
	}
	return outcome
}

func (set *commandSet) judgeCommand(ctx context.Context, name string, outcome *commandOutcome) error {
	command := set.policy.Commands[name]
	receiptPath, err := receipt.Path(name)
	if err != nil {
		return err
	}
	set.out.own.Tally.Checked(commandRan.Rule(), receiptPath)
	if file := set.change.BehindOn(set.change.DefinitionOf(command)); file != "" {
		return reports.Problemf(
			at(file),
			"%s has changed this file, which defines the command %s, since the branch started",
			set.baseName(),
			name,
		).WithHint(
			"merge the base, or rebase on it",
		)
	}
	run := commandRun{commandSet: set, name: name, command: command, receiptPath: receiptPath, outcome: outcome}
	if !set.runsCommands() {
		run.weighReceipt()
		return nil
	}
	return run.run(ctx)
}

// A commandRun is one command of the policy while it is being judged.
type commandRun struct {
	*commandSet
	name        string
	command     contracts.Command
	receiptPath string
	outcome     *commandOutcome
	// ignored is what git ignored before the command ran. Its later runs get nothing that this one leaves.
	ignored *workcopy.Ignored
}

// request returns the command as it is run in the working tree.
func (r commandRun) request() (receipt.Command, error) {
	timeout, timeoutErr := time.ParseDuration(cmp.Or(r.command.Timeout, defaultTimeout))
	cpu, cpuErr := time.ParseDuration(cmp.Or(r.command.CPU, "0s"))
	memory, memoryErr := humanize.ParseBytes(cmp.Or(r.command.Memory, "0"))
	return receipt.Command{
		Name:   r.name,
		Argv:   r.command.Run,
		Dir:    r.options.Dir,
		Caps:   proc.Caps{Timeout: timeout, CPU: cpu, Memory: int64(memory)},
		Tests:  r.command.Tests,
		Output: r.options.Output,
	}, cmp.Or(timeoutErr, cpuErr, memoryErr)
}

// run runs the command in the working tree and, if it passes, compares it with the base.
func (r commandRun) run(ctx context.Context) error {
	request, err := r.request()
	if err != nil {
		return err
	}
	oldCoverage := r.coverageFiles()
	if r.change.InGit() && (r.command.Tests != "" || r.command.RedOnBase) {
		if r.ignored, err = workcopy.ListIgnored(r.change.Work); err != nil {
			return err
		}
	}
	ran, results, err := receipt.Run(ctx, r.options.Runner, request, r.treeID)
	if err != nil {
		return err
	}
	r.outcome.Run = shell.Join(ran.Argv)
	r.out.own.Commands = append(r.out.own.Commands, r.outcome.Run)
	if err := r.keepReceipt(ran); err != nil {
		return err
	}
	r.outcome.trials = r.newTrials(request, ran, results)
	if !r.judgeReceipt(ran) {
		return nil
	}
	r.outcome.Status = reports.Verified
	r.checkCoverage(oldCoverage)
	return r.compareWithBase(ctx)
}

// judgeReceipt reports whether a receipt shows that the command passed.
func (r commandRun) judgeReceipt(ran *receipt.Receipt) bool {
	found := reports.NewPart("", "")
	where := r.receiptPath
	if r.runsCommands() && !r.needsReceiptInProject() {
		where = contracts.ProjectFile
	}
	receipt.Judge(&found.Tally, ran, where)
	verdict := found.Verdict()
	r.out.own.Absorb(found)
	if ran.Tests != nil {
		r.outcome.Tests = &reports.TestCounts{
			Passed:  ran.Tests.Passed,
			Failed:  ran.Tests.Failed,
			Skipped: ran.Tests.Skipped,
		}
	}
	switch verdict {
	case reports.Pass:
	case reports.Fail:
		r.outcome.Status, r.outcome.Detail = reports.Refuted, "it failed"
	default:
		r.outcome.Detail = "it did not finish, or ran no test"
	}
	return verdict == reports.Pass
}

// finish lists every command of the policy in the report, and clears up after those that ran.
func (set *commandSet) finish(out *ledger) {
	for _, name := range set.policy.CommandNames() {
		command := set.policy.Commands[name]
		entry := reports.GateCommand{Name: name, Status: reports.Unchecked, Detail: set.whyNotNeeded(command)}
		if outcome := set.outcomes[name]; outcome != nil {
			entry = outcome.GateCommand
		}
		out.trail.Commands = append(out.trail.Commands, entry)
	}
	changesCode := slices.ContainsFunc(set.work, func(edit git.Change) bool {
		return change.IsCode(edit.Path) && path.Ext(edit.Path) != ".cue"
	})
	if len(set.policy.Commands) == 0 && changesCode {
		out.notChecked(reports.Position{}, "whether the code works: the policy has no command")
	}
	if len(set.outcomes) > 0 && !set.options.KeepsEvidence {
		set.removeOutputs()
	}
}

func (set *commandSet) listUntracked() []string {
	if !set.change.InGit() || !set.runsCommands() {
		return nil
	}
	names, _ := set.change.Repo.Untracked() // the list only serves to clear up
	return names
}

// removeOutputs removes the test results and coverage that the commands wrote, if git would otherwise commit them.
// Any other new file may be somebody's work, so it is only named.
func (set *commandSet) removeOutputs() {
	var left []string
	for _, name := range set.listUntracked() {
		if slices.Contains(set.untracked, name) || slices.Contains(set.options.Outputs, name) {
			continue
		}
		isOutput := glob.MatchAny(outputsOf(set.policy), name)
		if !isOutput || os.Remove(filepath.Join(set.options.Dir, filepath.FromSlash(name))) != nil {
			left = append(left, name)
		}
	}
	if len(left) > 0 {
		set.out.own.Notef(
			"The commands left files that git does not ignore: %s. Add them to .gitignore.",
			reports.Some(left),
		)
	}
}
