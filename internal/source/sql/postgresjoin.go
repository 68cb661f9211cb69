package sql

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/validator/validator/checks/data"
	"github.com/validator/validator/internal/lazyregexp"
)

// endsBeforeComment finds a semicolon that withoutSemicolon has left, because a comment follows it.
var endsBeforeComment = lazyregexp.New(`;\s*(--|/\*)`)

// oldestJoiningPostgres is a version that has all the functions that the join uses.
const oldestJoiningPostgres = 12

func postgresJoinable(conn *pgconn.PgConn, part string, decoder *postgresDecoder) *joinable {
	var version int
	_, _ = fmt.Sscanf(conn.ParameterStatus("server_version"), "%d", &version) // an unknown version is 0
	if version < oldestJoiningPostgres {
		return &joinable{whyNot: fmt.Sprint("the server is older than PostgreSQL ", oldestJoiningPostgres)}
	}
	relation := postgresName(part)
	if IsQuery(part) {
		relation = subquery(part)
		if endsBeforeComment().MatchString(withoutSemicolon(part)) {
			return &joinable{whyNot: "a query has a comment after a semicolon"}
		}
	}
	j := &joinable{
		relation: relation,
		// A row's text holds each value just as it would be streamed. The collation C compares bytes.
		rowText: func(cells []string) string {
			return `CAST(ROW(` + strings.Join(cells, ", ") + `) AS text) COLLATE pg_catalog."C"`
		},
		decode:       decoder.rowOfText,
		hash:         "pg_catalog.hashtextextended(whole, 0)",
		checksumName: "postgres-hashtext-sum",
		run: func(ctx context.Context, statement string) cellRows {
			return &postgresRows{result: conn.ExecParams(ctx, statement, nil, nil, nil, nil)}
		},
	}
	for i, oid := range decoder.types {
		name := aliasOf(i)
		j.columns = append(j.columns, joinColumn{cell: name, family: decoder.family(oid), key: decoder.key(oid, name)})
	}
	return j
}

// family follows postgresDecoder.value, and the presenter.
func (d *postgresDecoder) family(oid uint32) string {
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID, pgtype.NumericOID:
		return "number"
	case pgtype.JSONOID, pgtype.JSONBOID:
		return "json"
	case pgtype.BoolOID, pgtype.OIDOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.BPCharOID, moneyOID,
		pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID:
		return fmt.Sprint(oid)
	}
	if element, isArray := d.elements[oid]; isArray {
		return "array of " + d.family(element)
	}
	return "text"
}

// key returns the key of a joinColumn. A type's own equality and collation are not used, but for exact numbers:
// there 1.0 and 1.00 must be one key.
func (d *postgresDecoder) key(oid uint32, name string) string {
	_, isArray := d.elements[oid]
	family := d.family(oid)
	text := "pg_catalog.concat(" + name + ")" // the text that would be streamed, which a cast does not always give
	switch {
	case isArray, family == "json", oid == pgtype.Float4OID, oid == pgtype.Float8OID:
		return ""
	case family == "number":
		return name
	case oid == pgtype.BPCharOID:
		text = "CAST(" + name + " AS text)" // without its padding
	}
	return `NULLIF(` + text + ` COLLATE pg_catalog."C", '')`
}

// rowOfText decodes the text of a ROW.
func (d *postgresDecoder) rowOfText(row []data.Value, text string) error {
	scanner := pgtype.NewCompositeTextScanner(d.arrays, []byte(text))
	cells := make([][]byte, 0, len(row))
	for scanner.Next() {
		cells = append(cells, scanner.Bytes())
	}
	if scanner.Err() != nil {
		return errBadJoin()
	}
	return d.row(row, cells)
}

type postgresRows struct {
	result *pgconn.ResultReader
	cells  []cell
}

func (r *postgresRows) next(context.Context) ([]cell, error) {
	if !r.result.NextRow() {
		if _, err := r.result.Close(); err != nil {
			return nil, postgresFault(err)
		}
		return nil, io.EOF
	}
	r.cells = r.cells[:0]
	for _, value := range r.result.Values() {
		r.cells = append(r.cells, cell{text: string(value), isNull: value == nil})
	}
	return r.cells, nil
}

// close leaves a query that is still running to the stream, which cancels it as it hangs up.
func (r *postgresRows) close() {}
