package sql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"modernc.org/sqlite"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
)

// A sqliteDatabase is a private copy of a SQLite file.
type sqliteDatabase struct {
	pool *sql.DB
	// names lists the tables and views.
	names []string

	// One connection can run several statements, but only on one core. So each goes to the least busy.
	conns []*sql.Conn
	mutex sync.Mutex
	busy  []int

	// direct holds the connections that read plain tables.
	direct     []*directConn
	directTurn int
}

func connectSQLite(ctx context.Context, from Location, _ func(string) string, reads extent) (database, error) {
	if stream.IsCompressed(from.File.Path) {
		return nil, problemf("a compressed database cannot be read").WithHint("decompress it first")
	}
	private, err := copySQLite(ctx, from.Files, from.File, bindsRows)
	if err != nil {
		return nil, err
	}
	connections, direct := sqliteConnections(reads)
	db := &sqliteDatabase{pool: sql.OpenDB(private), busy: make([]int, connections)}
	for range connections {
		if err := db.addConnection(ctx); err != nil {
			db.close()
			return nil, err
		}
	}
	for range direct {
		conn, err := openDirect(private.path())
		if err != nil {
			db.close()
			return nil, err
		}
		db.direct = append(db.direct, conn)
	}
	_ = private.Close() // where open files can be unlinked, not even a kill now leaves the copy behind
	return db, nil
}

// sqliteCores returns how many cores read one table.
func sqliteCores() int { return min(runtime.GOMAXPROCS(0), maxReaders) }

// sqliteConnections returns how many connections of each kind to open. None can be added once the copy is unlinked.
func sqliteConnections(reads extent) (guarded, direct int) {
	switch reads {
	case oneTable:
		return 1, sqliteCores()
	case twoTables: // both are read at once, and neither should wait for the other's connection
		return 2, 2 * sqliteCores()
	default:
		return sqliteCores(), sqliteCores()
	}
}

// addConnection also reads through the connection, which makes it open all the files that it will need.
func (db *sqliteDatabase) addConnection(ctx context.Context) error {
	conn, err := db.pool.Conn(ctx)
	if err != nil {
		return sqliteFault(err)
	}
	db.conns = append(db.conns, conn)
	db.names, err = sqliteNames(ctx, conn)
	return err
}

func (db *sqliteDatabase) close() {
	for _, conn := range db.direct {
		conn.close()
	}
	for _, conn := range db.conns {
		_ = conn.Close()
	}
	_ = db.pool.Close()
}

// borrow returns the least busy connection, and the function that gives it back.
func (db *sqliteDatabase) borrow() (*sql.Conn, func()) {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	at := slices.Index(db.busy, slices.Min(db.busy))
	db.busy[at]++
	return db.conns[at], func() {
		db.mutex.Lock()
		defer db.mutex.Unlock()
		db.busy[at]--
	}
}

// directConns returns as many direct connections as are wanted, but one for each core at most. Tables get them in turn.
func (db *sqliteDatabase) directConns(wanted int) []*directConn {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	conns := make([]*directConn, min(wanted, sqliteCores()))
	for i := range conns {
		conns[i] = db.direct[db.directTurn%len(db.direct)]
		db.directTurn++
	}
	return conns
}

// tableNamed returns the table that the part of a location names, as the database spells it.
func (db *sqliteDatabase) tableNamed(part string) (string, error) {
	at, err := stream.ChoosePart(unquote(part), "table", db.names)
	if err != nil {
		return "", err
	}
	return db.names[at], nil
}

func (db *sqliteDatabase) query(ctx context.Context, part string) (*query, error) {
	if statement := withoutSemicolon(part); IsQuery(statement) {
		return db.guardedQuery(ctx, statement)
	}
	name, err := db.tableNamed(part)
	if err != nil {
		return nil, err
	}
	prepared, err := db.guardedQuery(ctx, "SELECT * FROM "+quote(name, `"`))
	if err != nil {
		return nil, err
	}
	table := &sqliteTableScan{db: db, name: name, columns: prepared.columns}
	prepared.split = func() (*tableRanges, error) { return table.split(ctx) }
	closeGuarded := prepared.close
	prepared.close = func() {
		table.close()
		closeGuarded()
	}
	return prepared, nil
}

