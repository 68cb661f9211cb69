package gate

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/internal/proc"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/basetests"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/change/workcopy"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/evidence/receipt"
	"github.com/validator/validator/validator/internal/tests"
)

// listEditedTests points the reviewer at each file of the base's tests that the change edits or deletes.
func listEditedTests(s *subject, out *ledger) {
	commands := slices.Collect(maps.Values(s.policy.Commands))
	if len(commands) == 0 {
		commands = []contracts.Command{{}} // the usual names
	}
	var edits []git.Change
	for _, command := range commands {
		edits = append(edits, s.change.SplitTests(command, nil).Tests...)
	}
	slices.SortStableFunc(edits, func(a, b git.Change) int { return strings.Compare(a.Path, b.Path) })
	for _, edit := range edits {
		switch {
		case edit.Kind == git.Added && change.IsRunnerFile(edit.Path):
			out.lookAt(at(edit.Path), "configuration of the test runner was added")
		case edit.Kind == git.Deleted:
			out.lookAt(at(edit.Path), "a test file was deleted")
		case edit.Kind != git.Added:
			if line, removes := firstRemoval(s.change, edit); removes {
				out.lookAt(
					reports.Position{Path: edit.Path, Line: line},
					"a test file was edited (+%d -%d)",
					edit.Added,
					edit.Deleted,
				)
			} else if edit.Added > 0 {
				out.lookAt(reports.Position{Path: edit.Path, Line: line}, "a test file was added to (+%d)", edit.Added)
			}
		}
	}
}

// firstRemoval returns the first line at which an edit removes something, or else the first that it adds.
func firstRemoval(c *change.Change, edit git.Change) (line int, removes bool) {
	hunks, compared := c.Hunks(edit)
	for _, hunk := range hunks {
		if len(hunk.Removed) > 0 {
			return hunk.Line, true
		}
	}
	if len(hunks) > 0 {
		return hunks[0].Line, false
	}
	return 0, !compared
}

// comparesTests reports whether the base's tests are to be run for this change.
func (r commandRun) comparesTests(split change.TestSplit) bool {
	return r.change.InGit() && r.command.ComparesTests(len(split.Tests) > 0 || split.NeedsBaseRun())
}

// needsRed reports whether red_on_base applies. A change with no source file in it fixes nothing.
func (r commandRun) needsRed(split change.TestSplit) bool {
	isSource := func(name string) bool {
		return !change.IsProse(name) && !isWorkflowFile(name) && name != contracts.ProjectFile
	}
	return r.command.RedOnBase && (!r.change.InGit() || slices.ContainsFunc(split.Code, isSource))
}

// newTrials returns the means to run the command on other mixes of code and tests.
func (r commandRun) newTrials(request receipt.Command, own *receipt.Receipt, results []tests.Result) *basetests.Trials {
	split := r.change.SplitTests(r.command, results)
	return &basetests.Trials{
		Own:      runOf(own, results),
		Split:    split,
		Retitles: r.change.Retitles(split),
		Execute: func(ctx context.Context, variant basetests.Variant) (basetests.Run, error) {
			return r.runInCopy(ctx, request, r.specOf(variant, split))
		},
	}
}

// specOf says which files a variant takes from the merge base.
func (r commandRun) specOf(variant basetests.Variant, split change.TestSplit) workcopy.Spec {
	spec := workcopy.Spec{Commit: r.change.Base.Fork, Ignored: r.ignored, Folders: change.FoldersEntered(r.command)}
	var outside []string // the project may build on them, so the base's code includes the base's version of them
	for _, edit := range r.change.Outside {
		outside = append(outside, change.Names(edit)...)
	}
	switch variant {
	case basetests.BaseTests:
		spec.Revert, spec.Replace = split.TestPaths(), split.Spliced
	case basetests.NewTests:
		spec.Revert = slices.Concat(split.Code, outside)
	case basetests.Base:
		spec.Revert = slices.Concat(split.Code, split.TestPaths(), slices.Collect(maps.Keys(split.Spliced)), outside)
	case basetests.Ruined:
		spec.Replace = map[string][]byte{}
		for _, name := range split.Sources {
			spec.Replace[name] = []byte(") this is no program (\n")
		}
	case basetests.Control:
	}
	return spec
}

