package document

import (
	goldtext "github.com/yuin/goldmark/text"

	"github.com/validator/validator/checks/data"
)

// ChecklistFormat names the format that reads a Markdown file as {items}: all of its list items, under any heading.
const ChecklistFormat = "checklist"

func parseChecklist(text string, limits data.Limits) ([]data.Value, error) {
	text = withLF(text)
	whole := &section{}
	page := outline{text: text, lines: linesOf(text), open: []*section{whole}}
	if err := page.checkDepth(limits); err != nil {
		return nil, err
	}
	page.listItems(blockParser.Parse(goldtext.NewReader([]byte(text))))
	return []data.Value{data.NewObject([]string{"items"}, []data.Value{data.NewList(whole.items...)}).At(1, 1)}, nil
}
