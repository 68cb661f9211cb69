package ticket

import (
	"fmt"
	"testing"
	"unicode"

	"github.com/validator/validator/reports"
)

func TestBindings(t *testing.T) {
	for text, want := range map[string]string{
		"Refused. `test: TestNegative`":            "[test: TestNegative]",
		"`Test:  a b`\nand `command: lint`":        "[test: a b command: lint]",
		"``test: says `no` `` `contract: c.cue`":   "[test: says `no` contract: c.cue]",
		"`test:`":                                  "[test: ]",
		"Add the script `test:unit` and `a: test`": "[]",
		"test: TestNegative":                       "[]",
	} {
		if got := fmt.Sprint(NewCriterion(text, reports.Position{}, false, false).Bindings); got != want {
			t.Errorf("%q binds %s, want %s", text, got, want)
		}
	}
}

func TestMisspeltBindings(t *testing.T) {
	for text, want := range map[string]string{
		"`tests: TestA`":          "[test: TestA]",
		"`test:TestA`":            "[test: TestA]",
		"`cmd: lint`":             "[command: lint]",
		"Set `tests: \"stdout\"`": "[]",
		"Run `test:unit`":         "[]",
	} {
		if got := fmt.Sprint(NewCriterion(text, reports.Position{}, false, false).Misspelt()); got != want {
			t.Errorf("%q means %s, want %s", text, got, want)
		}
	}
}

func TestCompareChecklists(t *testing.T) {
	// A capital is a ticked box.
	boxes := func(letters string) []Criterion {
		var criteria []Criterion
		for _, letter := range letters {
			criteria = append(criteria, Criterion{
				Text:   string(unicode.ToLower(letter)),
				Ticked: unicode.IsUpper(letter),
			})
		}
		return criteria
	}
	for _, c := range []struct {
		before, after string
		ticked, lost  int
	}{
		{"ab", "Ab", 1, 0},
		{"Ab", "bA", 0, 0},
		{"ab", "A", 1, 1},
		{"a", "B", 1, 1},
		{"Aa", "AA", 1, 0},
		{"Aa", "A", 0, 1},
		{"A", "a", 0, 0},
		{"", "Ab", 1, 0},
	} {
		edit := CompareChecklists(boxes(c.before), boxes(c.after))
		if len(edit.Ticked) != c.ticked || len(edit.Lost) != c.lost {
			t.Errorf("%q to %q: %d ticked and %d lost", c.before, c.after, len(edit.Ticked), len(edit.Lost))
		}
	}
}

func TestOnlyBoxesOfListsAreTicks(t *testing.T) {
	if !DiffersOnlyInTicks("- [ ] a\n  1. [-] b\n", "- [x] a\r\n  1. [X] b\r\n") {
		t.Error("ticking boxes is an edit")
	}
	if DiffersOnlyInTicks("use list[ ] here\n", "use list[x] here\n") {
		t.Error("an edit of prose is a tick")
	}
}
