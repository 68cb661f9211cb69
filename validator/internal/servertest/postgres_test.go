package servertest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/internal/pgtest"
	"github.com/validator/validator/reports"
)

var postgresDomains = []domain{
	{
		types:  []string{"int", "bigint", "numeric", "numeric(9, 2)", "text", "float8"},
		values: []string{"0", "1", "2", "3", "4", "5", "-1", "10"},
	},
	{
		types:  []string{"numeric", "numeric", "float4", "float8", "text"},
		values: []string{"'1'", "'1.0'", "'1.00'", "'1.1'", "'0'", "'-0'", "'NaN'", "'Infinity'", "'1e21'"},
	},
	{
		types: []string{
			"text",
			"varchar(9)",
			"char(6)",
			"bpchar",
			"text COLLATE any_case",
			"char(6) COLLATE any_case",
		},
		values: []string{"'a'", "'A'", "'a '", "'á'", "''", "' '", "'1'", "'01'", `'",\)'`, "'NULL'", "'true'"},
	},
	{
		types:  []string{"text COLLATE any_case"},
		values: []string{"'a'", "'A'", "'á'", "'b'", "'B'"},
	},
	{
		types:  []string{"timestamp", "timestamptz", "date", "text"},
		values: []string{"'2026-01-02'", "'2026-01-02 03:04:05.5'", "'2026-01-02 04:04:05.5+01'", "'infinity'"},
	},
	{types: []string{"boolean", "text"}, values: []string{"'t'", "'f'", "'true'"}},
	{types: []string{"bytea", "text"}, values: []string{"''", `'\x00'`, `'\x0000'`, "'a'"}},
	{
		types: []string{"uuid", "text"},
		values: []string{
			"'12151fd2-7586-11e9-8f9e-2a86e4085a59'",
			"'12151FD2-7586-11E9-8F9E-2A86E4085A59'",
			"'00000000-0000-0000-0000-000000000000'",
		},
	},
	{types: []string{"interval", "text"}, values: []string{"'1 day'", "'24 hours'", "'P1D'"}},
	{types: []string{"money", "numeric"}, values: []string{"1", "1.5", "-1234.5"}},
	{
		types:     []string{"json", "jsonb", "text"},
		values:    []string{`'{"a": 1, "b": 2}'`, `'{"b":2,"a":1.0}'`, "'null'", "'1'", `'"1"'`, "'[]'"},
		rareAsKey: true,
	},
	{types: []string{"int[]", "numeric[]", "text[]", "text"}, values: []string{"'{}'", "'{1,NULL}'", "'[0:0]={1}'"}},
}

const createAnyCase = "CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level1', deterministic = false)"

func TestPostgresJoinsAsItStreams(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, createAnyCase)
	wantSameJudgement(t, "pg", address, postgresDomains, 200, nil)
}

func TestPostgresJoinsEachPairOfValuesAsItStreams(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, createAnyCase)
	wantEachPairJudgedAlike(t, "pg", address, postgresDomains)
}

// Tables whose keys do not repeat are joined by another statement than queries are.
func TestPostgresJoinsTablesAsItStreams(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, createAnyCase)
	constraints := []string{
		"PRIMARY KEY (c0)",
		"PRIMARY KEY (c0)",
		"PRIMARY KEY (c1, c0)",
		"UNIQUE (c0)",
		"CHECK (true)",
	}
	const create = `CREATE TABLE %[1]s AS %[2]s;
DO $$ BEGIN ALTER TABLE %[1]s ADD %[3]s; EXCEPTION WHEN OTHERS THEN NULL; END $$` // the rows may not allow it
	tables := 0
	wantSameJudgement(t, "pg", address, postgresDomains, 150, func(random *rand.Rand, query string) string {
		tables++
		name := fmt.Sprint("t", tables)
		pgtest.Exec(t, address, fmt.Sprintf(create, name, query, pick(random, constraints)))
		return name
	})
}

func TestAnIndexThatAllowsRepeatsHidesNone(t *testing.T) {
	address := pgtest.Address(t)
	const repeat = "; INSERT INTO moved VALUES (1, 1), (2, 1), (1, 1)"
	for name, statements := range map[string]string{
		"not unique":    "CREATE INDEX ON moved (id)" + repeat,
		"partial":       "CREATE UNIQUE INDEX ON moved (id) WHERE id > 1" + repeat,
		"an expression": "CREATE UNIQUE INDEX ON moved (id, NULLIF(n, 1))" + repeat,
		"a wider key":   "ALTER TABLE moved ADD PRIMARY KEY (id, n); INSERT INTO moved VALUES (1, 1), (2, 1), (1, 2)",
		"inherited": `ALTER TABLE moved ADD PRIMARY KEY (id); CREATE TABLE child () INHERITS (moved);
INSERT INTO moved VALUES (1, 1), (2, 1); INSERT INTO child VALUES (1, 1)`,
		"after a dropped column": `DROP TABLE moved; CREATE TABLE moved (gone int, n int PRIMARY KEY, id int NOT NULL);
ALTER TABLE moved DROP gone; INSERT INTO moved (id, n) VALUES (1, 1), (2, 2), (1, 3)`,
	} {
		t.Run(name, func(t *testing.T) {
			pgtest.Exec(t, address, `DROP TABLE IF EXISTS old, moved CASCADE;
CREATE TABLE old (id int PRIMARY KEY, n int); INSERT INTO old VALUES (1, 1), (2, 1);
CREATE TABLE moved (id int NOT NULL, n int NOT NULL);`+statements)
			report := run(t, requestFor("pg:DB#old", "pg:DB#moved", "id"), optionsFor(address, nil))
			wantVerdict(t, report, reports.Fail, `"ran": true`, `"duplicates": 1`)
		})
	}
}

