// Package pgtest gives tests a real PostgreSQL database.
package pgtest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// variable names a server to use in place of a private one: a postgres:// URL whose user may create databases.
const variable = "VALIDATOR_TEST_POSTGRES"

// Address returns the URL of a new, empty database that lasts until the test ends. Where
// there is no server and none can be started, it skips the test, or fails it if CI=true.
func Address(t testing.TB) string {
	t.Helper()
	server := os.Getenv(variable)
	if server == "" {
		return startServer(t)
	}
	address, err := url.Parse(server)
	if err != nil || address.Scheme == "" {
		t.Fatalf("%s must be a postgres:// URL", variable)
	}
	address.Path = "validator_test_" + strings.ToLower(rand.Text())
	if address.RawQuery == "" {
		address.RawQuery = "sslmode=prefer" // the default, so that a test can add a parameter with &
	}
	Exec(t, server, "CREATE DATABASE "+address.Path)
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+address.Path+" WITH (FORCE)") })
	return address.String()
}

// Exec runs SQL statements, parted by semicolons.
func Exec(t testing.TB, address, statements string) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // it also runs during clean-up
	conn, err := pgconn.Connect(ctx, address)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(ctx)
	if err := conn.Exec(ctx, statements).Close(); err != nil {
		t.Fatal(err)
	}
}
