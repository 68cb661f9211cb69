package railyard

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/validator/internal/evidence"
	"github.com/validator/validator/validator/internal/ticket"
)

// A workItem is a ticket's file, its row, or both.
type workItem struct {
	model.Ticket
	fileErr error
	row     *Row
	history history
	// result is nil if resultErr says why, or the ticket has no usable file.
	result    *model.Result
	resultErr error

	stage    Stage
	accepted bool
	// replacement is an accepted ticket that supersedes this one.
	replacement *workItem
	// twin is a ticket of the same id in the other lane.
	twin *workItem

	part       *reports.Part
	recordPath string
	evidence   evidence.Outcome
	// runs holds what the ticket's contracts found. Tickets may share a part.
	runs     []*reports.Part
	criteria []reports.Criterion
}

// neutral returns the ticket as the gate sees it.
func (t *workItem) neutral() *ticket.Ticket { return neutralTicket(&t.Ticket) }

// neutralResult returns the ticket's result as the gate sees it, or nil.
func (t *workItem) neutralResult() *ticket.Result {
	if t.result == nil {
		return nil
	}
	return neutralResult(t.result)
}

func (t *workItem) hasFile() bool { return t.Path != "" && t.fileErr == nil }

// settled reports whether the ticket needs no more work, if its evidence holds.
func (t *workItem) settled() bool { return t.accepted || t.replacement != nil }

// says reports whether the ticket has a result with a status.
func (t *workItem) says(status model.RunnerStatus) bool {
	return t.result != nil && t.result.Status == status
}

func (t *workItem) parts() []*reports.Part {
	parts := []*reports.Part{t.part}
	if t.evidence.Part != nil {
		parts = append(parts, t.evidence.Part)
	}
	return append(parts, t.runs...)
}

// epicIDs returns the epics that the ticket's file and row name.
func (t *workItem) epicIDs() []string {
	ids := []string{t.EpicID}
	if t.row != nil && t.row.EpicID != t.ID {
		ids = append(ids, model.Reference(t.row.EpicID))
	}
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (p *project) readTickets() {
	known := cmp.Or(p.db, &Database{})
	files, keys := readFiles(p, "inbox", known.tickets)
	for _, k := range keys {
		t := &workItem{
			fileErr: files[k].err,
			row:     known.tickets[k],
			history: historyOf(known.events[k]),
			part:    reports.NewPart("", ""),
		}
		t.Path = files[k].Path
		if t.hasFile() {
			t.Ticket = model.TicketOf(files[k].Document)
			t.result, t.resultErr = p.resultOf(t, p.files)
		}
		t.ID, t.Lane = k.id, k.lane
		t.recordPath = p.recordOf(t)
		p.findStage(t)
		t.twin = p.ticketOf[t.ID]
		if t.twin != nil {
			t.twin.twin = t
		}
		p.tickets = append(p.tickets, t)
		p.ticketOf[t.ID] = t
	}
}

func (p *project) resultOf(t *workItem, files *tree.Tree) (*model.Result, error) {
	if !fs.ValidPath(t.ResultPath) || isAbsolute(t.ResultPath) {
		return nil, reports.Problemf(t.FieldAt("outbox_result_path"),
			"the result's path does not start at the project root").
			WithHint("write it from the project root, with no ..")
	}
	document, err := readDocument(files, t.ResultPath, reports.RoleArtifact, "json")
	if err != nil {
		return nil, err
	}
	return new(model.ResultOf(document)), nil
}

// findStage takes the stage from the row or, with no database, from the result and where it is.
func (p *project) findStage(t *workItem) {
	switch {
	case t.row != nil:
		t.stage = Stage(t.row.Status)
		decision := ticket.Decision(orEmpty(t.row.ReviewResult))
		t.accepted = t.stage == Finalised && reviewStages[decision] == Finalised
	case t.result == nil:
		t.stage = Ready
	case p.db == nil && p.knowsAcceptance() && t.says(model.StatusDone) && (p.base == nil || p.merged(t)):
		t.stage = Finalised
		t.accepted = true
	default:
		t.stage = AwaitingReview
	}
}

// merged reports whether the base holds a done result for the ticket.
func (p *project) merged(t *workItem) bool {
	result, err := p.resultOf(t, tree.New(p.base, p.Engine.Limits))
	return err == nil && result.Status == model.StatusDone
}

// closed reports whether a review or a merge has accepted a ticket. A result alone, outside git, closes none.
func (p *project) closed(t *workItem) bool { return t.accepted && (p.db != nil || p.base != nil) }

// acceptedEvidence reports whether the evidence that is there was accepted with its ticket, so that the data
// may have moved on since.
func (p *project) acceptedEvidence(t *workItem) bool {
	if !p.closed(t) {
		return false
	}
	record, err := readDocument(p.files, t.recordPath, reports.RoleRecord, "json")
	if err != nil {
		return false
	}
	current := record.Value.Field("report_sha256").Text()
	if report := t.history.review.payload.Report; report != nil {
		return strings.EqualFold(report.SHA256, current)
	}
	if p.base != nil {
		// If the base has no such record, its hash is empty here.
		merged, _ := readDocument(tree.New(p.base, p.Engine.Limits), t.recordPath, reports.RoleRecord, "json")
		return strings.EqualFold(merged.Value.Field("report_sha256").Text(), current)
	}
	return true // the review names no report, so there is no hash to compare with
}

// findReplacements follows each chain of supersedes_ticket_id from its newest ticket. No ticket on a cycle
// replaces itself.
func (p *project) findReplacements() {
	older := map[*workItem]*workItem{}
	hasNewer := map[*workItem]bool{}
	for _, t := range p.tickets {
		if old := p.ticketOf[t.supersededID()]; old != nil && old != t && old.twin == nil {
			older[t] = old
			hasNewer[old] = true
		}
	}
	for _, newest := range p.tickets {
		if hasNewer[newest] {
			continue
		}
		// The newest accepted ticket of a chain replaces all that are older than it.
		var replacement *workItem
		seen := map[*workItem]bool{}
		for t := newest; t != nil && !seen[t] && t.replacement == nil; t = older[t] {
			seen[t] = true
			t.replacement = replacement
			if replacement == nil && t.accepted {
				replacement = t
			}
		}
	}
}

// supersededID returns the id of the ticket that this one supersedes, or "".
func (t *workItem) supersededID() string {
	inRow := ""
	if t.row != nil {
		inRow = model.Reference(orEmpty(t.row.SupersedesID))
	}
	// A sync overwrites what a review has set in the row, so the events are asked too.
	return cmp.Or(t.SupersedesID, inRow, t.history.supersedes)
}

// withReplacements returns tickets and those that are judged in their place, each once.
func withReplacements(tickets []*workItem) (all []*workItem) {
	seen := map[*workItem]bool{}
	for _, t := range tickets {
		for ; t != nil && !seen[t]; t = t.replacement {
			seen[t] = true
			all = append(all, t)
		}
	}
	return all
}
