package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source/csv"
	"github.com/validator/validator/internal/source/document"
	"github.com/validator/validator/internal/source/json"
	"github.com/validator/validator/internal/source/parquet"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/xlsx"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// formats lists every format of file. A database is not one: it is known by its location alone.
var formats = slices.Concat(
	json.Formats(),
	document.Formats(),
	[]stream.Format{csv.Format(), xlsx.Format(), parquet.Format()},
)

func formatNames() []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}

func formatNamed(name string) (stream.Format, bool) {
	for _, format := range formats {
		if format.Name == name {
			return format, true
		}
	}
	return stream.Format{}, false
}

// formatOfFile returns the format that a file's name implies.
func formatOfFile(file string) (stream.Format, bool) {
	for _, format := range formats {
		if glob.MatchAny(format.Files, strings.TrimLeft(file, "/")) {
			return format, true
		}
	}
	extension := stream.Extension(file)
	for _, format := range formats {
		if slices.Contains(format.Extensions, extension) {
			return format, true
		}
	}
	return stream.Format{}, false
}

// format returns the format in which to read a location, or says why it cannot be read so.
// That of a database or an archive has only a name.
func (l Location) format(options Options) (stream.Format, error) {
	format, err := l.chooseFormat(options)
	if err != nil || isZip(l.File) { // the member of an archive takes the settings
		return format, err
	}
	for _, setting := range options.Given() {
		takes := setting == "format" || slices.Contains(format.Settings, setting)
		if setting == "encoding" {
			// Files that are checked together share one encoding, and only some of them may be text.
			takes = !format.IsBinary && !l.IsDatabase() || options.Side.Role == reports.RoleArtifact
		}
		if !takes {
			at := reports.Position{Path: l.String()}
			return format, reports.Problemf(at, "the setting %s has no effect on %s", setting, format.Name).
				WithHint("remove it, or give it only to the data that it describes")
		}
	}
	return format, nil
}

func (l Location) chooseFormat(options Options) (stream.Format, error) {
	if err := l.Check(); err != nil {
		return stream.Format{}, err
	}
	at := reports.Position{Path: l.String()}
	if l.IsDatabase() {
		if options.Format != "" && options.Format != sql.Kind(l.Scheme) {
			return stream.Format{}, reports.Problemf(at, "a database cannot be read as %s", options.Format).
				WithHint("remove the format setting")
		}
		return stream.Format{Name: sql.Kind(l.Scheme)}, nil
	}
	if isZip(l.File) {
		return stream.Format{Name: "zip"}, nil
	}
	name := cmp.Or(l.Format, options.Format)
	if name == "" {
		format, known := formatOfFile(l.File)
		if !known {
			return format, l.errUnknownFormat()
		}
		return format, nil
	}
	format, known := formatNamed(name)
	switch {
	case !known:
		return format, reports.Problemf(at, "unknown format %q", name).WithHint(suggest.Hint(name, formatNames()))
	case options.Format != "" && options.Format != name:
		return format, reports.Problemf(
			at,
			"the location says %s, and the format setting says %s",
			name,
			options.Format,
		).
			WithHint(
				"remove one of them",
			)
	case l.Part != "" && !format.HasParts:
		return format, reports.Problemf(at, "a location with a part after # cannot be read as %s", name).
			WithHint("remove the format setting")
	}
	return format, nil
}

// errUnknownFormat refuses a location that nothing gives a format.
func (l Location) errUnknownFormat() error {
	at := reports.Position{Path: l.String()}
	if scheme := schemeOf(l.File); scheme != "" {
		return errUnknownScheme(at, scheme)
	}
	if isStandardInput(l.File) {
		return reports.Problemf(at, "standard input has no extension to give its format").
			WithHint("put the format before it, as in csv:- or jsonl:-")
	}
	message := "the file's name has no extension, so its format is not known"
	if extension := stream.Extension(l.File); extension != "" {
		message = fmt.Sprintf("the extension %s names no format that can be read", extension)
	}
	if slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, stream.Extension(l.File)) {
		return reports.Problemf(at, "%s", message).WithHint("save the workbook as .xlsx")
	}
	return reports.Problemf(at, "%s", message).WithHint(fmt.Sprintf(
		`put the format before the path, as in json:%s, or write format: "json" in the contract; the formats are %s`,
		l.File, strings.Join(formatNames(), ", ")))
}
