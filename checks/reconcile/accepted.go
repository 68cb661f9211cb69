package reconcile

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/contracts"
	"github.com/validator/validator/internal/celltext"
	"github.com/validator/validator/reports"
)

// noRecord stands for the side that lacks a whole record.
const noRecord = "no such record"

// A difference is one that a list of all differences would show, in the same words. A record that is missing or
// extra has no field.
type difference struct{ key, field, expected, observed string }

// An Accepted is one row of a file of known differences.
type Accepted struct {
	At reports.Position
	// Table is empty in a file that is for one table.
	Table  string
	Reason string

	difference
}

// AcceptedColumns lists the columns that a file of known differences must have.
func AcceptedColumns() []string { return []string{"key", "field", "expected", "observed", "reason"} }

// ReadAccepted takes the known differences from the records of the file at path.
func ReadAccepted(records []data.Value, path string) ([]Accepted, error) {
	var all []Accepted
	for _, record := range records {
		row, err := readAcceptedRow(record, path)
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

func readAcceptedRow(record data.Value, path string) (Accepted, error) {
	const copyHint = "copy the row from the file that --mismatches writes, and add a column reason"
	shape := data.Shape{Names: record.Names(), Columns: true}
	cell := func(name string) string {
		if at := shape.Index(name); at >= 0 {
			return celltext.Unescape(record.Items()[at].Text())
		}
		return ""
	}
	row := Accepted{
		At:         reports.Position{Path: path, Line: record.Position(path).Line},
		Table:      cell("table"),
		Reason:     strings.TrimSpace(cell("reason")),
		difference: difference{cell("key"), cell("field"), cell("expected"), cell("observed")},
	}
	refuse := func(message, hint string) (Accepted, error) {
		return row, reports.Problemf(row.At, "%s", message).WithHint(hint)
	}
	isWholeRecord := row.field == "" && (row.expected == noRecord) != (row.observed == noRecord)
	switch {
	case row.Reason == "":
		return refuse("this accepted difference has no reason", "say why it is right, in a column named reason")
	case slices.Contains([]string{row.key, row.expected, row.observed}, reports.Redacted):
		return refuse("this accepted difference has a hidden value", "write the value itself")
	case cell("difference") == string(Duplicate):
		return refuse("a repeated key cannot be accepted", "remove the repeat, or leave it out with where")
	case isWholeRecord && row.key == "" && (row.expected == "" || row.observed == ""):
		return refuse("this accepted record has neither a key nor its values", copyHint)
	case !isWholeRecord && (row.field == "" || row.expected == "" || row.observed == ""):
		return refuse(
			"an accepted difference needs a field and both values, or \""+noRecord+"\" for one side",
			copyHint,
		)
	}
	return row, nil
}

// An acceptedSet holds the known differences of one table, and which of them have been met. Many goroutines use it.
type acceptedSet struct {
	rows   []Accepted
	places map[difference][]int
	met    []atomic.Bool
}

func newAcceptedSet(all []Accepted, c *contracts.Contract) (*acceptedSet, error) {
	set := &acceptedSet{places: map[difference][]int{}}
	for _, row := range all {
		switch {
		case c.Table != "" && row.Table == "":
			return nil, reports.Problemf(row.At, "this accepted difference names no table, and the run has several").
				WithHint("give it a column named table")
		case c.Table == "" && row.Table != "":
			return nil, reports.Problemf(row.At, "this accepted difference names a table, and the run has only one").
				WithHint("leave its table empty, or give this run a file of its own")
		case row.Table == c.Table:
			set.places[row.difference] = append(set.places[row.difference], len(set.rows))
			set.rows = append(set.rows, row)
		}
	}
	set.met = make([]atomic.Bool, len(set.rows))
	return set, nil
}

// has reports whether the difference of one field is known.
func (s *acceptedSet) has(d difference) bool {
	places := s.places[d]
	if len(places) > 0 {
		s.met[places[0]].Store(true)
	}
	return len(places) > 0
}

// take uses up one row for a difference. Rows with no key can repeat, and each copy needs a row of its own.
func (s *acceptedSet) take(d difference) bool {
	return slices.ContainsFunc(s.places[d], func(at int) bool { return s.met[at].CompareAndSwap(false, true) })
}

// acceptsRecord reports whether a missing or extra record is known: with all its values, or by its key alone.
func (r *Run) acceptsRecord(kind Difference, row record) bool {
	if len(r.accepted.rows) == 0 {
		return false
	}
	for _, values := range []string{r.rowText(row), ""} {
		d := difference{key: r.keyText(row.key)}
		d.expected, d.observed = sidesOfRecord(kind, values)
		if r.accepted.take(d) {
			return true
		}
	}
	return false
}

// sidesOfRecord puts the text of a missing or extra record on the side that has it.
func sidesOfRecord(kind Difference, text string) (expected, observed string) {
	if kind == Missing {
		return text, noRecord
	}
	return noRecord, text
}

// listAccepted returns the known differences for the report.
func (r *Run) listAccepted() []reports.AcceptedDifference {
	// A wrong value, a whole row and the key of an extra row may each hold a redacted value.
	hidden := r.Private || len(r.redacted) > 0
	hide := func(text string) string { return hiddenIf(hidden && text != "" && text != noRecord, clip(text)) }
	var listed []reports.AcceptedDifference
	for i, row := range r.accepted.rows {
		key := clip(row.key)
		if r.Private || r.keyIsRedacted() || row.expected == noRecord {
			key = hide(row.key)
		}
		listed = append(listed, reports.AcceptedDifference{
			Position: row.At,
			Key:      key,
			Field:    clip(row.field),
			Expected: hide(row.expected),
			Observed: hide(row.observed),
			Reason:   clip(row.Reason),
			Occurs:   r.accepted.met[i].Load(),
		})
	}
	return listed
}

func clip(text string) string { return reports.Clip(text, reports.ShownBytes) }
