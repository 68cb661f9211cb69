package sql

import (
	"context"
	"fmt"
	"io"
	"math"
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

// postgresWithoutJIT keeps the server from compiling the join, which gains little and is very slow for a wide table.
const postgresWithoutJIT = "SELECT pg_catalog.set_config('jit', 'off', true)"

func postgresJoinable(conn *pgconn.PgConn, part string, decoder *postgresDecoder) *joinable {
	if postgresVersion(conn) < oldestJoiningPostgres {
		return &joinable{whyNot: fmt.Sprint("the server is older than PostgreSQL ", oldestJoiningPostgres)}
	}
	relation := postgresName(part)
	if IsQuery(part) {
		relation = subquery(part)
		if endsBeforeComment().MatchString(withoutSemicolon(part)) {
			return &joinable{whyNot: "a query has a comment after a semicolon"}
		}
	}
	return &joinable{
		part:     part,
		relation: relation,
		columns: func(table string) []joinColumn {
			columns := make([]joinColumn, len(decoder.types))
			for place := range columns {
				columns[place] = decoder.inJoin(place, table+"."+aliasOf(place))
			}
			return columns
		},
		rowText:      postgresRowText,
		decode:       decoder.rowOfText,
		rowHash:      postgresRowHash,
		hashType:     "bigint",
		checksumName: "postgres-hash-sum",
		fence:        "OFFSET 0",
		widestPaired: math.MaxInt,
		countIfUnique: func(ctx context.Context, side *joinable, key sideKey) (int, error) {
			return countIfUniqueInPostgres(ctx, conn, side, key)
		},
		run: func(ctx context.Context, statement string) cellRows {
			if _, err := conn.ExecParams(ctx, postgresWithoutJIT, nil, nil, nil, nil).Close(); err != nil {
				return &postgresRows{failure: postgresFault(err)}
			}
			return &postgresRows{result: conn.ExecParams(ctx, statement, nil, nil, nil, nil)}
		},
	}
}

// bytewise is a collation that compares bytes.
const bytewise = ` COLLATE pg_catalog."C"`

// postgresRowText holds each value just as it would be streamed.
func postgresRowText(cells []string) string {
	return "CAST(ROW(" + strings.Join(cells, ", ") + ") AS text)" + bytewise
}

// postgresRowHash hashes once more what the columns give together. Otherwise, two rows could trade a value and
// leave much of the sum as it was.
func postgresRowHash(hashes []string) string {
	return "pg_catalog.hashint4extended(0, coalesce(" + strings.Join(hashes, ", 0) # coalesce(") + ", 0))"
}

// inJoin describes a column, which the statement calls by a name.
//
// Each hash is seeded with the column's place. The server's own hashes of some types are avoided: that of numeric
// ignores the sign, and those of bigint and timestamp fold 64 bits into 32.
func (d *postgresDecoder) inJoin(place int, name string) joinColumn {
	oid := d.types[place]
	seed := place + 1
	hashOfText := func(text string) string { return fmt.Sprintf("pg_catalog.hashtextextended(%s, %d)", text, seed) }
	// The hash of bytea and that of date can be called only through an array.
	hashInArray := func(value string) string {
		return fmt.Sprintf("pg_catalog.hash_array_extended(ARRAY[%s], %d)", value, seed)
	}
	// An integer takes the place of the seed, of which all 64 bits count.
	hashOfInteger := func(value string) string {
		return fmt.Sprintf("pg_catalog.hashint4extended(%d, %s)", seed, value)
	}

	column := joinColumn{
		cell:      name,
		family:    d.family(oid),
		key:       d.key(oid, name),
		class:     fmt.Sprint(oid),
		exact:     []string{name},
		nativeKey: name,
	}
	switch oid {
	case pgtype.Int2OID, pgtype.Int4OID, pgtype.Int8OID:
		column.class = "integer"
		column.hash = hashOfInteger(name)
	case pgtype.BoolOID:
		column.hash = hashOfInteger("CAST(" + name + " AS integer)")
	case pgtype.NumericOID:
		column.exact = append(column.exact, "pg_catalog.scale("+name+")")
		column.hash = hashOfText("CAST(" + name + " AS text)" + bytewise)
	case pgtype.TextOID, pgtype.VarcharOID, pgtype.BPCharOID:
		text := "CAST(" + name + " AS text)" // which takes the padding off char(n), as we do
		column.class = "text"
		column.exact = []string{text + bytewise}
		column.hash = hashOfText(text + bytewise)
		column.nativeKey = "NULLIF(" + text + bytewise + ", '')"
		// A database's default collation takes only the same bytes for equal.
		column.indexedKey = text + ` COLLATE pg_catalog."default"`
	case pgtype.DateOID, pgtype.ByteaOID:
		column.hash = hashInArray(name)
	case pgtype.UUIDOID:
		column.hash = fmt.Sprintf("pg_catalog.uuid_hash_extended(%s, %d)", name, seed)
	case pgtype.TimestampOID:
		column.hash = hashInArray("pg_catalog.timestamp_send(" + name + ")")
	case pgtype.TimestamptzOID:
		column.hash = hashInArray("pg_catalog.timestamptz_send(" + name + ")")
	case pgtype.Float4OID, pgtype.Float8OID:
		bits := "pg_catalog.float8send(" + name + ")" // which tell 0 from -0
		column.exact = []string{bits}
		column.hash = hashInArray(bits)
	default:
		column.class = ""
		column.hash = hashOfText(postgresRowText([]string{name}))
	}
	return column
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
	return "NULLIF(" + text + bytewise + ", '')"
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
	// failure is set, in place of result, if the statement could not be sent.
	failure error
}

func (r *postgresRows) next(context.Context) ([]cell, error) {
	if r.failure != nil {
		return nil, r.failure
	}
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
