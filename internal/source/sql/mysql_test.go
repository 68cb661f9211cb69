package sql_test

import (
	"fmt"
	"io"
	"net"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/validator/validator/internal/mysqltest"
	"github.com/validator/validator/internal/source/sourcetest"
)

// mysqlTypes lists a column's type, what is stored in it, and what is read.
var mysqlTypes = [][3]string{
	{"int", "NULL", `null`},
	{"tinyint(1)", "2", `2`},
	{"tinyint unsigned", "255", `255`},
	{"int unsigned zerofill", "7", `7`},
	{"bigint", "-9223372036854775808", `-9223372036854775808`},
	{"bigint unsigned", "18446744073709551615", `18446744073709551615`},
	{"decimal(40, 2)", "-12345678901234567890123456.10", `-12345678901234567890123456.10`},
	{"decimal(6, 2) zerofill", "0.5", `0.50`},
	{"float", "1234567.5", `1234567.5`}, // the text protocol would send 1234570
	{"float", "0.1", `0.1`},
	{"double", "0.1e0 + 0.2e0", `0.30000000000000004`},
	{"bit(1)", "1", `1`},
	{"bit(64)", "18446744073709551615", `18446744073709551615`},
	{"year", "2026", `2026`},
	{"date", "'2026-01-02'", `"2026-01-02"`},
	{"date", "'0000-00-00'", `"0000-00-00"`},
	{"date", "'2026-00-00'", `"2026-00-00"`},
	{"datetime", "'0000-00-00 00:00:00'", `"0000-00-00 00:00:00"`},
	{"datetime", "'2026-01-02 00:00:00'", `"2026-01-02T00:00:00"`},
	{"datetime(6)", "'2026-01-02 03:04:05.5'", `"2026-01-02T03:04:05.5"`},
	{"timestamp NULL", "'2026-01-02 03:04:05'", `"2026-01-02T01:04:05Z"`}, // it is written at +02:00
	{"timestamp NULL", "0", `"0000-00-00 00:00:00"`},
	{"time(3)", "'-100:00:00.50'", `"-100:00:00.5"`},
	{"time(3)", "'10:20:30'", `"10:20:30"`},
	{"enum('s', 'm')", "'m'", `"m"`},
	{"set('a', 'b')", "'b,a'", `"a,b"`},
	{"char(5)", "'ab'", `"ab"`},
	{"varchar(5)", "'ab '", `"ab "`},
	{"text", "''", `""`},
	{"text CHARACTER SET latin1", "'é€'", `"é€"`},
	{"text CHARACTER SET sjis", "'円'", `"円"`},
	{"varchar(5) COLLATE utf8mb4_bin", "'🙂'", `"🙂"`},
	{"varbinary(5)", "x'ff00'", `"\\xff00"`},
	{"blob", "''", `"\\x"`},
	{"int INVISIBLE", "5", `5`},
}

