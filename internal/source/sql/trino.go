package sql

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/typed"
)

// A trinoCluster is a Trino coordinator. It has no snapshot: each statement sees its catalogs as they are then.
type trinoCluster struct {
	connector *trino.Connector
	// catalog and schema are where the location or the address says that tables are. Either may be "".
	catalog, schema string
	limits          data.Limits
	// host is that of the address. knownIdentity is "" until identity has been called.
	host, knownIdentity string
}

func connectTrino(ctx context.Context, from Location, getenv func(string) string, _ extent) (database, error) {
	config, err := trinoConfig(from.Variable, getenv)
	if err != nil {
		return nil, err
	}
	connector, err := trino.NewConnector(config)
	if err != nil {
		return nil, errTrinoAddress(from.Variable)
	}
	cluster := &trinoCluster{
		connector: connector,
		catalog:   config.Catalog,
		schema:    config.Schema,
		limits:    from.Files.Limits(),
	}
	if address, err := url.Parse(config.ServerURI); err == nil {
		cluster.host = address.Host
	}
	if catalog, _, _ := schemaOf(from.Part); catalog != "" {
		cluster.catalog = catalog
	}
	if err := cluster.ping(ctx); err != nil {
		cause := trinoCause(err, "the server is unreachable or still starting, or TLS could not be set up")
		return nil, problemf("cannot connect to the database in %s: %s", from.Variable, cause).
			WithHint("check that the coordinator is running, and try the same address with the trino client")
	}
	return cluster, nil
}

// ping asks the coordinator whether it is up. A query could not tell, since it may wait in a queue for a long time.
func (c *trinoCluster) ping(ctx context.Context) error {
	conn, err := c.connector.Connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	info, err := conn.(*trino.Conn).ServerInfo(ctx)
	if err == nil && info.Starting {
		return errors.New("still starting")
	}
	return err
}

func (c *trinoCluster) close() {}

func (c *trinoCluster) query(ctx context.Context, part string) (*query, error) {
	relation := trinoRelation(part)
	columns, err := c.describe(ctx, relation)
	if err != nil {
		return nil, err
	}
	names := make([]string, len(columns))
	cells := make([]string, len(columns))
	for i, column := range columns {
		names[i] = column.name
		cells[i] = column.spelling(aliasOf(i))
	}
	statement := fmt.Sprintf("SELECT %s FROM %s", strings.Join(cells, ", "), withAliases(relation, len(columns)))
	decoder := newTrinoDecoder(columns, c.limits)
	rows := &trinoRows{cluster: c, statement: statement}
	next := func(row []data.Value) error {
		texts, err := rows.next(ctx)
		if err != nil {
			return err
		}
		return decoder.row(row, texts)
	}
	return &query{columns: names, next: next, close: rows.close, joinable: c.joinable(relation, decoder)}, nil
}

// trinoRelation returns a table or query as it stands after FROM. There, nothing but a query can be run.
func trinoRelation(part string) string {
	if IsQuery(part) {
		return subquery(part)
	}
	return quoteAll(splitName(part), `"`, ".")
}

// describe asks for the columns of a relation, and reads none of its rows.
func (c *trinoCluster) describe(ctx context.Context, relation string) ([]trinoColumn, error) {
	rows := &trinoRows{cluster: c, statement: "SELECT * FROM " + relation + " LIMIT 0"}
	defer rows.close()
	if err := rows.start(ctx); err != nil {
		return nil, trinoQueryFault(err)
	}
	names := rows.rows.Columns()
	if len(names) == 0 {
		return nil, trinoFault(nil)
	}
	columns := make([]trinoColumn, len(names))
	for i, name := range names {
		typeName := rows.rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i)
		precision, scale, _ := rows.rows.(driver.RowsColumnTypePrecisionScale).ColumnTypePrecisionScale(i)
		columns[i] = trinoColumn{
			name:      name,
			typeName:  strings.ToLower(typeName),
			precision: int(precision),
			scale:     int(scale),
		}
		if !columns[i].isReadable() {
			return nil, typed.ErrInColumn(name, 0, errors.New("a type that cannot be read: "+columns[i].typeName))
		}
	}
	return columns, nil
}

// A trinoRows is the result of a statement whose columns are all text. It is sent when a row is first asked for.
//
// It uses the client's driver without database/sql, which after an interrupt would close the rows in a way
// that leaves the query running.
type trinoRows struct {
	cluster   *trinoCluster
	statement string
	// headers are settings of the session. Values travel in them, and never in the statement.
	headers []driver.NamedValue

	cancel   context.CancelFunc
	prepared driver.Stmt
	rows     driver.Rows
	values   []driver.Value
	texts    []cell
}

func (r *trinoRows) start(ctx context.Context) error {
	ctx, r.cancel = context.WithCancel(ctx)
	conn, err := r.cluster.connector.Connect(ctx) // it holds settings only, and needs no closing
	if err != nil {
		return err
	}
	r.prepared, err = conn.(driver.ConnPrepareContext).PrepareContext(ctx, r.statement)
	if err != nil {
		return err
	}
	r.rows, err = r.prepared.(driver.StmtQueryContext).QueryContext(ctx, r.headers)
	if err != nil {
		return err
	}
	r.values = make([]driver.Value, len(r.rows.Columns()))
	r.texts = make([]cell, len(r.values))
	return nil
}

// next returns a row, which is valid until the next call, or io.EOF.
func (r *trinoRows) next(ctx context.Context) ([]cell, error) {
	if r.rows == nil {
		if err := r.start(ctx); err != nil {
			return nil, trinoFault(err)
		}
	}
	err := r.rows.Next(r.values)
	if err == io.EOF && ctx.Err() == nil { //nolint:errorlint // a wrapped EOF is a lost connection
		return nil, io.EOF
	}
	if err != nil {
		return nil, trinoFault(err)
	}
	for i, value := range r.values {
		text, isText := value.(string)
		if !isText && value != nil {
			return nil, trinoFault(nil)
		}
		r.texts[i] = cell{text: text, isNull: value == nil}
	}
	return r.texts, nil
}

// close cancels the query if it is still running.
func (r *trinoRows) close() {
	if r.cancel == nil {
		return
	}
	r.cancel()
	// The client tells the server to cancel only when Next meets the end of its context.
	for r.rows != nil && r.rows.Next(r.values) == nil {
		continue
	}
	if r.prepared != nil {
		_ = r.prepared.Close() // it has no error to give
	}
	*r = trinoRows{}
}
