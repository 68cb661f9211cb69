package sql

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/validator/validator/checks/data/catalog"
)

const (
	// sqliteAll leaves out SQLite's own tables, whose names no other may start with.
	sqliteAll = `SELECT name FROM sqlite_schema
		WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`
	// sqliteOfKind also leaves out the shadow tables in which a virtual table keeps its rows.
	sqliteOfKind = `SELECT name FROM pragma_table_list WHERE schema = 'main' AND name NOT GLOB 'sqlite_*' AND type = ?`

	// sqliteTable describes a table as JSON, in the form of catalog.Table. A foreign key spells its parent in any
	// letter case, and may leave out the parent's columns, which are then its primary key.
	sqliteTable = `SELECT json_object(
		'name', ?1,
		'declared', json('true'),
		'columns', json((
			SELECT json_group_array(json(json_object(
				'name', name, 'type', type, 'not_null', json(iif("notnull" OR pk, 'true', 'false')))) ORDER BY cid)
			FROM pragma_table_xinfo(?1) WHERE hidden <> 1)),
		'key', json((SELECT json_group_array(name ORDER BY pk) FROM pragma_table_xinfo(?1) WHERE pk)),
		'unique', json((
			SELECT json_group_array(json((SELECT json_group_array(name ORDER BY seqno) FROM pragma_index_info(i.name))))
			FROM pragma_index_list(?1) i
			WHERE i."unique" AND NOT i.partial AND i.origin <> 'pk'
				AND NOT EXISTS (SELECT 1 FROM pragma_index_info(i.name) WHERE name IS NULL))),
		'foreign_keys', json((
			SELECT json_group_array(json(one)) FROM (
				SELECT json_object(
					'columns', json_group_array(f."from" ORDER BY f.seq),
					'parent', coalesce((
						SELECT name FROM sqlite_schema WHERE type = 'table' AND name = f."table" COLLATE NOCASE
					), f."table"),
					'parent_columns', json_group_array(coalesce((
						SELECT name FROM pragma_table_xinfo(f."table")
						WHERE iif(f."to" IS NULL, pk = f.seq + 1, name = f."to" COLLATE NOCASE)
					), f."to", '') ORDER BY f.seq)
				) AS one
				FROM pragma_foreign_key_list(?1) f GROUP BY f.id))))`
)

// A sqliteQuerier is a database or one of its connections.
type sqliteQuerier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// sqliteNames lists the tables and views, and so shows that the file is a database.
func sqliteNames(ctx context.Context, db sqliteQuerier) ([]string, error) {
	return sqliteTexts(ctx, db, sqliteAll)
}

// sqliteTexts returns the one column of a statement.
func sqliteTexts(ctx context.Context, db sqliteQuerier, statement string, args ...any) ([]string, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, sqliteFault(err)
	}
	defer rows.Close()
	var texts []string
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, sqliteFault(err)
		}
		texts = append(texts, text)
	}
	return texts, sqliteFault(rows.Err())
}

func (db *sqliteDatabase) tables(ctx context.Context, schema string) ([]catalog.Table, error) {
	if schema != "" {
		return nil, problemf("a SQLite file has no schemas").WithHint("name the file alone")
	}
	conn, giveBack := db.borrow()
	defer giveBack()
	var tables []catalog.Table
	for _, kind := range []string{"table", "virtual", "view"} {
		names, err := sqliteTexts(ctx, conn, sqliteOfKind, kind)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			// The others have no constraints, and one that is broken must block only a run that reads it.
			table := catalog.Table{Name: name, View: kind == "view"}
			if kind == "table" {
				table, err = describeSQLite(ctx, conn, name)
			}
			if err != nil {
				return nil, err
			}
			tables = append(tables, table)
		}
	}
	return tables, nil
}

func (db *sqliteDatabase) table(ctx context.Context, part string) (catalog.Table, error) {
	name, err := db.tableNamed(part)
	if err != nil {
		return catalog.Table{}, err
	}
	conn, giveBack := db.borrow()
	defer giveBack()
	return describeSQLite(ctx, conn, name)
}

func describeSQLite(ctx context.Context, conn *sql.Conn, name string) (catalog.Table, error) {
	var table catalog.Table
	described, err := sqliteTexts(ctx, conn, sqliteTable, name)
	if err != nil {
		return table, err
	}
	if err := json.Unmarshal([]byte(described[0]), &table); err != nil {
		return table, fmt.Errorf("the database's catalog cannot be read: %w", err)
	}
	for i := range table.Columns {
		column := &table.Columns[i]
		column.Class = sqliteClass(column.Type)
		column.Emulated = column.Class == catalog.Boolean || column.Class == catalog.Time ||
			column.Class == catalog.JSON
	}
	return table, nil
}

// sqliteTypeWords tells a class by a word in the declared type, as SQLite itself finds an affinity. The first wins.
var sqliteTypeWords = []struct {
	class catalog.Class
	words []string
}{
	{catalog.Boolean, []string{"BOOL"}},
	{catalog.Time, []string{"DATE", "TIMESTAMP"}},
	{catalog.JSON, []string{"JSON"}},
	{catalog.Text, []string{"CHAR", "CLOB", "TEXT"}},
	{catalog.Binary, []string{"BLOB"}},
	{catalog.Number, []string{"INT", "REAL", "FLOAT", "DOUBLE", "NUM", "DEC"}},
}

func sqliteClass(declared string) catalog.Class {
	declared = strings.ToUpper(declared)
	for _, family := range sqliteTypeWords {
		if slices.ContainsFunc(family.words, func(word string) bool { return strings.Contains(declared, word) }) {
			return family.class
		}
	}
	return catalog.Unknown
}
