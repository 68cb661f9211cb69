package ticket

import (
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// box matches the box at the start of a list item. Kiro marks a task that is
// under way with [-] or [~], and an optional one with a star after the box.
var box = lazyregexp.New(`^\[([ xX~-])\]\\?\*?(?:\s+|$)`)

// ReadChecklist returns a criterion for each box of a Markdown file, under whatever heading.
func ReadChecklist(files *tree.Tree, path string) ([]Criterion, error) {
	content, err := files.ReadFile(tree.Ref{Path: path, Role: reports.RoleArtifact})
	if err != nil {
		return nil, err
	}
	parsed, err := source.ParseOne(path, content, source.As(document.ChecklistFormat), files.Limits())
	if err != nil {
		return nil, err
	}
	return BoxesOf(parsed, path), nil
}

// BoxesOf returns a criterion for each box of a document in document.ChecklistFormat.
func BoxesOf(checklist data.Value, path string) []Criterion {
	var criteria []Criterion
	for _, item := range checklist.Field("items").Items() {
		if mark := box().FindStringSubmatch(item.Text()); mark != nil {
			text := item.Text()[len(mark[0]):]
			criteria = append(criteria, NewCriterion(text, item.Position(path), true, strings.EqualFold(mark[1], "x")))
		}
	}
	return criteria
}

// A ChecklistEdit is what a change did to the boxes of one file.
type ChecklistEdit struct {
	// Ticked holds the boxes that the change ticks, or adds with a tick. Each is a claim.
	Ticked []Criterion
	// Lost holds the open boxes of the base that the change removes or rewords.
	Lost []Criterion
}

// CompareChecklists pairs the boxes of two versions of a file by their text.
func CompareChecklists(before, after []Criterion) ChecklistEdit {
	tickedBefore := map[string]int{}
	for _, c := range before {
		if c.Ticked {
			tickedBefore[c.Text]++
		}
	}
	var edit ChecklistEdit
	remaining := map[string]int{} // the boxes that can stand for an open one of the base
	for _, c := range after {
		if c.Ticked && tickedBefore[c.Text] > 0 {
			tickedBefore[c.Text]--
			continue
		}
		remaining[c.Text]++
		if c.Ticked {
			edit.Ticked = append(edit.Ticked, c)
		}
	}
	for _, c := range before {
		switch {
		case c.Ticked:
		case remaining[c.Text] > 0:
			remaining[c.Text]--
		default:
			edit.Lost = append(edit.Lost, c)
		}
	}
	return edit
}
