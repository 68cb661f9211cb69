//go:build linux && !race

package servertest

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/reports"
)

func TestTrinoValuesAreSpeltAsInOtherFormats(t *testing.T) {
	c := trinoCluster(t)
	const query = `trino:DB#SELECT 1 AS id, true AS flag, 9223372036854775807 AS big,
DECIMAL '-12345678901234567890.50' AS exact, REAL '0.1' AS single, 0.1e0 + 0.2e0 AS wide, 5e-324 AS tiny,
nan() AS nan, -infinity() AS low, CAST('é ' AS char(5)) AS padded, 'a ' AS spaced, '' AS empty, NULL AS nothing,
DATE '2026-01-02' AS day, TIMESTAMP '2026-01-02 03:04:05.123456789' AS wall,
TIMESTAMP '2026-01-02 03:04:05.123456789012' AS fine, TIMESTAMP '2026-07-01 12:00:00.5 Europe/Berlin' AS instant,
TIME '03:04:10.500' AS clock, INTERVAL '-14' MONTH AS months, INTERVAL '90061.5' SECOND AS span, X'00fF' AS bytes,
UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' AS uuid, JSON '{"a": [1, null]}' AS doc, ARRAY[1.50, NULL] AS list,
MAP(ARRAY['k'], ARRAY[2]) AS dict, CAST(ROW(1, 'x') AS ROW(n integer, "S" varchar)) AS struct -- a comment`
	const want = `{"id": 1, "flag": true, "big": 9223372036854775807, "exact": -12345678901234567890.5,
"single": 0.1, "wide": 0.30000000000000004, "tiny": 5e-324, "nan": "NaN", "low": "-Infinity", "padded": "é",
"spaced": "a ", "empty": "", "nothing": null, "day": "2026-01-02", "wall": "2026-01-02T03:04:05.123456789",
"fine": "2026-01-02 03:04:05.123456789012", "instant": "2026-07-01T10:00:00.5Z", "clock": "03:04:10.5",
"months": "P-1Y-2M", "span": "P1DT1H1M1.5S", "bytes": "\\x00ff", "uuid": "12151fd2-7586-11e9-8f9e-2a86e4085a59",
"doc": {"a": [1, null]}, "list": [1.5, null], "dict": {"k": 2}, "struct": {"n": 1, "S": "x"}}`
	options := optionsFor(c.Address, map[string]string{
		"right.json": "[" + want + "]",
		"wrong.json": "[" + strings.Replace(want, `"a "`, `"a"`, 1) + "]",
	})
	wantVerdict(t, run(t, requestFor("right.json", query, "id"), options), reports.Pass)
	wantVerdict(t, run(t, requestFor("wrong.json", query, "id"), options), reports.Fail)
}

func TestTrinoRowsHaveTheDigestThatTheyHaveInPostgres(t *testing.T) {
	c := trinoCluster(t)
	const rows = `#SELECT * FROM (VALUES (1, 'a', 1.50, DATE '2026-01-02', true), (2, NULL, 2.25, NULL, false))
AS v (id, name, price, day, sold)`
	options := optionsFor("", nil)
	addresses := map[string]string{"PG": pgtest.Address(t), "TRINO": c.Address}
	options.Getenv = func(name string) string { return addresses[name] }
	report := run(t, requestFor("pg:PG"+rows, "trino:TRINO"+rows, "id"), options)
	wantVerdict(t, report, reports.Pass)
	if len(report.Bindings) != 2 || report.Bindings[0].SHA256 != report.Bindings[1].SHA256 {
		t.Errorf("the bindings are %v", report.Bindings)
	}
}

// newSchema makes an empty schema in the catalog memory, with a name that needs quotes.
func newSchema(t *testing.T, c *cluster) string {
	t.Helper()
	schema := `memory."it's ""` + strings.ToLower(rand.Text()) + `"`
	c.exec(t, "CREATE SCHEMA "+schema)
	return schema
}

func TestTrinoSchemasAreComparedWhole(t *testing.T) {
	c := trinoCluster(t)
	old, moved := newSchema(t, c), newSchema(t, c)
	c.exec(t,
		"CREATE TABLE "+old+`."a.""b" AS SELECT regionkey AS "x"" y", name FROM tpch.tiny.region`,
		"CREATE TABLE "+moved+`."a.""b" AS SELECT * FROM `+old+`."a.""b"`)
	request := requestFor("trino:DB#"+old+".*", "trino:DB#"+moved+".*")
	report := run(t, request, optionsFor(c.Address, nil))
	wantVerdict(t, report, reports.Pass, `"matched": 5`, "each was read at a moment of its own")

	c.exec(t, "CREATE TABLE "+old+".lost AS SELECT 1 AS id")
	request.Source[0] = "trino:DB#" + strings.TrimPrefix(old, "memory.") + ".*"
	wantVerdict(t, run(t, request, optionsFor(c.Address+"/memory", nil)), reports.Fail, "lost")
	wantVerdict(t, run(t, request, optionsFor(c.Address, nil)), reports.Blocked, "names a catalog")
}

