package ticket

import (
	"path"
	"strings"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/reports"
)

// BoxesCheck is what CheckBoxes reports.
func BoxesCheck() *checks.Check {
	return &checks.Check{
		ID:    "acceptance_ticked",
		Title: "a ticket that is done has no unticked acceptance box",
		Fix:   "meet the check and tick its box, or set runner_status to partial",
		Doc:   "From medium risk up. A check that was removed since the base is an edit of the terms.",
	}
}

// CheckBoxes fails each box of a ticket that is not ticked although its result says done, from medium risk up.
func CheckBoxes(part *reports.Part, t *Ticket, result *Result) {
	if !result.IsDone() || !t.Risk.AtLeast(contracts.Medium) {
		return
	}
	rule := BoxesCheck().Rule()
	for _, c := range t.Criteria {
		if c.Box {
			part.Tally.Checked(rule, t.Path)
		}
		if c.Box && !c.Ticked {
			part.Tally.Add(rule, reports.Failed, reports.Violation{
				Position: c.At, Key: t.ID, Message: "the result says done, and this is not ticked: " + c.Text,
			})
		}
	}
}

// citation matches a file name with an extension, and the line or anchor that may follow it.
var citation = lazyregexp.New(`^([^\s:#*?$=]*[^\s:#*?$=/.]\.[a-z][a-z0-9]{0,7})(?:[:#].*)?$`)

// CitedFiles returns the files that an entry of a result's evidence cites: the
// entry itself if it is one file name, and else each word with a slash and an extension.
func CitedFiles(entry string) []string {
	var names []string
	words := strings.Fields(entry)
	for _, word := range words {
		word = strings.TrimRight(strings.TrimLeft(word, "`\"'([<"), "`\"')]>,;.")
		first, _, hasFolder := strings.Cut(word, "/")
		isWebAddress := hasFolder && strings.Contains(strings.TrimLeft(first, "."), ".")
		match := citation().FindStringSubmatch(word)
		if match != nil && (len(words) == 1 || hasFolder) && !isWebAddress {
			names = append(names, path.Clean(match[1]))
		}
	}
	return names
}
