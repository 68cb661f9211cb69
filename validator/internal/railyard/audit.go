package railyard

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
)

// Audit holds the workflow database to its own events and to the files. Open work is no fault. The only error
// is that of ctx.
func Audit(ctx context.Context, options Options) (*reports.Report, error) {
	p := open(ctx, options)
	defer p.close()
	p.auditFolders()
	if p.db == nil {
		if p.databaseErr == nil {
			p.own.Tally.Add(databaseUsable.Rule(), reports.OutcomeBlocked, reports.Violation{
				Message: "the project has no workflow database to audit",
			})
		}
		return p.report(nil, nil), context.Cause(ctx)
	}
	p.auditOrphans()
	for _, t := range p.tickets {
		p.checkFile(t)
		if t.replacement != nil {
			continue
		}
		if t.accepted {
			if err := p.weigh(ctx, t); err != nil {
				return nil, err
			}
		}
		t.checkAttempts()
		p.auditTicket(t)
	}
	for _, e := range p.epics {
		e.audit()
	}
	return p.report(p.tickets, p.epics), context.Cause(ctx)
}

// auditTicket compares a ticket's row with its events and its files.
func (p *project) auditTicket(t *workItem) {
	where := p.rowAt(t.Path)
	t.part.Tally.Checked(rowsMatchFiles.Rule(), where.Path)
	if t.row == nil {
		fail(t.part, rowsMatchFiles, reports.Violation{
			Position: where,
			Key:      t.ID,
			Message:  "the database has no row for this ticket",
			Hint:     "add it with `ticket.py sync-mailbox`",
		})
		return
	}
	t.part.Tally.Checked(transitionsLegal.Rule(), where.Path)
	for _, message := range t.history.illegal {
		fail(t.part, transitionsLegal, reports.Violation{Position: where, Key: t.ID, Message: message})
	}
	t.compareWithEvents(where)
	t.compareWithFiles(where)
	if t.stage == Finalised {
		t.auditResult(where)
		p.auditReport(t)
	}
}

func (t *workItem) compareWithEvents(where reports.Position) {
	t.part.Tally.Checked(rowsMatchEvents.Rule(), where.Path)
	compare := func(column, want, got, why string) {
		if want != got {
			fail(t.part, rowsMatchEvents, reports.Violation{
				Position: where,
				Key:      t.ID,
				Field:    column,
				Expected: cmp.Or(want, "nothing"),
				Observed: cmp.Or(got, "nothing"),
				Message:  why,
			})
		}
	}
	if t.stage == Superseded {
		return
	}
	const why = "the row is not what the events lead to"
	compare("status", string(t.history.stage), t.row.Status, why)
	compare("next_actor", string(t.stage.actor()), t.row.NextActor, "the row's status is "+t.row.Status)
	compare("review_result", string(t.history.review.payload.ReviewResult), orEmpty(t.row.ReviewResult), why)
	if t.history.result != "" { // a sync may take a result from the outbox, with no event that says which
		compare("runner_result", string(t.history.result), orEmpty(t.row.RunnerResult), why)
	}
}