// guardedQuery prepares a statement on a connection that may run anyone's SQL.
func (db *sqliteDatabase) guardedQuery(ctx context.Context, statement string) (*query, error) {
	conn, giveBack := db.borrow()
	reader := &sqliteReader{conn: conn}
	if err := reader.prepare(statement); err != nil {
		giveBack()
		return nil, err
	}
	return &query{
		columns: reader.columns,
		next:    func(row []data.Value) error { return reader.next(ctx, row) },
		close: func() {
			reader.close()
			giveBack()
		},
	}, nil
}

// A sqliteReader reads one statement.
type sqliteReader struct {
	typed.Speller
	conn      *sql.Conn
	statement string
	columns   []string

	rows    *sql.Rows
	cells   []any
	targets []any // the addresses of cells
}

// prepare wraps a statement in another. The driver would turn the text in a DATE column into a
// time and lose its spelling, so each column is read through a unary plus, which has no declared type.
func (r *sqliteReader) prepare(statement string) error {
	columns, err := r.describe(statement)
	if err != nil {
		return err
	}
	aliases := make([]string, len(columns))
	r.cells = make([]any, len(columns))
	for i, column := range columns {
		aliases[i] = fmt.Sprintf("c%d", i)
		r.columns = append(r.columns, column.Name)
		r.targets = append(r.targets, &r.cells[i])
	}
	const wrapper = "WITH validator_rows(%s) AS (%s\n) SELECT +%s FROM validator_rows"
	r.statement = fmt.Sprintf(wrapper, strings.Join(aliases, ","), statement, strings.Join(aliases, ",+"))
	if _, err := r.describe(r.statement); err != nil {
		return problemf("the query is not a single SELECT").WithHint("give one statement that only reads")
	}
	return nil
}

// describe compiles a statement without running it, so its error can quote the statement but no value.
func (r *sqliteReader) describe(statement string) (columns []sqlite.ColumnInfo, err error) {
	type describer interface {
		ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
	}
	err = r.conn.Raw(func(conn any) error {
		columns, err = conn.(describer).ColumnInfo(statement)
		return err
	})
	return columns, stream.Damaged(err, "SQLite refuses the query", "give a table's name, or one SELECT, after the #")
}

func (r *sqliteReader) next(ctx context.Context, row []data.Value) (err error) {
	if r.rows == nil {
		r.rows, err = r.conn.QueryContext(ctx, r.statement) //nolint:rowserrcheck // it is checked at the end, below
		if err != nil {
			return sqliteFault(err)
		}
	}
	if !r.rows.Next() {
		if err := r.rows.Err(); err != nil {
			return sqliteFault(err)
		}
		return io.EOF
	}
	if err := r.rows.Scan(r.targets...); err != nil {
		return sqliteFault(err)
	}
	for i, cell := range r.cells {
		switch cell := cell.(type) {
		case int64:
			row[i] = r.Integer(cell)
		case float64:
			row[i] = r.Float(cell, 64)
		case []byte:
			row[i] = r.Binary(cell)
		case string:
			row[i], err = typed.CheckedText(cell)
		case nil:
			row[i] = data.NewNull()
		default:
			err = fmt.Errorf("a value of the type %T", cell)
		}
		if err != nil {
			return typed.ErrInColumn(r.columns[i], 0, err)
		}
	}
	return nil
}

func (r *sqliteReader) close() {
	if r.rows != nil {
		_ = r.rows.Close()
	}
}

// sqliteFault words an error by its code alone, since SQLite's message can quote a value.
func sqliteFault(err error) error {
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	return sqliteCodeFault(fault.Code())
}

func sqliteCodeFault(code int) error {
	const primaryCode = 0xff // the bits above it give a detail that has no words of its own
	return problemf("the database cannot be read: %s", sqlite.ErrorCodeString[code&primaryCode]).
		WithHint("check that this is a whole SQLite file, and run the query with sqlite3 to see its full message")
}
