// Package catalog describes tables as a database declares them, and pairs the names of two sides.
package catalog

import "slices"

// A Table is one table of a database, workbook or folder. Only a database declares more than its name.
type Table struct {
	// Catalog is "" but in Trino.
	Catalog string `json:"-"`
	// Schema is "" where there are no schemas.
	Schema string `json:"schema"`
	Name   string `json:"name"`
	// View is set for rows that the database computes from other tables.
	View bool `json:"view"`
	// Unversioned is set for a table that a snapshot does not hold still, such as one of MyISAM.
	Unversioned bool `json:"-"`

	// Identity is the same for one table of one running server, by whatever address and name it is reached.
	// It is "" for anything else, and is never shown.
	Identity string `json:"identity"`
	// Locations are what a one-table contract would give as its path. Together they are one data set.
	Locations []string `json:"-"`

	// Declared is set where a database declares what follows. A file has at most the names of its columns.
	Declared bool     `json:"declared"`
	Columns  []Column `json:"columns"`
	// Key lists the columns of the primary key, if there is one.
	Key []string `json:"key"`
	// Unique lists the other sets of columns in which no two rows are alike.
	Unique      [][]string   `json:"unique"`
	ForeignKeys []ForeignKey `json:"foreign_keys"`
}

// A Column is one column of a table.
type Column struct {
	Name string `json:"name"`
	// Type is the type as the database spells it.
	Type  string `json:"type"`
	Class Class  `json:"class"`
	// Emulated is set where the database has no such type, and stores a boolean as a number, or JSON or a time as text.
	Emulated bool `json:"-"`
	NotNull  bool `json:"not_null"`
}

// A Class is a family of types that hold the same kind of value.
type Class string

// The classes. A type that fits none of them is Unknown.
const (
	Unknown Class = ""
	Number  Class = "number"
	Text    Class = "text"
	Boolean Class = "boolean"
	Time    Class = "time" // a date or a timestamp
	Binary  Class = "bytes"
	JSON    Class = "JSON"
)

// A ForeignKey says that each row's Columns, unless one is null, are the ParentColumns of a row of the parent.
type ForeignKey struct {
	Columns       []string `json:"columns"`
	ParentSchema  string   `json:"parent_schema"`
	Parent        string   `json:"parent"`
	ParentColumns []string `json:"parent_columns"`
}

// QualifiedName returns schema.name, or the name alone where there are no schemas.
func (t Table) QualifiedName() string {
	if t.Schema == "" {
		return t.Name
	}
	return t.Schema + "." + t.Name
}

// WithColumns returns the table with columns of which only the names are known.
func (t Table) WithColumns(names []string) Table {
	t.Columns = make([]Column, len(names))
	for i, name := range names {
		t.Columns[i].Name = name
	}
	return t
}

// ColumnNames returns the names of the columns, in order.
func (t Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Identifiers lists the sets of columns that identify a row: the primary key, and then each unique set
// that can hold no null.
func (t Table) Identifiers() [][]string {
	var identifiers [][]string
	if len(t.Key) > 0 {
		identifiers = append(identifiers, t.Key)
	}
	for _, unique := range t.Unique {
		nullable := slices.ContainsFunc(t.Columns, func(column Column) bool {
			return !column.NotNull && slices.Contains(unique, column.Name)
		})
		if !nullable {
			identifiers = append(identifiers, unique)
		}
	}
	return identifiers
}
