package sql

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

const (
	// maxReaders bounds the tables of one database that are read at once, since each takes a connection.
	maxReaders = 8
	// connectTimeout bounds connecting, where the address sets no time of its own.
	connectTimeout = 10 * time.Second
	// hangUpTimeout bounds cancelling a query and closing its connection.
	hangUpTimeout = 3 * time.Second
)

// An extent says how much will be read from a snapshot.
type extent int

const (
	oneTable extent = iota
	// twoTables is for a SQLite file that may hold both sides.
	twoTables
	manyTables
)

// A Snapshot is a database as it stood at one moment. All tables that are read through it are of that moment.
type Snapshot struct {
	// Readers is how many tables may be read at once.
	Readers int

	from     Location
	database database
	// described holds what Tables has found of each plain table, by its part of a location.
	described map[string]catalog.Table
}

// Connect takes a snapshot of a database. The caller must Close it.
func Connect(ctx context.Context, from Location, getenv func(string) string) (*Snapshot, error) {
	return connect(ctx, from, getenv, manyTables)
}

// borrowSnapshot returns a snapshot in which to read one table, and the function that gives it back.
// That of a SQLite file is a copy, which all the tables of a job share. Each table of a server gets its own.
func borrowSnapshot(ctx context.Context, from Location, options stream.Options) (*Snapshot, func(), error) {
	var cache *stream.Cache
	reads := oneTable
	if from.Scheme == "" && options.Cache != nil {
		cache = options.Cache
		reads = twoTables
	}
	file := from.File
	file.Role = "" // the rows are bound, and not the file, so one copy serves every role
	key := stream.CacheKey{Kind: "sqlite", File: file}
	return stream.Borrow(cache, key, func() (*Snapshot, error) { return connect(ctx, from, options.Getenv, reads) })
}

func connect(ctx context.Context, from Location, getenv func(string) string, reads extent) (*Snapshot, error) {
	kind := kindOf(from.Scheme)
	database, err := kind.connect(ctx, from, getenv, reads)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Readers: maxReaders, from: from, database: database}
	if kind.serial {
		snapshot.Readers = 1
	}
	return snapshot, nil
}

// Share has the snapshot read its tables at the moment of another, which is of the same database and stays open.
// Only PostgreSQL can.
func (s *Snapshot) Share(other *Snapshot) {
	if db, isPostgres := s.database.(*postgresDatabase); isPostgres {
		db.snapshot = other.database.(*postgresDatabase).snapshot
	}
}

// Close ends the snapshot. Close its streams first.
func (s *Snapshot) Close() { s.database.close() }

// Tables lists the tables and views that the snapshot's location stands for, by name, and binds that list.
func (s *Snapshot) Tables(ctx context.Context) ([]catalog.Table, error) {
	catalogName, schema, _ := schemaOf(s.from.Part)
	if catalogName != "" && !kindOf(s.from.Scheme).hasCatalogs {
		return nil, problemf("this kind of database has no catalogs").WithHint("name the schema alone, as in #sales.*")
	}
	tables, err := s.database.tables(ctx, schema)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(tables, func(a, b catalog.Table) int {
		return cmp.Or(strings.Compare(a.Schema, b.Schema), strings.Compare(a.Name, b.Name))
	})
	s.described = map[string]catalog.Table{}
	for i := range tables {
		sortConstraints(&tables[i])
		if tables[i].Declared && !tables[i].View {
			s.described[PartOf(tables[i])] = tables[i]
		}
	}
	name := s.from.Name
	if s.from.Part == "" {
		name += "#" + everyTable
	}
	return tables, s.from.Files.Bind(reports.Binding{Path: name, Role: s.from.File.Role, SHA256: catalogDigest(tables)})
}

// sortConstraints makes a table's description the same in whatever order its constraints were added.
func sortConstraints(table *catalog.Table) {
	slices.SortFunc(table.Unique, slices.Compare)
	table.Unique = slices.CompactFunc(table.Unique, slices.Equal)
	compare := func(a, b catalog.ForeignKey) int {
		return cmp.Or(
			slices.Compare(a.Columns, b.Columns),
			strings.Compare(a.ParentSchema, b.ParentSchema),
			strings.Compare(a.Parent, b.Parent),
			slices.Compare(a.ParentColumns, b.ParentColumns),
		)
	}
	slices.SortFunc(table.ForeignKeys, compare)
	table.ForeignKeys = slices.CompactFunc(table.ForeignKeys, func(a, b catalog.ForeignKey) bool {
		return compare(a, b) == 0
	})
}

// addressIn returns the address that an environment variable holds. hint says what one looks like.
func addressIn(variable string, getenv func(string) string, hint string) (string, error) {
	var address string
	if getenv != nil {
		address = strings.TrimSpace(getenv(variable))
	}
	if address == "" {
		return "", problemf("the environment variable %s is not set", variable).WithHint(hint)
	}
	return address, nil
}

// hangUpContext bounds the end of a connection, which must go on after an interrupt.
func hangUpContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), hangUpTimeout)
}

// problemf returns a Problem that the caller places at its location.
func problemf(format string, args ...any) *reports.Problem {
	return reports.Problemf(reports.Position{}, format, args...)
}
