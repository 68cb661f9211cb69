package basetests

import (
	"context"
	"slices"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/tests"
)

// A Fate is what a change did to a test of the base.
type Fate int

// The fates that a person must see.
const (
	// Removed is a test that the change's own run lacks.
	Removed Fate = iota
	// Skipped is a test that the change's own run skips.
	Skipped
	// Altered is a test that, as the base wrote it, fails on the new code.
	Altered
	// Broken is a package or file that, as the base wrote it, does not build or load on the new code.
	Broken
	// Red is the command as a whole, which fails with the base's test files although no single test does.
	Red
	// Unknown is a test that does not work in a temporary copy, so that the base's version cannot be tried.
	Unknown
	// Untried is a test, or the whole command, that fails on the base too, where the base's packages are not installed.
	Untried
)

// An Alteration is one test that a change does not leave as it was.
type Alteration struct {
	Fate Fate
	// Test is the result that shows it. For Red, and for any fate of the whole command, it has only a Message.
	Test tests.Result
}

// A Comparison is what became of the base's tests.
type Comparison struct {
	reports.BaseTests
	Alterations []Alteration
	// Flaky lists the tests of the base that failed on the new code, and then passed.
	Flaky []tests.Result
}

// Compare runs what it needs to find each test of the base that the change gets past. The change's own
// run must be green. With always, the base itself is run even if the change touches no test.
func (t *Trials) Compare(ctx context.Context, always bool) (*Comparison, error) {
	c := &Comparison{}
	if len(t.Split.Tests) > 0 {
		if err := t.tryBaseTests(ctx, c); err != nil {
			return nil, err
		}
	}
	// Tests inside source files go with the code, so only a run of the base has them all.
	if t.Split.NeedsBaseRun() || always && len(t.Split.Code) > 0 {
		if err := t.compareNamesWithBase(ctx, c); err != nil {
			return nil, err
		}
	}
	c.Alterations = withoutEchoes(c.Alterations)
	return c, nil
}

// tryBaseTests runs the base's tests on the new code.
func (t *Trials) tryBaseTests(ctx context.Context, c *Comparison) error {
	run, err := t.Get(ctx, BaseTests)
	if err != nil {
		return err
	}
	if run, c.Flaky, err = t.retry(ctx, run); err != nil {
		return err
	}
	t.done[BaseTests] = run
	if err := t.compareNames(ctx, BaseTests, c); err != nil {
		return err
	}
	if err := t.explainSkips(ctx, run, c); err != nil {
		return err
	}
	if run.Green && run.passedAny() && len(run.with(tests.Failed)) == 0 {
		return nil
	}
	alterations, err := t.explainFailures(ctx, run)
	c.Alterations = append(c.Alterations, alterations...)
	return err
}

// retry runs the base's tests once more if one of them failed. A test that passes either time counts as passed.
func (t *Trials) retry(ctx context.Context, first Run) (run Run, flaky []tests.Result, err error) {
	isTest := func(result tests.Result) bool { return !result.Broken }
	if !slices.ContainsFunc(first.with(tests.Failed), isTest) {
		return first, nil, nil
	}
	second, err := t.Execute(ctx, BaseTests)
	if err != nil {
		return Run{}, nil, err
	}
	before, after := statusesOf(first.Results), statusesOf(second.Results)
	for i, result := range second.Results {
		switch {
		case result.Status == tests.Failed && before.passed(result.ID):
			second.Results[i].Status = tests.Passed
		case before[result.ID][tests.Failed] == 0 || !after.passed(result.ID):
			continue
		}
		if !result.Uncounted {
			flaky = append(flaky, result)
		}
	}
	if !second.passedAny() && len(second.with(tests.Failed)) == 0 {
		return first, nil, nil // it says less than the first
	}
	second.Green = second.Green || len(flaky) > 0 && len(second.with(tests.Failed)) == 0
	return second, flaky, nil
}

// explainSkips asks the base about the tests that skip themselves on the new code, and that the change has
// replaced or removed. If one passed on the base, the new code has taken away what it tested.
func (t *Trials) explainSkips(ctx context.Context, run Run, c *Comparison) error {
	skipped := without(run.with(tests.Skipped), t.Own.with(tests.Skipped), byName)
	if len(skipped) == 0 {
		return nil
	}
	base, err := t.Get(ctx, Base)
	onBase := statusesOf(base.Results)
	for _, test := range skipped {
		if onBase.passed(test.ID) {
			test.Message = "it is skipped on the new code, and passed on the base"
			c.Alterations = append(c.Alterations, Alteration{Altered, test})
		}
	}
	return err
}

