package source

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
	"github.com/validator/validator/reports/suggest"
)

// A location is where a data set is.
type location struct {
	files *tree.Tree
	name  string   // as reports spell it
	file  tree.Ref // its Path is "" for a database that is not in a file
	part  string
}

const postgresPrefix = "pg:"

var postgresLocation = regexp.MustCompile(`^` + postgresPrefix + `([A-Za-z_]\w*)(?:#|$)`)

// isPostgres also takes in an address that was typed in place of pg:NAME, so that it is hidden and refused.
func isPostgres(location string) bool {
	return strings.HasPrefix(location, postgresPrefix) || strings.HasPrefix(location, "postgres://") ||
		strings.HasPrefix(location, "postgresql://")
}

// HasCells reports whether a location is a CSV file or a workbook, in which null and empty text are one.
func HasCells(location string, options Options) bool {
	file, _ := Split(location)
	f, _ := formatOf(file, options) // an unknown format is refused when it is read
	return file != "" && (f == csvFormat || f == xlsxFormat)
}

var wholeTable = regexp.MustCompile(`^(?:select \* from )?(?:public\.|main\.)?(\S+?);?$`)

// SamePart reports whether two parts of one workbook or database plainly name the same rows. No part may be any.
func SamePart(a, b string) bool {
	plain := func(part string) string {
		return wholeTable.ReplaceAllString(data.FoldName(strings.ReplaceAll(part, `"`, "")), "$1")
	}
	return a == "" || b == "" || plain(a) == plain(b)
}

// Server returns the name of the variable that holds the address of a pg: location.
func Server(location string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(location, postgresPrefix), "#")
	return name
}

// Split parts a location into its file and the sheet, table or query after #.
// The file is "" for a database that is not in a file. A # counts only right
// after the name of a workbook or database.
func Split(location string) (file, part string) {
	if isPostgres(location) {
		_, part, _ = strings.Cut(location, "#")
		return "", part
	}
	for at := indexFrom(location, 0, '#'); at < len(location); at = indexFrom(location, at+1, '#') {
		if f := formatByExtension(location[:at]); f != nil && f.hasParts {
			return location[:at], location[at+1:]
		}
	}
	return location, ""
}

// IsDatabase reports whether a location names rows of a database, whose values stay out of stored reports.
func IsDatabase(location string) bool {
	f, _ := formatOf(location, Options{})
	return f.database != nil
}

// Name returns a location as reports spell it.
func Name(files *tree.Tree, location string) string {
	file, part := Split(location)
	switch {
	case isPostgres(location) && !postgresLocation.MatchString(location):
		return postgresPrefix + "..." // an address in place of a variable's name may hold a password
	case file == "":
		return location
	case part == "":
		return files.Name(file)
	default:
		return files.Name(file) + "#" + part
	}
}

// choosePart finds a sheet or table among names, in any letter case. With no name given, there must be only one.
func choosePart(part, kind string, names []string) (int, error) {
	at := slices.Index(names, part)
	if at < 0 {
		at = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, part) })
	}
	switch {
	case at >= 0:
		return at, nil
	case len(names) == 0:
		return 0, reports.Problemf(
			reports.Position{},
			"the file has no %ss",
			kind,
		).WithHint(
			"check that the step which writes it has run",
		)
	case part != "":
		return 0, reports.Problemf(
			reports.Position{},
			"there is no %s %q",
			kind,
			part,
		).WithHint(
			suggest.Hint(part, names),
		)
	case len(names) > 1:
		return 0, reports.Problemf(
			reports.Position{},
			"the file has %d %ss: %s",
			len(names),
			kind,
			strings.Join(names, ", "),
		).
			WithHint(
				fmt.Sprintf("name one after the path, as in #%s", names[0]),
			)
	}
	return 0, nil
}
