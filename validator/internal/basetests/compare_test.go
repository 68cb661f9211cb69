package basetests

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/internal/git"
	"github.com/validator/validator/validator/internal/change"
	"github.com/validator/validator/validator/internal/tests"
)

// run makes a run of words such as "a/TestX" (passed), "-a/TestX" (failed), "?a/TestX" (skipped) and "!a" (broken).
func run(words string) Run {
	r := Run{Green: true}
	for _, word := range strings.Fields(words) {
		id := strings.TrimLeft(word, "-?!")
		suite, name, _ := strings.Cut(id, "/")
		result := tests.Result{ID: id, Suite: suite, Name: name, Status: tests.Passed, Broken: word[0] == '!'}
		switch word[0] {
		case '-', '!':
			result.Status, r.Green = tests.Failed, false
		case '?':
			result.Status = tests.Skipped
		}
		r.Results = append(r.Results, result)
	}
	return r
}

// runs holds what each run of a variant gives, in order. The last stands for any later one.
type runs map[Variant][]string

// trialsOf returns trials of a change that edits a test file, and a count of the runs that they make.
func trialsOf(t *testing.T, own string, script runs) (*Trials, *int) {
	count := new(int)
	done := map[Variant]int{}
	execute := func(_ context.Context, variant Variant) (Run, error) {
		if len(script[variant]) == 0 {
			t.Fatalf("variant %d was run, and should not be needed", variant)
		}
		*count++
		done[variant]++
		return run(script[variant][min(done[variant], len(script[variant]))-1]), nil
	}
	split := change.TestSplit{Tests: []git.Change{{Path: "a_test.go"}}, Code: []string{"a.go"}}
	return &Trials{Own: run(own), Split: split, Execute: execute}, count
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		own    string
		script runs
		want   []Fate
		runs   int
	}{
		"added":                     {"a/X a/Y", runs{BaseTests: {"a/X"}}, nil, 1},
		"moved":                     {"b/X", runs{BaseTests: {"a/X"}}, nil, 1},
		"removed":                   {"a/X", runs{BaseTests: {"a/X a/Y"}}, []Fate{Removed}, 1},
		"one of two namesakes":      {"a/X", runs{BaseTests: {"a/X b/X"}}, []Fate{Removed}, 1},
		"one of two with one id":    {"a/X", runs{BaseTests: {"a/X a/X"}}, []Fate{Removed}, 1},
		"renamed":                   {"a/Y", runs{BaseTests: {"a/X"}}, []Fate{Removed}, 2},
		"skipped, with a decoy":     {"?a/X b/X", runs{BaseTests: {"a/X"}}, []Fate{Skipped}, 1},
		"skipped all along":         {"a/X ?a/Y", runs{BaseTests: {"a/X ?a/Y"}}, nil, 1},
		"skipped, and removed":      {"a/X", runs{BaseTests: {"a/X ?a/Y"}, Base: {"a/X ?a/Y"}}, nil, 2},
		"skips itself, and emptied": {"a/X a/Y", runs{BaseTests: {"a/X ?a/Y"}, Base: {"a/X a/Y"}}, []Fate{Altered}, 2},
		"weakened":                  {"a/X", runs{BaseTests: {"-a/X"}, Base: {"a/X"}}, []Fate{Altered}, 3},
		"does not build":            {"a/X", runs{BaseTests: {"!a"}, Base: {"a/X"}}, []Fate{Broken}, 2},
		"reports nothing":           {"a/X", runs{BaseTests: {""}, Base: {"a/X"}}, []Fate{Red}, 2},
		"flaky":                     {"a/X", runs{BaseTests: {"-a/X", "a/X"}}, nil, 2},
		"two flaky by turns":        {"a/X a/Y", runs{BaseTests: {"-a/X a/Y", "a/X -a/Y"}}, nil, 2},
		"named by the time":         {"a/X_1700000002", runs{BaseTests: {"a/X_1700000001"}}, nil, 1},
		"named by chance":           {"a/X_p", runs{BaseTests: {"a/X_q", "a/X_r"}}, nil, 2},
		"so named, and weakened": {
			"a/X_p", runs{BaseTests: {"-a/X_q", "-a/X_r"}, Base: {"a/X_s"}}, []Fate{Altered}, 3,
		},
		"so named, and removed":  {"a/X_p", runs{BaseTests: {"a/X_q a/X_r", "a/X_s a/X_t"}}, []Fate{Removed}, 2},
		"failed on the base too": {"a/Y", runs{BaseTests: {"-a/X a/Y"}, Base: {"-a/X a/Y"}}, nil, 3},
		"mended":                 {"a/X", runs{BaseTests: {"-a/X"}, Base: {"-a/X"}, Control: {"a/X"}}, nil, 4},
		"fails in any copy": {
			"a/X", runs{BaseTests: {"-a/X"}, Base: {"-a/X"}, Control: {"-a/X"}}, []Fate{Unknown}, 4,
		},
		"nothing runs in a copy": {"a/X", runs{BaseTests: {""}, Base: {""}, Control: {""}}, []Fate{Unknown}, 3},
		"the base has no tests":  {"a/X", runs{BaseTests: {""}, Base: {""}, Control: {"a/X"}}, nil, 3},
	} {
		t.Run(name, func(t *testing.T) {
			trials, count := trialsOf(t, c.own, c.script)
			comparison, err := trials.Compare(t.Context(), false)
			if err != nil {
				t.Fatal(err)
			}
			var got []Fate
			for _, a := range comparison.Alterations {
				got = append(got, a.Fate)
			}
			if !slices.Equal(got, c.want) || *count != c.runs {
				t.Errorf("got the fates %v in %d runs, want %v in %d", got, *count, c.want, c.runs)
			}
		})
	}
}

