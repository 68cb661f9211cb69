package railyard

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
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
	// Prose marks the whole text of a section that has no list.
	Prose bool
}

// EpicOf reads an epic from a document in Format.
func EpicOf(document checks.Document) Epic {
	epic := Epic{
		Document:       document,
		ID:             cmp.Or(trimmed(front(document, "epic_id")), stem(document.Path)),
		Lane:           laneOf(document.Path),
		Status:         cmp.Or(strings.ToLower(trimmed(front(document, "status"))), "queued"),
		LinkedTicketID: Reference(front(document, "linked_ticket_id").Text()),
		DoneDefinition: itemsOf(document, section(document, "Done Definition")),
	}
	for _, item := range blockersOf(document, "blockedbyepic") {
		if !item.Prose {
			item.Text, _, _ = strings.Cut(item.Text, "\n") // Railyard reads an item's first line only
		}
		item.Text = Reference(item.Text)
		if item.Text != "" {
			epic.BlockedByEpics = append(epic.BlockedByEpics, item)
		}
	}
	for _, item := range blockersOf(document, "blockedbyexternal") {
		if Reference(item.Text) != "" {
			epic.BlockedByExternal = append(epic.BlockedByExternal, item)
		}
	}
	return epic
}

// Closed reports whether the epic is done or superseded.
func (e *Epic) Closed() bool { return e.Status == "done" || e.Status == "superseded" }

func itemsOf(document checks.Document, written data.Value) []Item {
	var items []Item
	for _, item := range written.Field("items").Items() {
		items = append(items, Item{Text: item.Text(), At: document.At(item)})
	}
	return items
}

var (
	notLetters  = regexp.MustCompile(`\PL+`)
	htmlComment = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// blockersOf reads more than Railyard does, so that no blocker goes unseen: each section
// whose heading starts with some letters, in any case, and its prose if it has no list.
func blockersOf(document checks.Document, letters string) (blockers []Item) {
	sections := document.Value.Field("sections")
	for i, heading := range sections.Names() {
		if !strings.HasPrefix(strings.ToLower(notLetters.ReplaceAllString(heading, "")), letters) {
			continue
		}
		written := sections.Items()[i]
		items := itemsOf(document, written)
		prose := strings.Trim(htmlComment.ReplaceAllString(written.Field("text").Text(), ""), " \t\n*_-")
		if items == nil && prose != "" {
			items = []Item{{Text: prose, At: document.At(written), Prose: true}}
		}
		blockers = append(blockers, items...)
	}
	return blockers
}
