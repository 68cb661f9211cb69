package main

import (
	"database/sql"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/validator/validator/internal/mysqltest"
	"github.com/validator/validator/internal/pgtest"
)

type testKey struct{}

// TestPostgreSQL runs the scripts that need a server, apart from the others so that it alone is skipped without one.
func TestPostgreSQL(t *testing.T) {
	t.Setenv("VALIDATOR_TEST_POSTGRES", pgtest.Address(t))
	scripts := []string{"../../testdata/postgres.txtar", "../../testdata/serverjoin.txtar"}
	testscript.Run(t, scriptParams(t, scripts))
}

// TestMySQL runs the script that needs both kinds of server.
func TestMySQL(t *testing.T) {
	// A script cannot skip the test, so the servers are started here.
	t.Setenv("VALIDATOR_TEST_MYSQL", mysqltest.Address(t))
	t.Setenv("VALIDATOR_TEST_POSTGRES", pgtest.Address(t))
	testscript.Run(t, scriptParams(t, []string{"../../testdata/servers.txtar"}))
}

// testServers gives, for each scheme, the way to a fresh database and to run SQL in it.
var testServers = map[string]struct {
	address func(testing.TB) string
	exec    func(t testing.TB, address, statements string)
}{
	"pg":    {pgtest.Address, pgtest.Exec},
	"mysql": {mysqltest.Address, mysqltest.Exec},
}

// sql DATABASE STATEMENTS runs SQL in a SQLite file, or in pg:NAME or mysql:NAME, a fresh database
// whose address goes to $NAME.
func runSQL(ts *testscript.TestScript, _ bool, args []string) {
	scheme, name, _ := strings.Cut(args[0], ":")
	if server, remote := testServers[scheme]; remote {
		t := ts.Value(testKey{}).(*testing.T)
		if ts.Getenv(name) == "" {
			ts.Setenv(name, server.address(t))
		}
		server.exec(t, ts.Getenv(name), args[1])
		return
	}
	db, err := sql.Open("sqlite", ts.MkAbs(args[0]))
	ts.Check(err)
	defer db.Close()
	_, err = db.Exec(args[1])
	ts.Check(err)
}
