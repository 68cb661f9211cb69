package read

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/suggest"
	"github.com/validator/validator/reports"
)

// formats lists every file format. A file whose extension is not here is read as the first.
var formats = []*format{
	jsonFormat,
	jsonLinesFormat,
	csvFormat,
	yamlFormat,
	tomlFormat,
	markdownFormat,
	railyardFormat,
}

// A format reads one kind of file. It has documents, records or both.
type format struct {
	name       string
	extensions []string
	// documents parses a whole file, given as valid UTF-8 with no byte order mark.
	documents func(text string, limits data.Limits) ([]data.Value, error)
	// records starts reading a file as a data set. Without it, records are found in the documents.
	records func(ctx context.Context, in input) (stream, error)
}

// An input is an open file, as a format sees it. A format's errors need not name the file.
type input struct {
	io.Reader        // the file's bytes, hashed as they are read
	name      string // the file's path
	part      string // what followed # in the path: a sheet, table or query
	size      int64  // the stored size, a hint for buffers
	limits    data.Limits
	Options
}

// Options says how to read a data set or document. The zero value works for a clean file.
type Options struct {
	// Format names the format, in place of the file's extension.
	Format string
	// Encoding names the encoding of a text file that is not Unicode.
	Encoding string
	// Separator parts the cells of a delimited file, in place of finding it.
	Separator string
	// Columns are the names that the contract or key uses. They find the header
	// of a table, and respell those of its columns that differ only in case or spaces.
	Columns []string
	// Derived is set for a candidate output, which may not pass off an expectation as its records.
	Derived bool
	// Getenv finds a database's address. It may be nil.
	Getenv func(name string) string
}

func formatOf(name string, options Options) (*format, error) {
	var names []string
	for _, f := range formats {
		if f.name == options.Format || options.Format == "" && slices.Contains(f.extensions, extension(name)) {
			return f, nil
		}
		names = append(names, f.name)
	}
	if options.Format != "" {
		return nil, reports.Problemf(reports.Position{Path: name}, "unknown format %q", options.Format).WithHint(suggest.Hint(options.Format, names))
	}
	return formats[0], nil
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Known reports whether a file's extension names a format.
func Known(name string) bool {
	return slices.ContainsFunc(formats, func(f *format) bool { return slices.Contains(f.extensions, extension(name)) })
}

// HoldsDocuments reports whether a location is judged as whole documents, and not record by record.
func HoldsDocuments(location string, options Options) bool {
	file, _ := Split(location)
	f, err := formatOf(file, options)
	return err == nil && f.documents != nil
}

// Split parts a location into its file and the sheet, table or query after #.
// The file is "" for a database that is not in a file.
func Split(location string) (file, part string) {
	return location, ""
}

// IsDatabase reports whether a location names rows of a database, whose values stay out of stored reports.
func IsDatabase(location string) bool {
	_, part := Split(location)
	return part != ""
}