func (t *workItem) compareWithFiles(where reports.Position) {
	if t.Path == "" {
		fail(t.part, rowsMatchFiles, reports.Violation{
			Position: where,
			Key:      t.ID,
			Message:  "the database has a row for this ticket, and docs/" + t.Lane + "/inbox has no file",
		})
	}
	if !t.hasFile() {
		return
	}
	compare := func(at reports.Position, column, inFile, inRow string) {
		if inFile != inRow {
			fail(t.part, rowsMatchFiles, reports.Violation{
				Position: at,
				Key:      t.ID,
				Field:    column,
				Message:  "the file has " + shown(inFile) + ", and the row " + shown(inRow),
			})
		}
	}
	// A ticket that belongs to no epic may give its own id as its epic, or give none.
	epicInFile := cmp.Or(t.EpicID, t.ID)
	epicInRow := cmp.Or(model.Reference(t.row.EpicID), t.ID)
	compare(t.FieldAt("epic_id"), "epic_id", epicInFile, epicInRow)
	compare(where, "inbox_path", t.Path, slashed(t.row.InboxPath))
	resultPathInRow := slashed(cmp.Or(orEmpty(t.row.OutboxPath), t.ResultPath))
	compare(t.FieldAt("outbox_result_path"), "outbox_path", t.ResultPath, resultPathInRow)

	// Until the result is handed in, the Runner may write the file again, so the two need not agree.
	resultInRow := orEmpty(t.row.RunnerResult)
	handedIn := resultInRow != "" && (t.stage.isReview() || t.stage == Finalised)
	if !handedIn {
		return
	}
	if t.result == nil {
		fail(t.part, rowsMatchFiles, reports.Violation{
			Position: where,
			Key:      t.ID,
			Message: "the row has the result " + resultInRow + ", and " + shown(t.ResultPath) +
				" is missing or cannot be read",
		})
		return
	}
	compare(t.result.FieldAt("runner_status"), "runner_result", string(t.result.Status), resultInRow)
}

// auditResult fails an accepted ticket whose row or result file says that the work was not done.
func (t *workItem) auditResult(where reports.Position) {
	t.part.Tally.Checked(acceptedNotBlocked.Rule(), where.Path)
	status := model.RunnerStatus(orEmpty(t.row.RunnerResult))
	if !isStopped(status) && t.result != nil {
		status = t.result.Status
	}
	if isStopped(status) {
		fail(t.part, acceptedNotBlocked, reports.Violation{
			Position: where,
			Key:      t.ID,
			Message:  "it was accepted, and its result says " + string(status),
		})
	}
}

// A reviewedGate is what an accepting event says of the ticket's gate.
type reviewedGate struct {
	State     model.Requirement `json:"state"`
	InboxPath string            `json:"inbox_path"`
}

func (t *workItem) reviewedGate() (reviewed reviewedGate) {
	_ = json.Unmarshal(t.history.review.payload.Gate, &reviewed) // anything else says nothing of the gate
	return reviewed
}

// recordOf returns the usual place of a ticket's record or, with none there, the one that its review names.
func (p *project) recordOf(t *workItem) string {
	usual := evidence.RecordPath(t.ID)
	report := t.history.review.payload.Report
	if report == nil || t.Path == "" || p.files.Has(usual) {
		return usual
	}
	// Both paths are absolute on the reviewer's machine, so the ticket's shows where the project was.
	root, _ := strings.CutSuffix(slashed(t.reviewedGate().InboxPath), t.Path)
	name, inside := strings.CutPrefix(slashed(report.RecordPath), root)
	if inside && !isAbsolute(name) && p.files.Has(name) {
		return name
	}
	return usual
}

// auditReport fails a ticket that needs a passing report and was accepted without one.
func (p *project) auditReport(t *workItem) {
	required := t.Requirement == model.Required
	mayBeRequired := required || t.Requirement == model.Invalid || t.reviewedGate().State == model.Required
	if !t.hasFile() || !mayBeRequired {
		return
	}
	review := t.history.review.payload
	t.part.Tally.Checked(acceptedOnReport.Rule(), t.Path)
	v := reports.Violation{Position: t.FieldAt("validator_required"), Key: t.ID}
	switch {
	case !required:
		v.Message = "the ticket's gate metadata is malformed, or was loosened after its review"
		v.Hint = "restore the ticket's front matter"
	case review.Report == nil && len(review.Gate) > 0:
		v.Message = "its gate is required, and the accepting review names no report"
	case review.Report != nil && review.Report.Verdict != string(reports.Pass):
		v.Message = "it was accepted on a report whose verdict is " + cmp.Or(review.Report.Verdict, "not given")
	case review.Report == nil && t.evidence.Assurance == reports.NoAssurance:
		v.Message = "its gate is required, and neither its review nor the project has a report that verifies"
	case review.Report != nil && t.evidence.Assurance == reports.Recorded && !p.acceptedEvidence(t):
		v.Message = "it was accepted on another report than " + t.evidence.ReportPath +
			", and this one cannot be replayed"
	default:
		return
	}
	fail(t.part, acceptedOnReport, v)
}

