package basetests

import (
	"context"
	"sync"

	"github.com/validator/validator/validator/internal/tests"
)

// An indexedRun answers a question about one test without going over all the results of a run.
// Each criterion asks such questions, and a checklist may have hundreds.
type indexedRun struct {
	Run
	statuses     statuses
	failedSuites map[string]bool
	// broken holds only the packages and files that did not build or load.
	broken Run
	// These count the tests that passed, the first time that they are called.
	passedByName, passedByStableName func() map[string]int
}

// getIndexed is Get with an index.
func (t *Trials) getIndexed(ctx context.Context, variant Variant) (*indexedRun, error) {
	if t.indexed[variant] != nil {
		return t.indexed[variant], nil
	}
	run, err := t.Get(ctx, variant)
	if err != nil {
		return nil, err
	}
	if t.indexed == nil {
		t.indexed = map[Variant]*indexedRun{}
	}
	t.indexed[variant] = newIndexedRun(run)
	return t.indexed[variant], nil
}

func newIndexedRun(run Run) *indexedRun {
	countPassed := func(key func(tests.Result) string) func() map[string]int {
		return sync.OnceValue(func() map[string]int { return countBy(run.with(tests.Passed), key) })
	}
	indexed := &indexedRun{
		Run:                run,
		statuses:           statusesOf(run.Results),
		failedSuites:       map[string]bool{},
		passedByName:       countPassed(byName),
		passedByStableName: countPassed(byStableName),
	}
	for _, result := range run.Results {
		if result.Status == tests.Failed {
			indexed.failedSuites[result.Suite] = true
		}
		if result.Broken {
			indexed.broken.Results = append(indexed.broken.Results, result)
		}
	}
	return indexed
}

// stopsAt reports whether a run ended before it could report a test: its suite did not build, or the runner gave up.
func (r *indexedRun) stopsAt(test tests.Result) bool {
	return r.broken.breaks(test) || r.failedSuites[test.Suite] || !r.Green && len(r.Results) == 0
}
