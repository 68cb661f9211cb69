package sql_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
)

// useCores has a test read as on a machine with a number of cores.
func useCores(t *testing.T, cores int) {
	t.Helper()
	before := runtime.GOMAXPROCS(cores)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

// wantSameRows compares the values and the digests of two readings.
func wantSameRows(t *testing.T, name string, got, want sourcetest.Result) {
	t.Helper()
	spelt := func(result sourcetest.Result) []string {
		var rows []string
		for _, record := range result.Records {
			rows = append(rows, sourcetest.AsJSON(record))
		}
		slices.Sort(rows)
		return rows
	}
	if !slices.Equal(spelt(got), spelt(want)) || got.Bindings[0].SHA256 != want.Bindings[0].SHA256 {
		t.Errorf("%s: its %d rows are not the %d of the query", name, len(got.Records), len(want.Records))
	}
}

const sqliteNumbers = `CREATE VIEW n AS
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 12000) SELECT i FROM n;`

// A table is read in ranges and past the driver. A query is neither.
func TestSQLiteTableEqualsItsQuery(t *testing.T) {
	useCores(t, 4)
	var wide []string
	for i := range 2000 {
		wide = append(wide, fmt.Sprint("c", i))
	}
	tables := map[string]string{
		"kinds": `(a, r REAL, d DATETIME, b BOOLEAN); INSERT INTO kinds SELECT column1, column1, column1, column1
			FROM (VALUES (NULL), (0), (-9223372036854775808), (9223372036854775807), (0.1), (-0.0), (1e300), (5e-324),
			(9e999), (-9e999), (12.5), (''), ('é😀'), (char(97, 0, 98)), ('2026-01-02 03:04:05'), (x''), (x'00ff'),
			(hex(randomblob(40000))), (randomblob(9000)))`,
		"dense": `(a, b, c, d, e, f);
			INSERT INTO dense SELECT i, i / 8.0, 'row ' || i, randomblob(i % 9), NULL, hex(i) FROM n`,
		"extremes": `(id INTEGER PRIMARY KEY, a, b, c, d, e); INSERT INTO extremes (id) SELECT i - 6000 FROM n;
			INSERT INTO extremes (id) VALUES (-9223372036854775808), (9223372036854775807)`,
		"scattered": `(id INTEGER PRIMARY KEY, a, b, c, d, e); INSERT INTO scattered (id) SELECT random() FROM n`,
		"empty":     `(a)`,
		"single":    `(a); INSERT INTO single VALUES (1)`,
		"shadowed":  `(ROWID, oid); INSERT INTO shadowed VALUES (2, 2), (1, 1), (NULL, 'a')`,
		"nameless":  `(rowid, oid, _rowid_); INSERT INTO nameless VALUES (2, 2, 2), (1, 1, NULL)`,
		"clustered": `(a PRIMARY KEY, b) WITHOUT ROWID; INSERT INTO clustered SELECT 'k' || i, i FROM n`,
		"altered": `(a, twice AS (2 * a), kept AS (a || 'x') STORED); INSERT INTO altered VALUES (1);
			ALTER TABLE altered ADD later REAL DEFAULT 7`,
		"wide": "(" + strings.Join(wide, ",") + "); INSERT INTO wide (c1999) VALUES (1)",
	}
	for encoding, names := range map[string][]string{"UTF-8": nil, "UTF-16be": {"kinds"}} {
		statements := "PRAGMA encoding = '" + encoding + "'; PRAGMA journal_mode = wal;" + sqliteNumbers
		chosen := func(name string) bool { return names == nil || slices.Contains(names, name) }
		for name, definition := range tables {
			if chosen(name) {
				statements += "CREATE TABLE " + name + definition + ";"
			}
		}
		folder, _ := sqliteFolder(t, statements)
		for name := range tables {
			if !chosen(name) {
				continue
			}
			got, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#"+name, source.Options{}, nil)
			sourcetest.Must(t, err)
			want, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#SELECT * FROM "+name, source.Options{}, nil)
			sourcetest.Must(t, err)
			wantSameRows(t, name, got, want)
		}
	}
}

func TestSQLiteTableRefusesBadValues(t *testing.T) {
	folder, _ := sqliteFolder(t, `CREATE TABLE bad AS SELECT CAST(x'ff' AS TEXT) AS t;
		CREATE TABLE long AS SELECT zeroblob(100) AS b`)
	for table, want := range map[string]string{"bad": `"t" holds text that is not valid`, "long": "record-bytes"} {
		limits := data.Limits{data.RecordBytes: 100}
		_, err := sourcetest.ScanAll(t, os.DirFS(folder), "app.db#"+table, source.Options{}, limits)
		sourcetest.WantError(t, err, want)
	}
}

// A damaged file must be refused if a plain scan refuses it, and must never give other rows than that scan.
func TestDamagedSQLiteTableLosesNoRow(t *testing.T) {
	const pageBytes = 4096
	folder, _ := sqliteFolder(t, `CREATE TABLE t (a, b, c, d, e, f, g, h, j, k, l, m);`+sqliteNumbers+
		`INSERT INTO t (a) SELECT i FROM n WHERE i <= 6000`)
	whole, err := os.ReadFile(filepath.Join(folder, "app.db"))
	sourcetest.Must(t, err)
	page := func(file []byte, number int) []byte { return file[(number-1)*pageBytes:][:pageBytes] }
	pages := len(whole) / pageBytes
	// The table's root is page 2. Each of its cells is a child's page number and then that child's last rowid.
	rootCell := func(file []byte, index int) []byte {
		return page(file, 2)[binary.BigEndian.Uint16(page(file, 2)[12+2*index:]):]
	}
	scan := func(file []byte, part string) (sourcetest.Result, error) {
		return sourcetest.ScanFile(t, "app.db#"+part, string(file), source.Options{}, nil)
	}
	for name, damage := range map[string]func(file []byte) []byte{
		"cut short":     func(file []byte) []byte { return file[:len(file)-3*pageBytes] },
		"a zeroed page": func(file []byte) []byte { clear(page(file, pages/2)); return file },
		"a page twice":  func(file []byte) []byte { copy(page(file, 5), page(file, pages-3)); return file },
		"pages swapped": func(file []byte) []byte {
			copy(page(file, 5), page(whole, pages-3))
			copy(page(file, pages-3), page(whole, 5))
			return file
		},
		"a root that misleads a search": func(file []byte) []byte {
			for index := range pages - 3 {
				copy(rootCell(file, index)[4:], []byte{0x81, 0})
			}
			return file
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := scan(damage(bytes.Clone(whole)), "t")
			sourcetest.WantError(t, err, "the database cannot be read")
		})
	}
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 30 {
		file := bytes.Clone(whole)
		for range 1 + trial%4 {
			page(file, 2+random.IntN(pages-1))[random.IntN(pageBytes)] = byte(random.Uint32())
		}
		got, err := scan(file, "t")
		if err != nil {
			continue
		}
		want, err := scan(file, "SELECT * FROM t")
		sourcetest.Must(t, err)
		wantSameRows(t, fmt.Sprint("trial ", trial), got, want)
	}
}
