package render

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// GitHub shows no job summary above 1 MiB. Each of the sections has its own
// allowance, so that a long one never crowds out what to do next.
const (
	markdownSectionBytes = 64 << 10
	markdownTextBytes    = 1000
	markdownCauses       = 60
	markdownViolations   = 10
)

var toneMarks = map[tone]string{good: "✅", bad: "❌", caution: "🟠"}

type markdown struct {
	bytes.Buffer
	room int // bytes left in this section; negative once something was left out
}

func renderMarkdown(report *reports.Report, _ Options) ([]byte, error) {
	m := &markdown{}
	m.section(func() {
		m.block(fmt.Sprintf("## %s %s: %s", toneMarks[headingTone(report)], heading(report), prose(subject(report))))
		if report.Gate != nil {
			m.gate(report.Gate)
		}
		for _, section := range overview(report, textOverview) {
			m.bullets("### "+section.Heading, section.Lines)
		}
	})
	m.section(func() {
		m.tables(report)
		for _, reconciliation := range detailed(report) {
			m.reconciliation(reconciliation)
		}
	})
	m.section(func() {
		for _, finding := range noteworthy(report) {
			m.finding(finding)
		}
	})
	m.section(func() {
		if passed := passes(report); passed != "" {
			m.block("", prose(passed))
		}
		m.bullets("### Notes", notes(report))
	})
	m.section(func() {
		m.bullets("### What to fix", fixes(report))
		if commands := nextCommands(report); len(commands) > 0 {
			fence := backticks(strings.Join(commands, " "), 3)
			m.block(slices.Concat([]string{"", "### Next", "", fence + "sh"}, commands, []string{fence})...)
		}
	})
	m.hashes(report.Bindings)
	return m.Bytes(), nil
}

func (m *markdown) section(write func()) {
	m.room = markdownSectionBytes
	write()
	if m.room < 0 {
		m.WriteString("\n_Cut short here. The JSON report has the rest._\n")
	}
}

// block writes all of lines or, when the section is full, none.
func (m *markdown) block(lines ...string) {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(Plain(line) + "\n")
	}
	m.room -= text.Len()
	if m.room >= 0 {
		m.WriteString(text.String())
	}
}

func (m *markdown) table(headings ...string) {
	m.block("", tableRow(headings), "|"+strings.Repeat(" --- |", len(headings)))
}

func (m *markdown) row(cells ...string) {
	m.block(tableRow(cells))
}

// pipes keeps a pipe inside its cell. Parsers disagree about one that follows a backslash.
var pipes = strings.NewReplacer(`\|`, `\\u007c`, "|", `\|`)

func tableRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + pipes.Replace(cell) + " |"
	}
	return row
}

func (m *markdown) bullets(heading string, items []string) {
	if len(items) > 0 {
		m.block("", heading)
	}
	m.list(items)
}

func (m *markdown) gate(gate *reports.Gate) {
	m.block("", "Gate: "+prose(terms(gate)))
	if len(judgedTickets(gate)) > 0 {
		m.table("Ticket", "Verdict", "State", "Risk", "Validator gate", "Assurance", "Unchecked")
	}
	for _, ticket := range judgedTickets(gate) {
		m.row(code(ticket.ID), prose(spoken(ticket.Verdict)), state(ticket), prose(ticket.Risk),
			prose(spoken(ticket.Requirement)), prose(string(ticket.Assurance)), prose(ticket.Unchecked))
	}
}

func (m *markdown) tables(report *reports.Report) {
	lines := tableLines(report)
	if len(lines) > 0 {
		m.block("", "### "+quantity(len(lines), "table"))
		m.table("Table", "State", "Records")
	}
	for _, line := range lines {
		m.row(code(line.Name), toneMarks[line.Tone]+" "+prose(line.State), prose(line.Detail))
	}
	m.list(overallRemarks(report))
}

func (m *markdown) list(items []string) {
	if len(items) > 0 {
		m.block("")
	}
	for _, item := range items {
		m.block("- " + prose(item))
	}
}

func (m *markdown) reconciliation(r reports.Reconciliation) {
	m.block("", "### Records: "+prose(sides(r)))
	headings := []string{"source", "derived"}
	cells := []string{number(r.Counts.SourceRecords), number(r.Counts.DerivedRecords)}
	for _, share := range shares(r.Counts) {
		headings = append(headings, share.Name)
		cells = append(cells, number(share.Count))
	}
	m.table(headings...)
	m.row(cells...)
	m.list(slices.Concat(fieldRemarks(r), remarks(r)))

	causes, more := causeRows(r, markdownCauses)
	if len(causes) > 0 {
		m.table("Field", "Cause", "Count", "Example", "To accept")
	}
	for _, cause := range causes {
		why := joined(prose(cause.Cause.Cause), prose(cause.Size))
		m.row(code(cause.Field), why, number(cause.Count), code(cause.brief()), code(cause.Accept))
	}
	if more > 0 {
		m.block("", andMore(more)+" causes in the JSON report")
	}
}

