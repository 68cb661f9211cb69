package reports

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var (
	values  = Rule{ID: RuleValues, Severity: Error, Title: "values agree", Fix: "correct them"}
	present = Rule{ID: "present", Severity: Error, Title: "records are present"}
	tidy    = Rule{ID: "tidy", Severity: Warn, Title: "records are tidy"}
)

func onLine(line int) Violation {
	return Violation{Position: Position{Path: "b.csv", Line: line}, Message: "wrong"}
}

// mismatching returns a reconciliation with a mismatched record on each of lines.
func mismatching(budget int, lines ...int) *Part {
	part := NewPart("orders", "2")
	part.Read("b.csv", Summary{Kind: "csv"})
	part.Commands = []string{"make data"}
	part.Reconciliation = &Reconciliation{
		ContractID: "orders", AllowedMismatches: budget,
		Counts: Counts{Mismatched: len(lines)}, Fields: []FieldCount{{"total", len(lines)}},
	}
	part.Tally.Checked(values, "b.csv")
	for _, line := range lines {
		part.Tally.Add(values, Failed, onLine(line))
	}
	return part
}

func assembled(parts ...*Part) *Report {
	return Assemble(Draft{Kind: KindContract, Parts: parts})
}

// expect compares the verdict and the whole list of findings, each as "rule status count".
func expect(t *testing.T, report *Report, verdict Verdict, findings ...string) {
	t.Helper()
	got := []string{string(report.Verdict)}
	for _, finding := range report.Findings {
		got = append(got, fmt.Sprintf("%s %s %d", finding.RuleID, finding.Status, finding.Count))
	}
	if diff := cmp.Diff(append([]string{string(verdict)}, findings...), got); diff != "" {
		t.Error(diff)
	}
	if (len(report.WhatToFix) == 0) != (verdict == Pass) {
		t.Errorf("%s with what to fix: %q", verdict, report.WhatToFix)
	}
}

func TestNothingCheckedIsBlocked(t *testing.T) {
	expect(t, assembled(), Blocked, "nothing_checked blocked 1")

	part := NewPart("orders", "1")
	part.Tally.Entry(present, "b.csv", Failed) // a counter that nothing was added to
	part.Tally.Entry(tidy, "b.csv", NotApplicable)
	expect(t, assembled(part), Blocked, "nothing_checked blocked 1", "tidy not_applicable 0")

	part.Tally.Checked(present, "b.csv")
	expect(t, assembled(part), Pass, "present pass 0", "tidy not_applicable 0")
}

func TestBudget(t *testing.T) {
	expect(t, assembled(mismatching(0, 1)), Fail, RuleValues+" fail 1")
	expect(t, assembled(mismatching(2, 1, 2)), Pass, RuleValues+" pass 2")
	expect(t, assembled(mismatching(2, 1, 2, 3)), Fail, RuleValues+" fail 3")

	// It excuses neither another contract, nor another rule, nor what was not judged.
	expect(t, assembled(mismatching(9, 1), mismatching(0, 2)), Fail, RuleValues+" fail 2")
	part := mismatching(9, 1)
	part.Tally.Add(present, Failed, onLine(2))
	part.Tally.Add(values, OutcomeBlocked, onLine(3))
	expect(t, assembled(part), Fail, "present fail 1", RuleValues+" blocked 2")
}

func TestWarningPolicy(t *testing.T) {
	warned, strict := NewPart("a", "1"), NewPart("b", "1")
	warned.Tally.Add(tidy, Failed, onLine(1))
	strict.WarningsAsErrors = true
	strict.Tally.Add(Rule{ID: "remark", Severity: Info}, Failed, onLine(1))
	expect(t, assembled(warned, strict), Pass, "tidy fail 1", "remark fail 1")

	warned.WarningsAsErrors = true
	expect(t, assembled(warned), Fail, "warning_policy fail 1", "tidy fail 1")
}

