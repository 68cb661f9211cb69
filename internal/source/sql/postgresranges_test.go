package sql_test

import (
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/tree"
)

// postgresLargeTable has few rows in many pages, since each page is left nearly empty.
const postgresLargeTable = `CREATE TABLE t (id int, price numeric, day date, at timestamptz, cash money,
		code char(4), tags text[], doc jsonb, note text) WITH (fillfactor = 10, autovacuum_enabled = off);
	INSERT INTO t SELECT i, i / 8.0, date '2026-01-01' + i, to_timestamp(i / 4.0), i, 'ab', ARRAY[i::text, NULL],
		jsonb_build_object('i', i), repeat('é', nullif(i % 7, 0) * 50) FROM generate_series(1, 3000) i`

func TestPostgresTableInRanges(t *testing.T) {
	useCores(t, 6)
	address := pgtest.Address(t)
	pgtest.Exec(t, address, postgresLargeTable)
	read := func(t *testing.T, address, part string) sourcetest.Result {
		t.Helper()
		got, err := sourcetest.ScanAll(t, noFiles, "pg:DB#"+part, withAddress(address), nil)
		sourcetest.Must(t, err)
		return got
	}
	whole := read(t, address, "SELECT * FROM t")

	t.Run("equals its query", func(t *testing.T) { wantSameRows(t, "t", read(t, address, "t"), whole) })
	t.Run("with no connection to spare", func(t *testing.T) {
		limited, err := url.Parse(address)
		sourcetest.Must(t, err)
		role := "only_one_" + limited.Path[1:]
		limited.User = url.UserPassword(role, "word")
		pgtest.Exec(
			t,
			address,
			"CREATE ROLE "+role+" LOGIN PASSWORD 'word' CONNECTION LIMIT 1 IN ROLE pg_read_all_data",
		)
		defer pgtest.Exec(t, address, "DROP ROLE "+role)
		wantSameRows(t, "t", read(t, limited.String(), "t"), whole)
	})
	t.Run("in one snapshot", func(t *testing.T) {
		files := tree.New(noFiles, nil)
		set, err := source.Open(t.Context(), files, tree.Ref{Path: "pg:DB#t"}, withAddress(address))
		sourcetest.Must(t, err)
		defer set.Close()
		pgtest.Exec(t, address, "UPDATE t SET price = 0; DELETE FROM t WHERE id % 5 = 0")
		_, err = set.Scan(t.Context(), func() source.Sink { return func(data.Batch) error { return nil } })
		sourcetest.Must(t, err)
		if files.Bindings()[0].SHA256 != whole.Bindings[0].SHA256 {
			t.Error("the rows are not those of the moment at which the table was opened")
		}
		const readers = `SELECT FROM pg_stat_activity
			WHERE datname = current_database() AND query LIKE 'SELECT * FROM "t" WHERE ctid%'
			AND state = 'idle in transaction'`
		watcher, err := pgconn.Connect(t.Context(), address)
		sourcetest.Must(t, err)
		defer watcher.Close(t.Context())
		if got := len(watcher.ExecParams(t.Context(), readers, nil, nil, nil, nil).Read().Rows); got != 3 {
			t.Errorf("%d connections read ranges, want 3", got)
		}
	})
	t.Run("with a bad value", func(t *testing.T) {
		pgtest.Exec(t, address, `CREATE TABLE bad WITH (fillfactor = 10) AS
			SELECT note, (CASE id WHEN 1501 THEN '{"a":1,"a":2}' END)::json AS doc, repeat('x', 500) FROM t`)
		_, err := sourcetest.ScanAll(t, noFiles, "pg:DB#bad", withAddress(address), nil)
		sourcetest.WantError(t, err, `the column "doc" holds JSON`)
	})
	t.Run("with a child", func(t *testing.T) {
		pgtest.Exec(t, address, "CREATE TABLE child () INHERITS (t); INSERT INTO child (id) VALUES (-1)")
		wantSameRows(t, "t", read(t, address, "t"), read(t, address, "SELECT * FROM t"))
	})
}
