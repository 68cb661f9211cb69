package sql

import (
	"context"
	"strings"
)

// An Identity says where a location leads on a running server, by whatever address it is reached.
// It is never shown. Its fields are "" where the kind of database cannot tell.
type Identity struct {
	// Table is the Identity of a catalog.Table. A query has none.
	Table string
	// Scope is the same for two addresses under which every name means the same table.
	Scope string
}

// A scoped database can tell the Scope of its Identity.
type scoped interface {
	scope(ctx context.Context) (string, error)
}

var _, _ scoped = (*postgresDatabase)(nil), (*mysqlDatabase)(nil)

// Identify asks a server where a location leads. It runs no query of the location's and reads no row.
func Identify(ctx context.Context, from Location, getenv func(string) string) (Identity, error) {
	snapshot, err := connect(ctx, from, getenv, oneTable)
	if err != nil {
		return Identity{}, err
	}
	defer snapshot.Close()
	server, canTell := snapshot.database.(scoped)
	if !canTell {
		return Identity{}, nil
	}
	scope, err := server.scope(ctx)
	if err != nil || IsQuery(from.Part) || IsWhole(from.Part) {
		return Identity{Scope: scope}, err
	}
	table, err := snapshot.database.table(ctx, from.Part)
	return Identity{Table: table.Identity, Scope: scope}, err
}

// postgresScope has the search path, since one query reads other tables under another.
const postgresScope = `SELECT pg_postmaster_start_time()::text, current_database(), current_schemas(false)::text`

func (db *postgresDatabase) scope(ctx context.Context) (string, error) {
	db.catalogLock.Lock()
	defer db.catalogLock.Unlock()
	result := db.first.ExecParams(ctx, postgresScope, nil, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) != 1 {
		return "", postgresFault(result.Err)
	}
	var parts []string
	for _, value := range result.Rows[0] {
		parts = append(parts, string(value))
	}
	return strings.Join(parts, "\x00"), nil
}

//nolint:unparam // The interface needs the error for PostgreSQL.
func (db *mysqlDatabase) scope(context.Context) (string, error) {
	return db.server + "\x00" + db.name, nil
}
