package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgresOrderRows makes a number of rows with the types and about the sizes of TPC-H's orders.
const postgresOrderRows = `SELECT i::bigint AS orderkey, (hashint4(i) & 131071)::bigint AS custkey,
	substr('OFP', i %% 3 + 1, 1) AS orderstatus, ((hashint4(-i) & 33554431) / 100.0)::numeric(12, 2) AS totalprice,
	DATE '1992-01-01' + (hashint4(i) & 2047) AS orderdate, i %% 5 || '-MEDIUM' AS orderpriority,
	'Clerk#' || lpad((i %% 1000)::text, 9, '0') AS clerk, 0 AS shippriority,
	md5(i::text) || ' quick deposits' AS comment
FROM generate_series(1, %d) AS i`

// These statements finish the tables source and derived. Each gives a joined run another way to find repeated keys.
const (
	withPrimaryKeys = "ALTER TABLE source ADD PRIMARY KEY (orderkey); ALTER TABLE derived ADD PRIMARY KEY (orderkey)"
	withNoIndex     = ""
	behindViews     = `ALTER TABLE source RENAME TO source_rows; CREATE VIEW source AS TABLE source_rows;
ALTER TABLE derived RENAME TO derived_rows; CREATE VIEW derived AS TABLE derived_rows`
)

func postgresOrders(finish string) func(*bench) (server, error) {
	return func(b *bench) (server, error) {
		host := &testHost{ctx: b.ctx}
		address, err := host.newDatabase()
		if err != nil {
			return server{release: host.release}, err
		}
		s := server{scheme: "pg", address: address, source: "source", derived: "derived", warmUps: 1}
		s.release = host.release
		// A connection of its own ends the process that did the work, and only then is its time counted.
		s.count = func(query string) (int, error) {
			conn, err := pgconn.Connect(b.ctx, address)
			if err != nil {
				return 0, err
			}
			defer conn.Close(b.ctx)
			return postgresNumber(b.ctx, conn, query)
		}
		conn, err := pgconn.Connect(b.ctx, address)
		if err != nil {
			return s, err
		}
		s.release = func() error { return errors.Join(conn.Close(b.ctx), host.release()) }
		s.cpu = func() (time.Duration, error) { return postgresCPU(b.ctx, conn) }
		for _, statement := range []string{
			"CREATE UNLOGGED TABLE source AS " + fmt.Sprintf(postgresOrderRows, b.rows),
			"CREATE UNLOGGED TABLE derived AS " + copyWithFaults("source", planted),
			"VACUUM FREEZE ANALYZE source, derived",
			finish,
		} {
			if err := conn.Exec(b.ctx, statement).Close(); err != nil {
				return s, err
			}
		}
		return s, nil
	}
}

func postgresNumber(ctx context.Context, conn *pgconn.PgConn, query string) (int, error) {
	result := conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	if result.Err != nil {
		return 0, result.Err
	}
	return strconv.Atoi(string(result.Rows[0][0]))
}

const (
	postgresOtherClients = `SELECT count(*) FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`
	// postgresTicks reads, from Linux, the user and system time of the server's processes that have ended.
	postgresTicks = `SELECT split_part(stat, ' ', 16)::bigint + split_part(stat, ' ', 17)::bigint
FROM pg_read_file('/proc/' || split_part(pg_read_file('postmaster.pid'), E'\n', 1) || '/stat') AS stat`
	linuxTick = 10 * time.Millisecond
	// settlingTime lets a server account for work that has just ended.
	settlingTime = 250 * time.Millisecond
)

func postgresCPU(ctx context.Context, conn *pgconn.PgConn) (time.Duration, error) {
	for {
		others, err := postgresNumber(ctx, conn, postgresOtherClients)
		if err != nil {
			return 0, err
		}
		time.Sleep(settlingTime)
		if others == 0 {
			break
		}
	}
	ticks, err := postgresNumber(ctx, conn, postgresTicks)
	if err != nil {
		return 0, missing("the server's CPU time, which a superuser can read on Linux")
	}
	return time.Duration(ticks) * linuxTick, nil
}
