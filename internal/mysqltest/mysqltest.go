// Package mysqltest gives tests a real MariaDB or MySQL database.
package mysqltest

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
)

// variable names a server to use in place of a private one: a mysql:// URL whose user may create databases and users.
const variable = "VALIDATOR_TEST_MYSQL"

// Address returns the URL of a new, empty database that lasts until the test ends. Where
// there is no server and none can be started, it skips the test, or fails it if CI=true.
func Address(t testing.TB) string {
	t.Helper()
	server := os.Getenv(variable)
	if server == "" {
		server = startServer(t)
	}
	return Another(t, server)
}

// Another returns the URL of a new, empty database on the server of an address.
func Another(t testing.TB, server string) string {
	t.Helper()
	address, err := url.Parse(server)
	if err != nil || address.Scheme != "mysql" {
		t.Fatalf("%s must be a mysql:// URL", variable)
	}
	name := "validator_test_" + strings.ToLower(rand.Text())
	Exec(t, server, "CREATE DATABASE "+name+" CHARACTER SET utf8mb4")
	t.Cleanup(func() { Exec(t, server, "DROP DATABASE "+name) })
	address.Path = name
	return address.String()
}

// Exec runs SQL statements, parted by semicolons.
func Exec(t testing.TB, address, statements string) {
	t.Helper()
	db := Open(t, address)
	defer db.Close()
	ctx := context.WithoutCancel(t.Context()) // it also runs during clean-up
	_, err := db.ExecContext(ctx, statements)
	must(t, err)
}

// Open returns a client that may write. The caller must close it.
func Open(t testing.TB, address string) *sql.DB {
	t.Helper()
	parsed, err := url.Parse(address)
	must(t, err)
	config := mysql.NewConfig()
	config.Net = "tcp"
	config.Addr = parsed.Host
	config.User = parsed.User.Username()
	config.Passwd, _ = parsed.User.Password()
	config.DBName = strings.TrimPrefix(parsed.Path, "/")
	config.MultiStatements = true
	config.Logger = &mysql.NopLogger{}
	connector, err := mysql.NewConnector(config)
	must(t, err)
	return sql.OpenDB(connector)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
