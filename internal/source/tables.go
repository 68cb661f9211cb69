package source

import (
	"path"
	"strings"

	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/xlsx"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A Table is one of the tables in a workbook, an archive or a folder.
type Table struct {
	Name string
	// Locations are what a one-table contract would give as its path. Together they are one data set.
	Locations []string
}

// A Listing is what a location holds.
type Listing struct {
	Tables []Table
	// Several is set for a folder of tables, and for a workbook or archive that has more than one.
	Several bool
	// Prose lists the files that are plainly not data, such as a README. Whoever leaves them out must say so.
	Prose []string
}

// Tables lists the tables at a location that is not a database. It binds a workbook or archive that it looks into.
// A file of no known format is listed too, so that it blocks the run unless the user leaves it out.
func Tables(files *tree.Tree, ref tree.Ref, options Options) (Listing, error) {
	location := ParseLocation(ref.Path).In(files)
	ref.Path = location.File
	l := lister{files: files, ref: ref, options: options}
	whole := Listing{Tables: []Table{{Name: stem(path.Base(location.File)), Locations: []string{location.String()}}}}
	if location.Part != "" || location.IsDatabase() {
		return whole, nil
	}
	info, err := files.Stat(ref)
	if err != nil { // a pattern is one table, and reading a file that is not there says why
		return whole, nil //nolint:nilerr // see above
	}
	if !info.IsDir() {
		if !location.HasParts() {
			return whole, nil
		}
		listing, err := l.file(location)
		listing.Several = len(listing.Tables) > 1
		return listing, err
	}
	names, err := l.below()
	if err != nil {
		return Listing{}, err
	}
	if isOneTable(names) {
		return whole, nil
	}
	return l.folder(location, names)
}

// FilesOfTable returns the files in a folder that is one table, and nil for any other folder.
func FilesOfTable(files *tree.Tree, ref tree.Ref) ([]string, error) {
	location := ParseLocation(ref.Path).In(files)
	ref.Path = location.File
	names, err := lister{files: files, ref: ref}.below()
	if err != nil {
		return nil, err
	}
	if !isOneTable(names) {
		return nil, nil
	}
	for i, name := range names {
		names[i] = path.Join(location.File, name)
	}
	return names, nil
}

type lister struct {
	files   *tree.Tree
	ref     tree.Ref
	options Options
}

// below returns the files in the folder, by their paths from it, without markers.
func (l lister) below() ([]string, error) {
	found, err := l.files.Below(l.ref, "**")
	if err != nil {
		return nil, err
	}
	var names []string
	for _, file := range found {
		name := strings.TrimPrefix(file, l.ref.Path+"/")
		if tableLog().MatchString(name) {
			at := reports.Position{Path: file}
			return nil, reports.Problemf(at, "this is the log of a Delta, Iceberg or Hudi table, which is not read").
				WithHint("its folder also holds deleted rows: export the table, or read it through a database")
		}
		if !IsMarker(name) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (l lister) folder(folder Location, names []string) (Listing, error) {
	groups, prose := groupTables(names)
	listing := Listing{Several: true}
	for _, name := range prose {
		listing.Prose = append(listing.Prose, path.Join(folder.File, name))
	}
	for _, group := range groups {
		location := Location{Format: folder.Format, File: path.Join(folder.File, group.path)}
		if group.isFolder || !location.HasParts() || location.IsDatabase() {
			listing.Tables = append(listing.Tables, Table{Name: group.name, Locations: []string{location.String()}})
			continue
		}
		inner, err := l.file(location)
		if err != nil {
			return Listing{}, err
		}
		listing.Tables = append(listing.Tables, namedWithin(group.name, inner.Tables)...)
		listing.Prose = append(listing.Prose, inner.Prose...)
	}
	return listing, nil
}

// namedWithin names the tables of a file that lies among others. An only table takes the file's name.
func namedWithin(file string, tables []Table) []Table {
	for i := range tables {
		tables[i].Name = file + "#" + tables[i].Name
	}
	if len(tables) == 1 {
		tables[0].Name = file
	}
	return tables
}

// file lists the tables of a workbook or an archive.
func (l lister) file(location Location) (Listing, error) {
	ref := l.ref
	ref.Path = location.File
	file, err := l.files.Open(ref)
	if err != nil {
		return Listing{}, err
	}
	listing, err := listInput(location, inputOf(file, l.files, l.options))
	if closeErr := file.Close(); closeErr != nil {
		return Listing{}, closeErr
	}
	return listing, reports.InFile(location.String(), err)
}

func listInput(location Location, in stream.Input) (Listing, error) {
	in, err := unpack(in)
	if err != nil {
		return Listing{}, err
	}
	if isZip(location.File) {
		return listArchive(location, in)
	}
	tables, err := listSheets(location, "", in)
	return Listing{Tables: tables}, err
}

// listSheets lists a workbook. Within an archive, prefix is the member's name and a #.
func listSheets(location Location, prefix string, in stream.Input) ([]Table, error) {
	sheets, err := xlsx.Sheets(in)
	var tables []Table
	for _, sheet := range sheets {
		location.Part = prefix + sheet
		tables = append(tables, Table{Name: sheet, Locations: []string{location.String()}})
	}
	return tables, err
}

func listArchive(location Location, in stream.Input) (Listing, error) {
	zipped, err := openArchive(in)
	if err != nil {
		return Listing{}, err
	}
	defer zipped.Close()
	locate := func(member string) string {
		return Location{Format: location.Format, File: location.File, Part: member}.String()
	}
	groups, prose := groupTables(zipped.names)
	if isOneTable(zipped.names) {
		groups = []tableGroup{{name: stem(path.Base(location.File)), isFolder: true, files: zipped.names}}
	}
	var listing Listing
	for _, name := range prose {
		listing.Prose = append(listing.Prose, locate(name))
	}
	wrapper := wrapperOf(groups)
	for _, group := range groups {
		name := strings.TrimPrefix(group.name, wrapper)
		member := Location{Format: location.Format, File: group.path}
		if group.isFolder || !member.HasParts() || member.IsDatabase() || isZip(member.File) {
			table := Table{Name: name}
			for _, file := range group.files {
				table.Locations = append(table.Locations, locate(file))
			}
			listing.Tables = append(listing.Tables, table)
			continue
		}
		book, err := zipped.open(member, in)
		if err != nil {
			return Listing{}, err
		}
		sheets, err := listSheets(location, member.File+"#", book)
		if err != nil {
			return Listing{}, err
		}
		listing.Tables = append(listing.Tables, namedWithin(name, sheets)...)
	}
	return listing, nil
}

// wrapperOf returns the folder, with its slash, that holds every table of an archive made from one folder.
func wrapperOf(groups []tableGroup) string {
	wrapper := ""
	for _, group := range groups {
		top, _, inFolder := strings.Cut(group.name, "/")
		if !inFolder || wrapper != "" && wrapper != top+"/" {
			return ""
		}
		wrapper = top + "/"
	}
	return wrapper
}
