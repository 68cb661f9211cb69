package sql_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	sourcesql "github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

// sqliteFolder returns a folder that holds app.db, and a writer that is still connected to it.
func sqliteFolder(t *testing.T, statements string) (string, *sql.DB) {
	t.Helper()
	folder := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(folder, "app.db"))
	sourcetest.Must(t, err)
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { sourcetest.Must(t, db.Close()) })
	_, err = db.Exec("PRAGMA synchronous = off;" + statements)
	sourcetest.Must(t, err)
	return folder, db
}

func TestSQLite(t *testing.T) {
	folder, _ := sqliteFolder(t, `
		CREATE TABLE orders (id INTEGER, price REAL, day DATETIME, raw BLOB);
		INSERT INTO orders VALUES (9007199254740993, 0.1, '2026-01-02 03:04:05', x'ff00'), (2, 9e999, '', NULL);
		CREATE VIEW "with ""all""" AS SELECT 'secret' AS text;`)
	sourcetest.WatchTemporaryFiles(t)
	const orders = `{"id":2,"price":"Infinity","day":"","raw":null} ` +
		`{"id":9007199254740993,"price":0.1,"day":"2026-01-02 03:04:05","raw":"\\xff00"}`
	for part, want := range map[string]string{
		"Orders":                                  orders,
		"select * from orders;":                   orders,
		"SELECT id FROM orders WHERE 0":           "",
		"SELECT count(*) FROM orders -- all":      `{"count(*)":2}`,
		`SELECT text FROM "with ""all"""`:         `{"text":"secret"}`,
		"SELECT value FROM json_each('[1]')":      `{"value":1}`,
		"WITH a(n) AS (SELECT 1) SELECT n FROM a": `{"n":1}`,
		`"with ""all"""`:                          `{"text":"secret"}`,
		"SELECT x'' AS b, char(97, 0, 98) AS t":   `{"b":"\\x","t":"a\u0000b"}`,
	} {
		got, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#"+part, source.Options{}, nil)
		sourcetest.WantJSON(t, got.Records, err, want)
		if len(got.Bindings) != 1 || got.Bindings[0].Path != "app.db#"+part {
			t.Errorf("bindings %v", got.Bindings)
		}
	}
	other := filepath.Join(folder, "other.db")
	for part, want := range map[string]string{
		"":                                      "2 tables",
		"order":                                 `there is no table "order"…"orders"`,
		`SELECT "nope" FROM orders`:             "no such column",
		"SELECT id, id FROM orders":             "repeated",
		"SELECT 1; DELETE FROM orders":          "not a single SELECT",
		"SELECT 1; ATTACH '" + other + "' AS o": "not a single SELECT",
		"WITH a AS (SELECT 1) DELETE FROM orders RETURNING id": "not a single SELECT",
		"SELECT CAST(x'ff' AS TEXT) AS t":                      `the column "t" holds text that is not valid UTF-8`,
		`SELECT json_extract('{}', text) FROM "with ""all"""`:  "the database cannot be read",
		"SELECT zeroblob(100)":                                 "record-bytes",
	} {
		_, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#"+part, source.Options{}, data.Limits{
			data.RecordBytes: 100,
		})
		sourcetest.WantError(t, err, want)
		if err != nil && strings.Contains(err.Error(), "secret") {
			t.Errorf("%v shows a value", err)
		}
	}
	_, err := sourcetest.ScanAll(t, os.DirFS(folder), "none.db#orders", source.Options{}, nil)
	sourcetest.WantError(t, err, "none.db: the file does not exist")
	_, err = sourcetest.ScanFile(t, "f.db#orders", strings.Repeat("text", 100), source.Options{}, nil)
	sourcetest.WantError(t, err, "not a database")
	if entries, _ := os.ReadDir(folder); len(entries) != 1 {
		t.Errorf("files %v are beside the database", entries)
	}
}

func TestSQLiteReadsOnlyWhatIsCommitted(t *testing.T) {
	const unfinished = `CREATE TABLE t (a); INSERT INTO t VALUES (1);
		PRAGMA cache_size = 1; BEGIN; INSERT INTO t VALUES (zeroblob(1000000))`
	folder, _ := sqliteFolder(t, "PRAGMA journal_mode = wal;"+unfinished)
	got, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db", source.Options{}, nil)
	sourcetest.WantJSON(t, got.Records, err, `{"a":1}`)

	folder, writer := sqliteFolder(t, "PRAGMA journal_mode = persist;"+unfinished)
	_, err = sourcetest.ScanAll(t, os.DirFS(folder), "app.db", source.Options{}, nil)
	sourcetest.WantError(t, err, "a write to the database is in progress")
	_, err = writer.Exec("ROLLBACK")
	sourcetest.Must(t, err)
	got, err = sourcetest.ScanAll(t, os.DirFS(folder), "app.db", source.Options{}, nil)
	sourcetest.WantJSON(t, got.Records, err, `{"a":1}`)
}

func TestOpenSQLite(t *testing.T) {
	folder, _ := sqliteFolder(t, "PRAGMA journal_mode = wal; CREATE TABLE t (a); INSERT INTO t VALUES (7)")
	sourcetest.WatchTemporaryFiles(t)
	files := tree.New(os.DirFS(folder), nil)
	db, err := sourcesql.OpenSQLite(t.Context(), files, tree.Ref{Path: "app.db"})
	sourcetest.Must(t, err)
	defer db.Close()
	var a int
	var name string
	sourcetest.Must(t, db.QueryRow("SELECT a, name FROM t, pragma_table_info('t')").Scan(&a, &name))
	if a != 7 || name != "a" {
		t.Errorf("got %d, %s", a, name)
	}
	other := filepath.Join(folder, "other.db")
	for _, statement := range []string{
		"DELETE FROM t",
		"PRAGMA query_only = 0",
		"ATTACH '" + other + "' AS o",
		"VACUUM INTO '" + other + "'",
	} {
		if _, err := db.Exec(statement); err == nil {
			t.Errorf("%s ran", statement)
		}
	}
	var want []reports.Binding
	for _, name := range []string{"app.db", "app.db-wal"} {
		content, err := os.ReadFile(filepath.Join(folder, name))
		sourcetest.Must(t, err)
		want = append(want, reports.Binding{Path: name, SHA256: reports.Digest(content)})
	}
	if got := files.Bindings(); !slices.Equal(got, want) {
		t.Errorf("bindings %v, want %v", got, want)
	}
}

func TestSQLiteTablesOfOneJobShareACopy(t *testing.T) {
	folder, writer := sqliteFolder(t, `
		CREATE TABLE a (n); INSERT INTO a VALUES (1);
		CREATE TABLE b (n); INSERT INTO b VALUES (1);`)
	sourcetest.WatchTemporaryFiles(t)
	options := source.Options{Cache: &source.Cache{}}
	got, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#a", options, nil)
	sourcetest.WantJSON(t, got.Records, err, `{"n":1}`)

	_, err = writer.Exec("UPDATE b SET n = 2")
	sourcetest.Must(t, err)
	got, err = sourcetest.ScanAll(t, os.DirFS(folder), "app.db#b", options, nil)
	sourcetest.WantJSON(t, got.Records, err, `{"n":1}`)

	options.Cache.Close()
	got, err = sourcetest.ScanAll(t, os.DirFS(folder), "app.db#b", options, nil)
	sourcetest.WantJSON(t, got.Records, err, `{"n":2}`)
}
