package sql_test

import (
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
)

func withAddress(address string) source.Options {
	return source.Options{Getenv: func(name string) string { return map[string]string{"DB": address}[name] }}
}

func wantHidden(t *testing.T, err error, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		if err != nil && strings.Contains(err.Error(), secret) {
			t.Errorf("%v shows %s", err, secret)
		}
	}
}

func TestPostgres(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, `
		CREATE TYPE mood AS ENUM ('ok');
		CREATE DOMAIN amount AS numeric;
		CREATE TABLE orders AS SELECT n AS id, 'secret' AS note FROM generate_series(1, 5000) n;
		CREATE TABLE "Odd.""name" AS SELECT 1 AS a;
		CREATE SEQUENCE counter`)
	// The session starts with settings that would change every spelling.
	hostile, err := url.Parse(address)
	sourcetest.Must(t, err)
	hostile.RawQuery += "&TimeZone=Asia/Tokyo&DateStyle=German&extra_float_digits=-9&bytea_output=escape&IntervalStyle=sql_standard&client_encoding=LATIN1"
	scan := func(part string) (sourcetest.Result, error) {
		return sourcetest.ScanAll(t, nil, "pg:DB#"+part, withAddress(hostile.String()), nil)
	}

	t.Run("types", func(t *testing.T) {
		for expression, want := range map[string]string{
			`NULL::int`: `null`, `''`: `""`, `chr(233)`: `"é"`, `true`: `true`, `'ff'::bytea`: `"\\x6666"`, `interval '1 day'`: `"P1D"`,
			`12345678901234567890.10::amount`: `12345678901234567890.10`, `'NaN'::numeric`: `"NaN"`,
			`0.1::float4`: `0.1`, `0.1::float8 + 0.2`: `0.30000000000000004`, `1e15::float8`: `1000000000000000`, `'-inf'::float8`: `"-Infinity"`,
			`date '2026-01-02'`: `"2026-01-02"`, `timestamp '2026-01-02 03:04:05.50'`: `"2026-01-02T03:04:05.5"`,
			`timestamptz '2026-01-02 03:04:05+01'`: `"2026-01-02T02:04:05Z"`, `'infinity'::date`: `"infinity"`,
			`'{"a": [1.50, null]}'::jsonb`: `{"a":[1.50,null]}`, `ARRAY['{"a":1}'::json]`: `[{"a":1}]`,
			`ARRAY[[1, 2], [3, NULL]]`: `[[1,2],[3,null]]`, `'{}'::int[]`: `[]`, `ARRAY['a,"b', 'NULL', '', NULL]`: `["a,\"b","NULL","",null]`,
			`ARRAY['ok'::mood]`: `["ok"]`, `ARRAY[1.5::amount]`: `[1.5]`,
			`current_setting('transaction_isolation')`: `"repeatable read"`,
		} {
			got, err := scan("SELECT " + expression + " AS v")
			values := sourcetest.Column(got.Records, "v")
			sourcetest.WantJSON(t, values, err, want)
			if err == nil {
				sourcetest.WantPlace(t, values[0], 0, 0)
			}
		}
	})
	t.Run("tables", func(t *testing.T) {
		got, err := scan(`public."Odd.""name"`)
		sourcetest.WantJSON(t, got.Records, err, `{"a":1}`)
		table, err := scan("public.orders")
		sourcetest.Must(t, err)
		reversed, err := scan("SELECT * FROM orders ORDER BY id DESC;")
		sourcetest.Must(t, err)
		if len(table.Records) != 5000 || table.Bindings[0].Path != "pg:DB#public.orders" ||
			table.Bindings[0].SHA256 != reversed.Bindings[0].SHA256 {
			t.Errorf("%d records, bindings %v and %v", len(table.Records), table.Bindings, reversed.Bindings)
		}
	})
	t.Run("faults", func(t *testing.T) {
		for part, want := range map[string]string{
			"public.order":                                                `relation "public.order" does not exist`,
			"orders; DROP TABLE orders":                                   "does not exist",
			"SELECT 1; DROP TABLE orders":                                 "multiple commands",
			"SELECT nextval('counter')":                                   "tries to write",
			"SELECT FROM orders":                                          "no columns",
			"SELECT note::int FROM orders":                                "SQLSTATE 22P02",
			"SELECT 1 / (4000 - id) FROM orders":                          "SQLSTATE 22012",
			"WITH d AS (DELETE FROM orders RETURNING id) SELECT * FROM d": "tries to write",
			"SELECT json_build_object(note, 1, note, 2) AS j FROM orders": `the column "j" holds JSON that`,
		} {
			got, err := scan(part)
			sourcetest.WantError(t, err, want)
			wantHidden(t, err, "secret")
			if len(got.Bindings) > 0 {
				t.Errorf("a failed query is bound: %v", got.Bindings)
			}
		}
	})
	t.Run("unknown user", func(t *testing.T) {
		stranger := *hostile
		stranger.User = url.UserPassword("stranger", "hunter2")
		_, err := sourcetest.ScanAll(t, nil, "pg:DB#orders", withAddress(stranger.String()), nil)
		sourcetest.WantError(t, err, "refuses the user or the password")
		wantHidden(t, err, "stranger", "hunter2", hostile.Hostname())
	})
	t.Run("closed early", func(t *testing.T) {
		files := tree.New(nil, data.Limits{})
		set, err := source.Open(
			t.Context(),
			files,
			tree.Ref{Path: "pg:DB#SELECT * FROM orders a, (SELECT id AS b FROM orders) b"},
			withAddress(address),
		)
		sourcetest.Must(t, err)
		set.Close()
		if len(files.Bindings()) > 0 {
			t.Errorf("unread rows are bound: %v", files.Bindings())
		}
	})
}

func TestPostgresAddressIsNeverShown(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	sourcetest.Must(t, err)
	defer listener.Close()
	go func() { // a server that hangs up
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	address := "postgres://alice:hunter2@" + listener.Addr().String() + "/sales"
	for _, c := range []struct{ location, address, fault string }{
		{"pg:DB#t", address, "pg:DB#t: cannot connect to the database in DB: the server is unreachable"},
		{"pg:DB#t", address + "?sslmode=hunter2", "does not hold a usable PostgreSQL address"},
		{"pg:DB#t", "", "DB is not set"},
		{"pg:DB", address, "a table or query"},
		{"pg:" + address + "#t", "", "the name of an environment variable"},
	} {
		_, err := sourcetest.ScanAll(t, nil, c.location, withAddress(c.address), nil)
		sourcetest.WantError(t, err, c.fault)
		wantHidden(t, err, "alice", "hunter2", "127.0.0.1", "sales")
	}
}

func TestPostgresRowsHiddenByAPolicy(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, `CREATE TABLE t AS SELECT generate_series(1, 2) AS id;
		ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON t USING (id = 1)`)
	reader, err := url.Parse(address)
	sourcetest.Must(t, err)
	reader.RawQuery = strings.TrimPrefix(reader.RawQuery+"&role=pg_read_all_data", "&")
	_, err = sourcetest.ScanAll(t, nil, "pg:DB#t", withAddress(reader.String()), nil)
	sourcetest.WantError(t, err, "row-level security may hide some rows…row_security=on")
	got, err := sourcetest.ScanAll(t, nil, "pg:DB#t", withAddress(reader.String()+"&row_security=on"), nil)
	sourcetest.WantJSON(t, got.Records, err, `{"id":1}`)
}
