package sql

import (
	"context"
	"fmt"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	// postgresRangePages is the size of a range: 2 MiB, which is long beside the round trip that asks for it.
	postgresRangePages = 256
	// postgresMinRanges is the least that repays more connections.
	postgresMinRanges = 4
	// maxRangeConnections bounds the connections that read one table.
	maxRangeConnections = 4
	// extraConnectionTimeout bounds the wait for a connection that the table can be read without.
	extraConnectionTimeout = 3 * time.Second
	// postgresRangeVersion is the first that can scan a range of pages. Older ones would scan the table for each.
	postgresRangeVersion = 14
)

// postgresPages gives the number of pages of a table whose rows are all in those pages, and all visible to the user.
// For a view, a partitioned or inherited table, and the like, it gives no row.
const postgresPages = `SELECT pg_catalog.pg_relation_size(c.oid) / pg_catalog.current_setting('block_size')::int
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_am m ON m.oid = c.relam
WHERE ` + postgresNamed + ` AND c.relkind IN ('r', 'm') AND m.amname = 'heap'
	AND NOT c.relhassubclass AND NOT c.relrowsecurity AND pg_catalog.has_table_privilege(c.oid, 'SELECT')`

const postgresRangeSettings = `SET LOCAL enable_seqscan = off; SET LOCAL enable_tidscan = on;
SET LOCAL idle_in_transaction_session_timeout = 0`

// A postgresTableScan reads a large table in ranges of pages, through connections that share a snapshot.
type postgresTableScan struct {
	db     *postgresDatabase
	part   string
	extras []*pgconn.PgConn
}

// split gives no ranges where one connection would do as well, or is all that the server gives.
func (t *postgresTableScan) split(ctx context.Context) (*tableRanges, error) {
	// The two sides of a reconciliation are read at once, and each connection can keep a core busy.
	wanted := min(runtime.GOMAXPROCS(0)/2, maxRangeConnections)
	if wanted < 2 || postgresVersion(t.db.first) < postgresRangeVersion {
		return nil, nil
	}
	count, err := t.countRanges(ctx)
	if err != nil || count < postgresMinRanges {
		return nil, err
	}
	if err := t.db.exportSnapshot(ctx); err != nil {
		return nil, err
	}
	ranges := &tableRanges{count: count}
	for range wanted - 1 {
		reader, err := t.extraReader(ctx, count)
		if err != nil {
			break // the user may have no more connections, and needs none
		}
		ranges.readers = append(ranges.readers, reader)
	}
	if len(ranges.readers) == 0 {
		return nil, nil
	}
	first, err := t.newReader(ctx, ctx, t.db.first, count)
	if err != nil {
		return nil, postgresFault(err)
	}
	ranges.readers = append(ranges.readers, first)
	return ranges, nil
}

// postgresVersion returns the server's major version, or 0 if it gives none.
func postgresVersion(conn *pgconn.PgConn) int {
	major, _, _ := strings.Cut(conn.ParameterStatus("server_version"), ".")
	version, _ := strconv.Atoi(major)
	return version
}

func (t *postgresTableScan) countRanges(ctx context.Context) (int, error) {
	name := [][]byte{[]byte(postgresName(t.part))}
	result := t.db.first.ExecParams(ctx, postgresPages, name, nil, nil, nil).Read()
	if result.Err != nil {
		return 0, postgresFault(result.Err)
	}
	if len(result.Rows) == 0 {
		return 0, nil
	}
	pages, err := strconv.Atoi(string(result.Rows[0][0]))
	return pages / postgresRangePages, err
}

// extraReader does not wait long. A pool may have no connection free, and the table's lock may be held up by
// an ALTER TABLE that itself waits for our first connection.
func (t *postgresTableScan) extraReader(ctx context.Context, count int) (rangeReader, error) {
	setUp, cancel := context.WithTimeout(ctx, extraConnectionTimeout)
	defer cancel()
	conn, err := t.db.begin(setUp)
	if err != nil {
		return nil, err
	}
	t.extras = append(t.extras, conn)
	return t.newReader(ctx, setUp, conn, count)
}

// newReader prepares a connection within setUp, to read within ctx.
func (t *postgresTableScan) newReader(ctx, setUp context.Context, conn *pgconn.PgConn, count int) (rangeReader, error) {
	if err := conn.Exec(setUp, postgresRangeSettings).Close(); err != nil {
		return nil, err
	}
	statement := "SELECT * FROM " + postgresName(t.part) + " WHERE ctid >= $1 AND ctid < $2"
	described, err := conn.Prepare(setUp, "", statement, nil) // which takes the table's lock
	if err != nil {
		return nil, err
	}
	decoder, err := newPostgresDecoder(setUp, conn, described.Fields, t.db.limits)
	if err != nil {
		return nil, err
	}
	reader := &pageRangeReader{count: count}
	reader.postgresDecoder = decoder
	reader.run = func() *pgconn.ResultReader { return conn.ExecParams(ctx, statement, reader.bounds, nil, nil, nil) }
	return reader, nil
}

func (t *postgresTableScan) close() {
	for _, conn := range t.extras {
		hangUpPostgres(conn)
	}
}

// A pageRangeReader reads ranges of a table's pages.
type pageRangeReader struct {
	postgresReader
	count  int
	bounds [][]byte
}

func (r *pageRangeReader) start(index int) error {
	const pastEveryPage = 1<<32 - 1
	first := uint64(index) * postgresRangePages
	end := first + postgresRangePages
	if index == r.count-1 {
		end = pastEveryPage
	}
	r.bounds = [][]byte{fmt.Appendf(nil, "(%d,0)", first), fmt.Appendf(nil, "(%d,0)", end)}
	r.result = nil
	return nil
}
