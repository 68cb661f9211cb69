package render

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/validator/validator/reports"
)

const (
	textViolations = 5
	textOverview   = 40
	textCauses     = 30
	textNotes      = 5
	textNoteBytes  = 300
)

// Terminal styles, as SGR parameters.
const (
	bold = "1"
	dim  = "2"
)

var toneStyles = map[tone]string{good: "1;32", bad: "1;31", caution: "1;33"}

type terminal struct {
	bytes.Buffer
	color bool
}

func renderText(report *reports.Report, options Options) ([]byte, error) {
	t := &terminal{color: options.Color}
	t.styled(toneStyles[headingTone(report)], heading(report), "  "+subject(report))
	t.tables(report)
	for _, reconciliation := range detailed(report) {
		t.reconciliation(reconciliation)
	}
	if report.Gate != nil {
		t.gate(report.Gate)
	}
	for _, section := range overview(report, textOverview) {
		t.section(section.Heading+":", "  ", section.Lines)
	}
	for _, finding := range noteworthy(report) {
		t.finding(finding)
	}
	t.asides(report)
	t.section("What to fix:", "  - ", fixes(report))
	t.section("Next:", "  ", nextCommands(report))
	return t.Bytes(), nil
}

// line and styled are the only writers of text, so nothing escapes Plain.
func (t *terminal) line(text string) {
	t.WriteString(Plain(text) + "\n")
}

// styled writes a line whose start has a style. The rest is empty or begins with a space.
func (t *terminal) styled(style, start, rest string) {
	if !t.color {
		t.line(start + rest)
		return
	}
	fmt.Fprintf(t, "\x1b[%sm%s\x1b[0m", style, Plain(start))
	t.line(rest)
}

// tables writes a line for each table, and what holds for all of them.
func (t *terminal) tables(report *reports.Report) {
	lines := tableLines(report)
	overall := overallRemarks(report)
	if len(lines)+len(overall) > 0 {
		t.line("")
	}
	if len(lines) > 0 {
		t.styled(bold, quantity(len(lines), "table"), "")
	}
	stateWidth, nameWidth := 0, 0
	for _, line := range lines {
		stateWidth = max(stateWidth, len(line.State))
		nameWidth = max(nameWidth, utf8.RuneCountInString(line.Name))
	}
	for _, line := range lines {
		state := fmt.Sprintf("  %-*s", stateWidth, line.State)
		t.styled(toneStyles[line.Tone], state, fmt.Sprintf("  %-*s  %s", nameWidth, line.Name, line.Detail))
	}
	for _, remark := range overall {
		t.line(remark)
	}
}

func (t *terminal) reconciliation(r reports.Reconciliation) {
	t.line("")
	t.styled(bold, sides(r), "")
	var counts []string
	for _, share := range shares(r.Counts) {
		counts = append(counts, number(share.Count)+" "+share.Name)
	}
	records := number(r.Counts.SourceRecords) + " source, " + number(r.Counts.DerivedRecords) + " derived"
	t.line("  " + records + ": " + strings.Join(counts, ", "))
	for _, remark := range slices.Concat(fieldRemarks(r), remarks(r)) {
		t.line("  " + remark)
	}
	t.causes(r)
}

func (t *terminal) causes(r reports.Reconciliation) {
	causes, more := causeRows(r, textCauses)
	if len(causes) == 0 {
		return
	}
	t.line("  causes:")
	width := len(number(causes[0].Count))
	indent := strings.Repeat(" ", width+6)
	for _, cause := range causes {
		heading := fmt.Sprintf("    %*s  %s:", width, number(cause.Count), cause.Subject())
		t.styled(bold, heading, " "+cause.Cause.Cause+labelled(", ", cause.Size))
		t.styled(dim, indent+"as at "+cause.brief(), "")
		if cause.Accept != "" {
			t.line(indent + "to accept: " + cause.Accept)
		}
	}
	if more > 0 {
		t.styled(dim, "    "+andMore(more)+" causes in the JSON report", "")
	}
}

func (t *terminal) gate(gate *reports.Gate) {
	t.line("")
	t.styled(bold, terms(gate), "")
	for _, ticket := range judgedTickets(gate) {
		t.line(fmt.Sprintf("  %s: %s (%s, risk %s, validator gate %s, assurance %s)", ticket.ID,
			spoken(ticket.Verdict), state(ticket), ticket.Risk, spoken(ticket.Requirement), ticket.Assurance))
		if ticket.Unchecked != "" {
			t.line("    unchecked: " + reports.Clip(ticket.Unchecked, textNoteBytes))
		}
	}
}

func (t *terminal) finding(finding reports.Finding) {
	t.line("")
	rest := fmt.Sprintf("  %s (%s)  %s", finding.RuleID, number(finding.Count), finding.Message)
	t.styled(toneStyles[findingTone(finding)], label(finding), rest)
	shown, more := rows(finding, textViolations)
	for _, row := range shown {
		t.line("  " + row.String())
		if related := row.Related.String(); related != "" {
			t.styled(dim, "    see "+related, "")
		}
		if row.NewHint != "" {
			t.line("    hint: " + row.NewHint)
		}
	}
	if more > 0 {
		t.styled(dim, "  "+andMore(more), "")
	}
}

// asides writes the passed rules and the notes.
func (t *terminal) asides(report *reports.Report) {
	var lines []string
	if passed := passes(report); passed != "" {
		lines = append(lines, passed)
	}
	most := textNotes
	if report.Kind == reports.KindReadiness { // its notes hold the done definitions, which a person must read
		most *= 10
	}
	shown, more := first(notes(report), most)
	for _, note := range shown {
		lines = append(lines, "note: "+reports.Clip(note, textNoteBytes))
	}
	if more > 0 {
		lines = append(lines, "note: "+andMore(more)+" in the JSON report")
	}
	if len(lines) > 0 {
		t.line("")
	}
	for _, line := range lines {
		t.styled(dim, line, "")
	}
}

func (t *terminal) section(heading, prefix string, lines []string) {
	if len(lines) == 0 {
		return
	}
	t.line("")
	t.styled(bold, heading, "")
	for _, line := range lines {
		t.line(prefix + line)
	}
}
