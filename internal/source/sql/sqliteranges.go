package sql

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
)

// sqliteRangeValues is about how many values a range holds.
const sqliteRangeValues = 16 * stream.BatchValues

// sqliteLacksRowid gives 1 for a table WITHOUT ROWID, 0 for any other plain table, and else no row.
const sqliteLacksRowid = `SELECT wr FROM pragma_table_list(?) WHERE schema = 'main' AND type = 'table'`

// A sqliteTableScan reads a plain table through the direct connections, in ranges of rowids.
type sqliteTableScan struct {
	db         *sqliteDatabase
	name       string
	columns    []string
	statements []*directStatement
}

// split gives no ranges for a view or a virtual table, and one for a table whose rowids cannot be asked for.
func (t *sqliteTableScan) split(ctx context.Context) (*tableRanges, error) {
	conn, giveBack := t.db.borrow()
	defer giveBack()
	lacksRowid, err := sqliteTexts(ctx, conn, sqliteLacksRowid, t.name)
	if err != nil || len(lacksRowid) == 0 {
		return nil, err
	}
	table := quote(t.name, `"`)
	rowid := rowidName(t.columns)
	hasRoomForRowid := len(t.columns) < sqlite3.SQLITE_MAX_COLUMN
	if lacksRowid[0] != "0" || rowid == "" || !hasRoomForRowid {
		return t.oneRange(table)
	}

	// NOT INDEXED makes SQLite ask the table itself, and not an index that may disagree with it.
	const extent = `SELECT (SELECT count(*) FROM %[1]s NOT INDEXED),
		coalesce((SELECT %[2]s FROM %[1]s NOT INDEXED ORDER BY %[2]s LIMIT 1), 0),
		coalesce((SELECT %[2]s FROM %[1]s NOT INDEXED ORDER BY %[2]s DESC LIMIT 1), 0)`
	var rows uint64
	var lowest, highest int64
	if err := conn.QueryRowContext(ctx, fmt.Sprintf(extent, table, rowid)).Scan(&rows, &lowest, &highest); err != nil {
		return nil, sqliteFault(err)
	}
	if highest < lowest {
		return nil, errSQLiteDamaged()
	}
	cuts := cutRowids(lowest, highest, rows*uint64(len(t.columns))/sqliteRangeValues+1)
	ranges := &tableRanges{count: cuts.count, checkCount: func(read uint64) error {
		if read != rows {
			return errSQLiteDamaged()
		}
		return nil
	}}
	statement := fmt.Sprintf(`SELECT *, %[2]s FROM %[1]s NOT INDEXED WHERE %[2]s BETWEEN ? AND ?`, table, rowid)
	for _, direct := range t.db.directConns(cuts.count) {
		prepared, err := t.prepare(direct, statement)
		if err != nil {
			return nil, err
		}
		ranges.readers = append(ranges.readers, &rowidReader{directStatement: prepared, cuts: cuts})
	}
	return ranges, nil
}

// errSQLiteDamaged reports rowids that are out of order. A search among those can miss a row or find it twice,
// and SQLite does not notice. If the rowids that were read all rise, and are as many as the rows, neither happened.
func errSQLiteDamaged() error { return sqliteCodeFault(sqlite3.SQLITE_CORRUPT) }

func (t *sqliteTableScan) oneRange(table string) (*tableRanges, error) {
	prepared, err := t.prepare(t.db.directConns(1)[0], "SELECT * FROM "+table)
	if err != nil {
		return nil, err
	}
	return &tableRanges{count: 1, readers: []rangeReader{wholeTableReader{prepared}}}, nil
}

func (t *sqliteTableScan) prepare(conn *directConn, statement string) (*directStatement, error) {
	prepared, err := conn.prepare(statement, t.columns)
	if err == nil {
		t.statements = append(t.statements, prepared)
	}
	return prepared, err
}

func (t *sqliteTableScan) close() {
	for _, statement := range t.statements {
		statement.close()
	}
}

// rowidName returns a name of the rowid that no column has taken, or "".
func rowidName(columns []string) string {
	for _, name := range []string{"rowid", "_rowid_", "oid"} {
		if !slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, name) }) {
			return name
		}
	}
	return ""
}

// rowidCuts cuts a run of rowids into ranges of one width. The last range takes all that is left.
type rowidCuts struct {
	lowest int64
	width  uint64
	count  int
}

func cutRowids(lowest, highest int64, wanted uint64) rowidCuts {
	span := uint64(highest) - uint64(lowest) // it may be too large for an int64
	count := max(min(wanted, span), 1)
	return rowidCuts{lowest: lowest, width: span / count, count: int(count)}
}

func (c rowidCuts) bounds(index int) (first, last int64) {
	first = c.lowest + int64(c.width*uint64(index))
	if index == c.count-1 {
		return first, math.MaxInt64
	}
	return first, first + int64(c.width) - 1
}

// A rowidReader reads ranges of rowids, and checks that the rowids rise.
type rowidReader struct {
	*directStatement
	cuts rowidCuts
	// least is the lowest rowid that may come next. After the highest that there can be, none may.
	least     int64
	exhausted bool
}

func (r *rowidReader) start(index int) error {
	first, last := r.cuts.bounds(index)
	r.least = first
	r.exhausted = false
	return r.restart(first, last)
}

func (r *rowidReader) next(row []data.Value) error {
	rowid, err := r.step(row)
	if err != nil {
		return err
	}
	if rowid < r.least || r.exhausted {
		return errSQLiteDamaged()
	}
	r.least = rowid + 1
	r.exhausted = rowid == math.MaxInt64
	return nil
}

// A wholeTableReader reads a table as one range.
type wholeTableReader struct{ *directStatement }

func (wholeTableReader) start(int) error { return nil }

func (r wholeTableReader) next(row []data.Value) error {
	_, err := r.step(row)
	return err
}
