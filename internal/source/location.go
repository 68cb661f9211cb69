package source

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A Location says where a data set is. It has one of these forms:
//
//	[FORMAT:]FILE[#PART]    csv:export.dat, book.xlsx#Orders, app.db#SELECT ...
//	SCHEME:VARIABLE[#PART]  pg:DATABASE_URL#public.orders
//
// Reports and requests store what String returns, which parses to the same location.
type Location struct {
	// Scheme names a kind of database server, and Variable the environment variable that holds its address.
	Scheme, Variable string
	// Format is the format that was written before the file, if any.
	Format string
	// File is a path, folder or pattern. It is "" for a server.
	File string
	// Part is the sheet, table or query after #. With none, the location stands for all that it holds.
	Part string

	// refused is set for an address, which may hold a password. Nothing of it is kept but its scheme.
	refused bool
}

var (
	// A scheme has two letters or more, so that a Windows drive is not one.
	schemePrefix = lazyregexp.New(`^[A-Za-z][A-Za-z0-9+]+:`)
	variableName = lazyregexp.New(`^[A-Za-z_]\w*$`)
	// address matches the ways to write where a server is: a URL, user:password@host, and key=value pairs.
	address = lazyregexp.New(`(?i)\w\w:/[/\\]|^[^/\\]{2,}:.*@|^\w:[^/\\].*@|(^|[\s;?&])(password|passwd|pwd)\s*=`)
	// oracleAddress matches user/password@host:port and user/password@//host.
	oracleAddress = lazyregexp.New(`^\w+/[^/\\]+@(//|[\w.-]+:\d+($|[/:]))`)
	// urlWithPassword also finds an address after a #, where a query may hold the other forms.
	urlWithPassword = lazyregexp.New(`://[^/\s]*:\S*@`)
)

// hiddenAddress stands in reports for an address that was typed in place of a location.
const hiddenAddress = "..."

func schemeOf(text string) string { return strings.TrimSuffix(schemePrefix().FindString(text), ":") }

// ParseLocation parses a location. Any text parses: Check says whether it can be read.
func ParseLocation(text string) Location {
	// A run may name thousands of files, and few have a character that an address, a format or a part needs.
	if !strings.ContainsAny(text, ":@=#") && text != hiddenAddress {
		return Location{File: text}
	}
	prefix := schemeOf(text)
	rest := text
	if prefix != "" {
		rest = text[len(prefix)+1:]
	}
	refusal := Location{Scheme: prefix, refused: true}
	if urlWithPassword().MatchString(text) || rest == hiddenAddress {
		return refusal
	}
	if sql.IsScheme(prefix) {
		variable, part, _ := strings.Cut(rest, "#")
		if !variableName().MatchString(variable) {
			return refusal
		}
		return Location{Scheme: prefix, Variable: variable, Part: part}
	}
	location := Location{File: text}
	if _, isFormat := formatNamed(prefix); isFormat && rest != "" {
		location = Location{Format: prefix, File: rest}
	}
	location.File, location.Part = location.cutPart()
	if address().MatchString(location.File) || oracleAddress().MatchString(location.File) {
		if !strings.HasPrefix(rest, "/") {
			refusal.Scheme = "" // what stands before the colon may be a user's name
		}
		return refusal
	}
	return location
}

// WithoutAddress returns a typed path as it is or, if it is a server's address, in a form that holds no password.
func WithoutAddress(path string) string {
	if location := ParseLocation(path); location.refused {
		return location.String()
	}
	return path
}

// WithoutPassword is WithoutAddress for text that need not be a path. It hides only a URL with a password.
func WithoutPassword(text string) string {
	if urlWithPassword().MatchString(text) {
		return WithoutAddress(text)
	}
	return text
}

// cutPart cuts File at the first # that follows the name of a workbook, archive or database.
// Any other # is in the name.
func (l Location) cutPart() (file, part string) {
	for at, char := range l.File {
		if char != '#' {
			continue
		}
		before := Location{Format: l.Format, File: l.File[:at]}
		if before.HasParts() {
			return before.File, l.File[at+1:]
		}
	}
	return l.File, ""
}

// In returns the location with its file spelt as reports spell it.
func (l Location) In(files *tree.Tree) Location {
	if l.File != "" {
		l.File = files.Name(l.File)
	}
	return l
}

