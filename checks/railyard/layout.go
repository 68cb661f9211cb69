// Package railyard reads Railyard's tickets, epics and Runner results from
// documents, and checks what a schema of one file cannot. Reading never fails:
// what a document lacks takes Railyard's default, and its contract reports the fault.
package railyard

import (
	"cmp"
	"path"
	"regexp"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
)

// A Kind is a kind of file in Railyard's layout.
type Kind string

// The kinds of file.
const (
	KindNone   Kind = ""
	KindTicket Kind = "ticket"
	KindEpic   Kind = "epic"
	KindResult Kind = "result"
)

// Format is the name of the format that tickets and epics are read in.
const Format = "railyard"

// The sets of builtin:railyard that the checks read.
const (
	TicketSet = "tickets"
	EpicSet   = "epics"
	ResultSet = "results"
)

const resultSuffix = ".result.json"

var (
	layout = regexp.MustCompile(
		`^docs/(domain|system)/(?:inbox/([^/]*)\.md|epics/([^/]*)\.md|outbox/([^/]*)\.result\.json)$`,
	)
	// folderKinds gives the kind of each folder of a lane.
	folderKinds = map[string]Kind{"inbox": KindTicket, "epics": KindEpic, "outbox": KindResult}
)

// Classify returns the kind of the file at a clean path from the project root,
// and the id that its name gives. Outside the layout, the kind is KindNone.
func Classify(file string) (kind Kind, id string) {
	match := layout.FindStringSubmatch(file)
	if match == nil {
		return KindNone, ""
	}
	return folderKinds[path.Base(path.Dir(file))], cmp.Or(match[2:]...)
}

// laneOf returns the lane whose folder holds a file, or "".
func laneOf(file string) string {
	if match := layout.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return ""
}

// stem returns a file's name without its extension.
func stem(file string) string {
	name := path.Base(file)
	if id, ok := strings.CutSuffix(name, resultSuffix); ok {
		return id
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func front(document checks.Document, key string) data.Value {
	return document.Value.Field("front_matter").Field(key)
}

func section(document checks.Document, heading string) data.Value {
	return document.Value.Field("sections").Field(heading)
}

func trimmed(value data.Value) string { return strings.TrimSpace(value.Text()) }

// unquoted strips the spaces and backticks around a path or an id.
func unquoted(text string) string { return strings.Trim(text, "` \t") }

// Reference returns the id or the words that a text refers to, or "" where it says that there is none.
func Reference(text string) string {
	id := unquoted(text)
	switch strings.ToLower(unquoted(strings.TrimSuffix(id, "."))) {
	case "none", "null", "n/a":
		return ""
	default:
		return id
	}
}

// textsOf returns the items of a list. One that is not text is kept, as JSON, so that it cannot go unseen.
func textsOf(list data.Value) []string {
	var texts []string
	for _, item := range list.Items() {
		if item.IsText() {
			texts = append(texts, item.Text())
		} else {
			texts = append(texts, item.String())
		}
	}
	return texts
}
