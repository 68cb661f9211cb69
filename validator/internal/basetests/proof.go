package basetests

import (
	"context"
	"slices"

	"github.com/validator/validator/validator/internal/tests"
)

// Prove says what some tests, which passed in the change's own run, show. A test that the base has shows what it
// says. One that the base lacks shows something only if it fails, or does not build, without the change.
func (t *Trials) Prove(ctx context.Context, passed []tests.Result) (proved bool, detail string, err error) {
	fresh, failsAsWritten, err := t.notFromBase(ctx, passed)
	switch {
	case err != nil:
		return false, "", err
	case failsAsWritten:
		return false, "as the base wrote it, it fails with the change as it did without", nil
	case len(fresh) == 0:
		return true, "passed", nil
	}
	run, err := t.getIndexed(ctx, NewTests)
	if err != nil {
		return false, "", err
	}
	there := run.statuses
	fails := func(test tests.Result) bool {
		return there[test.ID][tests.Failed] > 0 || !there.has(test.ID) && run.stopsAt(test)
	}
	isThere := func(test tests.Result) bool { return there.has(test.ID) }
	switch {
	case slices.ContainsFunc(fresh, fails):
		how := "does not build"
		if slices.ContainsFunc(fresh, isThere) {
			how = "fails"
		}
		return t.proveByControl(ctx, fresh, "passed, and "+how+" without the change")
	case len(fresh) < len(passed):
		return true, "passed", nil // the base has the test, and the change adds cases to it
	case slices.ContainsFunc(fresh, isThere):
		return false, "it is new, and passes without the change too", nil
	default:
		return false, "it is new and lies in a source file, so it cannot be run without the change", nil
	}
}

// notFromBase returns the tests that the base lacks, skips or has in a form that does not pass on the new code.
// failsAsWritten is set if the change has made one pass only by editing it.
func (t *Trials) notFromBase(
	ctx context.Context,
	passed []tests.Result,
) (fresh []tests.Result, failsAsWritten bool, err error) {
	old, err := t.getIndexed(ctx, BaseTests)
	if err != nil {
		return nil, false, err
	}
	fresh = withoutCounted(passed, old.passedByName(), byName)
	onNewCode := old.statuses
	failing := slices.DeleteFunc(slices.Clone(fresh), func(test tests.Result) bool {
		return onNewCode[test.ID][tests.Failed] == 0
	})
	if len(failing) == 0 && !t.Split.AddsInline {
		return fresh, false, nil
	}
	base, err := t.getIndexed(ctx, Base)
	if err != nil {
		return nil, false, err
	}
	onBase := base.statuses
	for _, test := range passed {
		// A test inside a source file came along with the new code, so only the base can say whether it is old.
		if t.Split.AddsInline && !onBase.has(test.ID) && !base.broken.breaks(test) && !slices.Contains(fresh, test) {
			fresh = append(fresh, test)
		}
	}
	return fresh, slices.ContainsFunc(failing, func(test tests.Result) bool {
		return onBase[test.ID][tests.Failed] > 0
	}), nil
}

// proveByControl makes sure that tests fail without the change because of the change, and not because of the copy.
func (t *Trials) proveByControl(ctx context.Context, fresh []tests.Result, detail string) (bool, string, error) {
	control, err := t.getIndexed(ctx, Control)
	if err != nil {
		return false, "", err
	}
	if len(withoutCounted(fresh, control.passedByStableName(), byStableName)) > 0 {
		return false, "it fails in a temporary copy with the change too, so its failure without it shows nothing", nil
	}
	return true, detail, nil
}
