// Package basetests holds a change to the tests of its base. It runs a command on other mixes of code and
// tests than the change's own, and compares the results by name. It parses no source code itself.
package basetests

import (
	"context"
	"slices"

	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/tests"
)

// A Variant is a mix of code and tests.
type Variant int

// The variants.
const (
	// BaseTests is the change's code with exactly the base's test files.
	BaseTests Variant = iota
	// Base is the base's code with the base's test files.
	Base
	// NewTests is the base's code with the change's test files.
	NewTests
	// Control is the change itself. It shows whether the command works in a temporary copy at all.
	Control
	// Ruined is the change with each source file that it touches made unreadable. If that is green,
	// the tests load the code from somewhere else, such as an installed package, and no copy has the base's.
	Ruined
)

// A Run is what became of a command.
type Run struct {
	Results []tests.Result
	// Green is set if it exited with 0.
	Green bool
	// Output is the end of what it printed, or why it did not finish.
	Output string
}

// Trials runs variants as they are needed, each once. It belongs to one goroutine.
type Trials struct {
	// Own is the change's own run, in the working tree.
	Own Run
	// Split says what the change does to the command's tests.
	Split change.TestSplit
	// Retitles says which of them have only a new title.
	Retitles change.Retitles
	// Execute runs the command on a variant, in a temporary copy.
	Execute func(context.Context, Variant) (Run, error)

	done    map[Variant]Run
	indexed map[Variant]*indexedRun
}

// Get returns the run of a variant.
func (t *Trials) Get(ctx context.Context, variant Variant) (Run, error) {
	if len(t.Split.Tests) == 0 { // the change's tests are the base's
		switch variant {
		case BaseTests:
			return t.Own, nil
		case NewTests:
			variant = Base
		}
	}
	if run, ok := t.done[variant]; ok {
		return run, nil
	}
	run, err := t.Execute(ctx, variant)
	if err != nil {
		return Run{}, err
	}
	if t.done == nil {
		t.done = map[Variant]Run{}
	}
	t.done[variant] = run
	return run, nil
}

// statuses counts the results of a run by id and status. Some runners let two tests have one id.
type statuses map[string]map[tests.Status]int

func statusesOf(results []tests.Result) statuses {
	all := statuses{}
	for _, result := range results {
		if all[result.ID] == nil {
			all[result.ID] = map[tests.Status]int{}
		}
		all[result.ID][result.Status]++
	}
	return all
}

func (s statuses) has(id string) bool { return s[id] != nil }

func (s statuses) passed(id string) bool { return s[id][tests.Passed] > 0 && s[id][tests.Failed] == 0 }

func (r Run) with(status tests.Status) []tests.Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result tests.Result) bool { return result.Status != status })
}

func (r Run) passedAny() bool { return tests.Count(r.Results).Passed > 0 }

// breaks reports whether a test was kept from running, by a package or file that did not build or load.
func (r Run) breaks(test tests.Result) bool {
	return slices.ContainsFunc(r.Results, func(result tests.Result) bool { return result.Covers(test) })
}

// covered returns the tests of the run that a failure stands for: itself, or those of a suite that did not build.
func (r Run) covered(failure tests.Result) []tests.Result {
	return slices.DeleteFunc(r.with(tests.Passed), func(test tests.Result) bool {
		return test.ID != failure.ID && !failure.Covers(test)
	})
}
