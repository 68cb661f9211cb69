package sql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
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

// mysqlIntroduction asks who is there. The end of a UUID is drawn when a server starts, which tells apart
// two containers that have one host name.
const mysqlIntroduction = `SELECT CONNECTION_ID(), VERSION(),
	CONCAT_WS(' ', @@hostname, @@port, @@datadir, SUBSTRING(UUID(), 20))`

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
	// server tells this server from any other.
	server string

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
	rows, err := db.ask(ctx, mysqlIntroduction)
	if err != nil || len(rows) != 1 {
		return errors.Join(err, driver.ErrBadConn)
	}
	db.isMariaDB = strings.Contains(rows[0][1], "MariaDB")
	db.server = rows[0][2]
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

// ask returns all the rows of a small statement, as text. Null is "".
func (db *mysqlDatabase) ask(ctx context.Context, text string, arguments ...string) ([][]string, error) {
	if err := db.takeTurn(ctx); err != nil {
		return nil, err
	}
	defer db.endTurn()
	result, err := db.run(ctx, text, arguments...)
	if err != nil {
		if ctx.Err() != nil {
			db.kill()
		}
		return nil, err
	}
	defer result.Close()
	return textRows(result)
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
	reader := &mysqlReader{db: db}
	prepare := reader.prepareTable
	if IsQuery(part) {
		prepare = reader.startQuery
	}
	if err := prepare(ctx, part); err != nil {
		reader.close(ctx)
		return nil, err
	}
	next := func(row []data.Value) error { return reader.next(ctx, row) }
	return &query{columns: reader.columns, next: next, close: func() { reader.close(ctx) }}, nil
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
