package reports

import (
	"reflect"
	"slices"
	"strings"
)

// Storage says how a data set was saved. Contracts, requests and readers all use this one type.
type Storage struct {
	// Format names the format, in place of the file's extension.
	Format string `json:"format,omitempty"`
	// Encoding names the encoding of a text file that is not Unicode.
	Encoding string `json:"encoding,omitempty"`
	// Separator parts the cells of a delimited file, in place of finding it.
	Separator string `json:"separator,omitempty"`
	// Quoting says how a delimited file protects a separator within a cell.
	Quoting Quoting `json:"quoting,omitempty"`
	// HeaderRow is the line of the header, from 1, in place of finding it. What lies above it is not read.
	HeaderRow int `json:"header_row,omitzero"`
	// FooterRows is how many rows at the end are not records.
	FooterRows int `json:"footer_rows,omitzero"`
	// Columns names the columns of a table that has no header or, with HeaderRow, replaces its names.
	Columns []string `json:"columns,omitempty"`
	// Records names the field of a document that holds its records, or is "." if the document is one record.
	Records string `json:"records,omitempty"`
}

// A Quoting is a way to write a cell that holds a separator, a line end or a quote.
type Quoting string

// The ways of quoting.
const (
	// QuotingDouble puts the cell in quotes, and writes a quote in it twice.
	QuotingDouble Quoting = "double"
	// QuotingBackslash puts a backslash before such a character.
	QuotingBackslash Quoting = "backslash"
	// QuotingNone has no such cells, so a quote is an ordinary character.
	QuotingNone Quoting = "none"
)

// Given lists the settings that are given, as a contract names them.
func (s Storage) Given() []string {
	if reflect.ValueOf(s).IsZero() {
		return nil // this is asked for each file of a run, and listing the fields is slow
	}
	var names []string
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsZero() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return names
}

// Each returns a Storage for each setting that is given, with that setting alone.
func (s Storage) Each() []Storage {
	var each []Storage
	for field, value := range reflect.ValueOf(s).Fields() {
		if !value.IsZero() {
			var one Storage
			reflect.ValueOf(&one).Elem().FieldByIndex(field.Index).Set(value)
			each = append(each, one)
		}
	}
	return each
}

// Add gives s the settings of other that it lacks. It reports whether s then agrees with all of them.
func (s *Storage) Add(other Storage) bool {
	agrees := true
	for field, value := range reflect.ValueOf(other).Fields() {
		own := reflect.ValueOf(s).Elem().FieldByIndex(field.Index)
		if own.IsZero() {
			own.Set(value)
		}
		agrees = agrees && (value.IsZero() || reflect.DeepEqual(own.Interface(), value.Interface()))
	}
	return agrees
}

// Skipped says what a reader passed over in an artifact.
type Skipped struct {
	// Rows counts all rows that are not records, the header aside. Those not counted below were empty.
	Rows int `json:"skipped_rows,omitzero"`
	// TitleRows and FooterRows count the rows that held something, above the header and below the records.
	TitleRows  int `json:"title_rows,omitzero"`
	FooterRows int `json:"footer_rows,omitzero"`
	// Files lists the prose, such as a README, beside the only table of an archive.
	Files []string `json:"skipped_files,omitempty"`
	// Beside lists the fields of a document that lie beside its records.
	Beside []string `json:"skipped_fields,omitempty"`
}

// Check refuses settings that no table could have. A contract's are held to core/contract.cue before this.
func (s Storage) Check() error {
	const mostRows = 1_000_000_000
	var nowhere Position
	switch {
	case !slices.Contains([]Quoting{"", QuotingDouble, QuotingBackslash, QuotingNone}, s.Quoting):
		return Problemf(nowhere, "unknown quoting %q", s.Quoting).WithHint("write double, backslash or none")
	case min(s.HeaderRow, s.FooterRows) < 0 || max(s.HeaderRow, s.FooterRows) > mostRows:
		return Problemf(nowhere, "a count of rows is out of range").WithHint("count lines from 1")
	case s.Columns != nil && (len(s.Columns) == 0 || slices.Contains(s.Columns, "")):
		return Problemf(nowhere, "a column has no name").WithHint("name every column")
	}
	return nil
}
