package sql

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/validator/validator/checks/data/catalog"
)

// Each of these statements starts its rows with the name of a table, and ends in a condition on the schema.
const (
	mysqlTables = `SELECT TABLE_NAME, TABLE_TYPE, (
			SELECT TRANSACTIONS FROM information_schema.ENGINES e WHERE e.ENGINE = t.ENGINE)
		FROM information_schema.TABLES t WHERE TABLE_TYPE <> 'SEQUENCE' AND TABLE_SCHEMA = ?`
	mysqlColumns = `SELECT TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, DATA_TYPE, IS_NULLABLE
		FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ?`
	mysqlUniqueKeys = `SELECT TABLE_NAME, INDEX_NAME, COLUMN_NAME
		FROM information_schema.STATISTICS WHERE NON_UNIQUE = 0 AND TABLE_SCHEMA = ?`
	mysqlForeignKeys = `SELECT TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME,
			REFERENCED_TABLE_SCHEMA, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME
		FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_NAME IS NOT NULL AND TABLE_SCHEMA = ?`
)

func (db *mysqlDatabase) tables(ctx context.Context, schema string) ([]catalog.Table, error) {
	if schema == "" && db.name == "" {
		return nil, problemf("the address names no database").WithHint(mysqlAddressHint)
	}
	if err := db.checkSeesAllTables(ctx, cmp.Or(schema, db.name)); err != nil {
		return nil, err
	}
	return db.describe(ctx, schema, "")
}

// checkSeesAllTables refuses a user from whom the catalog may hide a table. Only a user who may read the
// whole database is told that a table does not exist. Any other is told that it is denied.
func (db *mysqlDatabase) checkSeesAllTables(ctx context.Context, schema string) error {
	_, err := db.ask(ctx, "SELECT 1 FROM "+quote(schema, "`")+".`validator: no such table` LIMIT 0")
	switch {
	case err == nil, isMySQLError(err, mysqlNoSuchTable):
		return nil
	case isMySQLError(err, mysqlTableDenied):
		return problemf("this user may not read the whole database, so the server may hide some tables").
			WithHint("connect as a user with SELECT on the whole database, or name one table after a #")
	default:
		return mysqlFault(err)
	}
}

func (db *mysqlDatabase) table(ctx context.Context, part string) (catalog.Table, error) {
	names := splitName(part)
	schema := ""
	if len(names) > 1 {
		schema = names[0]
	}
	tables, err := db.describe(ctx, schema, names[len(names)-1])
	if err != nil || len(tables) == 0 {
		return catalog.Table{}, err
	}
	return tables[0], nil
}

// describe lists the tables of a schema, or only the named one. The schema "" is the address's own database,
// whose name is part of the address and so is kept out of what is returned.
func (db *mysqlDatabase) describe(ctx context.Context, schema, only string) ([]catalog.Table, error) {
	var failure error
	ask := func(statement, order string) [][]string {
		arguments := []string{cmp.Or(schema, db.name)}
		if only != "" {
			statement += " AND TABLE_NAME = ?"
			arguments = append(arguments, only)
		}
		rows, err := db.ask(ctx, statement+" ORDER BY "+order, arguments...)
		failure = cmp.Or(failure, err)
		return rows
	}
	found := mysqlCatalog{schema: schema, ownSchema: cmp.Or(schema, db.name), tables: map[string]*catalog.Table{}}
	found.addTables(ask(mysqlTables, "TABLE_NAME"))
	found.addColumns(ask(mysqlColumns, "ORDINAL_POSITION"))
	found.addUniqueKeys(ask(mysqlUniqueKeys, "SEQ_IN_INDEX"))
	found.addForeignKeys(ask(mysqlForeignKeys, "ORDINAL_POSITION"))
	if failure != nil {
		return nil, mysqlFault(failure)
	}
	var tables []catalog.Table
	for _, name := range slices.Sorted(maps.Keys(found.tables)) {
		table := found.tables[name]
		table.Identity = db.server + " " + quoteAll([]string{found.ownSchema, name}, "`", ".")
		if err := db.markJSON(ctx, table); err != nil {
			return nil, mysqlFault(err)
		}
		tables = append(tables, *table)
	}
	return tables, nil
}

