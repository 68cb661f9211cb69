package reports

import (
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestTalliesMergeInAnyOrder(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		if err := seed.Set("1"); err != nil {
			t.Fatal(err)
		}
	}
	type event struct {
		rule      Rule
		outcome   Outcome
		violation Violation
	}
	long := strings.Repeat("é", ShownBytes)
	text := rapid.SampledFrom([]string{"", "a", long + "a", long + "b"})
	events := rapid.Custom(func(t *rapid.T) event {
		return event{
			rapid.SampledFrom([]Rule{
				{ID: "r", Title: "a", Fix: "x"},
				{ID: "r", Title: "a", Fix: "y"},
				{ID: "r", Title: "b"},
				{ID: "s"},
			}).Draw(t, "rule"),
			rapid.SampledFrom([]Outcome{Failed, OutcomeBlocked}).Draw(t, "outcome"),
			Violation{
				Position: Position{Path: "a.csv", Line: rapid.IntRange(0, 5).Draw(t, "line")},
				Key:      text.Draw(t, "key"),
				Field:    text.Draw(t, "field"),
				Expected: text.Draw(t, "expected"),
				Observed: text.Draw(t, "observed"),
			},
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		all := rapid.SliceOfN(events, 3*Shown, 8*Shown).Draw(t, "events")
		var whole, merged Tally
		for _, e := range all {
			whole.Add(e.rule, e.outcome, e.violation)
		}
		pieces := make([]Tally, rapid.IntRange(1, 5).Draw(t, "pieces"))
		for _, e := range rapid.Permutation(all).Draw(t, "order") {
			pieces[rapid.IntRange(0, len(pieces)-1).Draw(t, "piece")].Add(e.rule, e.outcome, e.violation)
		}
		for _, piece := range pieces {
			merged.Merge(piece.Entries()...)
		}
		if diff := cmp.Diff(whole.Entries(), merged.Entries()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestEntryCountsAllAndKeepsTheFirst(t *testing.T) {
	var entry Entry
	for line := 100; line > 0; line-- {
		entry.Add(Violation{Position: Position{Line: line}})
	}
	if entry.Count != 100 || len(entry.Violations) != Shown || entry.Violations[0].Line != 1 ||
		entry.Violations[Shown-1].Line != Shown {
		t.Errorf("got %+v", entry)
	}
	if !entry.Wants(Position{Line: Shown}) || entry.Wants(Position{Line: Shown + 1}) {
		t.Error("Wants does not end at the last violation kept")
	}
}

func TestLongValuesShowTheirDifference(t *testing.T) {
	same := strings.Repeat("日", 1000)
	var entry Entry
	entry.Add(Violation{Expected: same + "é" + same, Observed: same + "è" + same})
	v := entry.Violations[0]
	for want, got := range map[string]string{"日é日": v.Expected, "日è日": v.Observed} {
		if !strings.Contains(got, want) || len(got) > ShownBytes || !utf8.ValidString(got) {
			t.Errorf("want %s in at most %d bytes, got %q", want, ShownBytes, got)
		}
	}
}

func TestClip(t *testing.T) {
	for limit, want := range map[int]string{9: "日本語", 8: "日…", 5: "…", 0: "…"} {
		if got := Clip("日本語", limit); got != want {
			t.Errorf("Clip to %d = %q, want %q", limit, got, want)
		}
	}
}