func TestFailureOnTheBaseExcusesNothingIfTheCopyDoesNotLoadItsOwnCode(t *testing.T) {
	for ruined, want := range map[string]int{"a/X": 1, "!a": 0} {
		trials, _ := trialsOf(t, "a/X", runs{BaseTests: {"-a/X"}, Base: {"-a/X"}, Control: {"a/X"}, Ruined: {ruined}})
		trials.Split.Sources = []string{"a.go"}
		if comparison, err := trials.Compare(t.Context(), false); err != nil || len(comparison.Alterations) != want {
			t.Errorf("with the ruined run %q: got %v, %v", ruined, comparison, err)
		}
	}
}

func TestProve(t *testing.T) {
	for name, c := range map[string]struct {
		script runs
		want   bool
	}{
		"the base has it":           {runs{BaseTests: {"a/X"}}, true},
		"it fails without":          {runs{BaseTests: {"a/Y"}, NewTests: {"-a/X"}, Control: {"a/X"}}, true},
		"it does not build":         {runs{BaseTests: {"a/Y"}, NewTests: {"!a"}, Control: {"a/X"}}, true},
		"it passes without":         {runs{BaseTests: {"a/Y"}, NewTests: {"a/X"}}, false},
		"it is skipped without":     {runs{BaseTests: {"a/Y"}, NewTests: {"?a/X"}}, false},
		"it is absent without":      {runs{BaseTests: {"a/Y"}, NewTests: {"a/Y"}}, false},
		"it fails in any copy":      {runs{BaseTests: {"a/Y"}, NewTests: {"-a/X"}, Control: {"-a/X"}}, false},
		"it was edited to pass":     {runs{BaseTests: {"-a/X"}, Base: {"-a/X"}}, false},
		"it was emptied, unskipped": {runs{BaseTests: {"?a/X"}, NewTests: {"a/X"}}, false},
	} {
		t.Run(name, func(t *testing.T) {
			trials, _ := trialsOf(t, "a/X", c.script)
			if got, detail, err := trials.Prove(t.Context(), trials.Own.Results); got != c.want || err != nil {
				t.Errorf("got %v (%s), %v", got, detail, err)
			}
		})
	}
}
