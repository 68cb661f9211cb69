// Package document reads the formats that are held whole (YAML, TOML, Markdown, text), and finds the records
// in a document of any format.
package document

import (
	"errors"
	"fmt"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// Formats lists the formats that this package reads.
func Formats() []stream.Format {
	return []stream.Format{
		{Name: "yaml", Extensions: []string{".yaml", ".yml"}, Documents: parseYAMLFile, Settings: Settings()},
		{Name: "toml", Extensions: []string{".toml"}, Documents: parseTOMLFile, Settings: Settings()},
		{
			Name:       "markdown",
			Extensions: []string{".md", ".markdown", ".mdown", ".mkd"},
			Documents:  markdown{readFields: usualFrontMatter}.parse,
		},
		{
			Name:       "mdx",
			Extensions: []string{".mdx"},
			Documents:  markdown{readFields: usualFrontMatter, isMDX: true}.parse,
		},
		{Name: "railyard", Documents: markdown{readFields: railyardFrontMatter}.parse},
		{Name: "front-matter", Documents: parseFrontMatterOnly},
		{Name: ChecklistFormat, Documents: parseChecklist},
		{Name: "text", Documents: parsePlainText},
	}
}

// Parse parses a file that has been decoded. It returns at least one document.
func Parse(parser stream.Parser, text string, side stream.Side, limits data.Limits) ([]data.Value, error) {
	if err := stream.CheckText(text, 1, '\n', side); err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, stream.ErrEmpty()
	}
	documents, err := parser(text, limits)
	if err == nil && len(documents) == 0 {
		return nil, reports.Problemf(reports.Position{Line: 1}, "the file is empty, but for comments").
			WithHint("write {} in it if it is meant to be, or else check the step that writes it")
	}
	return documents, blamePasting(text, err)
}

// FenceHint is the next step for a file that was saved with the marks of a Markdown code block around it.
const FenceHint = "the file is within a Markdown code fence: remove the lines of three backticks"

// blamePasting names the cause of a syntax error in text that was pasted from a page: a code fence, or an unseen
// no-break space, which YAML notices a line late.
func blamePasting(text string, err error) error {
	problem, ok := errors.AsType[*reports.Problem](err)
	if !ok || !strings.HasPrefix(problem.Message, "invalid ") {
		return err
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return problem.WithHint(FenceHint)
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if (number == problem.Line || number == problem.Line-1) && noBreakAfterKey().MatchString(line) {
			hint := fmt.Sprintf("line %d has a no-break space (U+00A0): type a plain space there", number)
			return problem.WithHint(hint)
		}
	}
	return err
}

var noBreakAfterKey = lazyregexp.New(`(?:^|[:=]) *\x{A0}`)
