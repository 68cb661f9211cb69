package sql

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/checks/data"
)

const postgresBegin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"

// postgresSettings pins every setting that changes how a value is spelt. It leaves lc_monetary alone, since that
// one changes what a value is: it says whether money counts cents or yen.
const postgresSettings = `
SET LOCAL client_encoding = 'UTF8';
SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO, YMD';
SET LOCAL IntervalStyle = 'iso_8601';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex';
SET LOCAL standard_conforming_strings = on`

// postgresExport lets other connections share this one's snapshot, for as long as it stays open.
const postgresExport = `SELECT pg_catalog.pg_export_snapshot(),
pg_catalog.set_config('idle_in_transaction_session_timeout', '0', true)`

// A postgresDatabase is a transaction on a PostgreSQL server.
type postgresDatabase struct {
	variable string
	config   *pgconn.Config
	limits   data.Limits

	// first is the connection that took the snapshot. It reads the catalog, and the table if there is only one.
	first *pgconn.PgConn
	// catalogLock is held while first reads the catalog.
	catalogLock sync.Mutex
	// snapshot is set where other connections read tables, or ranges of one. They import it.
	snapshot string
}

func connectPostgres(ctx context.Context, from Location, getenv func(string) string, reads extent) (database, error) {
	config, err := postgresConfig(from.Variable, getenv)
	if err != nil {
		return nil, err
	}
	db := &postgresDatabase{variable: from.Variable, config: config, limits: from.Files.Limits()}
	db.first, err = db.begin(ctx)
	if err != nil {
		return nil, err
	}
	if reads == manyTables {
		if err := db.exportSnapshot(ctx); err != nil {
			db.close()
			return nil, err
		}
	}
	return db, nil
}

func (db *postgresDatabase) exportSnapshot(ctx context.Context) error {
	exported := db.first.ExecParams(ctx, postgresExport, nil, nil, nil, nil).Read()
	if exported.Err != nil || len(exported.Rows) != 1 {
		return postgresFault(exported.Err)
	}
	db.snapshot = string(exported.Rows[0][0])
	return nil
}

// begin opens a connection and starts its transaction, in the shared snapshot if there is one.
func (db *postgresDatabase) begin(ctx context.Context) (*pgconn.PgConn, error) {
	conn, err := pgconn.ConnectConfig(ctx, db.config.Copy())
	if err != nil {
		cause := postgresCause(err, "the server is unreachable, or TLS could not be set up")
		return nil, problemf("cannot connect to the database in %s: %s", db.variable, cause).
			WithHint("check that the server is running, and try the same address with psql")
	}
	statements := []string{postgresBegin}
	if db.snapshot != "" {
		statements = append(statements, "SET TRANSACTION SNAPSHOT "+quote(db.snapshot, "'"))
	}
	statements = append(statements, postgresSettings)
	if db.config.RuntimeParams["row_security"] == "" {
		// A policy that would hide rows is then an error.
		statements = append(statements, "SET LOCAL row_security = off")
	}
	if err := conn.Exec(ctx, strings.Join(statements, ";")).Close(); err != nil {
		hangUpPostgres(conn)
		return nil, postgresFault(err)
	}
	return conn, nil
}

func (db *postgresDatabase) close() { hangUpPostgres(db.first) }

// hangUpPostgres cancels any query that is still running, and closes the connection. A server that is busy
// computing would not notice that its client has gone.
func hangUpPostgres(conn *pgconn.PgConn) {
	ctx, cancel := hangUpContext()
	defer cancel()
	if conn.IsBusy() {
		_ = conn.CancelRequest(ctx) // it ends with the connection otherwise
	}
	_ = conn.Close(ctx)
	// After an interrupt the driver cancels the query in the background. The process must not end before that.
	select {
	case <-conn.CleanupDone():
	case <-ctx.Done():
	}
}

func (db *postgresDatabase) query(ctx context.Context, part string) (*query, error) {
	if db.snapshot == "" {
		return db.onlyQuery(ctx, part)
	}
	conn, err := db.begin(ctx)
	if err != nil {
		return nil, err
	}
	prepared, err := preparePostgres(ctx, conn, part, db.limits)
	if err != nil {
		hangUpPostgres(conn)
		return nil, err
	}
	prepared.close = func() { hangUpPostgres(conn) }
	return prepared, nil
}

