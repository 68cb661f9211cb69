package sql

import (
	"cmp"
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/source/stream"
	"github.com/validator/validator/reports"
)

// postgresTimeout bounds connecting, where the address sets no connect_timeout, and closing.
const postgresTimeout = 10 * time.Second

// postgresBegin pins every setting that changes how a value is spelt.
const postgresBegin = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
SET LOCAL client_encoding = 'UTF8';
SET LOCAL TimeZone = 'UTC';
SET LOCAL DateStyle = 'ISO, YMD';
SET LOCAL IntervalStyle = 'iso_8601';
SET LOCAL extra_float_digits = 3;
SET LOCAL bytea_output = 'hex';
SET LOCAL lc_monetary = 'C';
SET LOCAL standard_conforming_strings = on`

func queryPostgres(ctx context.Context, from Location, options stream.Options) (_ *query, err error) {
	if from.Part == "" {
		return nil, reports.Problemf(
			reports.Position{},
			"a PostgreSQL location needs the name of an environment variable, a #, and a table or query",
		).
			WithHint(
				"put the address in a variable, and write pg:DATABASE_URL#public.orders",
			)
	}
	conn, begin, err := connectPostgres(ctx, from.Variable, options.Getenv)
	if err != nil {
		return nil, err
	}
	hangUp := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), postgresTimeout)
		defer cancel()
		_ = conn.Close(ctx)
	}
	defer func() {
		if err != nil {
			hangUp()
		}
	}()
	if err := conn.Exec(ctx, begin).Close(); err != nil {
		return nil, postgresFault(err)
	}
	statement := postgresStatement(from.Part)
	described, err := conn.Prepare(ctx, "", statement, nil) // this protocol takes one statement only
	if err != nil {
		return nil, postgresQueryFault(err)
	}
	reader := &postgresReader{limits: from.Files.Limits()}
	if err := reader.learnColumns(ctx, conn, described.Fields); err != nil {
		return nil, postgresFault(err)
	}
	if len(reader.names) == 0 {
		return nil, reports.Problemf(
			reports.Position{},
			"the query returns no columns",
		).WithHint(
			"give a table's name, or one SELECT, after the #",
		)
	}
	result := conn.ExecParams(ctx, statement, nil, nil, nil, nil)
	next := func(row []data.Value) error {
		if result.NextRow() {
			return reader.row(row, result.Values())
		}
		if _, err := result.Close(); err != nil {
			return postgresFault(err)
		}
		return io.EOF
	}
	return &query{columns: reader.names, next: next, close: hangUp}, nil
}

// connectPostgres also returns the statements that begin the transaction.
func connectPostgres(
	ctx context.Context,
	variable string,
	getenv func(string) string,
) (_ *pgconn.PgConn, begin string, _ error) {
	const hint = "set it to an address such as postgres://user:password@host:5432/database"
	var address string
	if getenv != nil {
		address = strings.TrimSpace(getenv(variable))
	}
	if address == "" {
		return nil, "", reports.Problemf(
			reports.Position{},
			"the environment variable %s is not set",
			variable,
		).WithHint(
			hint,
		)
	}
	config, err := pgconn.ParseConfig(address)
	if err != nil {
		return nil, "", reports.Problemf(
			reports.Position{},
			"the environment variable %s does not hold a usable PostgreSQL address",
			variable,
		).WithHint(
			hint,
		)
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, postgresTimeout)
	conn, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return nil, "", reports.Problemf(
			reports.Position{},
			"cannot connect to the database in %s: %s",
			variable,
			postgresCause(err, "the server is unreachable, or TLS could not be set up"),
		).
			WithHint(
				"check that the server is running, and try the same address with psql",
			)
	}
	begin = postgresBegin
	if config.RuntimeParams["row_security"] == "" {
		begin += ";SET LOCAL row_security = off" // a policy that would hide rows is then an error
	}
	return conn, begin, nil
}

var postgresNamePart = regexp.MustCompile(`(?:"[^"]*")+|[^.]+`)

// postgresStatement returns a query as it is, and for a table the query that reads it. Each
// part of the table's name is quoted, and so is taken in the letter case in which it is written.
func postgresStatement(part string) string {
	if queryStart.MatchString(part) {
		return part
	}
	names := postgresNamePart.FindAllString(part, -1)
	for i, name := range names {
		if len(name) > 1 && name[0] == '"' && name[len(name)-1] == '"' {
			name = strings.ReplaceAll(name[1:len(name)-1], `""`, `"`)
		}
		names[i] = `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return "SELECT * FROM " + strings.Join(names, ".")
}

// postgresCauses words errors by their SQLSTATE or its class. The server's
// own message can hold a value, a user's name or a host's.
var postgresCauses = map[string]string{
	"22":    "a value cannot be converted or computed",
	"25006": "the query tries to write, and the transaction is read-only",
	"28":    "the server refuses the user or the password",
	"3D":    "the database does not exist",
	"42501": "permission is denied",
	"53":    "the server is out of connections, memory or disk",
	"57":    "the server cancelled the query, or is starting or stopping",
}

func postgresCause(err error, otherwise string) string {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if !ok || len(fault.Code) != len("00000") {
		return otherwise
	}
	return cmp.Or(
		postgresCauses[fault.Code],
		postgresCauses[fault.Code[:2]],
		"the server reports an error",
	) + " (SQLSTATE " + fault.Code + ")"
}

func postgresFault(err error) error {
	return reports.Problemf(
		reports.Position{},
		"the database cannot be read: %s",
		postgresCause(err, "the connection was lost"),
	).
		WithHint(
			"run the query with psql to see the server's full message",
		)
}

// postgresQueryFault shows the server's message about a statement that has not run yet, which can quote only
// that statement.
func postgresQueryFault(err error) error {
	fault, ok := errors.AsType[*pgconn.PgError](err)
	if ok && fault.Routine == "check_enable_rls" {
		return reports.Problemf(reports.Position{}, "row-level security may hide some rows from this user").
			WithHint(
				"connect as a user with BYPASSRLS, or add row_security=on to the address to " +
					"judge only the rows that this user sees",
			)
	}
	if ok && strings.HasPrefix(fault.Code, "42") {
		return reports.Problemf(reports.Position{}, "PostgreSQL refuses the query: %s", fault.Message).
			WithHint("after the #, give one SELECT, or schema.table in the letter case that the database has")
	}
	return postgresFault(err)
}
