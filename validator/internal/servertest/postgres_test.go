package servertest

import (
	"context"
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
	{types: []string{"interval", "text"}, values: []string{"'1 day'", "'24 hours'", "'P1D'"}},
	{types: []string{"money", "numeric"}, values: []string{"1", "1.5", "-1234.5"}},
	{
		types:     []string{"json", "jsonb", "text"},
		values:    []string{`'{"a": 1, "b": 2}'`, `'{"b":2,"a":1.0}'`, "'null'", "'1'", `'"1"'`, "'[]'"},
		rareAsKey: true,
	},
	{types: []string{"int[]", "numeric[]", "text[]", "text"}, values: []string{"'{}'", "'{1,NULL}'", "'[0:0]={1}'"}},
}

func TestPostgresJoinsAsItStreams(t *testing.T) {
	address := pgtest.Address(t)
	pgtest.Exec(t, address,
		"CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level1', deterministic = false)")
	wantSameJudgement(t, "pg", address, postgresDomains, 200)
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
