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

// An epic is an epic's file and its row together. The row has the last word on its
// status. Closing an epic can empty the row's lists, so those of both count.
type epic struct {
	model.Epic
	fileErr error
	row     *epicRow
	// written is the epic as its file alone has it.
	written model.Epic
	// where is the file, or the database for an epic that has none.
	where reports.Position
	// linked holds the ids of its linked tickets, and tickets all of its scope that exists.
	linked  []string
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
		e.ID, e.Lane, e.linked = k.id, k.lane, []string{e.LinkedTicketID}
		if e.row != nil {
			e.addRow()
		}
		e.linked = slices.DeleteFunc(slices.Compact(e.linked), func(id string) bool { return id == "" })
		if twin := p.epicOf[e.ID]; twin != nil {
			e.fileErr = reports.Problemf(e.where, "both lanes have an epic %s", e.ID).WithHint("rename one of them")
			twin.fileErr = e.fileErr
		}
		p.epics, p.epicOf[e.ID] = append(p.epics, e), e
	}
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

func (e *epic) addRow() {
	e.Status, e.linked = e.row.status, append(e.linked, model.Reference(e.row.linkedTicketID))
	add := func(items *[]model.Item, column string) {
		var texts []string
		if json.Unmarshal([]byte(column), &texts) != nil {
			texts = []string{column} // what cannot be read must not go unseen
		}
		seen := map[string]bool{"": true}
		for _, item := range *items {
			seen[model.Reference(item.Text)] = true
		}
		for _, text := range texts {
			text = model.Reference(text)
			if !seen[text] {
				seen[text], *items = true, append(*items, model.Item{Text: text, At: e.where})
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

func (p *project) checkDependencies(e *epic) {
	e.part.Tally.Checked(dependenciesClosed.Rule(), e.where.Path)
	for _, item := range e.BlockedByEpics {
		v := reports.Violation{Position: item.At, Key: e.ID}
		switch other := p.epicOf[item.Text]; {
		case other == nil && item.Prose:
			v.Message, v.Hint = "it waits for: "+item.Text, "list each epic's id as a bullet, or write None"
		case other == nil:
			v.Message, v.Hint = "it waits for "+item.Text+", and there is no such epic", "correct the id, or remove the entry"
		case other == e:
			v.Message, v.Hint = "it waits for itself", "remove the entry"
		case other.fileErr != nil:
			e.part.Tally.AddError(dependenciesClosed.Rule(), reports.Unjudged, other.Path, other.fileErr)
			continue
		case !other.Closed():
			v.Message = "it waits for " + other.ID + ", which is " + other.Status
		case other.Status == epicDone && other.openTicket() != nil:
			v.Message = "it waits for " + other.ID + ", which says done while " + other.openTicket().ID + " is not accepted"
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
