package document

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// Settings names the settings of a format whose documents may hold records.
func Settings() []string { return []string{"records"} }

// wholeDocument is the value of the setting records that makes one record of the document itself.
const wholeDocument = "."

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
	document := documents[0]
	if len(documents) > 1 {
		document = data.NewList(documents...)
	}
	records, facts, err := FindRecords(document, in.Options)
	if err != nil {
		return nil, err
	}
	return &stream.Rows{
		Next: func(record *data.Record) error {
			if len(records) == 0 {
				return io.EOF
			}
			*record = data.RecordOf(records[0])
			records = records[1:]
			return nil
		},
		End: func() (stream.Facts, error) { return facts, nil },
	}, nil
}

// FindRecords takes a root array, or else the array or the one object in a field. A bare object has no records.
// Other fields beside that one would be left out, so they are an error unless the options allow them.
func FindRecords(document data.Value, options stream.Options) ([]data.Value, stream.Facts, error) {
	facts := stream.Facts{Document: document}
	if options.Records == wholeDocument && document.Kind() == data.Object {
		return []data.Value{document}, facts, nil
	}
	if options.Records == "" && document.Kind() != data.Object {
		return document.Items(), facts, nil
	}
	if path := nestedRecords(document, options.Records); path != nil {
		records := document
		for depth, step := range path {
			for _, other := range records.Names() {
				if other != step.Name {
					beside := slices.Concat(path[:depth], data.FieldPath(other))
					facts.Skipped.Beside = append(facts.Skipped.Beside, beside.String())
				}
			}
			records = records.Field(step.Name)
		}
		return asRecords(records), facts, nil
	}
	name, err := recordsField(document, options)
	if name == "" {
		return nil, facts, err
	}
	for i, other := range document.Names() {
		switch {
		case other == name || options.Beside == stream.BesideJudged:
		case options.Records != "" || options.Beside == stream.BesideRailyard && isRailyardWrapper(other):
			facts.Skipped.Beside = append(facts.Skipped.Beside, other)
		default:
			return nil, facts, errBeside(other, document.Items()[i], name, options.Side)
		}
	}
	return asRecords(document.Field(name)), facts, nil
}

// asRecords returns the items of a list, or an object as the only record.
func asRecords(value data.Value) []data.Value {
	if value.Kind() == data.List {
		return value.Items()
	}
	return []data.Value{value}
}

// nestedRecords returns the setting records as a path, such as hits.hits, if that leads through objects to records.
// It returns nil if a field of the document has that very name.
func nestedRecords(document data.Value, setting string) data.Path {
	path, err := data.ParsePath(setting)
	if err != nil || len(path) < 2 || document.Field(setting).Kind() != data.Absent {
		return nil
	}
	for _, step := range path {
		if step.Name == "" {
			return nil
		}
		document = document.Field(step.Name)
	}
	if document.Kind() < data.List {
		return nil
	}
	return path
}

// recordsField returns the name of the field that holds the records, or "". Without the setting it follows
// Railyard: the array in records, or else what is in data, actual_output or expected_output.
func recordsField(document data.Value, options stream.Options) (string, error) {
	holdsRecords := func(name string) bool { return document.Field(name).Kind() >= data.List }
	if name := options.Records; name != "" && !holdsRecords(name) {
		const message = "the setting records is %q, and no such field holds any"
		return "", reports.Problemf(document.Position(""), message, name).
			WithHint(cmp.Or(suggest.Hint(name, document.Names()), "remove the setting"))
	} else if name != "" {
		return name, nil
	}
	if document.Field("records").Kind() == data.List {
		return "records", nil
	}
	names := []string{"data", "actual_output", "expected_output"}
	at := slices.IndexFunc(names, holdsRecords)
	if at < 0 {
		return "", nil
	}
	name := names[at]
	hasActual := document.Field("actual_output").Kind() != data.Absent
	if options.Side.IsDerived() && (name == "expected_output" || name == "data" && hasActual) {
		const message = "%q is not what the work produced, so it cannot be judged as the output"
		return "", reports.Problemf(document.Field(name).Position(""), message, name).
			WithHint(`keep only the real output in this file, under "records" or "actual_output"`)
	}
	return name, nil
}

// isRailyardWrapper reports whether a field is one that Railyard's artifacts describe their records with.
func isRailyardWrapper(name string) bool {
	wrappers := []string{"artifact_kind", "description", "columns", "expected_output"}
	return strings.HasPrefix(name, "_") || slices.Contains(wrappers, name)
}

func errBeside(name string, value data.Value, recordsName string, side stream.Side) error {
	const message = "the field %q lies beside the records in %q, and nothing would judge it"
	return reports.Problemf(value.Position(""), message, name, recordsName).
		WithHint(
			"to read those records alone, write " + side.Setting("records", recordsName) +
				`; to read the whole document as one record, make that "` + wholeDocument + `"`,
		)
}
