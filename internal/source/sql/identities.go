package sql

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// This file makes each kind of database an identifier.

const (
	// postgresScope has the search path, since one query reads other tables under another.
	postgresScope = `SELECT pg_postmaster_start_time()::text, current_database(), current_schemas(false)::text`
	// postgresView spells each name as the search path of this session would find it.
	postgresView = `SELECT CASE c.relkind WHEN 'v' THEN pg_catalog.pg_get_viewdef(c.oid) END
		FROM pg_catalog.pg_class c WHERE ` + postgresNamed
)

func (db *postgresDatabase) scope(ctx context.Context) (string, error) {
	return db.askRow(ctx, postgresScope)
}

// askRow returns the values of a statement's one row, as one text.
func (db *postgresDatabase) askRow(ctx context.Context, statement string, arguments ...[]byte) (string, error) {
	db.catalogLock.Lock()
	defer db.catalogLock.Unlock()
	result := db.first.ExecParams(ctx, statement, arguments, nil, nil, nil).Read()
	if result.Err != nil || len(result.Rows) != 1 {
		return "", postgresFault(result.Err)
	}
	var parts []string
	for _, value := range result.Rows[0] {
		parts = append(parts, string(value))
	}
	return strings.Join(parts, "\x00"), nil
}

func (db *postgresDatabase) lookUp(ctx context.Context, part string) (relation, error) {
	table, err := db.table(ctx, part)
	if err != nil || !table.View {
		return relation{identity: table.Identity}, err
	}
	definition, err := db.askRow(ctx, postgresView, []byte(postgresName(part)))
	return relation{identity: table.Identity, definition: definition}, err
}

// partFor folds each name that has no quotes, as PostgreSQL does.
func (*postgresDatabase) partFor(from []string, _ string) string {
	names := slices.Clone(from)
	for i, name := range names {
		if unquote(name) == name {
			names[i] = strings.ToLower(name)
		}
	}
	return strings.Join(names, ".")
}

func (db *mysqlDatabase) scope(context.Context) (string, error) {
	return db.server + "\x00" + db.name, nil
}

// mysqlView gives every name with its database. It is empty for a user who lacks SHOW VIEW.
const mysqlView = `SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?`

func (db *mysqlDatabase) lookUp(ctx context.Context, part string) (relation, error) {
	table, err := db.table(ctx, part)
	found := relation{identity: table.Identity}
	if err != nil || !table.View {
		return found, err
	}
	rows, err := db.ask(ctx, mysqlView, cmp.Or(table.Schema, db.name), table.Name)
	if err != nil {
		return found, mysqlFault(err)
	}
	if len(rows) == 1 {
		found.definition = rows[0][0]
	}
	return found, nil
}

func (*mysqlDatabase) partFor(from []string, _ string) string { return strings.Join(from, ".") }

// scope is one word for every SQLite file, since only two locations in one file are compared.
func (*sqliteDatabase) scope(context.Context) (string, error) { return "file", nil }

const sqliteView = `SELECT sql FROM sqlite_schema WHERE type = 'view' AND name = ?`

func (db *sqliteDatabase) lookUp(ctx context.Context, part string) (relation, error) {
	name, err := db.tableNamed(part)
	if err != nil {
		return relation{}, err
	}
	conn, giveBack := db.borrow()
	defer giveBack()
	statements, err := sqliteTexts(ctx, conn, sqliteView, name)
	found := relation{identity: name}
	if match := createView().FindStringSubmatch(strings.Join(statements, "")); match != nil {
		found.definition = match[1]
	}
	return found, err
}

// partFor leaves out the schema, which can only be main.
func (*sqliteDatabase) partFor(from []string, _ string) string { return from[len(from)-1] }

const trinoCoordinator = `SELECT min(node_id || ' ' || http_uri) FROM system.runtime.nodes WHERE coordinator`

// identity tells the cluster from others: by its coordinator or, for a user who may not ask for that, by its host.
func (c *trinoCluster) identity(ctx context.Context) string {
	if c.knownIdentity == "" {
		c.knownIdentity = cmp.Or(c.askText(ctx, trinoCoordinator), c.host)
	}
	return c.knownIdentity
}

// askText returns the one value of a statement, or "" if it has none or is refused.
func (c *trinoCluster) askText(ctx context.Context, statement string) string {
	rows := &trinoRows{cluster: c, statement: statement}
	defer rows.close()
	row, err := rows.next(ctx)
	if err != nil {
		return ""
	}
	return row[0].text
}

func (c *trinoCluster) scope(ctx context.Context) (string, error) {
	return c.identityOf(ctx, []string{c.catalog, c.schema}), nil
}

func (c *trinoCluster) identityOf(ctx context.Context, names []string) string {
	return c.identity(ctx) + " " + strings.ToLower(quoteAll(names, `"`, "."))
}

// fullName returns the catalog, the schema and the name of a table. What names lacks is taken from around.
func fullName(names, around []string) []string {
	const parts = 3
	return slices.Concat(around[:max(parts-len(names), 0)], names)
}

func (c *trinoCluster) lookUp(ctx context.Context, part string) (relation, error) {
	names := fullName(splitName(strings.ToLower(part)), []string{c.catalog, c.schema, ""})
	statement := "SELECT view_definition FROM " + quote(names[0], `"`) + ".information_schema.views" +
		" WHERE table_schema = lower(" + quote(names[1], "'") + ") AND table_name = " + quote(names[2], "'")
	return relation{identity: c.identityOf(ctx, names), definition: c.askText(ctx, statement)}, nil
}

// partFor takes a table that a view names without its schema to be beside the view. The catalog does not show
// the session in which the view was made.
func (c *trinoCluster) partFor(from []string, view string) string {
	part := strings.Join(from, ".")
	if view == "" {
		return part
	}
	around := fullName(splitName(view), []string{c.catalog, c.schema, ""})
	return quoteAll(fullName(splitName(part), around), `"`, ".")
}