func TestFailedWarningHidesNothing(t *testing.T) {
	part := NewPart("a", "1")
	part.Tally.Add(tidy, Failed, onLine(1))
	part.Tally.Add(tidy, OutcomeInconclusive, onLine(2))
	report := assembled(part)
	expect(t, report, Inconclusive, "tidy inconclusive 2")
	if first := report.Findings[0].Violations[0]; first.Line != 2 {
		t.Errorf("the violation behind the verdict is not first: %s", first)
	}
}

func TestUnreadableFileIsBlocked(t *testing.T) {
	part := mismatching(0)
	part.Unreadable(present, "a.csv", "csv",
		errors.Join(Problemf(Position{Line: 3}, "ragged row").WithHint("add a cell"), errors.New("truncated")))
	part.Notef("one\nnote")
	report := assembled(part)
	expect(t, report, Blocked, "present blocked 2", RuleValues+" pass 0")
	want := []Violation{
		{Position: Position{Path: "a.csv"}, Message: "truncated"},
		{Position: Position{Path: "a.csv", Line: 3}, Message: "ragged row", Hint: "add a cell"},
	}
	diff := cmp.Diff(want, report.Findings[0].Violations)
	diff += cmp.Diff([]string{"b.csv"}, report.ValidatedArtifacts)
	diff += cmp.Diff("one note", *report.Notes)
	if diff != "" {
		t.Error(diff)
	}
}

// storedShards runs each part as one shard, and reads back what its report stores.
func storedShards(t *testing.T, parts ...*Part) [][]ShardPart {
	t.Helper()
	var shards [][]ShardPart
	for i, part := range parts {
		report := reread(
			t,
			Assemble(Draft{
				Kind:    KindContract,
				Request: &Request{Shard: Shard{i + 1, len(parts)}},
				Parts:   []*Part{part},
			}),
		)
		if report.Verdict == Pass || report.Independent {
			t.Errorf("shard %d alone is evidence of a pass", i+1)
		}
		shards = append(shards, report.ShardParts)
	}
	return shards
}

func TestMergedShardsAreTheWholeRun(t *testing.T) {
	// Each shard alone is within both budgets; together they are within one.
	for budget, verdict := range map[int]Verdict{2: Fail, 3: Pass} {
		parts, err := MergeShards(
			storedShards(t, mismatching(budget, 2), mismatching(budget), mismatching(budget, 1, 3)),
		)
		if err != nil {
			t.Fatal(err)
		}
		merged := assembled(parts...)
		diff := cmp.Diff(encoded(t, assembled(mismatching(budget, 1, 2, 3))), encoded(t, merged))
		if diff != "" || merged.Verdict != verdict {
			t.Errorf("budget %d: %s\n%s", budget, merged.Verdict, diff)
		}
	}
}

func TestShardsOfDifferentRunsDoNotMerge(t *testing.T) {
	for name, change := range map[string]func(*Part){
		"contract": func(p *Part) { p.ContractID = "other" },
		"version":  func(p *Part) { p.ContractVersion = "3" },
		"policy":   func(p *Part) { p.WarningsAsErrors = true },
		"budget":   func(p *Part) { p.Reconciliation.AllowedMismatches++ },
		"fields":   func(p *Part) { p.Reconciliation.Fields[0].Field = "other" },
		"totals":   func(p *Part) { p.Reconciliation.Totals = []Total{{Name: "sum"}} },
	} {
		other := mismatching(0)
		change(other)
		if _, err := MergeShards(storedShards(t, mismatching(0), other)); err == nil {
			t.Errorf("merged in spite of the %s", name)
		}
	}
	if _, err := MergeShards(append(storedShards(t, mismatching(0)), nil)); err == nil {
		t.Error("merged a shard that has no parts")
	}
}

func TestEachPieceBelongsToOneShard(t *testing.T) {
	for piece := range uint64(12) {
		owners := 0
		for index := 1; index <= 3; index++ {
			if (Shard{index, 3}).Owns(piece) {
				owners++
			}
		}
		if owners != 1 || !(Shard{}).Owns(piece) {
			t.Errorf("piece %d has %d owners", piece, owners)
		}
	}
}