func (m *markdown) finding(finding reports.Finding) {
	m.block(
		"",
		fmt.Sprintf("### %s %s: %s (%s)", toneMarks[findingTone(finding)], label(finding), code(finding.RuleID),
			number(finding.Count)),
		"",
		prose(finding.Message),
	)
	shown, more := rows(finding, markdownViolations)
	used := columnsOf(shown)
	for i, row := range shown {
		var headings, cells []string
		for _, column := range []struct {
			used          bool
			heading, cell string
		}{
			{used.Where, "Where", joined(code(row.Position.String()), labelled("see ", code(row.Related.String())))},
			{used.Key, "Key", code(row.Key)},
			{used.Field, "Field", code(row.Field)},
			{used.Values, "Expected", code(row.Expected)},
			{used.Values, "Observed", code(row.Observed)},
			{used.Why, "Why", joined(prose(row.Message), labelled("hint: ", prose(row.NewHint)))},
		} {
			if column.used {
				headings = append(headings, column.heading)
				cells = append(cells, column.cell)
			}
		}
		if i == 0 {
			m.table(headings...)
		}
		m.row(cells...)
	}
	if more > 0 {
		m.block("", andMore(more))
	}
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

// joined puts two texts in one cell, each on its own line.
func joined(above, below string) string {
	if above == "" || below == "" {
		return cmp.Or(above, below)
	}
	return above + "<br>" + below
}

func fingerprint(binding reports.Binding) string {
	if binding.Checksum != "" {
		return "none; the server's checksum is " + code(binding.Checksum)
	}
	return code(binding.SHA256)
}

func (m *markdown) hashes(bindings []reports.Binding) {
	if len(bindings) == 0 {
		return
	}
	fmt.Fprintf(m, "\n<details><summary>SHA-256 of %s read</summary>\n", quantity(len(bindings), "file"))
	m.section(func() {
		m.table("File", "Role", "SHA-256")
		for _, binding := range bindings {
			m.row(code(binding.Path), prose(string(binding.Role)), fingerprint(binding))
		}
	})
	m.WriteString("\n</details>\n")
}

// code returns text as a code span. That is the one place where GitHub
// makes nothing of a mention, a link or an emoji's name; a backslash does not stop those.
func code(text string) string {
	if text == "" {
		return ""
	}
	text = visible(reports.Clip(text, markdownTextBytes))
	if strings.Trim(text, "` ") != text {
		text = " " + text + " " // a parser drops one space from each end
	}
	fence := backticks(text, 1)
	return fence + text + fence
}

var backtickRuns = regexp.MustCompile("`+")

// backticks returns a run of at least n that text cannot close.
func backticks(text string, n int) string {
	for _, run := range backtickRuns.FindAllString(text, -1) {
		n = max(n, len(run)+1)
	}
	return strings.Repeat("`", n)
}

var (
	proseWord = regexp.MustCompile("[^ `]*`[^`]+`[^ ]*|[^ ]+")
	// wordParts splits a word from the punctuation of the sentence around it.
	wordParts = regexp.MustCompile(`^(\(*)(.+?)([,;:.)]*)$`)
	harmless  = regexp.MustCompile(`^(\pL[\pL\pM']*|[0-9][0-9,]*|→)$`)
	quoted    = regexp.MustCompile("^`[^`]+`$")
	// listMarker would start a numbered list.
	listMarker = regexp.MustCompile(`^([0-9]+)([.)])`)
)

// prose returns a sentence in which every word but those of plain letters or digits is code.
func prose(text string) string {
	text = strings.Trim(visible(reports.Clip(text, markdownTextBytes)), " ")
	text = proseWord.ReplaceAllStringFunc(text, func(word string) string {
		parts := wordParts.FindStringSubmatch(word)
		before, core, after := parts[1], parts[2], parts[3]
		switch {
		case harmless.MatchString(core):
			return word
		case quoted.MatchString(core):
			core = strings.Trim(core, "`")
		}
		return before + code(core) + after
	})
	return listMarker.ReplaceAllString(text, `$1\$2`)
}
