package sql

import (
	"strings"

	"github.com/validator/validator/internal/lazyregexp"
)

// A plainSelect is a query that gives every row of one table or view, with each column under its own name.
type plainSelect struct {
	// from holds the names in schema.table, as they are written: each with any quotes.
	from []string
	// columns is nil for *.
	columns []string
}

const (
	sqlName       = `(?:(?:"[^"]*")+|(?:` + "`[^`]*`" + `)+|[\pL_][\pL\pN_$]*)`
	qualifiedName = sqlName + `(?:\.` + sqlName + `)*`
	sortKey       = `(?:` + qualifiedName + `|\d+)(?:\s+asc|\s+desc)?`
)

var (
	selectFromOne = lazyregexp.New(`(?is)^[\s(]*select\b\s*(.+?)\s*\bfrom\b\s*(` + qualifiedName + `)` +
		`(?:\s+(?:as\s+)?` + sqlName + `)?` +
		`(?:\s+order\s+by\s+` + sortKey + `(?:\s*,\s*` + sortKey + `)*)?[\s);]*$`)
	createView     = lazyregexp.New(`(?is)^create\s+view\s+` + qualifiedName + `\s+as\b(.*)`)
	selectedColumn = lazyregexp.New(`(?i)^\s*(?:` + sqlName + `\.)*(\*|` + sqlName + `)` +
		`(?:\s+(?:as\s+)?(` + sqlName + `))?\s*$`)
)

// parsePlainSelect reports false for a query that filters, joins, computes or renames, and for one that it cannot read.
func parsePlainSelect(query string) (plainSelect, bool) {
	match := selectFromOne().FindStringSubmatch(query)
	if match == nil {
		return plainSelect{}, false
	}
	plain := plainSelect{from: namePart().FindAllString(match[2], -1)}
	items := strings.Split(match[1], ",")
	for _, item := range items {
		column := selectedColumn().FindStringSubmatch(item)
		if column == nil {
			return plainSelect{}, false
		}
		if column[1] == "*" {
			return plain, len(items) == 1
		}
		name, alias := unquote(column[1]), unquote(column[2])
		if alias != "" && !strings.EqualFold(alias, name) {
			return plainSelect{}, false
		}
		plain.columns = append(plain.columns, name)
	}
	return plain, true
}

// MayBeTable reports whether the part of a location is a name, or a query that may give just the rows of a table.
func MayBeTable(part string) bool {
	_, isPlain := parsePlainSelect(part)
	return isPlain || !IsQuery(part)
}
