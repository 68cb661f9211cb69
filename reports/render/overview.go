package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// An overviewSection is one of the three lists that answer a reviewer's first questions.
type overviewSection struct {
	Heading string
	Tone    tone
	Lines   []string
}

// overview says what was verified, what failed, what was not checked and what to look at.
// It leaves out the sections that are empty, and keeps at most limit lines of each.
func overview(report *reports.Report, limit int) []overviewSection {
	byStanding := map[reports.Standing][]string{}
	add := func(standing reports.Standing, line string) {
		byStanding[standing] = append(byStanding[standing], line)
	}
	gate := cmp.Or(report.Gate, &reports.Gate{})
	for _, command := range gate.Commands {
		add(command.Status, describeCommand(command))
		if command.Tests != nil && command.Tests.Skipped > 0 {
			add(reports.Unchecked, quantity(command.Tests.Skipped, "test")+" that "+command.Name+" skipped")
		}
	}
	for _, criterion := range slices.Concat(gate.Criteria, report.Criteria) {
		add(criterion.Status, describeCriterion(criterion))
	}
	for _, remark := range gate.NotChecked {
		add(reports.Unchecked, remark.String())
	}
	var lookAt []string
	for _, remark := range gate.LookAt {
		lookAt = append(lookAt, remark.String())
	}
	sections := slices.DeleteFunc([]overviewSection{
		{"Failed", bad, byStanding[reports.Refuted]},
		{"Verified", good, byStanding[reports.Verified]},
		{"Not checked", caution, byStanding[reports.Unchecked]},
		{"Look at", caution, lookAt},
	}, func(section overviewSection) bool { return len(section.Lines) == 0 })
	for i, section := range sections {
		if kept, more := first(section.Lines, limit); more > 0 {
			sections[i].Lines = append(kept, andMore(more)+" in the JSON report")
		}
	}
	return sections
}

func describeCommand(command reports.GateCommand) string {
	var facts []string
	switch tests := command.Tests; {
	case command.Status == reports.Unchecked:
		facts = append(facts, command.Detail)
	case tests != nil && tests.Failed > 0:
		facts = append(facts, quantity(tests.Failed, "test")+" failed, "+number(tests.Passed)+" passed")
	case tests != nil && command.Status == reports.Verified:
		facts = append(facts, quantity(tests.Passed, "test")+" passed")
	default:
		facts = append(facts, cmp.Or(command.Detail, "passed"))
	}
	if base := command.Base; base != nil {
		facts = append(facts, fmt.Sprintf("against the base: %s kept, %s new, %s altered",
			number(base.Kept), number(base.Added), number(base.Altered)))
	}
	if coverage := command.Coverage; coverage != nil {
		facts = append(facts, number(coverage.Covered)+" of "+quantity(coverage.Added, "added line")+" ran")
	}
	return "command " + command.Name + ": " + strings.Join(facts, "; ")
}

func describeCriterion(c reports.Criterion) string {
	const textBytes = 200
	owner := cmp.Or(c.Ticket, reports.Position{Path: c.Path, Line: c.Line}.String())
	return owner + ": " + reports.Clip(c.Text, textBytes) + " (" + reports.Clip(c.Detail, textBytes) + ")"
}

// heading is the headline of a whole report. One that sends work back has judged none, so it never reads as a pass.
func heading(report *reports.Report) string {
	if report.Gate.Declines() && report.Verdict == reports.Pass {
		return "NOT ACCEPTED"
	}
	return headline(report.Verdict)
}

func headingTone(report *reports.Report) tone {
	if report.Gate.Declines() && report.Verdict == reports.Pass {
		return caution
	}
	return toneOf(report.Verdict)
}

// judgedTickets returns the tickets whose work the gate judged.
func judgedTickets(gate *reports.Gate) []reports.GateTicket {
	if gate.Declines() {
		return nil
	}
	return gate.Tickets
}
