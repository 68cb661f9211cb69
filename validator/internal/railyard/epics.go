package railyard

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	model "github.com/validator/validator/checks/railyard"
	"github.com/validator/validator/reports"
)

const (
	epicDone       = "done"
	epicSuperseded = "superseded"
	epicBlocked    = "blocked"
)

// An epic is an epic's file and its row together. Where they disagree on its status, the row wins.
// Closing an epic can empty the row's lists, so each list holds the entries of both.
type epic struct {
	model.Epic
	fileErr error
	row     *epicRow
	// written is the epic as its file alone has it.
	written model.Epic
	// where is the file, or the database for an epic that has none.
	where reports.Position
	// linked holds the ids that its file and its row give as linked_ticket_id.
	linked []string
	// tickets are those that name the epic, and the linked ones that exist.
	tickets []*workItem
	part    *reports.Part
}

func (p *project) readEpics() {
	known := cmp.Or(p.db, &Database{})
	files, keys := readFiles(p, "epics", known.epics)
	for _, k := range keys {
		e := &epic{
			fileErr: files[k].err,
			row:     known.epics[k],
			where:   p.rowAt(files[k].Path),
			part:    reports.NewPart("", ""),
		}
		e.written = model.EpicOf(files[k].Document)
		e.Epic = e.written
		e.ID = k.id
		e.Lane = k.lane
		e.linked = []string{e.LinkedTicketID}
		if e.row != nil {
			e.addRow()
		}
		e.linked = slices.DeleteFunc(slices.Compact(e.linked), func(id string) bool { return id == "" })
		if twin := p.epicOf[e.ID]; twin != nil {
			e.fileErr = reports.Problemf(e.where, "both lanes have an epic %s", e.ID).WithHint("rename one of them")
			twin.fileErr = e.fileErr
		}
		p.epics = append(p.epics, e)
		p.epicOf[e.ID] = e
	}
	p.giveEpicsTheirTickets()
}

func (p *project) giveEpicsTheirTickets() {
	for _, t := range p.tickets {
		for _, id := range t.epicIDs() {
			if e := p.epicOf[id]; e != nil {
				e.tickets = append(e.tickets, t)
			}
		}
	}
	for _, e := range p.epics {
		for _, id := range e.linked {
			if t := p.ticketOf[id]; t != nil && !slices.Contains(e.tickets, t) {
				e.tickets = append(e.tickets, t)
			}
		}
	}
}

// addRow takes the row's status, and adds to the file's lists the entries that only the row has.
func (e *epic) addRow() {
	e.Status = e.row.status
	e.linked = append(e.linked, model.Reference(e.row.linkedTicketID))
	add := func(items *[]model.Item, column string) {
		var texts []string
		if json.Unmarshal([]byte(column), &texts) != nil {
			texts = []string{column} // a column that is no JSON list counts as one entry, so that it is not lost
		}
		seen := map[string]bool{"": true}
		for _, item := range *items {
			seen[model.Reference(item.Text)] = true
		}
		for _, text := range texts {
			text = model.Reference(text)
			if !seen[text] {
				seen[text] = true
				*items = append(*items, model.Item{Text: text, At: e.where})
			}
		}
	}
	add(&e.BlockedByEpics, e.row.blockedByEpics)
	add(&e.BlockedByExternal, e.row.blockedByExternal)
	add(&e.DoneDefinition, e.row.doneDefinition)
}

// openTicket returns a ticket of the epic that still needs work, or nil.
func (e *epic) openTicket() *workItem {
	for _, t := range e.tickets {
		if !t.settled() {
			return t
		}
	}
	return nil
}

// checkDependencies fails an epic for each epic that it waits for and that is not really closed.
func (p *project) checkDependencies(e *epic) {
	e.part.Tally.Checked(dependenciesClosed.Rule(), e.where.Path)
	for _, item := range e.BlockedByEpics {
		v := reports.Violation{Position: item.At, Key: e.ID}
		switch other := p.epicOf[item.Text]; {
		case other == nil && item.Prose:
			v.Message = "it waits for: " + item.Text
			v.Hint = "list each epic's id as a bullet, or write None"
		case other == nil:
			v.Message = "it waits for " + item.Text + ", and there is no such epic"
			v.Hint = "correct the id, or remove the entry"
		case other == e:
			v.Message, v.Hint = "it waits for itself", "remove the entry"
		case other.fileErr != nil:
			e.part.Tally.AddError(dependenciesClosed.Rule(), reports.OutcomeBlocked, other.Path, other.fileErr)
			continue
		case !other.Closed():
			v.Message = "it waits for " + other.ID + ", which is " + other.Status
		case other.Status == epicDone && other.openTicket() != nil:
			v.Message = "it waits for " + other.ID + ", which says done while " + other.openTicket().ID +
				" is not accepted"
		default:
			continue
		}
		fail(e.part, dependenciesClosed, v)
	}
}

func (e *epic) checkBlockers() {
	e.part.Tally.Checked(noOpenBlocker.Rule(), e.where.Path)
	if e.Status == epicBlocked || e.written.Status == epicBlocked && !e.Closed() {
		fail(e.part, noOpenBlocker, reports.Violation{
			Position: e.where,
			Key:      e.ID,
			Message:  "the epic's status is blocked",
		})
	}
	for _, item := range e.BlockedByExternal {
		fail(e.part, noOpenBlocker, reports.Violation{
			Position: item.At,
			Key:      e.ID,
			Message:  "it is blocked by: " + item.Text,
		})
	}
}