// String spells the location. It never holds a password.
func (l Location) String() string {
	text := l.File
	switch {
	case l.refused && l.Scheme == "":
		return hiddenAddress
	case l.refused:
		return l.Scheme + ":" + hiddenAddress
	case l.Scheme != "":
		text = l.Scheme + ":" + l.Variable
	case l.Format != "":
		text = l.Format + ":" + l.File
	}
	if l.Part != "" {
		text += "#" + l.Part
	}
	return text
}

// Name returns a location as reports spell it.
func Name(files *tree.Tree, location string) string {
	return ParseLocation(location).In(files).String()
}

// locate parses the location of a data set that is about to be read. It refuses one that is also the name of a
// file, since a pattern may have found that file, and something else would be judged in its place.
func locate(files *tree.Tree, ref tree.Ref) (Location, error) {
	location := ParseLocation(ref.Path).In(files)
	if location.refused || location == (Location{File: location.File}) {
		return location, nil
	}
	ref.Path = location.String()
	if _, err := files.Stat(ref); err != nil {
		return location, nil //nolint:nilerr // there is no such file
	}
	at := reports.Position{Path: ref.Path}
	return location, reports.Problemf(at, "this is the name of a file, and also a location that means something else").
		WithHint("rename the file, so that it has no : or #")
}

// Check refuses an address that was typed in place of a location.
func (l Location) Check() error {
	if !l.refused {
		return nil
	}
	at := reports.Position{Path: l.String()}
	scheme := sql.SchemeFor(l.Scheme)
	if scheme == "" && l.Scheme != "" {
		return errUnknownScheme(at, l.Scheme)
	}
	return reports.Problemf(at, "a location takes the name of an environment variable, and not a server's address").
		WithHint(fmt.Sprintf("put the address in a variable, and write %s:DATABASE_URL#orders", cmp.Or(scheme, "pg")))
}

func errUnknownScheme(at reports.Position, scheme string) error {
	return reports.Problemf(at, "unknown scheme %q", scheme).WithHint(fmt.Sprintf(
		"before a colon, write a kind of database (%s) or a format (%s); copy any other data to a file first",
		strings.Join(sql.Schemes(), ", "), strings.Join(formatNames(), ", ")))
}

// IsDatabase reports whether the location names rows of a database, whose values stay out of stored reports.
func (l Location) IsDatabase() bool {
	return l.Scheme != "" || l.refused || l.Format == "" && sql.IsFile(l.File)
}

// HasParts reports whether the location is in something that can hold several tables, of which # picks one.
func (l Location) HasParts() bool {
	format, named := formatNamed(l.Format)
	if !named {
		format, _ = formatOfFile(l.File)
	}
	return format.HasParts || l.IsDatabase() || isZip(l.File)
}

// IsKnown reports whether the location says by itself how to read it.
func (l Location) IsKnown() bool {
	_, err := l.format(Options{})
	return err == nil
}

// HoldsDocuments reports whether the location is judged as whole documents, and not record by record.
func (l Location) HoldsDocuments(options Options) bool {
	format, _ := l.format(options) // an unknown format is refused when it is read
	return format.Documents != nil
}

// HasCells reports whether the location may give cells, in which null and empty text are one:
// CSV files, workbooks and name=value folders do.
func (l Location) HasCells(options Options) bool {
	format, _ := l.format(options) // an unknown format is refused when it is read
	return format.HasCells || isZip(l.File) || !l.IsDatabase() && len(partitionsOf(l.File, l.File, options)) > 0
}

// database returns what the package sql needs to read the location. file names its file, if it has one.
func (l Location) database(files *tree.Tree, file tree.Ref) sql.Location {
	return sql.Location{
		Name:     l.String(),
		Scheme:   l.Scheme,
		Variable: l.Variable,
		Files:    files,
		File:     file,
		Part:     l.Part,
	}
}

var wholeTable = lazyregexp.New(`^(?:select \* from )?(?:public\.|main\.)?(\S+?);?$`)

// SamePart reports whether two parts of one workbook, archive or database plainly name the same rows.
// No part may be any.
func SamePart(a, b string) bool {
	plain := func(part string) string {
		return wholeTable().ReplaceAllString(data.FoldName(strings.ReplaceAll(part, `"`, "")), "$1")
	}
	// The member of an archive may be named without its extension, and a workbook in it without its sheet.
	isShortFor := func(short, long string) bool {
		return short == "" || stem(long) == short ||
			strings.HasPrefix(strings.ToLower(long), strings.ToLower(short)+"#")
	}
	return isShortFor(a, b) || isShortFor(b, a) || plain(a) == plain(b)
}
