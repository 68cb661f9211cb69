package sql

import (
	"strings"

	"github.com/validator/validator/checks/data/catalog"
	"github.com/validator/validator/internal/lazyregexp"
)

// everyTable is the part of a location that stands for all tables, alone or after the name of a schema.
const everyTable = "*"

var (
	// queryStart tells a query from the name of a table.
	queryStart = lazyregexp.New(`(?i)^\s*(?:(?:select|with|values)[\s(*"'` + "`" + `]|\(|--|/\*)`)
	// namePart matches one name of schema.table: in double quotes or backticks, or up to the next dot.
	namePart = lazyregexp.New(`(?:"[^"]*")+|(?:` + "`[^`]*`" + `)+|[^.]+`)
	// plainName matches a name that needs no quotes in a location.
	plainName = lazyregexp.New(`^[\pL\pN_]+$`)
)

// IsQuery reports whether the part of a location is a query, and not a name.
func IsQuery(part string) bool { return queryStart().MatchString(part) }

// IsWhole reports whether the part of a location stands for all the tables of a database or of a schema.
func IsWhole(part string) bool {
	_, _, whole := schemaOf(part)
	return whole
}

// schemaOf returns the names in a part such as sales.* or lake.sales.*, and none for a whole database.
func schemaOf(part string) (catalogName, schema string, whole bool) {
	if part == "" || part == everyTable {
		return "", "", true
	}
	before, found := strings.CutSuffix(part, "."+everyTable)
	if !found || IsQuery(part) {
		return "", "", false
	}
	switch names := splitName(before); len(names) {
	case 1:
		return "", names[0], true
	case 2:
		return names[0], names[1], true
	default:
		return "", "", false
	}
}

// PartOf returns the part of a location that names a table.
func PartOf(table catalog.Table) string {
	spell := func(name string) string {
		if plainName().MatchString(name) {
			return name
		}
		return quote(name, `"`)
	}
	part := spell(table.Name)
	for _, outer := range []string{table.Schema, table.Catalog} {
		if outer != "" {
			part = spell(outer) + "." + part
		}
	}
	return part
}

// splitName returns the names in schema.table, without their quotes.
func splitName(part string) []string {
	names := namePart().FindAllString(part, -1)
	for i, name := range names {
		names[i] = unquote(name)
	}
	return names
}

func unquote(name string) string {
	for _, mark := range []string{`"`, "`"} {
		if len(name) > 1 && strings.HasPrefix(name, mark) && strings.HasSuffix(name, mark) {
			return strings.ReplaceAll(name[1:len(name)-1], mark+mark, mark)
		}
	}
	return name
}

// quote makes a name safe in SQL, where it is then taken in the letter case in which it is written.
func quote(name, mark string) string { return mark + strings.ReplaceAll(name, mark, mark+mark) + mark }

// quoteAll quotes names, and joins them with a separator.
func quoteAll(names []string, mark, separator string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name, mark)
	}
	return strings.Join(quoted, separator)
}

// withoutSemicolon lets a query that ends as it would in a client stand inside another.
func withoutSemicolon(query string) string { return strings.TrimRight(query, "; \t\r\n") }