// audit compares an epic's row with its file and its tickets.
func (e *epic) audit() {
	if e.fileErr != nil {
		e.part.Tally.AddError(scopeKnown.Rule(), reports.OutcomeBlocked, e.where.Path, e.fileErr)
	}
	if e.row == nil {
		return
	}
	e.part.Tally.Checked(rowsMatchFiles.Rule(), e.where.Path)
	if e.written.Closed() && !e.Closed() {
		fail(e.part, rowsMatchFiles, reports.Violation{
			Position: e.where,
			Key:      e.ID,
			Field:    "status",
			Message:  "the file has " + e.written.Status + ", and the row " + e.Status,
		})
	}
	if t := e.openTicket(); t != nil && e.Status == epicDone {
		fail(e.part, rowsMatchFiles, reports.Violation{
			Position: e.where,
			Key:      e.ID,
			Message:  "the epic is done, and its ticket " + t.ID + " is not accepted",
			Hint:     "finish or supersede the ticket, or move it to another epic",
		})
	}
}

// auditOrphans finds the tickets that have events and no row, because the row was deleted along with the file.
// Nothing says which epic they belonged to, so the findings are the project's.
func (p *project) auditOrphans() {
	for k := range p.db.events {
		if p.db.tickets[k] == nil {
			fail(p.own, rowsMatchEvents, reports.Violation{
				Position: at(p.db.name),
				Key:      k.id,
				Message:  "the ticket has events in the lane " + k.lane + ", and no row",
				Hint:     "restore the ticket's file and sync it; to drop its work, supersede it",
			})
		}
	}
}

// auditFolders reports every file in a .workflow folder that is not the database.
func (p *project) auditFolders() {
	folders := []string{workflowFolder, path.Join(p.root, workflowFolder)}
	if folder := path.Dir(p.database); path.Base(folder) == workflowFolder && !isAbsolute(folder) {
		folders = append(folders, folder)
	}
	slices.Sort(folders)
	for _, folder := range slices.Compact(folders) {
		entries, err := p.files.List(tree.Ref{Path: folder})
		if err != nil && p.files.Has(folder) {
			p.own.Tally.AddError(folderClean.Rule(), reports.OutcomeBlocked, folder, err)
		} else if err == nil {
			p.own.Tally.Checked(folderClean.Rule(), folder)
		}
		for _, entry := range entries {
			if name := path.Join(folder, entry.Name()); p.isStray(name) {
				fail(p.own, folderClean, reports.Violation{
					Position: at(name),
					Message:  "this is not the workflow database",
				})
			}
		}
	}
}

// isStray reports whether a file does not belong in a .workflow folder.
func (p *project) isStray(name string) bool {
	if base := path.Base(name); base == ".gitkeep" || base == ".gitignore" {
		return false
	}
	if isFileOfDatabase(name, p.database) {
		return false
	}
	// A caller who names the database may be looking at a copy, so the one under the usual name belongs too.
	usualMayStay := p.Database != "" || p.database == ""
	usual := path.Join(path.Dir(name), path.Base(scriptDatabase))
	return !usualMayStay || !isFileOfDatabase(name, usual)
}

// isFileOfDatabase reports whether a file is a SQLite database or one of its journals.
func isFileOfDatabase(name, database string) bool {
	suffix, ok := strings.CutPrefix(name, database)
	return ok && slices.Contains([]string{"", "-wal", "-shm", "-journal"}, suffix)
}
