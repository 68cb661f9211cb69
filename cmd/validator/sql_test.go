package main

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/validator/validator/internal/pgtest"
)

type testKey struct{}

// TestPostgreSQL runs the scripts that need a server, apart from the others so that it alone is skipped without one.
func TestPostgreSQL(t *testing.T) {
	pgtest.Address(t)
	testscript.Run(t, scriptParams(t, []string{"../../testdata/postgres.txtar"}))
}

// sql DATABASE STATEMENTS runs SQL in a SQLite file, or in pg:NAME, a PostgreSQL database whose address is in $NAME.
func runSQL(ts *testscript.TestScript, _ bool, args []string) {
	if name, remote := strings.CutPrefix(args[0], "pg:"); remote {
		t := ts.Value(testKey{}).(*testing.T)
		if ts.Getenv(name) == "" {
			ts.Setenv(name, pgtest.Address(t))
		}
		pgtest.Exec(t, ts.Getenv(name), args[1])
		return
	}
	db, err := sql.Open("sqlite", ts.MkAbs(args[0]))
	ts.Check(err)
	defer db.Close()
	_, err = db.Exec(args[1])
	ts.Check(err)
}
