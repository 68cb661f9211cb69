package schema

import (
	"slices"

	"github.com/validator/validator/checks"
	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/schema/internal/form"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// A Judge applies a Schema to one file. It belongs to one goroutine.
type Judge struct {
	schema *Schema
	path   string
	entry  *reports.Entry
	screen checks.Screen
	walker form.Walker
	shape  *data.Shape // the one that the walker knows
	// namesNoColumn is set if shape is a table's, and the schema says nothing of any column of it.
	namesNoColumn bool
	decimal       string
	marks         *expr.DecimalMarks
	// inDoubt says, for each column that was asked about, whether its 1.200 is a question.
	inDoubt []doubt
}

// Judge returns a judge for the file at path, which adds violations to entry.
func (s *Schema) Judge(path string, entry *reports.Entry, screen checks.Screen) *Judge {
	return &Judge{schema: s, path: path, entry: entry, screen: screen}
}

// Document judges one value. An error means that it could not be judged.
func (j *Judge) Document(v data.Value) error {
	if v.Kind() == data.Absent {
		return reports.Problemf(reports.Position{Path: j.path}, "there is no document to judge")
	}
	faults, err := j.walker.Judge(j.schema.root, v)
	if err != nil {
		return reports.InFile(j.path, err)
	}
	if len(faults) == 0 && (j.schema.overlooked != 0 || j.namesNoColumn) {
		return j.refuseEmptyPass(v)
	}
	for i := range faults {
		if !j.entry.Wants(faults[i].Position(j.path)) {
			j.entry.Count++
			continue
		}
		violation, guess := j.walker.Describe(&faults[i], j.path)
		if guess != "" && !j.screen.Private && !j.screen.Redacts(violation.Field) {
			violation.Hint = guess
		}
		j.entry.Add(j.screen.Apply(violation))
	}
	return nil
}

// refuseEmptyPass returns an error if a value has no fault only because the schema says nothing about it.
func (j *Judge) refuseEmptyPass(v data.Value) error {
	at := v.Position(j.path)
	if j.namesNoColumn {
		const message = "the table has none of the schema's fields, such as %q, so any row would pass"
		return reports.Problemf(reports.Position{Path: j.path}, message, j.schema.fields[0]).
			WithHint("check the names in the header, and the file's separator")
	}
	kind, _ := form.KindOf(v)
	switch {
	case kind&j.schema.overlooked == 0:
		return nil
	case j.schema.overlooked&form.ObjectKind == 0:
		return reports.Problemf(at, "this is %s, and the schema speaks only of the fields of an object", kind).
			WithHint(`add "type": "object" to the schema or, for a list of records, ` +
				`write {"type": "array", "items": ...} around it`)
	default:
		return reports.Problemf(at, "this is %s, and the schema speaks only of %s", kind, ^j.schema.overlooked).
			WithHint(`give the schema a "type"; a table or stream is judged record by record, with no "items"`)
	}
}

// Batch judges each record. An error means that one could not be judged.
func (j *Judge) Batch(batch data.Batch) error {
	records := batch.Records()
	for i := range records {
		if err := j.Document(j.valueOf(&records[i])); err != nil {
			return err
		}
		if err := j.refuseThousands(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

func (j *Judge) valueOf(record *data.Record) data.Value {
	if record.Shape == nil {
		return record.Values[0].At(record.Line, record.Column)
	}
	if record.Shape != j.shape {
		j.shape = record.Shape
		j.walker.SetColumns(j.schema.respell(j.shape))
		j.namesNoColumn = j.schema.namesNoColumnOf(j.shape)
	}
	return j.walker.Row(record)
}

// respell gives the columns of a table the schema's names, where they differ only in how they were saved.
func (s *Schema) respell(shape *data.Shape) []string {
	if !shape.Columns {
		return shape.Names
	}
	names := slices.Clone(shape.Names)
	for _, field := range s.fields {
		if at := shape.Index(field); at >= 0 && !slices.Contains(s.fields, names[at]) {
			names[at] = field
		}
	}
	return names
}

func (s *Schema) namesNoColumnOf(shape *data.Shape) bool {
	isColumn := func(field string) bool { return shape.Index(field) >= 0 }
	return s.needsColumn && shape.Columns && !slices.ContainsFunc(s.fields, isColumn) &&
		!s.root.JudgesOtherFields()
}
