package sql

import (
	"context"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// An Identity says where a location leads on a running server, by whatever address it is reached, or within one
// SQLite file. It is never shown.
type Identity struct {
	// Table is the Identity of a catalog.Table. A plain view or query has that of the table whose rows it gives,
	// and then the names of its columns if it leaves some out. Any other query has none.
	Table string
	// Scope is the same for two addresses under which every name means the same table.
	Scope string
}

// An identifier is a database that can say what a name stands for. Each kind is one: see identities.go.
type identifier interface {
	scope(ctx context.Context) (string, error)
	// lookUp describes the table or view that the part of a location names.
	lookUp(ctx context.Context, part string) (relation, error)
	// partFor spells, as the part of a location, the names that stand after FROM in a query or in a view.
	// view is "" for a query, and else the part that names the view.
	partFor(from []string, view string) string
}

// A relation is a table or a view.
type relation struct {
	identity string
	// definition is the query of a view that stores no rows, if the user may see it.
	definition string
}

// Identify asks a database where a location leads. It runs no query of the location's and reads no row.
func Identify(ctx context.Context, from Location, options stream.Options) (Identity, error) {
	snapshot, giveBack, err := borrowSnapshot(ctx, from, options)
	if err != nil {
		return Identity{}, err
	}
	defer giveBack()
	db := snapshot.database
	scope, err := db.scope(ctx)
	if err != nil || IsWhole(from.Part) || !MayBeTable(from.Part) {
		return Identity{Scope: scope}, err
	}
	table, err := origin(ctx, db, from.Part)
	if err != nil && IsQuery(from.Part) {
		return Identity{Scope: scope}, nil // running the query says best what is wrong with it
	}
	return Identity{Table: table, Scope: scope}, err
}

// deepestView bounds a chain of views, which in SQLite may be a circle.
const deepestView = 32

// origin follows a plain query and plain views down to the table that holds their rows, and returns Identity.Table.
func origin(ctx context.Context, db database, part string) (string, error) {
	var columns []string
	if query, isPlain := parsePlainSelect(part); isPlain && IsQuery(part) {
		columns = query.columns
		part = db.partFor(query.from, "")
	}
	found, err := db.lookUp(ctx, part)
	if err != nil {
		return "", err
	}
	for range deepestView {
		view, isPlain := parsePlainSelect(found.definition)
		if !isPlain {
			break
		}
		below := db.partFor(view.from, part)
		next, err := db.lookUp(ctx, below)
		if err != nil || next.identity == "" {
			break // a user may read a view, and not the table below it
		}
		part, found = below, next
		if columns == nil {
			columns = view.columns
		}
	}
	if columns == nil || found.identity == "" {
		return found.identity, nil
	}
	// Two sets of columns of one table are different data, as when one column was filled from another.
	table, err := db.table(ctx, part)
	if slices.Equal(sortedFolded(columns), sortedFolded(table.ColumnNames())) {
		return found.identity, nil
	}
	return found.identity + "\x00" + strings.Join(sortedFolded(columns), "\x00"), err
}

func sortedFolded(names []string) []string {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = data.FoldName(name)
	}
	slices.Sort(folded)
	return folded
}