func TestMySQL(t *testing.T) {
	address := mysqltest.Address(t)
	parsed, err := url.Parse(address)
	sourcetest.Must(t, err)
	password, _ := parsed.User.Password()
	database := strings.TrimPrefix(parsed.Path, "/")
	mysqltest.Exec(t, address, `
		CREATE TABLE digits (n int);
		INSERT INTO digits VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
		CREATE TABLE orders AS
			SELECT a.n + 10 * b.n + 100 * c.n + 1000 * d.n AS id, 'secret' AS note
			FROM digits a, digits b, digits c, digits d`)
	// The session starts with settings that would cut tables short and change spellings.
	hostile := fmt.Sprintf("%s:%s@tcp(%s)/%s?", parsed.User.Username(), password, parsed.Host, database) +
		"sql_select_limit=3&time_zone='%2B09:00'&sql_mode='PAD_CHAR_TO_FULL_LENGTH'&charset=latin1" +
		"&parseTime=true&multiStatements=true&tinyInt1IsBool=true"
	scan := func(part string) (sourcetest.Result, error) {
		return sourcetest.ScanAll(t, noFiles, "mysql:DB#"+part, withAddress(hostile), nil)
	}

	t.Run("types", func(t *testing.T) {
		var columns, names, values []string
		for i, c := range mysqlTypes {
			names = append(names, fmt.Sprint("c", i))
			columns = append(columns, names[i]+" "+c[0])
			values = append(values, c[1])
		}
		mysqltest.Exec(t, address, fmt.Sprintf(
			"SET sql_mode = '', time_zone = '+02:00'; CREATE TABLE types (%s); INSERT INTO types (%s) VALUES (%s)",
			strings.Join(columns, ","), strings.Join(names, ","), strings.Join(values, ",")))
		got, err := scan("types")
		for i, c := range mysqlTypes {
			sourcetest.WantJSON(t, sourcetest.Column(got.Records, names[i]), err, c[2])
		}
	})
	t.Run("tables", func(t *testing.T) {
		mysqltest.Exec(t, address, "CREATE TABLE `odd ``name` AS SELECT 1 AS `a``b`")
		got, err := scan("`odd ``name`")
		sourcetest.WantJSON(t, got.Records, err, "{\"a`b\":1}")
		table, err := scan("orders")
		sourcetest.Must(t, err)
		reversed, err := scan("WITH o AS (SELECT * FROM orders) SELECT * FROM o ORDER BY id DESC;")
		sourcetest.Must(t, err)
		if len(table.Records) != 10000 || table.Bindings[0].SHA256 != reversed.Bindings[0].SHA256 {
			t.Errorf("%d records, bindings %v and %v", len(table.Records), table.Bindings, reversed.Bindings)
		}
	})
	t.Run("faults", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "out.txt")
		for part, want := range map[string]string{
			"order":                       "the table does not exist",
			"orders; DROP TABLE orders":   "the table does not exist",
			"SELECT 1; DROP TABLE orders": "refuses the query",
			"/**/ DROP TABLE orders":      "refuses the query",
			"SELECT nope FROM orders":     "Unknown column 'nope'",

			"SELECT 1 INTO OUTFILE '" + file + "'":              "refuses the query",
			"SELECT CAST(note AS SIGNED) AS n FROM orders":      "changed or left out a value (warning 1292)",
			"SELECT (SELECT note FROM orders) AS n FROM digits": "error 1242",
		} {
			got, err := scan(part)
			sourcetest.WantError(t, err, want)
			wantHidden(t, err, "secret", database)
			if len(got.Bindings) > 0 {
				t.Errorf("a failed query is bound: %v", got.Bindings)
			}
		}
	})
	t.Run("unknown user", func(t *testing.T) {
		stranger := *parsed
		stranger.User = url.UserPassword(parsed.User.Username(), "hunter2")
		_, err := sourcetest.ScanAll(t, noFiles, "mysql:DB#orders", withAddress(stranger.String()), nil)
		sourcetest.WantError(t, err, "refuses the user or the password")
		wantHidden(t, err, parsed.User.Username(), "hunter2", parsed.Hostname())
	})
	t.Run("a connection that drops", func(t *testing.T) {
		for _, allowed := range []int64{20_000, 20_001, 20_007, 100_000} {
			flaky := *parsed
			flaky.RawQuery = "ssl-mode=DISABLED"
			flaky.Host = serve(t, func(client net.Conn) {
				server, err := net.Dial("tcp", parsed.Host)
				if err != nil {
					return
				}
				defer server.Close()
				go func() { _, _ = io.Copy(server, client) }()
				_, _ = io.CopyN(client, server, allowed)
			})
			got, err := sourcetest.ScanAll(t, noFiles, "mysql:DB#orders", withAddress(flaky.String()), nil)
			sourcetest.WantError(t, err, "the connection was lost")
			if len(got.Bindings) > 0 {
				t.Errorf("half a table is bound: %v", got.Bindings)
			}
		}
	})
	t.Run("interrupt", func(t *testing.T) {
		watcher := mysqltest.Open(t, address)
		defer watcher.Close()
		const slow = "mysql:DB#SELECT sum(a.id ^ b.id ^ c.id) AS endless FROM orders a, orders b, orders c"
		wantQueryEndsAtAnInterrupt(t, slow, address, func() bool {
			var count int
			sourcetest.Must(t, watcher.QueryRow(`SELECT count(*) FROM information_schema.PROCESSLIST
				WHERE COMMAND = 'Execute' AND INFO LIKE '%endless%validator_rows'`).Scan(&count))
			return count > 0
		})
	})
}

func TestMySQLAddressIsNeverShown(t *testing.T) {
	host := rudeServer(t)
	address := "mysql://alice:hunter2@" + host + "/sales"
	for _, c := range []struct{ location, address, fault string }{
		{"mysql:DB#t", address, "mysql:DB#t: cannot connect to the database in DB: the server is unreachable"},
		{"mysql:DB#t", "alice:hunter2@tcp(" + host + ")/sales", "the server is unreachable"},
		{"mysql:DB#t", address + "?ssl-mode=hunter2", "set ssl-mode to"},
		{"mysql:DB#t", address + "?hunter2=1", "takes ssl-mode, ssl-ca"},
		{"mysql:DB#t", "postgres://alice:hunter2@" + host + "/sales", "does not hold a usable MySQL address"},
		{"mysql:DB#t", "hunter2", "does not hold a usable MySQL address"},
		{"mysql:DB#t", "", "DB is not set"},
		{address + "#t", "", "the name of an environment variable…mysql:DATABASE_URL"},
	} {
		_, err := sourcetest.ScanAll(t, noFiles, c.location, withAddress(c.address), nil)
		sourcetest.WantError(t, err, c.fault)
		wantHidden(t, err, "alice", "hunter2", "127.0.0.1", "sales")
	}
}
