package source

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// Documents reads and binds a file, and returns its documents: at least one.
func Documents(files *tree.Tree, ref tree.Ref, options Options) ([]data.Value, error) {
	name := Name(files, ref.Path)
	if _, err := documentFormat(name, options); err != nil {
		return nil, err
	}
	content, err := files.ReadFile(ref)
	if err != nil {
		return nil, err
	}
	return Parse(name, content, options, files.Limits())
}

// Parse returns the documents in the content of a file: at least one. They may point into content.
func Parse(name string, content []byte, options Options, limits data.Limits) ([]data.Value, error) {
	f, err := documentFormat(name, options)
	if err != nil {
		return nil, err
	}
	content, err = decompressAll(name, content, limits)
	if err != nil {
		return nil, reports.InFile(name, err)
	}
	documents, err := f.parse(content, options, limits)
	return documents, reports.InFile(name, err)
}

func documentFormat(name string, options Options) (*format, error) {
	f, err := formatOf(name, options)
	if err == nil && f.documents == nil {
		err = reports.Problemf(
			reports.Position{Path: name},
			"the format %s holds records, and a document is needed here",
			f.name,
		).WithHint(
			"name a JSON, YAML, TOML or Markdown file",
		)
	}
	return f, err
}

// ParseOne is Parse for a file that must hold exactly one document.
func ParseOne(name string, content []byte, options Options, limits data.Limits) (data.Value, error) {
	documents, err := Parse(name, content, options, limits)
	if err != nil {
		return data.Value{}, err
	}
	if len(documents) > 1 {
		return data.Value{}, reports.Problemf(
			documents[1].Position(name),
			"a second document starts here",
		).WithHint(
			"keep one document in this file",
		)
	}
	return documents[0], nil
}

func (f *format) parse(content []byte, options Options, limits data.Limits) ([]data.Value, error) {
	text, err := decodeAll(content, options.Encoding)
	if err != nil {
		return nil, err
	}
	return f.parseText(text, limits)
}

// parseText parses a file that has been decoded.
func (f *format) parseText(text string, limits data.Limits) ([]data.Value, error) {
	if err := checkText(text, 1, '\n'); err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errEmpty()
	}
	documents, err := f.documents(text, limits)
	if err == nil && len(documents) == 0 {
		return nil, errEmpty()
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

func errEmpty() error {
	return reports.Problemf(
		reports.Position{Line: 1},
		"the file is empty",
	).WithHint(
		"check that the step which writes it has run",
	)
}

// readAll returns the rest of a file that must be held whole.
func readAll(from io.Reader, limits data.Limits) ([]byte, error) {
	limit := limits.Of(data.DocumentBytes)
	content, err := io.ReadAll(io.LimitReader(from, int64(limit)+1))
	if err == nil && len(content) > limit {
		return nil, limits.Exceeded(data.DocumentBytes, reports.Position{}, "the file is too large to hold whole")
	}
	return content, err
}

// documentRecords reads a document format as a data set. Each of several documents is a record.
func (f *format) documentRecords(in input) (stream, error) {
	text, err := in.text()
	if err != nil {
		return nil, err
	}
	return f.textRecords(text, in)
}

// textRecords is documentRecords for a file that is being decoded already.
func (f *format) textRecords(text io.Reader, in input) (stream, error) {
	content, err := readAll(text, in.limits)
	if err != nil {
		return nil, err
	}
	documents, err := f.parseText(view(content), in.limits)
	if err != nil {
		return nil, err
	}
	if len(documents) > 1 {
		return heldRecords(data.NewList(documents...), in.Derived)
	}
	return heldRecords(documents[0], in.Derived)
}

// heldRecords finds the records of a document by Railyard's rule.
func heldRecords(document data.Value, derived bool) (stream, error) {
	records, err := findRecords(document, derived)
	if err != nil {
		return nil, err
	}
	return &rowStream{
		next: func(record *data.Record) error {
			if len(records) == 0 {
				return io.EOF
			}
			*record, records = data.RecordOf(records[0]), records[1:]
			return nil
		},
		end: func() (Facts, error) { return Facts{Document: document}, nil },
	}, nil
}

// findRecords takes a root array; else the records array; else the array or the one object in
// data, actual_output and expected_output. A bare object has no records.
func findRecords(document data.Value, derived bool) ([]data.Value, error) {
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