// explainFailures asks the base why its tests do not all pass on the new code.
func (t *Trials) explainFailures(ctx context.Context, run Run) ([]Alteration, error) {
	base, err := t.Get(ctx, Base)
	if err != nil {
		return nil, err
	}
	failures := run.with(tests.Failed)
	if len(failures) == 0 {
		return t.explainSilence(ctx, run, base)
	}
	onBase := statusesOf(base.Results)
	var alterations []Alteration
	var oldFailures []tests.Result
	for _, failure := range failures {
		failedBefore := onBase.has(failure.ID) && onBase[failure.ID][tests.Passed] == 0
		switch {
		case failure.Broken && (!failedBefore || len(base.covered(failure)) > 0):
			alterations = append(alterations, Alteration{Broken, failure})
		case failedBefore:
			oldFailures = append(oldFailures, failure)
		default:
			alterations = append(alterations, Alteration{Altered, failure})
		}
	}
	if len(oldFailures) == 0 {
		return alterations, nil
	}
	isReal, err := t.baseIsReal(ctx)
	if err != nil {
		return nil, err
	}
	if !isReal {
		for _, failure := range oldFailures {
			alterations = append(alterations, Alteration{Altered, failure})
		}
		return alterations, nil
	}
	unknown, err := t.failingInAnyCopy(ctx, oldFailures)
	alterations = append(alterations, unknown...)
	if t.Split.LacksBasePackages {
		for _, failure := range oldFailures {
			if !slices.ContainsFunc(unknown, func(a Alteration) bool { return a.Test.ID == failure.ID }) {
				alterations = append(alterations, Alteration{Untried, failure})
			}
		}
	}
	return alterations, err
}

// baseIsReal reports whether a run of the base is of the base's code, so that a failure there excuses a test.
func (t *Trials) baseIsReal(ctx context.Context) (bool, error) {
	if len(t.Split.Sources) == 0 {
		return true, nil
	}
	ruined, err := t.Get(ctx, Ruined)
	return !ruined.Green, err
}

// explainSilence judges a run of the base's tests that has no failed test, and yet is red or passed none.
func (t *Trials) explainSilence(ctx context.Context, run, base Run) ([]Alteration, error) {
	whole := tests.Result{Message: run.Output}
	// The base's tests cannot cover the change's new code, so a threshold on coverage is bound to stop them.
	onlyCoverage := run.passedAny() && !t.Split.EditsRunner && coverageThreshold().MatchString(run.Output)
	switch {
	case onlyCoverage:
		return nil, nil
	case base.passedAny() && (base.Green || !run.passedAny()):
		return []Alteration{{Red, whole}}, nil
	case t.Split.LacksBasePackages && !run.Green:
		return []Alteration{{Untried, whole}}, nil
	case run.passedAny():
		return nil, nil // it is red on the base in the same way
	}
	control, err := t.Get(ctx, Control)
	if err != nil || control.passedAny() {
		return nil, err // the base has no tests
	}
	return []Alteration{{Unknown, tests.Result{Message: control.Output}}}, nil
}

var coverageThreshold = lazyregexp.New(`(?i)coverage.*(threshold|not reached|fail.under|less than|not meet)`)

// failingInAnyCopy returns those of some failures, which the base has too, that are due
// to the temporary copy: the change's own version passes in the working tree, and not there.
func (t *Trials) failingInAnyCopy(ctx context.Context, failures []tests.Result) ([]Alteration, error) {
	var unknown []Alteration
	for _, failure := range failures {
		passing := t.Own.covered(failure)
		if len(passing) == 0 {
			continue
		}
		control, err := t.Get(ctx, Control)
		if err != nil {
			return nil, err
		}
		if len(control.covered(failure)) > 0 {
			continue
		}
		// If it took other tests down with it, the doubt is not about its own file alone.
		isElsewhere := func(test tests.Result) bool { return test.Suite != failure.Suite }
		unreported := without(t.Own.with(tests.Passed), control.Results, byID)
		if len(slices.DeleteFunc(unreported, isElsewhere)) > 0 {
			failure.File = ""
		}
		unknown = append(unknown, Alteration{Unknown, failure})
	}
	return unknown, nil
}

// compareNamesWithBase requires each test that passes on the base itself in the change's own run.
func (t *Trials) compareNamesWithBase(ctx context.Context, c *Comparison) error {
	base, err := t.Get(ctx, Base)
	if err != nil {
		return err
	}
	if base.passedAny() {
		return t.compareNames(ctx, Base, c)
	}
	if len(t.Split.Tests) > 0 {
		return nil // tryBaseTests has looked into that
	}
	unknown, err := t.explainSilence(ctx, base, base)
	c.Alterations = append(c.Alterations, unknown...)
	c.Added = tests.Count(t.Own.Results).Passed
	return err
}

// withoutEchoes drops what another alteration says already: a repeat, the subtests of
// a test that is gone, and the parent of a subtest that fails.
func withoutEchoes(all []Alteration) []Alteration {
	gone, failingBelow := map[string]bool{}, map[string]bool{}
	for _, a := range all {
		if a.Fate == Removed || a.Fate == Skipped {
			gone[a.Test.ID] = gone[a.Test.ID] || a.Test.Parent
			continue
		}
		for _, parent := range parentsOf(a.Test) {
			failingBelow[parent] = true
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(a Alteration) bool {
		isRepeat := seen[a.Test.ID]
		seen[a.Test.ID] = true
		parentIsGone := slices.ContainsFunc(parentsOf(a.Test), func(id string) bool { return gone[id] })
		return isRepeat || parentIsGone || a.Test.Parent && failingBelow[a.Test.ID]
	})
}

// parentsOf returns the ids that the tests around a subtest would have.
func parentsOf(test tests.Result) []string {
	var ids []string
	suite := strings.TrimSuffix(test.ID, test.Name)
	for name := test.Name; test.Separator != "" && strings.Contains(name, test.Separator); {
		name = name[:strings.LastIndex(name, test.Separator)]
		ids = append(ids, suite+name)
	}
	return ids
}
