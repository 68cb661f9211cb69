package source

import (
	"cmp"
	"context"
	"math"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/glob"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// A Collection is all the tables of a database, a workbook, an archive or a folder.
type Collection struct {
	Tables []catalog.Table
	// Prose lists the files that are plainly not data, such as a README. Whoever leaves them out must say so.
	Prose []string
	// IsFile is set for a workbook, an archive or a SQLite file.
	IsFile bool

	files    *tree.Tree
	location Location
	snapshot *sql.Snapshot // nil for anything but a database
}

// IsCollection reports whether a location is of a kind that can hold several tables, and names none of them.
func IsCollection(files *tree.Tree, ref tree.Ref) bool {
	location := ParseLocation(ref.Path).In(files)
	if location.IsDatabase() {
		return sql.IsWhole(location.Part)
	}
	if location.Part != "" {
		return false
	}
	ref.Path = location.File
	info, err := files.Stat(ref)
	if err != nil {
		// What is not there, and has the name of no kind of file, was meant as a folder. Listing it says that.
		return location.HasParts() || !location.IsKnown() && !glob.IsPattern(location.File)
	}
	if !info.IsDir() {
		return location.HasParts()
	}
	ofOneTable, _ := FilesOfTable(files, ref) // listing the folder gives the error
	return ofOneTable == nil
}

// OpenCollection lists the tables at a location. Of a database it takes a snapshot. The caller must Close it.
func OpenCollection(ctx context.Context, files *tree.Tree, ref tree.Ref, options Options) (*Collection, error) {
	location := ParseLocation(ref.Path).In(files)
	c := &Collection{files: files, location: location}
	list := c.listFiles
	if location.IsDatabase() {
		list = c.listDatabase
	}
	if err := list(ctx, ref, options); err != nil {
		c.Close()
		return nil, reports.InFile(location.String(), err)
	}
	return c, nil
}

func (c *Collection) listFiles(_ context.Context, ref tree.Ref, options Options) error {
	listing, err := Tables(c.files, ref, options)
	if err != nil {
		return err
	}
	for _, table := range listing.Tables {
		c.Tables = append(c.Tables, catalog.Table{Name: table.Name, Locations: table.Locations})
	}
	c.Prose = listing.Prose
	ref.Path = c.location.File
	info, err := c.files.Stat(ref)
	c.IsFile = err == nil && !info.IsDir()
	return err
}

func (c *Collection) listDatabase(ctx context.Context, ref tree.Ref, options Options) (err error) {
	if _, err := c.location.format(options); err != nil {
		return err
	}
	ref.Path = c.location.File
	c.IsFile = ref.Path != ""
	c.snapshot, err = sql.Connect(ctx, c.location.database(c.files, ref), options.Getenv)
	if err != nil {
		return cmp.Or(refuseStoredPointer(c.files, ref), err)
	}
	c.Tables, err = c.snapshot.Tables(ctx)
	for i, table := range c.Tables {
		location := c.location
		location.Part = sql.PartOf(table)
		c.Tables[i].Locations = []string{location.String()}
	}
	return err
}

// Readers returns how many of the tables may be read at once.
func (c *Collection) Readers() int {
	if c.snapshot == nil {
		return math.MaxInt
	}
	return c.snapshot.Readers
}

// InSnapshot reports whether a location is a table or query of the collection's database.
func (c *Collection) InSnapshot(text string) bool {
	location := ParseLocation(text).In(c.files)
	location.Part = c.location.Part
	return c.snapshot != nil && location == c.location
}

// Open is source.Open for a location that is InSnapshot.
func (c *Collection) Open(ctx context.Context, ref tree.Ref, options Options) (*Set, error) {
	location := ParseLocation(ref.Path).In(c.files)
	if _, err := location.format(options); err != nil {
		return nil, err
	}
	rows, err := c.snapshot.Open(ctx, location.database(c.files, ref), options)
	if err != nil {
		return nil, reports.InFile(location.String(), err)
	}
	return &Set{Name: location.String(), stream: rows}, nil
}

// Close ends the snapshot, if there is one. Close its data sets first.
func (c *Collection) Close() {
	if c.snapshot != nil {
		c.snapshot.Close()
	}
}

// Table returns what a database declares of the data set. For a file or a query it is the zero Table.
// Call it before Scan.
func (s *Set) Table(ctx context.Context) (catalog.Table, error) {
	rows, isDatabase := s.stream.(*sql.Stream)
	if !isDatabase {
		return catalog.Table{}, nil
	}
	table, err := rows.Table(ctx)
	return table, reports.InFile(s.Name, err)
}

// Refuses reports whether the location is of a format on which one of the settings has no effect.
func (l Location) Refuses(settings reports.Storage) bool {
	_, errWithout := l.format(As(settings.Format))
	_, errWith := l.format(Options{Storage: settings})
	return errWithout == nil && errWith != nil
}
