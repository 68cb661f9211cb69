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
	sieve  form.Sieve
	shape  *data.Shape // the one that the walker knows
	// namesNoColumn is set if shape is a table's, and the schema says nothing of any column of it.
	namesNoColumn bool
	decimal       string
	marks         *expr.DecimalMarks
	// inDoubt says, for each column that was asked about, whether its 1.200 is a question.
	inDoubt []doubt
	// isMostlyWrong is set if most rows of the last batch had a fault. Sifting the next would then clear few.
	isMostlyWrong bool

	// These are room for one record and one column.
	record data.Record
	texts  data.Texts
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
	for batch.Len() > 0 {
		var alike data.Batch
		alike, batch = batch.Cut(batch.Len())
		if err := j.judgeAlike(&alike); err != nil {
			return err
		}
	}
	return nil
}

// judgeAlike judges records that share a shape.
func (j *Judge) judgeAlike(batch *data.Batch) error {
	left := j.sift(batch)
	faultsBefore := j.entry.Count
	var err error
	if left == nil {
		err = j.judgeAll(batch)
	} else {
		err = j.judgeLeft(batch, left)
	}
	j.isMostlyWrong = j.entry.Count-faultsBefore > batch.Len()/2
	return err
}

// fewRows is too few to be worth going over by column.
const fewRows = 8

// sift marks the rows that may have a fault. It returns nil if any may.
func (j *Judge) sift(batch *data.Batch) []bool {
	if batch.Shape() == nil || batch.Len() <= fewRows || j.isMostlyWrong {
		return nil
	}
	j.useShape(batch.Shape())
	if j.namesNoColumn || j.schema.overlooked&form.ObjectKind != 0 {
		return nil
	}
	return j.sieve.Sift(&j.walker, j.schema.root, batch)
}

func (j *Judge) judgeAll(batch *data.Batch) error {
	records := batch.Records()
	for i := range records {
		if err := j.judgeRecord(&records[i]); err != nil {
			return err
		}
	}
	return nil
}

func (j *Judge) judgeLeft(batch *data.Batch, left []bool) error {
	j.leaveThreePlaces(batch, left)
	for row, isLeft := range left {
		if !isLeft {
			continue
		}
		if err := j.judgeRecord(batch.Record(row, &j.record)); err != nil {
			return err
		}
	}
	return nil
}

func (j *Judge) judgeRecord(record *data.Record) error {
	if err := j.Document(j.valueOf(record)); err != nil {
		return err
	}
	return j.refuseThousands(record)
}

func (j *Judge) valueOf(record *data.Record) data.Value {
	if record.Shape == nil {
		return record.Values[0].At(record.Line, record.Column)
	}
	j.useShape(record.Shape)
	return j.walker.Row(record)
}

func (j *Judge) useShape(shape *data.Shape) {
	if shape != j.shape {
		j.shape = shape
		j.walker.SetColumns(j.schema.respell(shape))
		j.namesNoColumn = j.schema.namesNoColumnOf(shape)
	}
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
