package sql

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"strings"

	"modernc.org/sqlite"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/internal/source/typed"
	"github.com/validator/validator/internal/tree"
	"github.com/validator/validator/reports"
)

func querySQLite(ctx context.Context, from Location, _ stream.Options) (_ *query, err error) {
	if stream.IsCompressed(from.File.Path) {
		return nil, reports.Problemf(
			reports.Position{},
			"a compressed database cannot be read",
		).WithHint(
			"decompress it first",
		)
	}
	private, err := copySQLite(ctx, from.Files, from.File, (*tree.File).Unchanged)
	if err != nil {
		return nil, err
	}
	reader := &sqliteReader{db: sql.OpenDB(private)}
	defer func() {
		if err != nil {
			reader.close()
		}
	}()
	reader.conn, err = reader.db.Conn(ctx)
	if err != nil {
		return nil, sqliteFault(err)
	}
	tables, err := sqliteTables(ctx, reader.conn.QueryContext)
	if err != nil {
		return nil, err
	}
	_ = private.Close() // where open files can be unlinked, not even a kill leaves the copy behind

	statement := strings.TrimRight(from.Part, "; \t\r\n")
	if !queryStart.MatchString(statement) {
		table, err := stream.ChoosePart(strings.Trim(from.Part, `"`), "table", tables)
		if err != nil {
			return nil, err
		}
		statement = `SELECT * FROM "` + strings.ReplaceAll(tables[table], `"`, `""`) + `"`
	}
	if err := reader.start(ctx, statement); err != nil {
		return nil, err
	}
	return &query{columns: reader.columns, next: reader.next, close: reader.close}, nil
}

// sqliteTables lists the tables and views, and so shows that the file is a database.
func sqliteTables(
	ctx context.Context,
	ask func(context.Context, string, ...any) (*sql.Rows, error),
) (names []string, _ error) {
	rows, err := ask(
		ctx,
		`SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`,
	)
	if err != nil {
		return nil, sqliteFault(err)
	}
	defer rows.Close()
	for rows.Next() {
		var name string
		if err := rows.Scan(&name); err != nil {
			return nil, sqliteFault(err)
		}
		names = append(names, name)
	}
	return names, sqliteFault(rows.Err())
}

type sqliteReader struct {
	typed.Speller
	db      *sql.DB
	conn    *sql.Conn
	rows    *sql.Rows
	columns []string
	cells   []any
	targets []any // the addresses of cells
}

// start runs a statement. The driver would turn the text in a DATE column into a
// time and lose its spelling, so each column is read through a unary plus, which has no declared type.
func (r *sqliteReader) start(ctx context.Context, statement string) error {
	columns, err := r.describe(statement)
	if err != nil {
		return err
	}
	aliases := make([]string, len(columns))
	r.cells = make([]any, len(columns))
	for i, column := range columns {
		aliases[i], r.columns, r.targets = fmt.Sprintf(
			"c%d",
			i,
		), append(
			r.columns,
			column.Name,
		), append(
			r.targets,
			&r.cells[i],
		)
	}
	statement = fmt.Sprintf(
		"WITH validator_rows(%s) AS (%s\n) SELECT +%s FROM validator_rows",
		strings.Join(aliases, ","),
		statement,
		strings.Join(aliases, ",+"),
	)
	if _, err := r.describe(statement); err != nil {
		return reports.Problemf(
			reports.Position{},
			"the query is not a single SELECT",
		).WithHint(
			"give one statement that only reads",
		)
	}
	r.rows, err = r.conn.QueryContext(ctx, statement) //nolint:rowserrcheck // next checks it
	return sqliteFault(err)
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

func (r *sqliteReader) next(row []data.Value) (err error) {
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
			if err != nil {
				return typed.ErrInColumn(r.columns[i], 0, err)
			}
		case nil:
			row[i] = data.NewNull()
		default:
			return typed.ErrInColumn(r.columns[i], 0, fmt.Errorf("a value of the type %T", cell))
		}
	}
	return nil
}

func (r *sqliteReader) close() {
	if r.rows != nil {
		_ = r.rows.Close()
	}
	if r.conn != nil {
		_ = r.conn.Close()
	}
	_ = r.db.Close()
}

// sqliteFault words an error by its code alone, since SQLite's message can quote a value.
func sqliteFault(err error) error {
	fault, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	return reports.Problemf(
		reports.Position{},
		"the database cannot be read: %s",
		sqlite.ErrorCodeString[fault.Code()&0xff],
	).
		WithHint(
			"check that this is a whole SQLite file, and run the query with sqlite3 to see its full message",
		)
}
