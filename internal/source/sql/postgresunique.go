package sql

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgresKeyFacts says two things of a table. The first is that it gives the same rows each time that a snapshot
// reads it, which a view or a foreign table need not. The second is that an index keeps unique some of the columns
// at the places $2, and that those hold no null. A deferrable constraint is not trusted: loaders switch its check off.
const postgresKeyFacts = `WITH key AS (
	SELECT attnum FROM (
		SELECT attnum, attnotnull, row_number() OVER (ORDER BY attnum) - 1 AS place FROM pg_catalog.pg_attribute
		WHERE attrelid = $1::text::pg_catalog.regclass AND attnum > 0 AND NOT attisdropped
	) AS columns
	WHERE attnotnull AND place = ANY ($2::bigint[]))
SELECT c.relkind IN ('r', 'm') AND NOT c.relhassubclass, EXISTS (
	SELECT FROM pg_catalog.pg_index i
	WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indimmediate AND i.indpred IS NULL
		AND (i.indkey::int2[])[0:i.indnkeyatts - 1] <@ ARRAY(SELECT attnum FROM key)
		AND (c.relkind = 'p' OR NOT c.relhassubclass))
FROM pg_catalog.pg_class c
WHERE ` + postgresNamed + ` AND NOT pg_catalog.row_security_active(c.oid)`

// countIfUniqueInPostgres is joinable.countIfUnique. Where no index rules out a repeated key, it sorts the keys
// alone, which costs far less than sorting the rows in the join.
func countIfUniqueInPostgres(ctx context.Context, conn *pgconn.PgConn, side *joinable, key sideKey) (int, error) {
	if IsQuery(side.part) {
		return notCounted, nil
	}
	places := make([]string, len(key.places))
	for i, place := range key.places {
		places[i] = strconv.Itoa(place)
	}
	arguments := [][]byte{[]byte(side.relation), []byte("{" + strings.Join(places, ",") + "}")}
	facts := conn.ExecParams(ctx, postgresKeyFacts, arguments, nil, nil, nil).Read()
	if facts.Err != nil {
		return 0, postgresFault(facts.Err)
	}
	if len(facts.Rows) == 0 {
		return notCounted, nil
	}
	isStored := string(facts.Rows[0][0]) == "t"
	hasIndex := string(facts.Rows[0][1]) == "t"
	if !isStored && !hasIndex {
		return notCounted, nil
	}

	statement := "SELECT count(*) FROM " + side.from()
	if !hasIndex {
		statement += fmt.Sprintf(" HAVING count(*) = count(DISTINCT (%s))", strings.Join(key.values, ", "))
	}
	counted := conn.ExecParams(ctx, statement, nil, nil, nil, nil).Read()
	if counted.Err != nil {
		return 0, postgresFault(counted.Err)
	}
	if len(counted.Rows) == 0 {
		return notCounted, nil
	}
	return strconv.Atoi(string(counted.Rows[0][0]))
}
