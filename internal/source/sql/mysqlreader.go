package sql

import (
	"context"
	"database/sql/driver"
	"io"
	"slices"

	"github.com/validator/validator/checks/data"
)

// A mysqlReader reads one statement. It has the turn from its first row to its last.
type mysqlReader struct {
	db        *mysqlDatabase
	statement string
	columns   []string

	hasTurn bool
	result  *mysqlResult
	decoder *mysqlDecoder
}

// prepareTable learns the columns of a table. It leaves the connection free until the first row is asked for.
func (r *mysqlReader) prepareTable(ctx context.Context, part string) error {
	name := quoteAll(splitName(part), "`", ".")
	// The catalog leaves out the columns that the user may not read, and * is refused if there are any.
	if _, err := r.db.ask(ctx, "SELECT * FROM "+name+" LIMIT 0"); err != nil {
		return mysqlQueryFault(err)
	}
	// In turn, * leaves out invisible columns, and the catalog has them.
	rows, err := r.db.ask(ctx, "SHOW COLUMNS FROM "+name)
	if err != nil {
		return mysqlFault(err)
	}
	for _, row := range rows {
		r.columns = append(r.columns, row[0])
	}
	r.statement = "SELECT " + quoteAll(r.columns, "`", ", ") + " FROM " + name
	return nil
}

// startQuery runs a query at once, since the driver gives its columns in no other way.
func (r *mysqlReader) startQuery(ctx context.Context, part string) error {
	// What is a whole statement by itself, and can also stand in brackets, is one SELECT with no INTO.
	own := withoutSemicolon(part)
	if err := r.db.checkSyntax(ctx, own); err != nil {
		return err
	}
	r.statement = "SELECT * FROM (" + own + "\n) AS validator_rows"
	if err := r.start(ctx); err != nil {
		return err
	}
	r.columns = r.decoder.names
	return nil
}

func (r *mysqlReader) next(ctx context.Context, row []data.Value) error {
	if r.decoder == nil {
		if err := r.start(ctx); err != nil {
			return err
		}
	}
	err := r.result.Next(r.decoder.cells)
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is a lost connection
		return r.finish(ctx)
	}
	if err != nil {
		return mysqlFault(err)
	}
	return r.decoder.row(row)
}

func (r *mysqlReader) start(ctx context.Context) (err error) {
	if err := r.db.takeTurn(ctx); err != nil {
		return err
	}
	r.hasTurn = true
	r.result, err = r.db.run(ctx, r.statement)
	if err != nil {
		return mysqlQueryFault(err)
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
