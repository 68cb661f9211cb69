package sql_test

import (
	"io/fs"
	"os"
	"testing"

	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/internal/source"
	"github.com/validator/validator/internal/source/sourcetest"
	"github.com/validator/validator/internal/source/sql"
	"github.com/validator/validator/internal/tree"
)

func digestOf(t *testing.T, files fs.FS, location string, options source.Options) string {
	t.Helper()
	got, err := sourcetest.ScanAll(t, files, location, options, nil)
	sourcetest.Must(t, err)
	return got.Bindings[0].SHA256
}

func TestRowDigestTellsRowsApartAndIgnoresTheirOrder(t *testing.T) {
	const numbers = "WITH RECURSIVE n(a) AS (SELECT 1 UNION ALL SELECT a + 1 FROM n LIMIT 9000) SELECT a FROM n"
	folder, _ := sqliteFolder(t, "CREATE TABLE t AS "+numbers)
	digest := func(query string) string { return digestOf(t, os.DirFS(folder), "app.db#"+query, source.Options{}) }
	if digest("t") != digest("SELECT a FROM t ORDER BY a DESC") {
		t.Error("the digest depends on the order of rows")
	}
	seen := map[string]string{}
	for _, query := range []string{
		"VALUES (1)", "VALUES ('1')", "VALUES ('')", "VALUES (NULL)",
		"SELECT 1 AS b", "SELECT 1 AS b WHERE 0", "SELECT 1 AS c WHERE 0",
		"VALUES (1), (1), (1)", "VALUES (1), (2), (2)", "VALUES (1), (1), (2)", "VALUES (1), (3), (3)",
		"VALUES ('ab', 'c')", "VALUES ('a', 'bc')", "VALUES (1, 2), (3, 4)", "VALUES (1, 4), (3, 2)",
	} {
		sum := digest(query)
		if other, same := seen[sum]; same {
			t.Errorf("%s and %s have one digest", query, other)
		}
		seen[sum] = query
	}
}

// A vector is a query and the digest that the first release gave it. Stored reports hold such digests, so
// none of them may ever be edited.
type vector struct{ query, digest string }

func TestFrozenRowDigestsOfSQLite(t *testing.T) {
	folder, _ := sqliteFolder(t, "CREATE TABLE t (a)")
	for _, v := range []vector{
		{
			`VALUES (1, 'a'), (2, NULL)`,
			"9d6119c47ed6e9580ab0076ad6860ebf882b8326cbf0be09ae49af1b4622c21c",
		},
		{
			`SELECT 1 AS b WHERE 0`,
			"38fe7d0103c400cab1483110648318a6570a7bd265d6c7bda4af549697d9ea69",
		},
		{
			`VALUES (1), (1), (1)`,
			"88c15963ee1398533338025e1c1446e915928670b2d303ee46ea4f336978b04f",
		},
		{
			`SELECT -0.1 AS f, 9e999 AS inf, x'ff00' AS b, '' AS e, 'é' AS "Ü"`,
			"549836db43704bc82a04ea8df7b23fc406fdd763e91e5b72472c4b040d6d8612",
		},
		{
			`SELECT hex(zeroblob(100)) AS long`,
			"c535344f7c7c2d39db845778648404e8900ea444e577d2e7541538de431d3917",
		},
	} {
		if got := digestOf(t, os.DirFS(folder), "app.db#"+v.query, source.Options{}); got != v.digest {
			t.Errorf("%s has the digest %s, want %s", v.query, got, v.digest)
		}
	}
}

func TestFrozenRowDigestsOfPostgres(t *testing.T) {
	options := withAddress(pgtest.Address(t) + "&lc_monetary=C")
	for _, v := range []vector{
		{
			`SELECT true AS t, 1.50 AS n, date '2026-01-02' AS d, timestamptz '2026-01-02 03:04:05+01' AS z`,
			"53a37dd3ec7970c2359161ef689338425a5cc2c0f1f64be4451eef2ff1a14f79",
		},
		{
			`SELECT '{"a": [1, null], "b": {}}'::jsonb AS j, ARRAY[[1], [2]] AS a`,
			"6a0680879608786a34d3fc9eb5c2e80a07794e3ca3b47f0b8490d30cd808dca6",
		},
		{
			`SELECT 1234567.5::money AS m, (-0.05)::money AS n, ARRAY[1::money] AS a, 'ab'::char(4) AS c`,
			"942368e2cd6afaa16cb9be5b4c301627927681b67d2e75f1f39fe7becb56efa7",
		},
	} {
		if got := digestOf(t, noFiles, "pg:DB#"+v.query, options); got != v.digest {
			t.Errorf("%s has the digest %s, want %s", v.query, got, v.digest)
		}
	}
}

func TestFrozenCatalogDigest(t *testing.T) {
	folder, _ := sqliteFolder(t, shop)
	files := tree.New(os.DirFS(folder), nil)
	snapshot, err := sql.Connect(
		t.Context(),
		sql.Location{Name: "app.db", Files: files, File: tree.Ref{Path: "app.db"}},
		nil,
	)
	sourcetest.Must(t, err)
	defer snapshot.Close()
	_, err = snapshot.Tables(t.Context())
	sourcetest.Must(t, err)
	const want = "5c43814579f3ff10c9114850f3d7b4b4f626ee5df2aa3f102ed0e2e53a162c7f"
	if got := files.Bindings()[0]; got.Path != "app.db#*" || got.SHA256 != want {
		t.Errorf("the catalog is bound as %v, want %s", got, want)
	}
}