// markJSON finds MariaDB's JSON columns, which are LONGTEXT with a check. It reads the table's definition, since
// the catalog shows checks only to a user who may also write.
func (db *mysqlDatabase) markJSON(ctx context.Context, table *catalog.Table) error {
	isLongText := func(column catalog.Column) bool { return column.Type == "longtext" }
	if !db.isMariaDB || table.View || !slices.ContainsFunc(table.Columns, isLongText) {
		return nil
	}
	name := quoteAll([]string{cmp.Or(table.Schema, db.name), table.Name}, "`", ".")
	rows, err := db.ask(ctx, "SHOW CREATE TABLE "+name)
	if err != nil || len(rows) == 0 {
		return err
	}
	definition := rows[0][1]
	for i, column := range table.Columns {
		if isLongText(column) && strings.Contains(definition, "CHECK (json_valid("+quote(column.Name, "`")+"))") {
			table.Columns[i].Class = catalog.JSON
			table.Columns[i].Emulated = true
		}
	}
	return nil
}

// A mysqlCatalog gathers the rows of information_schema into tables.
type mysqlCatalog struct {
	// schema is how tables spell ownSchema.
	schema, ownSchema string
	tables            map[string]*catalog.Table
}

// A constraintName tells the rows of one constraint from those of the others.
type constraintName struct{ table, constraint string }

func (c mysqlCatalog) addTables(rows [][]string) {
	for _, row := range rows {
		name, kind, transactions := row[0], row[1], row[2]
		c.tables[name] = &catalog.Table{
			Schema:      c.schema,
			Name:        name,
			Declared:    true,
			View:        strings.HasSuffix(kind, "VIEW"),
			Unversioned: transactions == "NO",
		}
	}
}

func (c mysqlCatalog) addColumns(rows [][]string) {
	for _, row := range rows {
		table := c.tables[row[0]]
		if table == nil {
			continue // a sequence
		}
		column := catalog.Column{Name: row[1], Type: row[2], Class: mysqlClasses[row[3]], NotNull: row[4] == "NO"}
		if strings.HasPrefix(column.Type, "tinyint(1)") || column.Type == "bit(1)" {
			column.Class = catalog.Boolean
			column.Emulated = true
		}
		table.Columns = append(table.Columns, column)
	}
}

func (c mysqlCatalog) addUniqueKeys(rows [][]string) {
	keys := map[constraintName][]string{}
	for _, row := range rows {
		name := constraintName{table: row[0], constraint: row[1]}
		keys[name] = append(keys[name], row[2])
	}
	for name, columns := range keys {
		table := c.tables[name.table]
		switch {
		case table == nil || slices.Contains(columns, ""): // an index on an expression
		case name.constraint == "PRIMARY":
			table.Key = columns
		default:
			table.Unique = append(table.Unique, columns)
		}
	}
}

func (c mysqlCatalog) addForeignKeys(rows [][]string) {
	keys := map[constraintName]catalog.ForeignKey{}
	for _, row := range rows {
		name := constraintName{table: row[0], constraint: row[1]}
		key := keys[name]
		key.Columns = append(key.Columns, row[2])
		key.ParentSchema = row[3]
		if key.ParentSchema == c.ownSchema {
			key.ParentSchema = c.schema
		}
		key.Parent = row[4]
		key.ParentColumns = append(key.ParentColumns, row[5])
		keys[name] = key
	}
	for name, key := range keys {
		if table := c.tables[name.table]; table != nil {
			table.ForeignKeys = append(table.ForeignKeys, key)
		}
	}
}

var mysqlClasses = map[string]catalog.Class{
	"tinyint": catalog.Number, "smallint": catalog.Number, "mediumint": catalog.Number, "int": catalog.Number,
	"bigint": catalog.Number, "decimal": catalog.Number, "float": catalog.Number, "double": catalog.Number,
	"year": catalog.Number,

	"char": catalog.Text, "varchar": catalog.Text, "tinytext": catalog.Text, "text": catalog.Text,
	"mediumtext": catalog.Text, "longtext": catalog.Text, "enum": catalog.Text,

	"date": catalog.Time, "datetime": catalog.Time, "timestamp": catalog.Time,

	"binary": catalog.Binary, "varbinary": catalog.Binary, "tinyblob": catalog.Binary, "blob": catalog.Binary,
	"mediumblob": catalog.Binary, "longblob": catalog.Binary,

	"json": catalog.JSON,
}
