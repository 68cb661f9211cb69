package basetests

import (
	"context"
	"slices"
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/validator/internal/tests"
)

// compareNames finds the tests that pass in a variant, and not in the change's own run.
func (t *Trials) compareNames(ctx context.Context, variant Variant, c *Comparison) error {
	old, err := t.Get(ctx, variant)
	if err != nil {
		return err
	}
	// A test that has the id of an old one is that test, and cannot stand in for another.
	lost, _ := pair(old.with(tests.Passed), t.Own.with(tests.Passed), byID)
	_, added := pair(old.Results, t.Own.Results, byID)
	lost, skipped := t.withoutSkipped(lost)
	candidates := Run{Results: added}.with(tests.Passed)
	lost, candidates = pair(lost, candidates, byName)
	lost, candidates = pair(lost, candidates, byStableName)
	lost, candidates = pair(lost, candidates, byOwnName)
	lost, candidates = t.pairRetitled(lost, candidates)
	if len(lost) > 0 && len(candidates) > 0 {
		if lost, candidates, err = t.pairUnstable(ctx, variant, lost, candidates); err != nil {
			return err
		}
	}
	for _, test := range skipped {
		c.Alterations = append(c.Alterations, Alteration{Skipped, test})
	}
	for _, test := range lost {
		c.Alterations = append(c.Alterations, Alteration{Removed, test})
	}
	c.Kept = tests.Count(old.Results).Passed - tests.Count(lost).Passed - tests.Count(skipped).Passed
	c.Added = tests.Count(slices.DeleteFunc(candidates, old.breaks)).Passed
	return nil
}

// pairRetitled pairs each lost test with the one of its suite that has the same text and a new title.
func (t *Trials) pairRetitled(lost, candidates []tests.Result) (stillLost, unused []tests.Result) {
	available := map[string]int{}
	for _, candidate := range candidates {
		available[bySuiteAndName(candidate)]++
	}
	var retitled []tests.Result
	for _, test := range lost {
		names := t.Retitles.NewNames(test.Name)
		i := slices.IndexFunc(names, func(name string) bool {
			return available[bySuiteAndName(tests.Result{Suite: test.Suite, Name: name})] > 0
		})
		if i < 0 {
			stillLost = append(stillLost, test)
			continue
		}
		test.Name = names[i]
		available[bySuiteAndName(test)]--
		retitled = append(retitled, test)
	}
	return stillLost, without(candidates, retitled, bySuiteAndName)
}

func bySuiteAndName(test tests.Result) string { return test.Suite + "\x00" + test.Name }

// withoutSkipped parts the tests that the change's own run skips from the others.
func (t *Trials) withoutSkipped(lost []tests.Result) (others, skipped []tests.Result) {
	own := statusesOf(t.Own.Results)
	for _, test := range lost {
		if own[test.ID][tests.Skipped] > 0 {
			skipped = append(skipped, test)
		} else {
			others = append(others, test)
		}
	}
	return others, skipped
}

// pair pairs the tests of two lists that have the same key, and returns those of each that are left over.
func pair(old, now []tests.Result, key func(tests.Result) string) (oldLeft, nowLeft []tests.Result) {
	return without(old, now, key), without(now, old, key)
}

// without returns some tests less one for each of the others that has the same key.
func without(some, others []tests.Result, key func(tests.Result) string) []tests.Result {
	return withoutCounted(some, countBy(others, key), key)
}

func countBy(results []tests.Result, key func(tests.Result) string) map[string]int {
	counts := map[string]int{}
	for _, result := range results {
		counts[key(result)]++
	}
	return counts
}

// withoutCounted is without for others that are counted already. It leaves the counts as they are.
func withoutCounted(some []tests.Result, available map[string]int, key func(tests.Result) string) []tests.Result {
	used := map[string]int{}
	var left []tests.Result
	for _, test := range some {
		name := key(test)
		if used[name] < available[name] {
			used[name]++
		} else {
			left = append(left, test)
		}
	}
	return left
}

func byID(test tests.Result) string { return test.ID }

// byName pairs a test that has moved to another file.
func byName(test tests.Result) string { return test.Name }

// rowNumber matches the number of its row that pytest gives a parameter which has no name, as in test_tax[order2-4].
var rowNumber = lazyregexp.New(`([\[-][A-Za-z_]+)\d+\b`)

// byOwnName pairs a test that has moved within its file: into another class or group, or down its table.
// A subtest of Go belongs to its parent.
func byOwnName(test tests.Result) string {
	name, parameters, _ := strings.Cut(test.Name, "[")
	if test.Separator == "::" || test.Separator == " > " {
		levels := strings.Split(name, test.Separator)
		name = levels[len(levels)-1]
	}
	return test.Suite + " " + name + rowNumber().ReplaceAllString("["+parameters, "$1")
}

func bySuite(test tests.Result) string { return test.Suite }

// varying matches what plainly differs between runs: an address, a UUID, a time of day and a long number.
var varying = lazyregexp.New(`0x[0-9a-f]{8,}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d\d:\d\d:\d\d[.\d]*|\d{9,}`)

// byStableName pairs a test whose name holds something that differs on every run.
func byStableName(test tests.Result) string { return varying().ReplaceAllString(test.ID, "#") }

// pairUnstable runs a variant again. A lost test whose name that run lacks too is named anew each time,
// so any test of its suite that has a new name can stand for it.
func (t *Trials) pairUnstable(
	ctx context.Context, variant Variant, lost, candidates []tests.Result,
) (stillLost, unused []tests.Result, err error) {
	if len(without(lost, candidates, bySuite)) == len(lost) {
		return lost, candidates, nil // no suite has both, so the run would change nothing
	}
	again, err := t.Execute(ctx, variant)
	if err != nil || !again.passedAny() {
		return lost, candidates, err
	}
	ran := statusesOf(again.Results)
	failedSuites := map[string]bool{} // a crash may have kept a test from running
	for _, failure := range again.with(tests.Failed) {
		failedSuites[failure.Suite] = true
	}
	var unstable []tests.Result
	for _, test := range lost {
		if ran.has(test.ID) || failedSuites[test.Suite] {
			stillLost = append(stillLost, test)
		} else {
			unstable = append(unstable, test)
		}
	}
	unstable, unused = pair(unstable, candidates, bySuite)
	return append(stillLost, unstable...), unused, nil
}