// An upgrade of the system's collations can leave a unique index with repeated keys. Here the catalog is edited.
func TestABrokenUniqueIndexIsNoPass(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address, `CREATE TABLE old (id int PRIMARY KEY); INSERT INTO old VALUES (1), (2);
CREATE TABLE moved (id int NOT NULL); INSERT INTO moved VALUES (1), (1), (2); CREATE INDEX broken ON moved (id);
UPDATE pg_index SET indisunique = true WHERE indexrelid = 'broken'::regclass`)
	for _, sides := range [][2]string{{"pg:DB#old", "pg:DB#moved"}, {"pg:DB#moved", "pg:DB#old"}} {
		report := run(t, requestFor(sides[0], sides[1], "id"), optionsFor(address, nil))
		if report.Verdict == reports.Pass { // the server's plan decides whether it fails or is blocked
			t.Errorf("%v passes:\n%s", sides, textOf(t, report))
		}
	}
}

func TestPostgresJoinsItsWidestTables(t *testing.T) {
	address := pgtest.Address(t)
	var columns []string
	for i := range 1599 {
		columns = append(columns, fmt.Sprintf("id + %d AS n%d", i, i))
	}
	pgtest.Exec(
		t,
		address,
		"CREATE TABLE old AS SELECT id, "+strings.Join(columns, ", ")+` FROM generate_series(1, 3) id;
CREATE TABLE moved AS TABLE old; UPDATE moved SET n1598 = 0 WHERE id = 2`,
	)
	for _, derived := range []string{"pg:DB#moved", "pg:DB#SELECT * FROM moved"} {
		report := run(t, requestFor("pg:DB#old", derived, "id"), optionsFor(address, nil))
		wantVerdict(t, report, reports.Fail, `"identical": 2`, `"mismatched": 1`)
	}
}

func TestPostgresChecksumShowsEveryChange(t *testing.T) {
	wantChecksumToShowChanges(t, "pg", pgtest.Address(t), map[string][]string{
		"bigint":      {"0", "1", "-1", "4294967296", "4294967297"},
		"numeric":     {"0", "1", "-1", "1.0", "10000", "'NaN'"},
		"float8":      {"0", "'-0'", "1", "'NaN'"},
		"text":        {"''", "'a'", "'a '"},
		"boolean":     {"true", "false"},
		"bytea":       {"''", `'\x00'`},
		"date":        {"'2000-01-01'", "'2000-01-02'", "'infinity'"},
		"timestamp":   {"'2000-01-01 00:00:00.000001'", "'2000-01-01 01:11:34.967296'"}, // 1 and 2^32 microseconds
		"timestamptz": {"'2000-01-01 00:00:00.000001Z'", "'2000-01-01 01:11:34.967296Z'"},
		"uuid":        {"'00000000-0000-0000-0000-000000000000'", "'00000000-0000-0000-0000-000000000001'"},
		"interval":    {"'1 day'", "'24 hours'"},
	})
}

func TestAPostgresJoinThatIsEndedIsNoPass(t *testing.T) {
	address := pgtest.Address(t)
	const (
		slow    = "pg:DB#SELECT 1 AS id FROM pg_sleep(600)"
		running = " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
	)
	conn, err := pgconn.Connect(t.Context(), address)
	must(t, err)
	defer conn.Close(t.Context())
	isRunning := func() bool {
		result := conn.ExecParams(t.Context(), "SELECT 1"+running, nil, nil, nil, nil).Read()
		must(t, result.Err)
		return len(result.Rows) > 0
	}
	request := requestFor("pg:DB#SELECT 1 AS id", slow, "id")

	ended := startRun(t.Context(), request, optionsFor(address, nil))
	waitUntil(t, "the join runs", isRunning)
	pgtest.Exec(t, address, "SELECT pg_terminate_backend(pid, 60000)"+running)
	killed := <-ended
	must(t, killed.err)
	wantVerdict(t, killed.report, reports.Blocked, "the server cancelled the query", "add --stream")

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended = startRun(ctx, request, optionsFor(address, nil))
	waitUntil(t, "the join runs", isRunning)
	interrupt()
	if (<-ended).err == nil {
		t.Error("an interrupted run has no error")
	}
	waitUntil(t, "the join has stopped", func() bool { return !isRunning() })
}
