package sql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/validator/validator/checks/data"
)

// mysqlBegin pins every setting that changes which rows come or how a value is spelt, and takes the snapshot.
var mysqlBegin = []string{
	"SET NAMES utf8mb4",
	// A server's sql_select_limit would cut a table short without a word, and its sql_mode could pad CHAR.
	// The time-outs let the server wait while the other side of a comparison catches up.
	`SET SESSION time_zone = '+00:00', sql_mode = '', sql_select_limit = 18446744073709551615, sql_big_selects = 1,
		sql_notes = 0, net_write_timeout = 86400, wait_timeout = 86400`,
	"SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
	"START TRANSACTION WITH CONSISTENT SNAPSHOT",
}

// A mysqlDatabase is a transaction on a MySQL or MariaDB server. These cannot share a snapshot between
// connections without locking the server, so all tables take turns on one.
type mysqlDatabase struct {
	connector driver.Connector
	limits    data.Limits
	reads     extent
	// name is the database that the address names, if any.
	name string
	// id is the server's number for the connection.
	id        uint64
	isMariaDB bool

	conn driver.Conn
	// turn holds a token while conn is in use.
	turn chan struct{}
}

func connectMySQL(ctx context.Context, from Location, getenv func(string) string, reads extent) (database, error) {
	config, err := mysqlConfig(from.Variable, getenv)
	if err != nil {
		return nil, err
	}
	db := &mysqlDatabase{limits: from.Files.Limits(), reads: reads, name: config.DBName, turn: make(chan struct{}, 1)}
	db.connector, err = mysql.NewConnector(config)
	if err != nil {
		return nil, errMySQLAddress(from.Variable)
	}
	// The driver's own time-out covers dialling, and not a server that then says nothing.
	connecting, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	db.conn, err = db.connector.Connect(connecting)
	if err != nil {
		cause := mysqlCause(err, "the server is unreachable, or TLS could not be set up")
		return nil, problemf("cannot connect to the database in %s: %s", from.Variable, cause).
			WithHint("check that the server is running, and try the same address with the mysql client")
	}
	if err := db.begin(ctx); err != nil {
		db.close()
		return nil, mysqlFault(err)
	}
	return db, nil
}

func (db *mysqlDatabase) begin(ctx context.Context) error {
	for _, statement := range mysqlBegin {
		if _, err := db.conn.(driver.ExecerContext).ExecContext(ctx, statement, nil); err != nil {
			return err
		}
	}
	_, rows, err := db.ask(ctx, "SELECT CONNECTION_ID(), VERSION()")
	if err != nil || len(rows) != 1 {
		return errors.Join(err, driver.ErrBadConn)
	}
	db.isMariaDB = strings.Contains(rows[0][1], "MariaDB")
	db.id, err = strconv.ParseUint(rows[0][0], 10, 64)
	return err
}

func (db *mysqlDatabase) close() { _ = db.conn.Close() }

// kill ends the connection on the server, which would otherwise go on with a query that nobody waits for.
func (db *mysqlDatabase) kill() {
	ctx, cancel := hangUpContext()
	defer cancel()
	conn, err := db.connector.Connect(ctx)
	if err != nil {
		return // the query ends when it next writes to the closed connection
	}
	defer conn.Close()
	_, _ = conn.(driver.ExecerContext).ExecContext(ctx, fmt.Sprintf("KILL %d", db.id), nil)
}

