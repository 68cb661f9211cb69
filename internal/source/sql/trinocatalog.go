package sql

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"strings"

	"github.com/validator/validator/checks/data/catalog"
)

// trinoTables lists each column of the session's catalog. A condition on the schema follows. The outer join keeps
// a table whose columns Trino cannot load, so that reading it blocks the run.
const trinoTables = `SELECT table_schema, table_name, table_type, column_name, data_type, is_nullable
FROM information_schema.tables LEFT JOIN information_schema.columns USING (table_schema, table_name)
WHERE `

const trinoTableOrder = " ORDER BY table_schema, table_name, ordinal_position"

func (c *trinoCluster) tables(ctx context.Context, schema string) ([]catalog.Table, error) {
	if c.catalog == "" {
		return nil, problemf("neither the location nor the address names a catalog").
			WithHint("write the location as trino:NAME#catalog.schema.*")
	}
	// Trino folds all names to lower case, but not the settings of a session.
	catalogName := strings.ToLower(c.catalog)
	schema = strings.ToLower(cmp.Or(schema, c.schema))
	rows := &trinoRows{
		cluster:   c,
		statement: trinoTables + "table_schema <> 'information_schema'" + trinoTableOrder,
		headers:   []driver.NamedValue{{Name: "X-Trino-Catalog", Value: catalogName}},
	}
	if schema != "" {
		rows.statement = trinoTables + "table_schema = current_schema" + trinoTableOrder
		rows.headers = append(rows.headers, driver.NamedValue{Name: "X-Trino-Schema", Value: schema})
	}
	defer rows.close()
	var tables []catalog.Table
	for {
		row, err := rows.next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
		tables = addTrinoColumn(tables, catalogName, row)
	}
	for i, table := range tables {
		tables[i].Identity = c.identityOf(ctx, []string{table.Catalog, table.Schema, table.Name})
	}
	return tables, nil
}

// addTrinoColumn adds one row of trinoTables to the last table, or to a new one.
func addTrinoColumn(tables []catalog.Table, catalogName string, row []cell) []catalog.Table {
	table := catalog.Table{
		Catalog:     catalogName,
		Schema:      row[0].text,
		Name:        row[1].text,
		View:        row[2].text == "VIEW",
		Declared:    true,
		Unversioned: true,
	}
	if len(tables) == 0 || PartOf(tables[len(tables)-1]) != PartOf(table) {
		tables = append(tables, table)
	}
	if name := row[3]; !name.isNull {
		column := trinoColumn{name: name.text, typeName: row[4].text}.declared()
		column.NotNull = row[5].text == "NO"
		last := &tables[len(tables)-1]
		last.Columns = append(last.Columns, column)
	}
	return tables
}

func (c *trinoCluster) table(ctx context.Context, part string) (catalog.Table, error) {
	columns, err := c.describe(ctx, trinoRelation(part))
	if err != nil {
		return catalog.Table{}, err
	}
	names := splitName(part)
	table := catalog.Table{Name: names[len(names)-1], Declared: true, Unversioned: true}
	for _, column := range columns {
		table.Columns = append(table.Columns, column.declared())
	}
	return table, nil
}
