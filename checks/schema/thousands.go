package schema

import (
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/expr"
	"github.com/validator/validator/reports"
)

// SetDecimal tells the judge of the decimal mark that the file is declared to have: ".", "," or "" for none,
// and of the marks that it shows.
func (j *Judge) SetDecimal(declared string, marks *expr.DecimalMarks) {
	j.decimal = declared
	j.marks = marks
}

// A doubt says whether a column's 1.200 is a question.
type doubt uint8

const (
	notAsked doubt = iota
	doubted
	undoubted
)

// doubts reports whether the table has a decimal comma that makes a question of 1.200 in a column.
func (j *Judge) doubts(shape *data.Shape, column int) (bool, error) {
	if len(j.inDoubt) != len(shape.Names) {
		j.inDoubt = make([]doubt, len(shape.Names))
	}
	if j.inDoubt[column] == notAsked {
		comma, err := j.marks.CommaAgainst(shape.Names[column])
		if err != nil {
			return false, err
		}
		j.inDoubt[column] = undoubted
		if comma != nil {
			j.inDoubt[column] = doubted
		}
	}
	return j.inDoubt[column] == doubted, nil
}

// refuseThousands returns an error if a row of a table that shows a decimal comma meets the schema only because a
// cell such as 1.200 is read as 1.2, and not as 1200.
func (j *Judge) refuseThousands(record *data.Record) error {
	if j.decimal == "." || record.Shape == nil || !record.Shape.Columns {
		return nil
	}
	if !slices.ContainsFunc(record.Values, mayBeThousands) {
		return nil
	}
	isCommaRow := j.decimal == "," || slices.ContainsFunc(record.Values, expr.HasDecimalComma)
	for column, cell := range record.Values {
		if !mayBeThousands(cell) {
			continue
		}
		if !isCommaRow {
			inDoubt, err := j.doubts(record.Shape, column)
			if err != nil {
				return err
			}
			if !inDoubt {
				continue
			}
		}
		thousands := strings.Replace(cell.Text(), ".", "", 1)
		if j.acceptsNumber(*record, column, cell.Text()) && !j.acceptsNumber(*record, column, thousands) {
			const message = "column %d meets the schema only if its point is a decimal mark, " +
				"and the table has decimal commas"
			return reports.Problemf(record.Position(j.path), message, column+1).WithHint(
				`if it is one, declare that with --decimal . or derived: decimal: "."; ` +
					"if it parts thousands, the schema refuses the value")
		}
	}
	return nil
}

// leaveThreePlaces marks the rows that refuseThousands must see.
func (j *Judge) leaveThreePlaces(batch *data.Batch, left []bool) {
	if j.decimal == "." || !batch.Shape().Columns {
		return
	}
	for column := range batch.Shape().Names {
		texts := batch.Texts(column, &j.texts)
		for row, text := range texts.Text {
			if hasThreePlaces(text) {
				left[row] = true
			}
		}
	}
}

// hasThreePlaces is a quick test that every such cell passes: it has a point before its last three bytes.
func hasThreePlaces(text string) bool {
	// A shorter text is tested at its start, since a branch on its length would often be mispredicted.
	return text != "" && text[max(len(text)-len(".000"), 0)] == '.'
}

func mayBeThousands(cell data.Value) bool {
	if cell.Kind() != data.Cell || !hasThreePlaces(cell.Text()) || !expr.MayBeThousands(cell.Text()) {
		return false
	}
	_, isNumber := data.ParsePlain(cell.Text())
	return isNumber
}

// acceptsNumber reports whether a row meets the schema with a number in one of its columns.
func (j *Judge) acceptsNumber(row data.Record, column int, number string) bool {
	row.Values = slices.Clone(row.Values)
	row.Values[column] = data.Scalar(data.Number, number)
	faults, err := j.walker.Judge(j.schema.root, j.valueOf(&row))
	return err == nil && len(faults) == 0
}
