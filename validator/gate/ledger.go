package gate

import (
	"fmt"
	"slices"

	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A ledger collects what the steps find, and becomes the report.
type ledger struct {
	// own holds the gate's findings that are of no one ticket.
	own      *reports.Part
	accounts []*account
	// runs holds what contracts found. No approval touches that.
	runs     []*reports.Part
	bindings []reports.Binding
	trail    *reports.Gate
	// files is the evidence to write, once every command has ended.
	files []evidence.File
}

// An account is what the gate finds of one ticket in play.
type account struct {
	ticket    *entry
	part      *reports.Part
	runs      []*reports.Part // those of the ledger's runs that are the ticket's
	assurance reports.Assurance
	// reportPath is set once the ticket has evidence.
	reportPath string
	// unchecked is the prose in its contract source.
	unchecked string
}

func newLedger(decision Decision) *ledger {
	return &ledger{own: reports.NewPart("", ""), trail: &reports.Gate{Decision: string(decision)}}
}

// account returns the account of a ticket, and opens it if this is its first finding.
func (l *ledger) account(t *entry) *account {
	for _, a := range l.accounts {
		if a.ticket == t {
			return a
		}
	}
	a := &account{ticket: t, part: reports.NewPart("", ""), assurance: reports.NoAssurance}
	l.accounts = append(l.accounts, a)
	return a
}

// of returns the part for the findings on a ticket, or the gate's own for a nil one.
func (l *ledger) of(t *entry) *reports.Part {
	if t == nil {
		return l.own
	}
	return l.account(t).part
}

// addRun counts a run of contracts against a ticket, which may be nil. Tickets may share a run.
func (l *ledger) addRun(t *entry, run *evidence.Run) {
	if t != nil {
		l.account(t).runs = append(l.account(t).runs, run.Parts...)
	}
	if !slices.Contains(l.runs, run.Parts[0]) {
		l.runs = append(l.runs, run.Parts...)
		l.bindings = append(l.bindings, run.Report.Bindings...)
	}
}

// remarksKept bounds each list of remarks, so that a huge change cannot swell the report.
const remarksKept = 200

func (l *ledger) notChecked(where reports.Position, format string, args ...any) {
	l.trail.NotChecked = addRemark(l.trail.NotChecked, where, fmt.Sprintf(format, args...))
}

func (l *ledger) lookAt(where reports.Position, format string, args ...any) {
	l.trail.LookAt = addRemark(l.trail.LookAt, where, fmt.Sprintf(format, args...))
}

func addRemark(list []reports.Remark, where reports.Position, text string) []reports.Remark {
	const remarkBytes = 400
	remark := reports.Remark{Position: where, Text: reports.Clip(text, remarkBytes)}
	switch {
	case len(list) > remarksKept || slices.Contains(list, remark):
		return list
	case len(list) == remarksKept:
		return append(list, reports.Remark{Text: "there are more, which this report does not list"})
	default:
		return append(list, remark)
	}
}

// gateParts returns the parts that hold the gate's own findings.
func (l *ledger) gateParts() []*reports.Part {
	parts := []*reports.Part{l.own}
	for _, a := range l.accounts {
		parts = append(parts, a.part)
	}
	return parts
}

func (l *ledger) report() *reports.Report {
	l.trail.Tickets = nil
	for _, a := range l.accounts {
		l.trail.Tickets = append(l.trail.Tickets, a.summary())
	}
	parts := slices.Concat(l.gateParts(), l.runs)
	return reports.Assemble(reports.Draft{Kind: reports.KindGate, Parts: parts, Bindings: l.bindings, Gate: l.trail})
}

func (l *ledger) writeFiles(write func(path string, content []byte) error) error {
	if write == nil {
		return nil
	}
	for _, file := range l.files {
		if err := write(file.Path, file.Content); err != nil {
			return err
		}
	}
	return nil
}

// recordPath returns the ticket's record, or "" if it has no evidence.
func (a *account) recordPath() string {
	if a.reportPath == "" {
		return ""
	}
	return a.ticket.recordPath
}

func (a *account) summary() reports.GateTicket {
	t := a.ticket
	requirement := t.Requirement
	if requirement == ticket.Invalid {
		requirement = ticket.Unknown
	}
	return reports.GateTicket{
		ID:          t.ID,
		Path:        t.Path,
		Open:        t.open,
		Requirement: string(requirement),
		Risk:        string(t.Risk),
		Assurance:   a.assurance,
		Verdict:     evidence.WorstOf(a.part.Verdict(), a.runs),
		Record:      a.recordPath(),
		Report:      a.reportPath,
		Unchecked:   a.unchecked,
	}
}
