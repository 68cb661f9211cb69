package sql_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/mysqltest"
	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
)

// shop is the same in every dialect.
const shop = `
	CREATE TABLE parents (a int, b int, code varchar(5) NOT NULL UNIQUE, PRIMARY KEY (b, a));
	CREATE TABLE children (
		x int, y int, paid boolean, born date, body json, FOREIGN KEY (y, x) REFERENCES parents (b, a));
	CREATE VIEW codes AS SELECT code FROM parents;
	INSERT INTO parents VALUES (1, 1, 'one');`

const laterRows = "INSERT INTO parents VALUES (2, 2, 'two'); INSERT INTO children (x, y) VALUES (2, 2)"

var shopDescribed = []string{
	"children: x number, y number, paid boolean, born time, body JSON; foreign [y x] to parents [b a]",
	"codes: a view",
	"parents: a number!, b number!, code text!; key [b a]; unique [code]",
}

func describe(table catalog.Table) string {
	if table.View {
		return table.Name + ": a view"
	}
	var columns []string
	for _, column := range table.Columns {
		text := column.Name + " " + string(column.Class)
		if column.NotNull {
			text += "!"
		}
		columns = append(columns, text)
	}
	text := table.Name + ": " + strings.Join(columns, ", ")
	if len(table.Key) > 0 {
		text += fmt.Sprint("; key ", table.Key)
	}
	for _, unique := range table.Unique {
		text += fmt.Sprint("; unique ", unique)
	}
	for _, foreign := range table.ForeignKeys {
		text += fmt.Sprint("; foreign ", foreign.Columns, " to ", foreign.Parent, " ", foreign.ParentColumns)
	}
	return text
}

// wantShop checks the catalog of the shop, and that rows which are written after the snapshot stay out of it.
func wantShop(t *testing.T, from sql.Location, address string, writeLaterRows func()) {
	t.Helper()
	options := withAddress(address)
	snapshot, err := sql.Connect(t.Context(), from, options.Getenv)
	sourcetest.Must(t, err)
	defer snapshot.Close()
	writeLaterRows()
	tables, err := snapshot.Tables(t.Context())
	sourcetest.Must(t, err)
	var described []string
	var streams []*sql.Stream
	for _, table := range tables {
		described = append(described, describe(table))
		from.Part = sql.PartOf(table)
		opened, err := snapshot.Open(t.Context(), from, options)
		sourcetest.Must(t, err)
		defer opened.Close()
		streams = append(streams, opened)
		alone, err := opened.Table(t.Context())
		sourcetest.Must(t, err)
		if !table.View && describe(alone) != describe(table) {
			t.Errorf("alone, the table is %s", describe(alone))
		}
	}
	if diff := cmp.Diff(shopDescribed, described); diff != "" {
		t.Fatal(diff)
	}
	for i, want := range []int{0, 1, 1} {
		if got := countRows(t, streams[i]); got != want {
			t.Errorf("%s has %d rows, want %d", tables[i].Name, got, want)
		}
	}
}

func countRows(t *testing.T, rows *sql.Stream) int {
	t.Helper()
	count := 0
	cursor := rows.Cursor()
	for {
		err := cursor.Take()
		if errors.Is(err, io.EOF) {
			return count
		}
		sourcetest.Must(t, err)
		sourcetest.Must(t, cursor.Decode(func(batch data.Batch) error {
			count += batch.Len()
			return nil
		}))
	}
}

func server(scheme string) sql.Location {
	return sql.Location{Name: scheme + ":DB", Scheme: scheme, Variable: "DB", Files: tree.New(noFiles, nil)}
}

func TestSQLiteSnapshot(t *testing.T) {
	// A foreign key may spell its parent in another case, and leave out its columns.
	statements := strings.Replace(shop, "REFERENCES parents (b, a)", "REFERENCES PARENTS", 1)
	folder, writer := sqliteFolder(t, "PRAGMA journal_mode = wal;"+statements)
	sourcetest.WatchTemporaryFiles(t)
	from := sql.Location{Name: "app.db", Files: tree.New(os.DirFS(folder), nil), File: tree.Ref{Path: "app.db"}}
	wantShop(t, from, "", func() {
		_, err := writer.Exec(laterRows)
		sourcetest.Must(t, err)
	})
}

func TestPostgresSnapshot(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, shop)
	wantShop(t, server("pg"), address, func() { pgtest.Exec(t, address, laterRows) })

	pgtest.Exec(t, address, `CREATE SCHEMA "Other";
		CREATE TABLE "Other".events (day date, n int) PARTITION BY RANGE (day);
		CREATE TABLE "Other".all_events PARTITION OF "Other".events DEFAULT;
		CREATE UNIQUE INDEX ON "Other".events (day) INCLUDE (n)`)
	from := server("pg")
	from.Part = "Other.*"
	snapshot, err := sql.Connect(t.Context(), from, withAddress(address).Getenv)
	sourcetest.Must(t, err)
	defer snapshot.Close()
	tables, err := snapshot.Tables(t.Context())
	sourcetest.Must(t, err)
	if len(tables) != 1 || describe(tables[0]) != "events: day time, n number; unique [day]" {
		t.Errorf("the schema has the tables %v", tables)
	}
}

func TestMySQLSnapshot(t *testing.T) {
	address := mysqltest.Address(t)
	mysqltest.Exec(t, address, shop)
	// addressOf returns the address of a new user who may only read something.
	addressOf := func(what string) string {
		user := "'" + rand.Text() + "'"
		mysqltest.Exec(t, address, "CREATE USER "+user+" IDENTIFIED BY 'pw'; GRANT SELECT "+what+" TO "+user)
		t.Cleanup(func() { mysqltest.Exec(t, address, "DROP USER "+user) })
		reader, err := url.Parse(address)
		sourcetest.Must(t, err)
		reader.User = url.UserPassword(strings.Trim(user, "'"), "pw")
		return reader.String()
	}
	wantShop(t, server("mysql"), addressOf("ON *"), func() { mysqltest.Exec(t, address, laterRows) })

	snapshot, err := sql.Connect(t.Context(), server("mysql"), withAddress(addressOf("ON parents")).Getenv)
	sourcetest.Must(t, err)
	defer snapshot.Close()
	_, err = snapshot.Tables(t.Context())
	sourcetest.WantError(t, err, "the server may hide some tables")

	_, err = sourcetest.ScanAll(t, noFiles, "mysql:DB#parents", withAddress(addressOf("(a, b) ON parents")), nil)
	sourcetest.WantError(t, err, "permission is denied")
}
