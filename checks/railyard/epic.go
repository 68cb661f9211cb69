package railyard

import (
	"cmp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/reports"
)

// An Epic is a group of tickets with a definition of done.
type Epic struct {
	checks.Document
	// ID is epic_id or, where that is blank, the file's stem.
	ID string
	// Lane is "domain" or "system" by the file's folder, and "" outside the layout.
	Lane string
	// Status is in lower case, and "queued" where none is given.
	Status         string
	LinkedTicketID string
	DoneDefinition []Item
	// BlockedByEpics holds ids. Neither list holds a bullet that says None.
	BlockedByEpics, BlockedByExternal []Item
}

// An Item is one list item of a section.
type Item struct {
	Text string
	At   reports.Position
}

// EpicOf reads an epic from a document in Format.
func EpicOf(document checks.Document) Epic {
	epic := Epic{
		Document: document, ID: cmp.Or(trimmed(front(document, "epic_id")), stem(document.Path)), Lane: laneOf(document.Path),
		Status:         cmp.Or(strings.ToLower(trimmed(front(document, "status"))), "queued"),
		LinkedTicketID: reference(front(document, "linked_ticket_id").Text()),
		DoneDefinition: itemsOf(document, "Done Definition"),
	}
	for _, item := range itemsOf(document, "Blocked By Epics") {
		line, _, _ := strings.Cut(item.Text, "\n") // Railyard reads an item's first line only
		if id := reference(line); id != "" {
			epic.BlockedByEpics = append(epic.BlockedByEpics, Item{id, item.At})
		}
	}
	for _, item := range itemsOf(document, "Blocked By External") {
		if reference(item.Text) != "" {
			epic.BlockedByExternal = append(epic.BlockedByExternal, item)
		}
	}
	return epic
}

// Closed reports whether the epic is done or superseded.
func (e *Epic) Closed() bool { return e.Status == "done" || e.Status == "superseded" }

func itemsOf(document checks.Document, heading string) []Item {
	var items []Item
	for _, item := range section(document, heading).Field("items").Items() {
		items = append(items, Item{item.Text(), document.At(item)})
	}
	return items
}