// onlyQuery prepares the one table or query of a snapshot. Many tables have a connection each, but
// this one may be spread over several.
func (db *postgresDatabase) onlyQuery(ctx context.Context, part string) (*query, error) {
	prepared, err := preparePostgres(ctx, db.first, part, db.limits)
	if err != nil || IsQuery(part) {
		return prepared, err
	}
	scan := &postgresTableScan{db: db, part: part}
	prepared.split = func() (*tableRanges, error) { return scan.split(ctx) }
	prepared.close = scan.close
	return prepared, nil
}

func preparePostgres(ctx context.Context, conn *pgconn.PgConn, part string, limits data.Limits) (*query, error) {
	statement := part
	if !IsQuery(part) {
		statement = "SELECT * FROM " + postgresName(part)
	}
	described, err := conn.Prepare(ctx, "", statement, nil) // this protocol takes one statement only
	if err != nil {
		return nil, postgresQueryFault(err)
	}
	if len(described.Fields) == 0 && !IsQuery(part) {
		return nil, problemf("the table has no columns").
			WithHint("check the step that creates it; a whole migration can leave it out with skip")
	}
	if len(described.Fields) == 0 {
		return nil, problemf("the query returns no columns").
			WithHint("give a table's name, or one SELECT, after the #")
	}
	decoder, err := newPostgresDecoder(ctx, conn, described.Fields, limits)
	if err != nil {
		return nil, postgresFault(err)
	}
	reader := &postgresReader{postgresDecoder: decoder, run: func() *pgconn.ResultReader {
		return conn.ExecParams(ctx, statement, nil, nil, nil, nil)
	}}
	return &query{
		columns:  decoder.names,
		next:     reader.next,
		speller:  &decoder.Speller,
		present:  decoder.presenter(),
		close:    func() {},
		joinable: postgresJoinable(conn, part, decoder),
	}, nil
}

// A postgresReader reads the rows of a statement, which it runs when the first is asked for.
type postgresReader struct {
	*postgresDecoder
	run    func() *pgconn.ResultReader
	result *pgconn.ResultReader
}

func (r *postgresReader) next(row []data.Value) error {
	if r.result == nil {
		r.result = r.run()
	}
	if r.result.NextRow() {
		return r.row(row, r.result.Values())
	}
	if _, err := r.result.Close(); err != nil {
		return postgresFault(err)
	}
	return io.EOF
}

// postgresName returns the name of a table as SQL.
func postgresName(part string) string { return quoteAll(splitName(part), `"`, ".") }

// postgresCauses words errors by their SQLSTATE or its class. The server's
// own message can hold a value, a user's name or a host's.
var postgresCauses = map[string]string{
	"22":    "a value cannot be converted or computed",
	"25006": "the query tries to write, and the transaction is read-only",
	"28":    "the server refuses the user or the password",
	"3D":    "the database does not exist",
	"42501": "permission is denied",
	"42704": "the server does not know a parameter or setting that was given to it",
	"53":    "the server is out of connections, memory or disk",
	"57":    "the server cancelled the query, or is starting or stopping",
}

func postgresCause(err error, otherwise string) string {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || len(fault.Code) != len("00000") {
		return otherwise
	}
	class := fault.Code[:2]
	cause := cmp.Or(postgresCauses[fault.Code], postgresCauses[class], "the server reports an error")
	return cause + " (SQLSTATE " + fault.Code + ")"
}

func postgresFault(err error) error {
	return problemf("the database cannot be read: %s", postgresCause(err, "the connection was lost")).
		WithHint("run the query with psql to see the server's full message")
}

// postgresQueryFault shows the server's message about a statement that has not run yet, which can quote only
// that statement.
func postgresQueryFault(err error) error {
	const syntaxOrAccess = "42" // a class of SQLSTATE
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if ok && fault.Routine == "check_enable_rls" {
		return problemf("row-level security may hide some rows from this user").
			WithHint("connect as a user with BYPASSRLS, or add row_security=on to the address to " +
				"judge only the rows that this user sees")
	}
	if ok && strings.HasPrefix(fault.Code, syntaxOrAccess) {
		return problemf("PostgreSQL refuses the query: %s", fault.Message).
			WithHint("after the #, give one SELECT, or schema.table in the letter case that the database has")
	}
	return postgresFault(err)
}
