package sql

import (
	"context"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data/catalog"
)

// postgresTables describes tables as JSON, in the form of catalog.Table. It reads pg_catalog, since
// information_schema leaves out what the user may not read. A condition on the class c or its namespace n follows.
var postgresTables = `
SELECT json_build_object(
	'schema', n.nspname,
	'name', c.relname,
	'declared', true,
	'identity', concat_ws(' ', pg_postmaster_start_time(), current_database(), c.oid),
	'view', c.relkind IN ('v', 'm'),
	'columns', (
		SELECT json_agg(json_build_object(
			'name', a.attname,
			'type', format_type(a.atttypid, a.atttypmod),
			'not_null', a.attnotnull OR t.typnotnull,
			'class', CASE
				WHEN base.typname IN ('json', 'jsonb') THEN 'JSON'
				WHEN base.typname IN ('date', 'timestamp', 'timestamptz') THEN 'time'
				WHEN base.typname = 'bytea' THEN 'bytes'
				WHEN base.typcategory = 'N' THEN 'number'
				WHEN base.typcategory = 'B' THEN 'boolean'
				WHEN base.typcategory IN ('S', 'E') THEN 'text'
				ELSE '' END
		) ORDER BY a.attnum)
		FROM pg_catalog.pg_attribute a
		JOIN pg_catalog.pg_type t ON t.oid = a.atttypid
		JOIN pg_catalog.pg_type base ON base.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
		WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped),
	'key', (
		SELECT ` + postgresColumnNames("c.oid", "k.conkey") + `
		FROM pg_catalog.pg_constraint k WHERE k.conrelid = c.oid AND k.contype = 'p'),
	'unique', (
		SELECT json_agg(` + postgresColumnNames("c.oid", "(i.indkey::int2[])[0:i.indnkeyatts - 1]") + `)
		FROM pg_catalog.pg_index i
		WHERE i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND NOT i.indisprimary
			AND i.indpred IS NULL AND i.indexprs IS NULL),
	'foreign_keys', (
		SELECT json_agg(json_build_object(
			'columns', ` + postgresColumnNames("c.oid", "k.conkey") + `,
			'parent_schema', pn.nspname,
			'parent', p.relname,
			'parent_columns', ` + postgresColumnNames("p.oid", "k.confkey") + `))
		FROM pg_catalog.pg_constraint k
		JOIN pg_catalog.pg_class p ON p.oid = k.confrelid
		JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
		WHERE k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0)
)
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE `

// postgresColumnNames returns SQL for the names, as a JSON list, of some numbered columns of a table.
func postgresColumnNames(table, numbers string) string {
	return fmt.Sprintf(`(SELECT json_agg(a.attname ORDER BY u.place)
		FROM unnest(%s) WITH ORDINALITY u(number, place)
		JOIN pg_catalog.pg_attribute a ON a.attrelid = %s AND a.attnum = u.number)`, numbers, table)
}

// A partition is left out of the list, since its rows are read as those of its parent.
const (
	postgresInSchema = `c.relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT c.relispartition AND CASE $1::text
		WHEN '' THEN n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
		ELSE n.nspname = $1::text END`
	postgresNamed = `c.oid = $1::text::pg_catalog.regclass`
)

func (db *postgresDatabase) tables(ctx context.Context, schema string) ([]catalog.Table, error) {
	return db.describe(ctx, postgresInSchema, schema)
}

func (db *postgresDatabase) table(ctx context.Context, part string) (catalog.Table, error) {
	tables, err := db.describe(ctx, postgresNamed, postgresName(part))
	if err != nil || len(tables) == 0 {
		return catalog.Table{}, err
	}
	return tables[0], nil
}

func (db *postgresDatabase) describe(ctx context.Context, condition, argument string) ([]catalog.Table, error) {
	db.catalogLock.Lock()
	defer db.catalogLock.Unlock()
	arguments := [][]byte{append([]byte{}, argument...)} // a nil slice would be null
	result := db.first.ExecParams(ctx, postgresTables+condition, arguments, nil, nil, nil).Read()
	if result.Err != nil {
		return nil, postgresFault(result.Err)
	}
	tables := make([]catalog.Table, len(result.Rows))
	for i, row := range result.Rows {
		if err := json.Unmarshal(row[0], &tables[i]); err != nil {
			return nil, fmt.Errorf("the database's catalog cannot be read: %w", err)
		}
	}
	return tables, nil
}
