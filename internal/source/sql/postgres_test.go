package sql_test

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
)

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
	hostile.RawQuery += "&TimeZone=Asia/Tokyo&DateStyle=German&extra_float_digits=-9" +
		"&bytea_output=escape&IntervalStyle=sql_standard&client_encoding=LATIN1"
	scan := func(part string) (sourcetest.Result, error) {
		return sourcetest.ScanAll(t, noFiles, "pg:DB#"+part, withAddress(hostile.String()), nil)
	}

	t.Run("types", func(t *testing.T) {
		for expression, want := range map[string]string{
			`NULL::int`:                                `null`,
			`''`:                                       `""`,
			`chr(233)`:                                 `"é"`,
			`true`:                                     `true`,
			`'ff'::bytea`:                              `"\\x6666"`,
			`interval '1 day'`:                         `"P1D"`,
			`12345678901234567890.10::amount`:          `12345678901234567890.10`,
			`'NaN'::numeric`:                           `"NaN"`,
			`0.1::float4`:                              `0.1`,
			`0.1::float8 + 0.2`:                        `0.30000000000000004`,
			`1e15::float8`:                             `1000000000000000`,
			`'-inf'::float8`:                           `"-Infinity"`,
			`date '2026-01-02'`:                        `"2026-01-02"`,
			`timestamp '2026-01-02 03:04:05.50'`:       `"2026-01-02T03:04:05.5"`,
			`timestamptz '2026-01-02 03:04:05+01'`:     `"2026-01-02T02:04:05Z"`,
			`timestamp '0001-01-01'`:                   `"0001-01-01T00:00:00"`,
			`timestamptz '2026-01-02 0:0:0.000001Z'`:   `"2026-01-02T00:00:00.000001Z"`,
			`date '12026-01-02'`:                       `"12026-01-02"`,
			`timestamptz '0044-03-15 00:00Z BC'`:       `"0044-03-15 00:00:00+00 BC"`,
			`timestamp '0044-03-15 BC'`:                `"0044-03-15 00:00:00 BC"`,
			`'-inf'::numeric`:                          `"-Infinity"`,
			`'infinity'::date`:                         `"infinity"`,
			`'{"a": [1.50, null]}'::jsonb`:             `{"a":[1.50,null]}`,
			`ARRAY['{"a":1}'::json]`:                   `[{"a":1}]`,
			`ARRAY[[1, 2], [3, NULL]]`:                 `[[1,2],[3,null]]`,
			`'{}'::int[]`:                              `[]`,
			`ARRAY['a,"b', 'NULL', '', NULL]`:          `["a,\"b","NULL","",null]`,
			`ARRAY['ok'::mood]`:                        `["ok"]`,
			`ARRAY[1.5::amount]`:                       `[1.5]`,
			`'[0:1]={7,8}'::int[]`:                     `"[0:1]={7,8}"`,
			`1234.5::money`:                            `1234.50`,
			`(-0.05)::money`:                           `-0.05`,
			`0::money`:                                 `0.00`,
			`'-92233720368547758.08'::money`:           `-92233720368547758.08`,
			`ARRAY[1000::money, NULL]`:                 `[1000.00,null]`,
			`' ab'::char(5)`:                           `" ab"`,
			`ARRAY['a'::char(3)]`:                      `["a"]`,
			`'ab '::varchar(5)`:                        `"ab "`,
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
			"public.order":                       `relation "public.order" does not exist`,
			"orders; DROP TABLE orders":          "does not exist",
			"SELECT 1; DROP TABLE orders":        "multiple commands",
			"SELECT nextval('counter')":          "tries to write",
			"SELECT FROM orders":                 "no columns",
			"SELECT note::int FROM orders":       "SQLSTATE 22P02",
			"SELECT 1 / (4000 - id) FROM orders": "SQLSTATE 22012",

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
		_, err := sourcetest.ScanAll(t, noFiles, "pg:DB#orders", withAddress(stranger.String()), nil)
		sourcetest.WantError(t, err, "refuses the user or the password")
		wantHidden(t, err, "stranger", "hunter2", hostile.Hostname())
	})
	t.Run("closed early", func(t *testing.T) {
		files := tree.New(noFiles, data.Limits{})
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
	address := "postgres://alice:hunter2@" + rudeServer(t) + "/sales"
	for _, c := range []struct{ location, address, fault string }{
		{"pg:DB#t", address, "pg:DB#t: cannot connect to the database in DB: the server is unreachable"},
		{"pg:DB#t", address + "?sslmode=hunter2", "does not hold a usable PostgreSQL address…correct its sslmode"},
		{"pg:DB#t", address + "?gssencmode=require", "sets gssencmode"},
		{"pg:DB#t", address + "?sslcrl=hunter2", "sets sslcrl"},
		{"pg:DB#t", address + "?keepalives_idle=hunter2", "sets keepalives_idle"},
		{"pg:DB#t", address + "?hostaddr=hunter2", "sets hostaddr"},
		{"pg:DB#t", "", "DB is not set"},
		{"pg:DB", address, "a table or query"},
		{"pg:" + address + "#t", "", "the name of an environment variable"},
	} {
		_, err := sourcetest.ScanAll(t, noFiles, c.location, withAddress(c.address), nil)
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
	_, err = sourcetest.ScanAll(t, noFiles, "pg:DB#t", withAddress(reader.String()), nil)
	sourcetest.WantError(t, err, "row-level security may hide some rows…row_security=on")
	got, err := sourcetest.ScanAll(t, noFiles, "pg:DB#t", withAddress(reader.String()+"&row_security=on"), nil)
	sourcetest.WantJSON(t, got.Records, err, `{"id":1}`)
}

func TestPostgresTakesTheAddressesOfPsql(t *testing.T) {
	address := pgtest.Address(t)
	config, err := pgconn.ParseConfig(address)
	sourcetest.Must(t, err)
	login := fmt.Sprintf(
		"port=%d dbname=%s user=%s password='%s' ", config.Port, config.Database, config.User, config.Password)
	for _, spelling := range []string{
		address + "&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=9000",
		address + "&keepalives=0&gssencmode=disable&sslcompression=0&client_encoding=auto",
		address + "&ssl_min_protocol_version=TLSv1.2&fallback_application_name=etl",
		login + "hostaddr=" + config.Host,
		login + "host=localhost hostaddr=" + config.Host,
	} {
		got, err := sourcetest.ScanAll(t, noFiles, "pg:DB#SELECT 1 AS a", withAddress(spelling), nil)
		sourcetest.WantJSON(t, got.Records, err, `{"a":1}`)
	}
	_, err = sourcetest.ScanAll(t, noFiles, "pg:DB#SELECT 1", withAddress(address+"&hunter2=1"), nil)
	sourcetest.WantError(t, err, "does not know a parameter")
	wantHidden(t, err, "hunter2")
}

// installMoneyLocales lets a server that starts afterwards count money as some countries do.
func installMoneyLocales(t *testing.T, countries ...string) {
	t.Helper()
	folder, err := os.MkdirTemp("", "locales-") //nolint:usetesting // the server's user cannot reach into t.TempDir
	sourcetest.Must(t, err)
	t.Cleanup(func() { sourcetest.Must(t, os.RemoveAll(folder)) })
	sourcetest.Must(t, os.Chmod(folder, 0o755))
	for _, country := range countries {
		locale := filepath.Join(folder, country+".UTF-8")
		command := exec.Command("localedef", "--inputfile="+country, "--charmap=UTF-8", locale)
		output, _ := command.CombinedOutput()
		if _, err := os.Stat(filepath.Join(locale, "LC_MONETARY")); err != nil {
			stop := t.Skipf
			if os.Getenv("CI") == "true" {
				stop = t.Fatalf
			}
			stop("this test needs localedef and the sources of the locales: %s", output)
		}
	}
	t.Setenv("LOCPATH", folder)
	t.Setenv("VALIDATOR_TEST_POSTGRES", "")
}

func TestPostgresMoneyKeepsItsUnit(t *testing.T) {
	installMoneyLocales(t, "ja_JP", "de_DE", "ar_KW")
	address := pgtest.Address(t)
	pgtest.Exec(t, address, "CREATE TABLE t AS VALUES (1234.56::money), ((-0.07)::money)") // 123456 units, and -7
	digests := map[string]bool{}
	for locale, want := range map[string]string{
		"C":           "-0.07 1234.56",
		"de_DE.UTF-8": "-0.07 1234.56",
		"ja_JP.UTF-8": "-7 123456",
		"ar_KW.UTF-8": "-0.007 123.456",
	} {
		options := withAddress(address + "&lc_monetary=" + locale)
		got, err := sourcetest.ScanAll(t, noFiles, "pg:DB#t", options, nil)
		sourcetest.WantJSON(t, sourcetest.Column(got.Records, "column1"), err, want)
		sourcetest.Must(t, err)
		digests[got.Bindings[0].SHA256] = true
		got, err = sourcetest.ScanAll(t, noFiles, "pg:DB#SELECT column1::numeric FROM t", options, nil)
		sourcetest.WantJSON(t, sourcetest.Column(got.Records, "column1"), err, want)
	}
	if len(digests) != 1 {
		t.Errorf("the digest depends on the locale: %v", digests)
	}
}

func TestPostgresQueryEndsAtAnInterrupt(t *testing.T) {
	address := pgtest.Address(t)
	watcher, err := pgconn.Connect(t.Context(), address)
	sourcetest.Must(t, err)
	defer watcher.Close(t.Context())
	wantQueryEndsAtAnInterrupt(t, "pg:DB#SELECT pg_sleep(600)", address, func() bool {
		const sleepers = "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
		result := watcher.ExecParams(t.Context(), sleepers, nil, nil, nil, nil).Read()
		sourcetest.Must(t, result.Err)
		return len(result.Rows) > 0
	})
}
