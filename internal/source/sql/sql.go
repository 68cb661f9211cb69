// Package sql reads the rows of databases.
package sql

import (
	"context"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
	"github.com/validator/validator/internal/tree"
)

// A Location is a table or query of a database.
type Location struct {
	// Name is the location as reports spell it.
	Name string
	// Scheme names a kind of server, and Variable the environment variable that holds its address.
	// Both are "" for a SQLite file.
	Scheme, Variable string
	// Files opens File, and binds the rows. File has no path for a server, but has the role.
	Files *tree.Tree
	File  tree.Ref
	// Part is a table, a query, or all the tables of a schema, as in sales.*.
	Part string
}

// A kind is one kind of database.
type kind struct {
	name string
	// scheme starts a location of this kind. urlSchemes start the addresses that people type by mistake.
	scheme     string
	urlSchemes []string
	// connect takes a snapshot.
	connect func(ctx context.Context, from Location, getenv func(string) string, reads extent) (database, error)
	// serial is set where a snapshot belongs to one connection, and so reads one table at a time.
	serial bool
	// hasCatalogs is set where the name of a schema may follow that of a catalog.
	hasCatalogs bool
	// joins is set where the server can compare two of its own tables: see Join.
	joins bool
}

// A database is one snapshot of a database. Its errors never hold a value or an address.
type database interface {
	identifier
	// tables lists the tables and views of a schema or, given "", of the whole database.
	tables(ctx context.Context, schema string) ([]catalog.Table, error)
	// table describes the table or view that the part of a location names.
	table(ctx context.Context, part string) (catalog.Table, error)
	// query prepares to read a table or query. A table is not read until its first row is asked for.
	query(ctx context.Context, part string) (*query, error)
	close()
}

// A query is the rows of a database as they arrive.
type query struct {
	columns []string
	// next fills in a row as the digest takes it, or returns io.EOF.
	next func(row []data.Value) error
	// speller, if set, is where next keeps the text of its rows. A caller may lend it one of its own.
	speller *typed.Speller
	// split, if set, is called before the first row. If it gives ranges, they are read in place of next.
	split func() (*tableRanges, error)
	// present, if set, turns such a row into the one that is judged. It is called from many goroutines.
	present func(row []data.Value)
	close   func()
	// joinable, if set, lets a Join read the rows in place of next.
	joinable *joinable
}

var servers = []kind{
	{
		name:       "postgres",
		scheme:     "pg",
		urlSchemes: []string{"postgres", "postgresql"},
		connect:    connectPostgres,
		joins:      true,
	},
	{name: "mysql", scheme: "mysql", urlSchemes: []string{"mariadb"}, connect: connectMySQL, serial: true},
	{name: "trino", scheme: "trino", connect: connectTrino, hasCatalogs: true, joins: true},
}

func kindOf(scheme string) kind {
	for _, server := range servers {
		if server.scheme == scheme {
			return server
		}
	}
	return kind{name: "sqlite", connect: connectSQLite}
}

// Kind names the kind of database that a scheme stands for. With no scheme it is SQLite.
func Kind(scheme string) string { return kindOf(scheme).name }

// Schemes lists the words that may stand before the colon of a server's location.
func Schemes() []string {
	var schemes []string
	for _, server := range servers {
		schemes = append(schemes, server.scheme)
	}
	return schemes
}

// IsScheme reports whether a word is one of Schemes.
func IsScheme(word string) bool { return slices.Contains(Schemes(), word) }

// SchemeFor returns the scheme to write in place of an address that starts with a word, or "".
func SchemeFor(word string) string {
	word = strings.ToLower(word)
	for _, server := range servers {
		if word == server.scheme || slices.Contains(server.urlSchemes, word) {
			return server.scheme
		}
	}
	return ""
}

// IsFile reports whether a file's name says that it is a SQLite database.
func IsFile(name string) bool {
	return slices.Contains([]string{".db", ".sqlite", ".sqlite3"}, stream.Extension(name))
}