func TestTrinoErrorsNameTheCauseAndNoSecret(t *testing.T) {
	c := trinoCluster(t)
	refusing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "s3cret is not welcome", http.StatusUnauthorized)
	}))
	defer refusing.Close()
	const table = "tpch.tiny.region"
	for _, test := range []struct{ address, part, says string }{
		{"", table, "DB is not set"},
		{"s3cret", table, "not one that the Trino client takes"},
		{strings.Replace(c.Address, "@", ":s3cret@", 1), table, "a password needs https"},
		{refusing.URL, table, "refuses the user or the password"},
		{c.Address + "/s3cret/s3cret", "orders", "the catalog does not exist"},
		{c.Address, "tpch.tiny.nothing", "the table does not exist"},
		{c.Address, "SELECT nope FROM " + table, "Column 'nope' cannot be resolved"},
		{c.Address, "SELECT 1 AS id; DROP TABLE memory.default.t", "Trino refuses the query"},
		{c.Address, "/**/ CREATE TABLE memory.default.t AS SELECT 1 AS id", "Trino refuses the query"},
		{c.Address, "SELECT approx_set(1) AS id", "a type that cannot be read"},
		{c.Address, "SELECT CAST('s3' || 'cret' || name AS integer) AS id FROM " + table, "INVALID_CAST_ARGUMENT"},
	} {
		options := optionsFor(test.address, map[string]string{"a.csv": "id\n1\n"})
		report := run(t, requestFor("a.csv", "trino:DB#"+test.part, "id"), options)
		wantVerdict(t, report, reports.Blocked, test.says)
		text := textOf(t, report)
		isShown := func(secret string) bool { return strings.Contains(text, secret) }
		if slices.ContainsFunc([]string{"s3cret", "127.0.0.1", "tester"}, isShown) {
			t.Errorf("the report shows a secret:\n%s", text)
		}
	}
}

// endless returns the location of a query that would take hours, and holds a mark.
func endless(mark, columns string) string {
	return "trino:DB#SELECT " + columns + " FROM tpch.sf10000.orders /* " + mark + " */"
}

func TestAnInterruptCancelsTheTrinoQuery(t *testing.T) {
	c := trinoCluster(t)
	moments := map[string]string{"before any row": "max(comment) AS id", "among rows": "orderkey AS id"}
	for name, columns := range moments {
		t.Run(name, func(t *testing.T) {
			mark := rand.Text()
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			options := optionsFor(c.Address, map[string]string{"a.csv": "id\n1\n"})
			ended := startRun(ctx, requestFor("a.csv", endless(mark, columns), "id"), options)
			waitUntil(t, "the query runs", func() bool { return c.isRunning(t, mark) })
			interrupt()
			if (<-ended).err == nil {
				t.Error("an interrupted run has no error")
			}
			waitUntil(t, "the query has stopped", func() bool { return !c.isRunning(t, mark) })
		})
	}
}

func TestATrinoTableIsNotItsOwnSource(t *testing.T) {
	c := trinoCluster(t)
	name := "s" + strings.ToLower(rand.Text())
	schema := "memory." + name
	c.exec(t,
		"CREATE SCHEMA "+schema,
		"CREATE TABLE "+schema+".t AS SELECT regionkey AS id, name FROM tpch.tiny.region",
		"CREATE TABLE "+schema+".copied AS SELECT * FROM "+schema+".t",
		"CREATE VIEW "+schema+".v AS SELECT name, id FROM "+schema+".t")
	options := optionsFor("", nil)
	addresses := map[string]string{
		"DB":    c.Address,
		"AGAIN": strings.Replace(c.Address, "127.0.0.1", "localhost", 1) + "/memory/" + name,
	}
	options.Getenv = func(name string) string { return addresses[name] }
	table := "trino:DB#" + schema + ".t"
	for _, same := range []string{"AGAIN#T", "AGAIN#v", "AGAIN#SELECT id, name FROM t", "DB#" + schema + ".v"} {
		wantVerdict(t, run(t, requestFor(table, "trino:"+same, "id"), options), reports.Fail, "its own source")
	}
	whole := requestFor("trino:DB#"+schema+".*", "trino:AGAIN#"+name+".*")
	wantVerdict(t, run(t, whole, options), reports.Fail, "its own source")
	wantVerdict(t, run(t, requestFor(table, "trino:AGAIN#copied", "id"), options), reports.Pass)
}
