package source

import (
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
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
	frontMatterFormat,
	textFormat,
	xlsxFormat,
	parquetFormat,
	sqliteFormat,
}

// A format reads one kind of file. It has documents, records or both, or else is a database.
type format struct {
	name       string
	extensions []string
	// documents parses a whole file, given as valid UTF-8 with no byte order mark.
	documents func(text string, limits data.Limits) ([]data.Value, error)
	// records starts reading a file as a data set. Without it, records are found in the documents.
	records func(ctx context.Context, in input) (stream, error)
	// database starts a query. Its rows are bound, and not the bytes that hold them.
	database func(ctx context.Context, from location, options Options) (*query, error)
	// hasParts is set where # after the file's name picks a sheet, table or query.
	hasParts bool
}

// An input is an open file, as a format sees it. A format's errors need not name the file.
type input struct {
	io.Reader        // the file's bytes, hashed as they are read
	name      string // the file's path
	part      string // what followed # in the path: a sheet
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

// formatOf returns the format of a location.
func formatOf(name string, options Options) (*format, error) {
	file, part := Split(name)
	implied := cmp.Or(formatByExtension(file), formats[0])
	if isPostgres(name) {
		implied = postgresFormat
	}
	if options.Format == "" || options.Format == implied.name {
		return implied, nil
	}
	var names []string
	for _, f := range formats {
		if f.database != nil { // known by its location alone, so that IsDatabase is never wrong
			continue
		}
		names = append(names, f.name)
		if f.name != options.Format {
			continue
		}
		if part != "" || implied.database != nil {
			return nil, reports.Problemf(
				reports.Position{Path: name},
				"this %s location cannot be read as %s",
				implied.name,
				f.name,
			).WithHint(
				"remove the format setting",
			)
		}
		return f, nil
	}
	return nil, reports.Problemf(
		reports.Position{Path: name},
		"unknown format %q",
		options.Format,
	).WithHint(
		suggest.Hint(options.Format, names),
	)
}

// formatByExtension returns nil for an extension that names no format.
func formatByExtension(file string) *format {
	for _, f := range formats {
		if slices.Contains(f.extensions, extension(file)) {
			return f
		}
	}
	return nil
}

// extension returns the extension that names a file's format: the one before any .gz or .zst.
func extension(name string) string {
	if compressionOf(name) != nil {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	return strings.ToLower(path.Ext(name))
}

// Known reports whether a file's extension names a format.
func Known(name string) bool { return formatByExtension(name) != nil }

// HoldsDocuments reports whether a location is judged as whole documents, and not record by record.
func HoldsDocuments(location string, options Options) bool {
	f, err := formatOf(location, options)
	return err == nil && f.documents != nil
}