// runInCopy runs the command in a temporary copy. Its output is not shown, since failures there are expected.
func (r commandRun) runInCopy(ctx context.Context, request receipt.Command, spec workcopy.Spec) (basetests.Run, error) {
	if !r.change.InGit() {
		return basetests.Run{}, reports.Problemf(
			reports.Position{},
			"outside git there is no base to run %s on",
			r.name,
		).
			WithHint(
				"run the gate in the project's git repository",
			)
	}
	ignoredTests, err := r.change.IgnoredTests()
	if err != nil {
		return basetests.Run{}, err
	}
	spec.Revert = append(spec.Revert, ignoredTests...)
	copied, err := workcopy.New(r.change.Repo, r.change.Work, spec)
	if err != nil {
		return basetests.Run{}, err
	}
	defer copied.Close()
	request.Dir, request.Env, request.Output = copied.Dir, copied.Env, nil
	ran, results, err := receipt.Run(ctx, r.options.Runner, request, "")
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return basetests.Run{}, err
	}
	run := runOf(ran, results)
	run.Output = strings.ReplaceAll(run.Output, copied.Dir, ".")
	return run, nil
}

func runOf(ran *receipt.Receipt, results []tests.Result) basetests.Run {
	run := basetests.Run{Results: results, Green: ran.Status == proc.Green, Output: ran.Output.Tail}
	if ran.Status != proc.Green && ran.Status != proc.Red {
		run.Output = "the command did not start, or did not finish within its caps"
	}
	return run
}

// compareWithBase applies no_fewer_tests and red_on_base to a command that has passed on the change.
func (r commandRun) compareWithBase(ctx context.Context) error {
	trials := r.outcome.trials
	switch {
	case r.comparesTests(trials.Split):
		comparison, err := trials.Compare(ctx, r.command.NoFewerTests != nil)
		if err != nil {
			return err
		}
		r.reportComparison(comparison)
	case len(trials.Split.Tests) > 0 && !r.policy.ReadsTests():
		r.out.notChecked(
			at(contracts.ProjectFile),
			"whether the base's tests still pass: no command has a `tests` field",
		)
	case len(trials.Split.Tests) > 0 && r.command.Tests != "":
		r.out.notChecked(
			at(contracts.ProjectFile),
			"whether the base's tests still pass: %s has no_fewer_tests: false",
			r.name,
		)
	}
	if !r.needsRed(trials.Split) {
		return nil
	}
	return r.checkRedOnBase(ctx)
}

func (r commandRun) reportComparison(c *basetests.Comparison) {
	split := r.outcome.trials.Split
	r.out.own.Tally.Checked(commandOnBase.Rule(), r.receiptPath)
	for _, a := range c.Alterations {
		// A test that fails in any copy, and whose file the change leaves alone, is as the base has it.
		if a.Fate == basetests.Unknown && a.Test.File != "" && !r.change.Has(a.Test.File) {
			r.out.notChecked(
				at(a.Test.File),
				"the base's version of %s, which does not work in a temporary copy",
				a.Test.ID,
			)
			continue
		}
		c.Altered++
		r.out.own.Tally.Add(commandOnBase.Rule(), reports.Review, describeAlteration(r.change, split, a, r.receiptPath))
	}
	for _, test := range c.Flaky {
		r.out.lookAt(at(test.File), "%s, as the base wrote it, both failed and passed on the new code", test.ID)
	}
	if len(split.Inline) > 0 {
		r.out.notChecked(
			reports.Position{},
			"what the tests in or chosen by %s assert: they were compared by name only",
			reports.Some(split.Inline),
		)
	}
	r.outcome.Base = &c.BaseTests
}

// checkRedOnBase requires that the change's tests fail on the base's code.
func (r commandRun) checkRedOnBase(ctx context.Context) error {
	r.out.own.Tally.Checked(commandOnBase.Rule(), r.receiptPath)
	trials := r.outcome.trials
	v := reports.Violation{Position: at(r.receiptPath), Key: r.name}
	without, err := trials.Get(ctx, basetests.NewTests)
	if err != nil {
		return err
	}
	if without.Green {
		v.Message = "the command is green on the base too, so it does not show that the change fixes anything"
		v.Hint = "add a test that fails without the change, or " + evidence.ApprovalHint
		r.out.own.Tally.Add(commandOnBase.Rule(), reports.Review, v)
		return nil
	}
	// Red says something of the base only if the change is green under the same conditions.
	control, err := trials.Get(ctx, basetests.Control)
	if err == nil && !control.Green {
		v.Message = "in a temporary copy the command is red with the change too, so its result on the base says nothing"
		v.Hint = copyHint
		r.out.own.Tally.Add(commandOnBase.Rule(), reports.Review, v)
	}
	return err
}
