// Package document reads the formats that are held whole (YAML, TOML, Markdown, text), and finds the records
// in a document of any format.
package document

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// Formats lists the formats that this package reads.
func Formats() []stream.Format {
	return []stream.Format{
		{Name: "yaml", Extensions: []string{".yaml", ".yml"}, Documents: parseYAML},
		{Name: "toml", Extensions: []string{".toml"}, Documents: parseTOML},
		{
			Name:       "markdown",
			Extensions: []string{".md", ".markdown"},
			Documents:  frontMatter(yamlFrontMatter).parseMarkdown,
		},
		{Name: "railyard", Documents: frontMatter(railyardFrontMatter).parseMarkdown},
		{Name: "front-matter", Documents: parseFrontMatterOnly},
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
		return nil, stream.ErrEmpty()
	}
	return documents, blameNoBreakSpace(text, err)
}

// blameNoBreakSpace names the unseen cause of a syntax error in text that was pasted from a page. YAML notices
// it a line late.
func blameNoBreakSpace(text string, err error) error {
	problem, ok := errors.AsType[*reports.Problem](err)
	if !ok || !strings.HasPrefix(problem.Message, "invalid ") {
		return err
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if (number == problem.Line || number == problem.Line-1) && noBreakAfterKey.MatchString(line) {
			return problem.WithHint(
				fmt.Sprintf("line %d has a no-break space (U+00A0): type a plain space there", number),
			)
		}
	}
	return err
}

var noBreakAfterKey = regexp.MustCompile(`(?:^|[:=]) *\x{A0}`)

// Records reads the text of a file as a data set. Each of several documents is a record.
func Records(parser stream.Parser, text io.Reader, in stream.Input) (stream.Stream, error) {
	content, err := stream.ReadAll(text, in.Limits)
	if err != nil {
		return nil, err
	}
	documents, err := Parse(parser, stream.View(content), in.Side, in.Limits)
	if err != nil {
		return nil, err
	}
	if len(documents) > 1 {
		return heldRecords(data.NewList(documents...), in.Side.IsDerived())
	}
	return heldRecords(documents[0], in.Side.IsDerived())
}

// heldRecords finds the records of a document by Railyard's rule.
func heldRecords(document data.Value, derived bool) (stream.Stream, error) {
	records, err := FindRecords(document, derived)
	if err != nil {
		return nil, err
	}
	return &stream.Rows{
		Next: func(record *data.Record) error {
			if len(records) == 0 {
				return io.EOF
			}
			*record, records = data.RecordOf(records[0]), records[1:]
			return nil
		},
		End: func() (stream.Facts, error) { return stream.Facts{Document: document}, nil },
	}, nil
}

// FindRecords takes a root array; else the records array; else the array or the one object in
// data, actual_output and expected_output. A bare object has no records.
func FindRecords(document data.Value, derived bool) ([]data.Value, error) {
	if document.Kind() == data.List {
		return document.Items(), nil
	}
	if records := document.Field("records"); records.Kind() == data.List {
		return records.Items(), nil
	}
	for _, name := range []string{"data", "actual_output", "expected_output"} {
		record := document.Field(name)
		if record.Kind() < data.List {
			continue
		}
		if derived && name != "actual_output" &&
			(name == "expected_output" || document.Field("actual_output").Kind() != data.Absent) {
			return nil, reports.Problemf(
				record.Position(""),
				"%q is not what the work produced, so it cannot be judged as the output",
				name,
			).
				WithHint(
					`keep only the real output in this file, under "records" or "actual_output"`,
				)
		}
		if record.Kind() == data.List {
			return record.Items(), nil
		}
		return []data.Value{record}, nil
	}
	return nil, nil
}
