package data

import (
	"slices"
	"strings"

	"github.com/validator/validator/reports"
)

// A Shape names the values of records. Records share one Shape for as long as
// they can, so a consumer looks names up once per Shape, by its address. A Shape never changes.
type Shape struct {
	Names []string
	// Columns is set for a table, where every record has every name. In a stream
	// of objects the names are those seen so far, in no stable order, and a
	// record holds an absent value for each one that it lacks.
	Columns bool
	// Repeats lists the columns that were numbered, since another has the same header.
	Repeats []Repeat
}

// A Repeat is a column whose header, Written, is another's too. Name is what records call it.
type Repeat struct{ Written, Name string }

// A Record is one row of a table, or one item of a stream.
type Record struct {
	// Shape is nil for an item that is not an object; Values then holds that item alone.
	Shape  *Shape
	Values []Value
	// Line and Column say where the record starts. A spreadsheet or Parquet row
	// has its number as its line; a database row has none.
	Line, Column int
}

// RecordOf returns a value as a record.
func RecordOf(v Value) Record {
	at := v.Position("")
	if v.Kind() != Object {
		return Record{Values: []Value{v}, Line: at.Line, Column: at.Column}
	}
	return Record{Shape: &Shape{Names: v.Names()}, Values: v.Items(), Line: at.Line, Column: at.Column}
}

// Position returns where the record starts in the file at path.
func (r *Record) Position(path string) reports.Position {
	return reports.Position{Path: path, Line: r.Line, Column: r.Column}
}

// Value returns the record as one value, with its fields in a stable order. It allocates.
func (r *Record) Value() Value {
	if r.Shape == nil {
		return r.Values[0]
	}
	order := make([]int, 0, len(r.Values))
	for i, value := range r.Values {
		if value.Kind() != Absent {
			order = append(order, i)
		}
	}
	if !r.Shape.Columns {
		slices.SortFunc(order, func(a, b int) int {
			if byPlace := r.Values[a].Position("").Compare(r.Values[b].Position("")); byPlace != 0 {
				return byPlace
			}
			return strings.Compare(r.Shape.Names[a], r.Shape.Names[b])
		})
	}
	names, items := make([]string, len(order)), make([]Value, len(order))
	for i, from := range order {
		names[i], items[i] = r.Shape.Names[from], r.Values[from]
		if items[i].line == 0 {
			items[i] = items[i].At(r.Line, 0)
		}
	}
	return NewObject(names, items).At(r.Line, r.Column)
}

// FoldName returns the form in which two column headers are the same:
// letter case and stray spaces are how a file was saved, not what it says.
func FoldName(name string) string {
	return strings.ToLower(strings.Join(strings.Fields(name), " "))
}

// Index returns the place of a name among a record's values, or -1.
// A table's columns answer to any letter case.
func (s *Shape) Index(name string) int {
	at := slices.Index(s.Names, name)
	if at < 0 && s.Columns {
		folded := FoldName(name)
		at = slices.IndexFunc(s.Names, func(column string) bool { return FoldName(column) == folded })
	}
	return at
}

// Indexer returns a function that does what Index does, for a caller that looks up many names.
func (s *Shape) Indexer() func(name string) int {
	const scannedNames = 16 // so few are found sooner than they are put in a map
	if len(s.Names) <= scannedNames {
		return s.Index
	}
	exact := make(map[string]int, len(s.Names))
	folded := map[string]int{}
	for at, name := range slices.Backward(s.Names) {
		exact[name] = at
		if s.Columns {
			folded[FoldName(name)] = at
		}
	}
	return func(name string) int {
		if at, found := exact[name]; found {
			return at
		}
		if at, found := folded[FoldName(name)]; found {
			return at
		}
		return -1
	}
}