func (db *mysqlDatabase) takeTurn(ctx context.Context) error {
	select {
	case db.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (db *mysqlDatabase) endTurn() { <-db.turn }

// A mysqlResult is a statement that is running. It is a prepared one, since only
// the protocol for those takes a single statement, and sends every digit of a FLOAT.
type mysqlResult struct {
	statement driver.Stmt
	driver.Rows
}

// run starts a statement. The caller must have the turn.
func (db *mysqlDatabase) run(ctx context.Context, text string, arguments ...string) (*mysqlResult, error) {
	statement, err := db.conn.(driver.ConnPrepareContext).PrepareContext(ctx, text)
	if err != nil {
		return nil, err
	}
	values := make([]driver.NamedValue, len(arguments))
	for i, argument := range arguments {
		values[i] = driver.NamedValue{Ordinal: i + 1, Value: argument}
	}
	rows, err := statement.(driver.StmtQueryContext).QueryContext(ctx, values)
	if err != nil {
		_ = statement.Close()
		return nil, err
	}
	return &mysqlResult{statement: statement, Rows: rows}, nil
}

// Close reads past any rows that are left, so that the connection can be used again.
func (r *mysqlResult) Close() error { return errors.Join(r.Rows.Close(), r.statement.Close()) }

// ask returns the columns and all the rows of a small statement, as text. Null is "".
func (db *mysqlDatabase) ask(ctx context.Context, text string, arguments ...string) ([]string, [][]string, error) {
	if err := db.takeTurn(ctx); err != nil {
		return nil, nil, err
	}
	defer db.endTurn()
	result, err := db.run(ctx, text, arguments...)
	if err != nil {
		return nil, nil, err
	}
	defer result.Close()
	rows, err := textRows(result)
	return result.Columns(), rows, err
}

func textRows(result driver.Rows) ([][]string, error) {
	var rows [][]string
	cells := make([]driver.Value, len(result.Columns()))
	for {
		err := result.Next(cells)
		if err == io.EOF { //nolint:errorlint // a wrapped EOF is a lost connection
			return rows, nil
		}
		if err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			switch cell := cell.(type) {
			case nil:
			case []byte:
				row[i] = string(cell)
			default:
				row[i] = fmt.Sprint(cell)
			}
		}
		rows = append(rows, row)
	}
}

func (db *mysqlDatabase) query(ctx context.Context, part string) (*query, error) {
	statement, err := db.statementFor(ctx, part)
	if err != nil {
		return nil, err
	}
	columns, _, err := db.ask(ctx, statement+" LIMIT 0")
	if err != nil {
		return nil, mysqlQueryFault(err)
	}
	reader := &mysqlReader{db: db, statement: statement, columns: columns}
	next := func(row []data.Value) error { return reader.next(ctx, row) }
	return &query{columns: columns, next: next, close: func() { reader.close(ctx) }}, nil
}

// statementFor returns the SELECT that reads a table or query.
func (db *mysqlDatabase) statementFor(ctx context.Context, part string) (string, error) {
	if IsQuery(part) {
		// What is a whole statement by itself, and can also stand in brackets, is one SELECT with no INTO.
		own := withoutSemicolon(part)
		return "SELECT * FROM (" + own + "\n) AS validator_rows", db.checkSyntax(ctx, own)
	}
	name := quoteAll(splitName(part), "`", ".")
	// The catalog leaves out the columns that the user may not read, and * is refused if there are any.
	if _, _, err := db.ask(ctx, "SELECT * FROM "+name+" LIMIT 0"); err != nil {
		return "", mysqlQueryFault(err)
	}
	// In turn, * leaves out invisible columns, and the catalog has them.
	_, rows, err := db.ask(ctx, "SHOW COLUMNS FROM "+name)
	if err != nil {
		return "", mysqlFault(err)
	}
	columns := make([]string, len(rows))
	for i, row := range rows {
		columns[i] = row[0]
	}
	return "SELECT " + quoteAll(columns, "`", ", ") + " FROM " + name, nil
}

func (db *mysqlDatabase) checkSyntax(ctx context.Context, text string) error {
	if err := db.takeTurn(ctx); err != nil {
		return err
	}
	defer db.endTurn()
	statement, err := db.conn.(driver.ConnPrepareContext).PrepareContext(ctx, text)
	if err != nil {
		return mysqlQueryFault(err)
	}
	return statement.Close()
}

// A mysqlReader reads one statement. It has the turn from its first row to its last.
type mysqlReader struct {
	db        *mysqlDatabase
	statement string
	columns   []string

	hasTurn bool
	result  *mysqlResult
	decoder *mysqlDecoder
}

func (r *mysqlReader) next(ctx context.Context, row []data.Value) error {
	if r.decoder == nil {
		if err := r.start(ctx); err != nil {
			return err
		}
	}
	err := r.result.Next(r.decoder.cells)
	switch {
	case err == nil:
		return r.decoder.row(row)
	case err == io.EOF: //nolint:errorlint // a wrapped EOF is a lost connection
		return r.finish(ctx)
	default:
		return mysqlFault(err)
	}
}

func (r *mysqlReader) start(ctx context.Context) (err error) {
	if err := r.db.takeTurn(ctx); err != nil {
		return err
	}
	r.hasTurn = true
	r.result, err = r.db.run(ctx, r.statement)
	if err != nil {
		return mysqlFault(err)
	}
	if !slices.Equal(r.result.Columns(), r.columns) {
		return problemf("the table's columns changed while it was being read").WithHint("run it again")
	}
	r.decoder = newMySQLDecoder(r.result.Rows, r.db.limits)
	return nil
}

// harmlessWarnings are the codes that say only that some syntax is deprecated.
var harmlessWarnings = []string{"1287", "1681", "3719"}

// finish returns io.EOF unless the server warns. It does that, and sends a null, a question mark or fewer rows,
// where another database would give an error.
func (r *mysqlReader) finish(ctx context.Context) error {
	defer r.endTurn()
	if err := r.result.Rows.Close(); err != nil {
		return mysqlFault(err)
	}
	defer r.result.statement.Close()
	result, err := r.db.conn.(driver.QueryerContext).QueryContext(ctx, "SHOW WARNINGS", nil)
	if err != nil {
		return mysqlFault(err)
	}
	defer result.Close()
	warnings, err := textRows(result)
	if err != nil {
		return mysqlFault(err)
	}
	for _, warning := range warnings {
		if code := warning[1]; !slices.Contains(harmlessWarnings, code) {
			return problemf("the server warns that it changed or left out a value (warning %s)", code).
				WithHint("run the query with the mysql client, and then SHOW WARNINGS")
		}
	}
	return io.EOF
}

func (r *mysqlReader) endTurn() {
	r.hasTurn = false
	r.db.endTurn()
}

// close ends a statement that was not read to its end.
func (r *mysqlReader) close(ctx context.Context) {
	if !r.hasTurn {
		return
	}
	defer r.endTurn()
	othersNeedSnapshot := r.db.reads == manyTables && ctx.Err() == nil
	if !othersNeedSnapshot {
		r.db.kill()
	}
	if r.result != nil {
		_ = r.result.Close()
	}
}

// The numbers of the server's errors that the code tells apart.
const (
	mysqlTableDenied = 1142
	mysqlNoSuchTable = 1146
)

// mysqlCauses words errors by their number. The server's own message can hold a value, a user's name or a host's.
var mysqlCauses = map[uint16]string{
	1040:             "the server is out of connections",
	1044:             "the user may not use the database",
	1045:             "the server refuses the user or the password",
	1046:             "the address names no database",
	1049:             "the database does not exist",
	1130:             "the server refuses connections from this host",
	mysqlTableDenied: "permission is denied",
	1143:             "permission is denied for a column",
	mysqlNoSuchTable: "the table does not exist",
	1305:             "a function does not exist",
	1317:             "the server cancelled the query",
	1412:             "the table was altered after the snapshot was taken",
	1698:             "the server refuses the user or the password",
	1792:             "the query tries to write, and the transaction is read-only",
	1969:             "the query ran past the server's time limit",
	3024:             "the query ran past the server's time limit",
}

func mysqlCause(err error, otherwise string) string {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return otherwise
	}
	cause, known := mysqlCauses[fault.Number]
	if !known {
		cause = "the server reports an error"
	}
	return fmt.Sprintf("%s (error %d)", cause, fault.Number)
}

func mysqlFault(err error) error {
	return problemf("the database cannot be read: %s", mysqlCause(err, "the connection was lost")).
		WithHint("run the query with the mysql client to see the server's full message")
}

// mysqlQuotesOnlyQuery lists the errors about an ambiguous, unknown or repeated column, and about syntax.
var mysqlQuotesOnlyQuery = []uint16{1052, 1054, 1060, 1064}

// mysqlQueryFault shows the server's message where it can quote only the statement.
func mysqlQueryFault(err error) error {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	if !ok {
		return mysqlFault(err)
	}
	cause := mysqlCause(err, "")
	if slices.Contains(mysqlQuotesOnlyQuery, fault.Number) {
		cause = fault.Message
	}
	return problemf("the server refuses the query: %s", cause).
		WithHint("after the #, give one SELECT, or a table's name in the letter case that the database has")
}

func isMySQLError(err error, number uint16) bool {
	fault, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && fault.Number == number
}
